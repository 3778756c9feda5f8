"""A `Model` from `train` as a subject. Its table is the whole one that `train` split."""

import hashlib
import warnings
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...tables.options import ReadOptions
from ...tables.table import Source, Table, open_table
from ...training.examples import read_examples
from ...training.model import Model
from ...training.new_rows import read_features
from ...training.relations import plan_split
from ...training.scoring import Decider
from ...training.splitting import Relation, Splits, split_rows
from .. import adapters
from ..checks import NotCheckable
from ..refit import tree_seed
from .fitted import Answers, Fitted
from .forests import OurForest
from .rows import Rows, gather

OTHER_TABLE = "The table is not the one that was split, so its held-out rows are unknown."


class TrainedModel(Fitted):
    """A file keeps no row numbers, so the split is made again. The replay shows if it is right."""

    name = "rfteach Model"

    def __init__(self, model: Model, train: Source, target: str, test: Source | None) -> None:
        self.model, self.evidence, options = model, model.evidence, model.evidence.options
        self.classes, self.calibrator = model.evidence.classes, bool(model.platts)
        self.levels = {f.name: f.levels for f in model.features if f.kind == "level"}
        self.by_time = bool(self.evidence.split and self.evidence.split.time)
        wanted = [target, *(feature.column for feature in model.features)]
        as_trained = replace(options.reading(*wanted), text=[*options.text, *self.levels])
        self.table = self._rows(open_table(train, as_trained), target)
        if test is not None:
            try:
                table = open_table(test, ReadOptions(list(self.levels), wanted=wanted))
                self.given_test = self._rows(table, target, new=True)
            except ValueError as error:
                raise ValueError(f"In the test table: {error}") from None
        self.splits, self.relation = self._split(train, target)

        seeds = [tree_seed(options.seed, index) for index in range(len(model.trees))]
        rows, tried = self.evidence.train.rows, self.evidence.features_per_split
        forest = OurForest(model.trees, self._encode, seeds, rows, tried)
        forest.rows, forest.classes = self.splits.train, self.classes
        self.known_forests = [forest]

    def _rows(self, table: Table, target: str, new: bool = False) -> Rows:
        options, split = self.evidence.options, self.evidence.split
        table.usual_decimal = self.model.decimals.get(table.record.separator or ",")
        with warnings.catch_warnings(action="ignore"):  # of levels that only held-out rows have
            X = read_features(table, self.model.features, options.letter_case, options.date_order)
        for name in [] if new else self.levels:  # `train` told apart even the words that it lacked
            as_trained = table[name].levels(options.letter_case or "keep")
            if set(self.levels[name]) <= set(as_trained.categories):
                X[name] = as_trained
        return gather(table, X, target, self.classes, split.groups if split else ())

    def _split(self, train: Source, target: str) -> tuple[Splits, Relation]:
        options, record, y = self.evidence.options, self.evidence.split, self.table.y
        if record and record.related:
            splits, relation, _ = plan_split(read_examples(train, target, options), options)
        else:
            splits, relation = split_rows(y if self.classes else 0 * y, options), Relation()
        # A changed label can move a stratified split, so a model's own memory of it is better.
        if (kept := self.model.splits) and not (record and record.set_aside):
            with_target = np.sort(np.concatenate(kept))
            if len(with_target) == len(y):
                splits = Splits(*(np.searchsorted(with_target, part) for part in kept))
        return splits, relation

    def _encode(self, X: pd.DataFrame) -> np.ndarray:
        return adapters.encode(X, self.levels)

    def answers(self, X: pd.DataFrame) -> Answers:
        raw = self.forests[0].answer(X)
        if not self.classes:
            return Answers(raw[:, 0])
        positive = self.events[0] if len(self.classes) == 2 else None
        decider = Decider(self.model.platts, positive, self.evidence.options.decision_threshold)
        p = decider.probabilities(raw)
        return Answers(decider.decide(p), p)

    @property
    def events(self) -> list[int]:
        label = self.evidence.positive_label
        return super().events if label is None else [self.classes.index(label)]

    @cached_property
    def hashed_columns(self) -> bytes:
        """The features' part of `data_hash`. Version 1 took them in the table's order."""
        X, parts = self.table.X, []
        for name in sorted(X) if self.evidence.split else list(X):
            is_level = name in self.levels
            parts.append(repr([name, list(X[name].cat.categories) if is_level else []]).encode())
            parts.append(np.array(X[name].cat.codes if is_level else X[name], "<f8").tobytes())
        return b"".join(parts)

    def has_hash(self, y: np.ndarray) -> bool:
        """Whether the table, with these targets, has the hash that the evidence records."""
        digest = hashlib.sha256(repr([self.evidence.target, self.classes]).encode())
        digest.update(y.astype("<f8").tobytes())
        digest.update(self.hashed_columns)
        return digest.hexdigest() == self.evidence.data_hash

    @cached_property
    def parts(self) -> Splits:
        """The split, provided that this is the table."""
        if not self.has_hash(self.table.y):
            raise NotCheckable(OTHER_TABLE)
        return self.splits

    @property
    def training_rows(self) -> int:
        return self.evidence.train.rows

    @cached_property
    def seen(self) -> Rows:
        """Validation rows chose the forest and fitted its calibration, so they count too."""
        return self.table.take(np.union1d(self.parts.train, self.parts.validation))

    @cached_property
    def test(self) -> Rows:
        if self.given_test is not None:
            return self.given_test
        if not len(self.parts.test):
            raise NotCheckable("No test table was given, and training held out no test rows.")
        return self.table.take(self.parts.test)

    def oob_rows(self) -> np.ndarray:
        return self.splits.train[self.relation.loners(self.splits.train)]
