"""A trained model: what it takes to score new rows, and the evidence for it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..inputs import check_choice
from ..models.columns import Columns
from ..tables.options import ReadOptions
from ..tables.table import Source, Table, open_table
from . import model_file
from .new_rows import read_features
from .scoring import Decider
from .splitting import Splits


@dataclass(frozen=True, repr=False, eq=False)
class Model(model_file.Contents):
    """What `train` returns and `load` brings back. Print it to read the evidence.

    Attributes:
        trees: The forest's trees, as flat arrays.
        features: The columns that they read, and how.
        platts: Platt's curves: none if uncalibrated, one for two classes, else one for each class.
        decimals: The training file's decimal mark, under its separator.
        evidence: The scores, the warnings and a record of how the model was made.
        forest: The fitted estimator. It is not saved, so a loaded model's is None.
        splits: The row numbers of the training, validation and test rows. Not saved either.
    """

    forest: Any = None
    splits: Splits | None = None

    def predict(
        self,
        table: Source,
        *,
        decimal: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        date_order: str | None = None,
        with_columns: bool = False,
    ) -> pd.DataFrame:
        """Predict each row of a table. A line of a file that is no row is reported in a warning.

        Args:
            table: A DataFrame, or a file as a path or as bytes. Columns are matched by name, and
                others are ignored. A row of empty cells keeps its place.
            decimal: "point" or "comma", where neither this file nor training shows which.
            encoding: The file's encoding, if it is not Unicode and not the training file's.
            sheet: The workbook's sheet, if several hold the columns.
            date_order: "dmy" or "mdy", in place of what the cells show or else training met.
            with_columns: Whether to put the table's own cells first, as written.

        Returns:
            A DataFrame with "prediction" and, for each class, "probability_<label>".
        """
        check_choice("date_order", date_order, (None, "dmy", "mdy"))
        options, names = self.evidence.options, [feature.name for feature in self.features]
        levels = {f.name: f.levels for f in self.features if f.kind == "level"}
        wanted = [feature.column for feature in self.features]
        how = ReadOptions(list(levels), decimal, encoding, sheet, wanted, empty_rows=True)
        if options.encoding and not options.encoding.lower().startswith("u"):  # as UTF-16 does
            how = replace(how, legacy_encoding=options.encoding)
        cells = open_table(table, replace(how, as_written=with_columns))
        cells.usual_decimal = self.decimals.get(cells.record.separator or ",")
        X = read_features(cells, self.features, options.letter_case, date_order)
        answers = self._answers(self.trees.mean(Columns(names, levels).encode(X)))
        if with_columns:
            answers = _beside(cells, answers)
        return answers.set_axis(table.index) if isinstance(table, pd.DataFrame) else answers

    def _answers(self, scores: np.ndarray) -> pd.DataFrame:
        classes, label = self.evidence.classes, self.evidence.positive_label
        if not classes:
            return pd.DataFrame({"prediction": scores[:, 0]})
        positive = None if label is None else classes.index(label)
        decider = Decider(self.platts, positive, self.evidence.options.decision_threshold)
        probabilities = decider.probabilities(scores)
        answers = pd.DataFrame(probabilities, columns=[f"probability_{c}" for c in classes])
        answers.insert(0, "prediction", np.array(classes)[decider.decide(probabilities)])
        return answers

    def save(self, path: str | Path) -> None:
        """Write the model and its evidence, but no training rows, to the file at `path`."""
        model_file.save(self, path)

    def __repr__(self) -> str:
        return repr(self.evidence)

    def _repr_html_(self) -> str:
        return self.evidence._repr_html_()


def from_bytes(data: bytes, name: str) -> Model:
    """The model in a model file's bytes. `name` is for an error's message."""
    return Model(**vars(model_file.from_bytes(data, name)))


def load(path: str | Path) -> Model:
    """The `Model` saved at `path`. It predicts exactly as it did; no code in the file is run."""
    if not Path(path).is_file():
        raise ValueError(f"There is no model file {str(path)!r}")
    return from_bytes(Path(path).read_bytes(), repr(str(path)))


def _beside(table: Table, answers: pd.DataFrame) -> pd.DataFrame:
    """The table's cells, then the answers, whose names always stay their own."""
    own = {}
    for column in table:
        name, cells = column.name, column.written
        while name in answers or name in own:
            name += " (input)"
        if table.record.sheet:  # a workbook keeps 7 as 7.0
            cells = cells.map(lambda c: str(c).removesuffix(".0") if type(c) is float else str(c))
        own[name] = cells.reset_index(drop=True)
    return pd.concat([pd.DataFrame(own), answers], axis=1)
