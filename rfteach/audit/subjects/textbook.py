"""A slow forest put together from a record of steps, any of which can be replaced."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...steps import (
    calibration,
    growing,
    importance,
    impurity,
    metrics,
    oob,
    sampling,
    splits,
    voting,
)
from ...steps.calibration import Platt, log_loss
from ...steps.questions import Question, midpoint
from ..protocol import Fork, Grown, Options, Subject, Trained
from .ours import STEP_DEPARTURES, as_forks, columns, train_options

Step = Callable[..., Any]


def best_split(
    values: np.ndarray, labels: np.ndarray, min_leaf: int, gain: Step
) -> tuple[float, float] | None:
    """One column's best allowed threshold, and its `gain(labels, goes_left)`."""
    cuts = (midpoint(*pair) for pair in pairwise(np.unique(values)))
    best = splits.first_best(
        splits.Split(Question("", "<=", cut), gain(labels, values <= cut))
        for cut in cuts
        if min_leaf <= np.sum(values <= cut) <= len(values) - min_leaf
    )
    return (best.question.value, best.gain) if best else None


def grow(
    X: np.ndarray,
    y: np.ndarray,
    find_question: Step,
    max_depth: int | None,
    min_leaf: int,
    stop: Step = growing.must_stop,
    leaf: Step = np.mean,
) -> Fork | float:
    """One tree. `find_question(X, y, min_leaf)` gives a column and a threshold, or None."""

    def choose(table: dict, y: np.ndarray, depth: int) -> splits.Split | None:
        if stop(y, depth, max_depth, min_leaf):
            return None
        found = find_question(np.column_stack(list(table.values())), y, min_leaf)
        return found and splits.Split(Question(f"x{found[0]}", "<=", found[1]), np.nan)

    return as_forks(growing.grow(columns(X), y, choose, lambda y: np.array([leaf(y)])))


def fit_curve(scores: np.ndarray, targets: np.ndarray, newton_step: Step, most: int = 100) -> Platt:
    """Platt's curve by these steps, each halved until it does no harm."""
    line = np.zeros(2)
    for _ in range(most):
        step, loss = newton_step(line, scores, targets), log_loss(line, scores, targets)
        tries = (line + np.asarray(step) / 2**halvings for halvings in range(30))
        before, line = line, next((t for t in tries if log_loss(t, scores, targets) <= loss), line)
        if np.abs(line - before).max() < 1e-10:
            break
    return Platt(*line)


def calibrate(scores: np.ndarray, labels: np.ndarray, wanted: bool, fit: Step) -> Platt | None:
    """The curve `fit(scores, labels)`, if it is wanted, has both classes and rises."""
    curve = fit(scores, labels) if wanted and len(set(labels)) == 2 else None
    return curve if curve and curve.slope > 0 else None


def oob_auc(labels: np.ndarray, scores: np.ndarray, too_few: int = 10) -> float | None:
    """ROC AUC over the rows that have an out-of-bag score, if there are enough."""
    rows = oob.covered(scores)
    enough = rows.sum() > too_few and len(set(labels[rows])) == 2
    return metrics.roc_auc(labels[rows], scores[rows]) if enough else None


@dataclass(frozen=True)
class Steps:
    """All that the textbook forest does, in order. A replacement takes the same arguments."""

    defaults: Step = Options
    derive_seed: Step = sampling.derive_seed
    bag_size: Step = sampling.bag_size
    bootstrap: Step = sampling.bootstrap
    features_per_split: Step = sampling.features_per_split
    draw_features: Step = sampling.draw_features
    gini: Step = impurity.gini
    gain: Step = splits.gain
    best_split: Step = best_split
    grow: Step = grow
    soft_vote: Step = voting.soft_vote  # of trees by rows
    oob_scores: Step = oob.oob_scores
    pool_splits: Step = np.concatenate  # each tree's rows of (feature, draws, gain)
    impurity_importance: Step = importance.impurity_importance
    oob_auc: Step = oob_auc
    calibration_rows: Step = lambda train, validation, test: validation
    platt_targets: Step = calibration.platt_targets
    newton_step: Step = calibration.newton_step
    fit_curve: Step = fit_curve
    calibrate: Step = calibrate
    decide: Step = lambda raw, probabilities, threshold: probabilities >= threshold


def predict(tree: Fork | float, X: np.ndarray) -> np.ndarray:
    """What the leaf that each row reaches stores."""
    if not isinstance(tree, Fork):
        return np.full(len(X), tree)
    yes = X[:, tree.feature] <= tree.threshold
    return np.where(yes, predict(tree.yes, X), predict(tree.no, X))


def gains(tree: Fork | float, X: np.ndarray, y: np.ndarray, gain: Step) -> Iterator[tuple]:
    """The feature, the draws and the gain of each of a tree's splits."""
    if isinstance(tree, Fork):
        yes = X[:, tree.feature] <= tree.threshold
        yield tree.feature, len(y), gain(y, yes)
        yield from gains(tree.yes, X[yes], y[yes], gain)
        yield from gains(tree.no, X[~yes], y[~yes], gain)


class Textbook(Subject):
    """The forest of the lessons. `Textbook(gini=my_gini)` replaces one of its `Steps`."""

    departures = STEP_DEPARTURES

    def __init__(self, name: str = "the textbook forest", **replaced: Step) -> None:
        known = [field.name for field in fields(Steps)]
        for step, function in replaced.items():
            if step not in known:
                raise ValueError(f"No step is called {step!r}. The steps are {', '.join(known)}")
            if not callable(function):
                raise ValueError(f"{step} must be a function, not {function!r}")
        self.name, self.steps = name, Steps(**replaced)

    def _tree(self, X: np.ndarray, y: np.ndarray, options: Options, seed: int, gain: Step) -> Any:
        steps, rng = self.steps, np.random.default_rng(sampling.feature_generator(seed))
        count = steps.features_per_split(options.feature_fraction, X.shape[1], options.regression)

        def find_question(X: np.ndarray, y: np.ndarray, min_leaf: int) -> tuple | None:
            question, most = None, -np.inf
            for column, values in steps.draw_features(dict(enumerate(X.T)), count, rng).items():
                found = steps.best_split(values, y, min_leaf, gain)
                if found is not None and found[1] > most + splits.TOLERANCE:
                    question, most = (column, found[0]), found[1]
            return question

        return steps.grow(X, y, find_question, options.max_depth, options.min_leaf_size)

    def grow(self, X: np.ndarray, y: np.ndarray, options: Options) -> Grown:
        steps, (n, p) = self.steps, X.shape
        mixed = impurity.variance if options.regression else steps.gini

        def gain(labels: np.ndarray, goes_left: np.ndarray) -> float:
            return steps.gain(labels, goes_left, mixed)

        seeds = [steps.derive_seed(options.seed, t) for t in range(options.tree_count)]
        size, trees, bags, earned = steps.bag_size(options.sample_fraction, n), [], [], []
        for seed in seeds:
            rows = np.asarray(steps.bootstrap(n, size, sampling.bag_generator(seed)))
            trees.append(self._tree(X[rows], y[rows], options, seed, gain))
            bags.append(sampling.bag_counts(rows, n))
            earned.append(np.reshape(list(gains(trees[-1], X[rows], y[rows], gain)), (-1, 3)))
        shares = np.array([predict(tree, X) for tree in trees])
        features, draws, gained = steps.pool_splits(earned).T
        unseen = steps.oob_scores(lambda tree, rows: shares[tree, rows, None], bags, (n, 1))
        return Grown(
            seeds=seeds,
            bags=np.array(bags),
            trees=trees,
            scores=steps.soft_vote(shares),
            oob_scores=np.ravel(unseen),
            importances=steps.impurity_importance(features.astype(int), draws, gained, p),
        )

    def train(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        from ...training.splitting import split_rows

        steps, (train, validation, test) = self.steps, split_rows(y, train_options(options))
        forest = self.grow(X[train], y[train], options)
        raw = np.asarray(steps.soft_vote(np.array([predict(tree, X) for tree in forest.trees])))

        def fit(scores: np.ndarray, labels: np.ndarray) -> Platt:
            return steps.fit_curve(scores, steps.platt_targets(labels), steps.newton_step)

        rows = steps.calibration_rows(train, validation, test)
        curve = steps.calibrate(raw[rows], y[rows], options.calibrate, fit)
        probabilities = curve(raw) if curve else raw
        flagged = steps.decide(raw, probabilities, options.decision_threshold)
        auc = steps.oob_auc(y[train], forest.oob_scores)
        return Trained(
            train_rows=train,
            validation_rows=validation,
            test_rows=test,
            forest=forest,
            raw_scores=raw,
            probabilities=probabilities,
            oob_roc_auc=auc,
            warnings=["OutOfBagUnavailable"] if auc is None else [],
            confusion=metrics.confusion(y[test], flagged[test]),
        )

    def train_unset(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        usual = replace(self.steps.defaults(), tree_count=options.tree_count, seed=options.seed)
        return self.train(X, y, usual)

    def defaults(self) -> dict[str, Any]:
        return asdict(self.steps.defaults())
