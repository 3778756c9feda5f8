"""Which forest to grow: the page's, unless a trial shows a deeper or wider one to be better."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..models.forest import ForestClassifier, ForestRegressor, OutOfBagWarning
from ..steps.oob import covered
from ..steps.sampling import features_per_split
from ..steps.voting import winner
from .examples import Examples
from .facts import Caution
from .options import AUTO, PAGE, TrainOptions
from .scoring import events
from .splitting import Relation, Splits
from .uncertainty import Estimate, auc_of, exceeds, mean_of, unexplained

TRIAL_ROWS = 8000  # a forest that is only tried learns from no more rows than this
LEAST_GAIN = 0.005  # in ROC AUC, accuracy or R²; less is not worth leaving the page for
WIDER = 3  # times the usual number of columns tried at a node
MOST_BYTES = 800_000_000  # a forest larger than this is grown only if it is asked for


def page_forest(options: TrainOptions) -> TrainOptions:
    """These options, with the page's value for each setting that is unset."""
    return replace(options, **{k: v for k, v in PAGE.items() if getattr(options, k) == AUTO})


def make_forest(options: TrainOptions, n_features: int, by_class: bool) -> Any:
    """The estimator that these options describe."""
    settled: Any = page_forest(options)
    return (ForestClassifier if by_class else ForestRegressor)(
        settled.tree_count,
        max_depth=settled.max_depth,
        min_samples_leaf=settled.min_leaf_size,
        max_features=features_per_split(settled.feature_fraction, n_features, not by_class),
        max_samples=float(settled.sample_fraction),
        oob_score=True,
        random_state=settled.seed,
        sort_columns=True,
    )


def fit(forest: Any, X: pd.DataFrame, y: np.ndarray) -> None:
    """Fit without the estimator's own warning, since the evidence says the same."""
    with warnings.catch_warnings(action="ignore", category=OutOfBagWarning):
        forest.fit(X, y)


def some(rows: np.ndarray, most: int = TRIAL_ROWS) -> np.ndarray:
    """These rows, or a sample of them if there are many."""
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).permutation(rows)[:most])


def widen(scores: np.ndarray, y: np.ndarray, n_classes: int) -> np.ndarray:
    """A column for every class, with 0 for any that the training labels `y` lack."""
    if not n_classes or scores.shape[1:] == (n_classes,):
        return scores[:, None] if scores.ndim == 1 else scores
    whole = np.zeros((len(scores), n_classes))
    whole[:, np.unique(y)] = scores
    return whole


@dataclass(frozen=True)
class Trial:
    """A small forest, grown to settle a question."""

    rows: np.ndarray  # those scored
    scores: np.ndarray  # rows by classes; one column for regression
    full_bytes: float  # what a forest like it would take up, if grown in full


def try_forest(
    data: Examples,
    options: TrainOptions,
    train: np.ndarray,
    held: np.ndarray,
    relation: Relation | None = None,
) -> Trial:
    """Learn from `train` and score `held`; given the relation, also what is honest out of bag."""
    used, by_class = some(train), bool(data.classes)
    loners = relation.loners(used) if relation else np.zeros(len(used), bool)
    oob = bool(loners.any())
    affordable = int(np.clip(200_000 // len(used), 25, 100))
    trees = min(options.tree_count, affordable)
    forest = make_forest(options, data.X.shape[1], by_class)
    fit(forest.set_params(n_estimators=trees, oob_score=oob), data.X.iloc[used], data.y[used])
    rows, scores = [held], [np.empty((0, forest.trees_.values.shape[1]))]
    if len(held):
        scores.append(forest.trees_.mean(forest.encode(data.X.iloc[held])))
    if oob:
        unseen = forest.oob_decision_function_ if by_class else forest.oob_prediction_[:, None]
        rows.append(used[loners & covered(unseen)])
        scores.append(unseen[loners & covered(unseen)])
    size = forest.trees_.nbytes / trees
    growth = len(train) / len(used) if options.max_depth is None else 1
    whole = widen(np.concatenate(scores), data.y[used], len(data.classes))
    return Trial(np.concatenate(rows), whole, size * growth * options.tree_count)


def metrics(data: Examples, rows: np.ndarray, scores: np.ndarray) -> dict[str, Estimate]:
    """What forests are compared by. Higher is better, and calibration changes none of it."""
    y = data.y[rows]
    if not data.classes:
        error = unexplained(y, scores[:, 0])
        return {"R²": Estimate(1 - error.value, -error.influence)} if error else {}
    auc = auc_of(y, scores, events(len(data.classes), data.positive))
    found = {"ROC AUC": auc} if auc else {}
    if found and len(data.classes) > 2:  # many classes can all rank well and still be confused
        found = {"accuracy": mean_of(1.0 * (winner(scores) == y)), **found}
    return found


def rivals(options: TrainOptions, data: Examples) -> Iterator[TrainOptions]:
    """The deeper and wider forests that the unset options allow."""
    n_columns = data.X.shape[1]
    usual = features_per_split(0, n_columns, regression=not data.classes)
    wide = min(1, round(WIDER * usual / n_columns, 4)) if data.classes else 1
    sizes = [(PAGE["max_depth"], PAGE["min_leaf_size"]), (None, PAGE["min_leaf_size"]), (None, 1)]
    for fraction, (depth, leaf) in product([0, wide] if usual < n_columns else [0], sizes):
        tried = {"max_depth": depth, "min_leaf_size": leaf, "feature_fraction": fraction}
        unset: Any = {k: v for k, v in tried.items() if getattr(options, k) == AUTO}
        yield replace(options, **unset)


class Contest:
    """Forests tried on the same rows, none of them test rows, against the one to beat."""

    def __init__(
        self, data: Examples, incumbent: TrainOptions, splits: Splits, relation: Relation
    ) -> None:
        self.data, self.train, self.held = data, splits.train, some(splits.validation)
        self.relation = relation
        trial = self.run(incumbent)
        self.to_beat = metrics(data, trial.rows, trial.scores)
        self.clusters = relation.clusters(trial.rows)
        with_oob = len(trial.rows) > len(self.held)
        self.rows = "validation and out-of-bag rows" if with_oob else "validation rows"

    def run(self, options: TrainOptions) -> Trial:
        return try_forest(self.data, options, self.train, self.held, self.relation)

    def win(self, trial: Trial) -> tuple[float, str] | None:
        """If this forest is clearly better by one metric and worse by none: its lead, in words."""
        own, other = metrics(self.data, trial.rows, trial.scores), self.to_beat
        leads = [own[name].value - other[name].value for name in own]
        for name in own:
            if min(leads) >= 0 and exceeds(own[name], other[name], self.clusters, LEAST_GAIN):
                scores = f"{name} {own[name].value:z.3f} against {other[name].value:z.3f}"
                return sum(leads), f"{scores}, on {len(trial.rows):,} {self.rows}"
        return None


def choose_forest(
    data: Examples, options: TrainOptions, splits: Splits, relation: Relation
) -> tuple[TrainOptions, str]:
    """The options with every setting settled, and why."""
    start, *others = dict.fromkeys(rivals(options, data))
    if not others:
        return start, "as the options ask"
    all_unset = all(getattr(options, name) == AUTO for name in PAGE)
    name = "the usual forest" if all_unset else "the usual values of the unset options"
    contest = Contest(data, start, splits, relation)
    if not contest.to_beat:
        return start, f"{name}, as too few rows are held out to compare others"
    trials = {rival: contest.run(rival) for rival in others}
    wins = {rival: win for rival, trial in trials.items() if (win := contest.win(trial))}
    fitting = [rival for rival in wins if trials[rival].full_bytes <= MOST_BYTES]
    if not fitting:
        why = "a better one would take too much memory" if wins else "none was clearly better"
        return start, f"{name}; deeper and wider ones were tried, and {why}"
    best = max(fitting, key=lambda rival: wins[rival][0])
    return best, f"clearly better in a trial than {name} ({wins[best][1]})"


def depth_limit(
    data: Examples, options: TrainOptions, splits: Splits, relation: Relation
) -> Caution | None:
    """The depth limit that was asked for holds the trees back."""
    if options.max_depth in (None, AUTO) or len(splits.validation) < 30:
        return None
    contest = Contest(data, options, splits, relation)
    if not (win := contest.win(contest.run(replace(options, max_depth=None)))):
        return None
    message = f"Trees with no depth limit do clearly better ({win[1]})."
    return Caution("DepthLimit", f"{message} Try a max_depth above {options.max_depth}.")
