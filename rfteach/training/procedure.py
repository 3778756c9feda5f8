"""The documented procedure: split, grow, score out of bag, calibrate, decide, record."""

import platform
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from .. import __version__
from ..models.forest import ForestClassifier, ForestRegressor
from ..steps.calibration import Platt, fit_platt
from ..steps.oob import covered
from ..steps.sampling import features_per_split
from . import cautions, scoring
from .cautions import Splits
from .evidence import Caution, Evidence, Scores
from .examples import Examples, read_examples
from .features import Feature
from .model import Model
from .options import TrainOptions
from .reading import Source


def train(
    table: Source,
    target: str,
    options: TrainOptions | None = None,
    *,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Model:
    """Learn the column `target` of a DataFrame or a file, and record the evidence."""
    options = TrainOptions() if options is None else options
    data = read_examples(table, target, options)
    X, y, positive = data.X, data.y, data.positive
    splits = split_rows(y if data.classes else np.zeros(len(y)), options)
    forest = make_forest(options, X.shape[1], bool(data.classes))
    forest.set_params(n_jobs=n_jobs, verbose=verbose)
    names = np.array(data.classes)  # floats if there are none, or such as 0.5, which is no class
    forest.fit(X.iloc[splits.train], (y if names.dtype == float else names[y])[splits.train])
    raw = forest.predict_proba(X) if data.classes else forest.predict(X)[:, None]
    oob, no_oob = out_of_bag(forest, y[splits.train], positive)

    platts: list[Platt] = []
    skipped = None
    if data.classes and options.calibrate:
        platts, skipped = calibrate(raw[splits.validation], y[splits.validation], positive)
    results = measure(
        data, splits, raw, scoring.Decider(platts, positive, options.decision_threshold)
    )

    warnings = [
        no_oob,
        skipped,
        cautions.tiny_test_set(results["test"]),
        cautions.no_signal(results["test"]),
        cautions.target_leak(forest, X, y, splits),
        cautions.duplicate_rows(X, y, splits),
        cautions.depth_limit(forest, X, y, splits, raw),
        cautions.missing_values(X),
    ]
    shares = pd.Series(forest.feature_importances_, X.columns)
    libraries = {name: version(name) for name in ("numpy", "pandas", "numba", "scikit-learn")}
    evidence = Evidence(
        target=data.target,
        task="classification" if data.classes else "regression",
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
        importances=shares.sort_values(ascending=False, kind="stable").to_dict(),
        left_out=data.left_out,
        rows_without_target=data.rows_without_target,
        warnings=[warning for warning in warnings if warning],
        options=options,
        features_per_split=forest.max_features_,
        data_hash=data.digest(),
        versions={"rfteach": __version__, "python": platform.python_version(), **libraries},
    )
    levels = forest.columns_.levels
    features = [Feature(name, data.kinds[name], levels.get(name, [])) for name in X]
    in_table = Splits(*(data.rows[rows] for rows in splits))
    return Model(forest.trees_, features, platts, data.decimals, evidence, forest, in_table)


def split_rows(groups: np.ndarray, options: TrainOptions) -> Splits:
    """Deal each class's rows out at random, in the same shares. Training gets at least one."""
    order = np.random.default_rng(options.seed % 2**32).permutation(len(groups))
    part = np.zeros(len(groups), int)
    for group in np.unique(groups):
        rows = order[groups[order] == group]
        test = min(round(options.test_fraction * len(rows)), len(rows) - 1)
        held = min(test + round(options.validation_fraction * len(rows)), len(rows) - 1)
        part[rows[:test]], part[rows[test:held]] = 2, 1
    return Splits(*(np.flatnonzero(part == number) for number in range(3)))


def make_forest(options: TrainOptions, n_features: int, by_class: bool) -> Any:
    """The estimator that these options describe."""
    return (ForestClassifier if by_class else ForestRegressor)(
        options.tree_count,
        max_depth=options.max_depth,
        min_samples_leaf=options.min_leaf_size,
        max_features=features_per_split(options.feature_fraction, n_features, not by_class),
        max_samples=float(options.sample_fraction),
        oob_score=True,
        random_state=options.seed,
    )


def out_of_bag(forest: Any, y: np.ndarray, positive: int | None) -> tuple[Scores, Caution | None]:
    """Score the training rows that some tree never drew, if there are enough of them."""
    by_class = isinstance(forest, ForestClassifier)
    scores = forest.oob_decision_function_ if by_class else forest.oob_prediction_
    rows = covered(scores)
    y, scores = y[rows], scores[rows]
    if len(y) <= 10 or (by_class and len(np.unique(y)) < forest.n_classes_):
        reason = "too few to trust" if len(y) <= 10 else "which lack a class"
        message = f"The trees left out only {len(y)} of the training rows, {reason}."
        return Scores(len(y)), Caution("OutOfBagUnavailable", message)
    if by_class:
        return Scores(len(y), scoring.mean_auc(y, scores, positive), None, forest.oob_score_), None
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
    data: Examples, splits: Splits, raw: np.ndarray, decider: scoring.Decider
) -> dict[str, Any]:
    """Score each split, and the test rows again as if every one were the average training row."""
    y, test, parts = data.y, splits.test, splits._asdict().items()
    if not data.classes:
        scores = {name: scoring.score_numbers(y[rows], raw[rows, 0]) for name, rows in parts}
        mean = np.full(len(test), np.sum(y[splits.train] / len(splits.train)))
        return {**scores, "baseline": scoring.score_numbers(y[test], mean), "curves": {}}
    p, positive = decider.probabilities(raw), data.positive
    guess = decider.decide(p)
    scores = {name: scoring.score_classes(y[r], p[r], guess[r], positive) for name, r in parts}
    shares = np.tile(np.bincount(y[splits.train]) / len(splits.train), (len(test), 1))
    baseline = scoring.score_classes(y[test], shares, shares.argmax(axis=1), positive)
    return {**scores, "baseline": baseline, "curves": scoring.curves(y[test], p[test], positive)}
