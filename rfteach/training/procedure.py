"""The documented procedure: split, grow, score out of bag, calibrate, decide, record."""

import platform
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import numpy as np

from .. import __version__
from ..steps.calibration import Platt, fit_platt
from ..steps.metrics import accuracy
from ..steps.oob import covered
from ..steps.voting import winner
from ..tables.table import Source
from . import cautions, diagnostics, scoring
from .evidence import Evidence
from .examples import Examples, read_examples
from .facts import Caution, Scores
from .features import MANY
from .forests import choose_forest, depth_limit, fit, make_forest, some, try_forest, widen
from .model import Model
from .options import AUTO, TrainOptions
from .relations import plan_split
from .splitting import SET_ASIDE, TEST, TRAIN, Relation, Splits, confine

IMPORTANT = 0.1  # of the gain; such a column of many levels is also scored on new ones


def train(
    table: Source,
    target: str,
    options: TrainOptions | None = None,
    *,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Model:
    """Split a table's rows, grow a forest, calibrate it, and test it on rows that it never saw.

    Args:
        table: A DataFrame, or a CSV, TSV or xlsx file, as a path or as bytes.
        target: The name of the column to predict.
        options: A `TrainOptions`, or None for the defaults.
        n_jobs: Workers, through joblib; -1 is one a core. The model is the same for any number.
        verbose: Whether to show a progress bar.

    Returns:
        A `Model`. Print it to read the evidence.

    Raises:
        ValueError: If the table cannot be used, or leaves a doubt that an option must settle.

    Example:
        >>> birds = rf.datasets.load("penguins").table
        >>> model = rf.train(birds, "species", rf.TrainOptions(tree_count=20))
        >>> model.evidence.test.accuracy > 0.9
        True
        >>> model.save("penguins.rf")
        >>> rf.load("penguins.rf").predict(birds.head(2))["prediction"].tolist()
        ['Adelie', 'Adelie']
    """
    asked = TrainOptions() if options is None else options
    data = read_examples(table, target, asked)
    X, y, positive, n_classes = data.X, data.y, data.positive, len(data.classes)
    splits, relation, split_record = plan_split(data, asked)
    options, forest_reason = choose_forest(data, asked, splits, relation)

    forest = make_forest(options, X.shape[1], bool(n_classes))
    loners = relation.loners(splits.train)
    forest.set_params(n_jobs=n_jobs, verbose=verbose, oob_score=bool(loners.any()))
    names = np.array(data.classes)  # floats if there are none, or such as 0.5, which is no class
    labels = y if names.dtype == float else names[y]
    fit(forest, X.iloc[splits.train], labels[splits.train])
    scores = forest.predict_proba(X) if n_classes else forest.predict(X)
    raw = widen(scores, y[splits.train], n_classes)
    oob, no_oob = Scores(0), None
    if forest.oob_score:
        oob, no_oob = out_of_bag(forest, y[splits.train], positive, n_classes, loners)

    platts: list[Platt] = []
    skipped = None
    if n_classes and options.calibrate:
        platts, skipped = calibrate(raw[splits.validation], y[splits.validation], positive)
    decider = scoring.Decider(platts, positive, options.decision_threshold)
    results = measure(data, splits, relation, raw, decider)
    intervals = results.get("intervals", {})

    shares = zip(X.columns, forest.feature_importances_.tolist(), strict=True)
    importances = dict(sorted(shares, key=lambda pair: (-pair[1], pair[0])))
    warnings = [
        no_oob,
        skipped,
        cautions.tiny_test_set(results["test"]),
        cautions.no_question(forest) or cautions.no_signal(data, splits, relation, raw, intervals),
        cautions.target_leak(list(importances), X, y, splits, bool(n_classes)),
        cautions.duplicate_rows(X, y, splits) if options.split == "random" else None,
        depth_limit(data, options, splits, relation) if asked.max_depth != AUTO else None,
        cautions.missing_values(X),
    ]
    levels = forest.columns_.levels
    many_levels = [name for name in importances if len(levels.get(name, [])) >= MANY]
    libraries = {name: version(name) for name in ("numpy", "pandas", "numba", "scikit-learn")}
    evidence = Evidence(
        target=data.target,
        task="classification" if n_classes else "regression",
        classes=data.classes,
        positive_label=None if positive is None else data.classes[positive],
        calibrated=bool(platts),
        **results,
        oob_rows=oob.rows,
        oob_roc_auc=oob.roc_auc,
        oob_error=None if oob.accuracy is None else 1 - oob.accuracy,
        oob_r2=oob.r2,
        oob_rmse=oob.rmse,
        oob_mae=oob.mae,
        importances=importances,
        left_out=data.left_out,
        rows_without_target=data.rows_without_target,
        warnings=[warning for warning in warnings if warning],
        options=options,
        features_per_split=forest.max_features_,
        data_hash=data.digest(),
        versions={"rfteach": __version__, "python": platform.python_version(), **libraries},
        source=data.source,
        split=split_record,
        forest_reason=forest_reason,
        new_levels={
            name: score_new_levels(data, options, splits, name)
            for name in many_levels
            if importances[name] >= IMPORTANT
        },
    )
    trees = forest.trees_
    if n_classes > trees.values.shape[1]:  # a class may first appear after the training rows end
        trees = trees.map_values(lambda values: widen(values, y[splits.train], n_classes))
    features = [replace(feature, levels=levels.get(feature.name, [])) for feature in data.features]
    in_table = Splits(*(data.rows[rows] for rows in splits))
    return Model(trees, features, platts, data.decimals, evidence, forest, in_table)


def out_of_bag(
    forest: Any, y: np.ndarray, positive: int | None, n_classes: int, loners: np.ndarray
) -> tuple[Scores, Caution | None]:
    """Score the unrelated training rows that some tree never drew, if there are enough of them."""
    scores = forest.oob_decision_function_ if n_classes else forest.oob_prediction_
    rows = covered(scores) & loners
    y, scores = y[rows], scores[rows]
    if len(y) <= 10 or (n_classes and len(np.unique(y)) < n_classes):
        reason = "too few to trust" if len(y) <= 10 else "which lack a class"
        message = f"The trees left out only {len(y)} of the training rows, {reason}."
        return Scores(len(y)), Caution("OutOfBagUnavailable", message)
    if n_classes:
        auc = scoring.mean_auc(y, scores, positive)
        return Scores(len(y), auc, accuracy=accuracy(y, winner(scores))), None
    return scoring.score_numbers(y, scores), None


def calibrate(
    raw: np.ndarray, y: np.ndarray, positive: int | None
) -> tuple[list[Platt], Caution | None]:
    """Fit Platt's curve to the validation rows' raw scores, or say why not."""
    reason = "the validation rows lack a class"
    if len(np.unique(y)) == raw.shape[1]:
        platts = [fit_platt(raw[:, k], y == k) for k in scoring.events(raw.shape[1], positive)]
        if all(platt.slope > 0 for platt in platts):
            return platts, None
        reason = "on the validation rows a higher score does not mean a likelier event"
    return [], Caution("CalibrationSkipped", f"Probabilities are raw scores, because {reason}.")


def measure(
    data: Examples, splits: Splits, relation: Relation, raw: np.ndarray, decider: scoring.Decider
) -> dict[str, Any]:
    """Score each split, and the test rows again as if every one were the average training row."""
    y, test, parts = data.y, splits.test, splits._asdict().items()
    clusters = relation.clusters(test)
    if not data.classes:
        scores = {name: scoring.score_numbers(y[rows], raw[rows, 0]) for name, rows in parts}
        mean = np.full(len(test), np.sum(y[splits.train] / len(splits.train)))
        scores["baseline"] = scoring.score_numbers(y[test], mean)
        return scores | diagnostics.of_numbers(y[test], raw[test, 0], clusters)
    p, positive = decider.probabilities(raw), data.positive
    guess = decider.decide(p)
    scores = {name: scoring.score_classes(y[r], p[r], guess[r], positive) for name, r in parts}
    shares = np.bincount(y[splits.train], minlength=p.shape[1]) / len(splits.train)
    usual = np.tile(shares, (len(test), 1))
    scores["baseline"] = scoring.score_classes(y[test], usual, usual.argmax(axis=1), positive)
    found = diagnostics.of_classes(y[test], p[test], guess[test], positive, clusters)
    if positive is not None:
        happened, chances = y[test] == positive, p[test, positive]
        found["thresholds"] = diagnostics.thresholds(
            happened, chances, decider.threshold, shares[positive]
        )
    return scores | found


def score_new_levels(data: Examples, options: TrainOptions, splits: Splits, name: str) -> Scores:
    """Hold whole levels of a column out of a trial forest, and score their held-out rows.

    To blank the column would not do, since other columns may give a level away.
    """
    parts = np.full(len(data.y), SET_ASIDE)
    parts[splits.train], parts[splits.validation], parts[splits.test] = TRAIN, TEST, TEST
    known, _, new = Splits.of(confine(parts, data.X[name].cat.codes.to_numpy(), options.seed))
    if not len(known) or not len(new):
        return Scores(0)
    trial = try_forest(data, options, known, some(new))
    y, scores = data.y[trial.rows], trial.scores
    if data.classes:
        return Scores(len(y), scoring.mean_auc(y, scores, data.positive))
    return scoring.score_numbers(y, scores[:, 0])
