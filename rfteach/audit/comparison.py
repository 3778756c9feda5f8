"""A fair test of the Random Jungle: the same folds for every model, and paired differences."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import clone
from sklearn.model_selection import RepeatedStratifiedKFold

from ..inputs import as_examples, as_frame, check_choice, check_whole
from ..models.forest import ForestClassifier
from ..models.jungle import JungleClassifier
from ..models.jungle_votes import VOTES, jungle_vote
from ..steps.metrics import accuracy
from ..steps.sampling import derive_seed
from ..steps.smart_voting import STRATEGIES
from ..steps.voting import winner

# Each effect is one column of scores less another that lacks just that ingredient.
EFFECTS = {
    "features": ("mean", "forest"),
    "averaging": ("mean", "majority"),
    **{f"weights {number}": (f"strategy {number}", "mean") for number in STRATEGIES},
}


def contenders(n_estimators: int = 100, **limits: Any) -> dict[str, Any]:
    """A jungle, and a plain forest with as many trees as its three members together."""
    return {
        "forest": ForestClassifier(3 * n_estimators, **limits),
        "jungle": JungleClassifier(n_estimators, **limits),
    }


def folds(
    X: Any, y: ArrayLike, n_folds: int = 5, repeats: int = 1, seed: int = 0
) -> Iterator[np.ndarray]:
    """For each fold of each repeat, which rows are held out.

    Each class is spread evenly over the folds. Rows with equal features stay together,
    or a model would be tested on copies of rows that it was trained on.
    """
    check_whole("n_folds", n_folds, least=2)
    check_whole("repeats", repeats, least=1)
    check_whole("seed", seed)
    table, labels = as_examples(X, y)
    group = pd.DataFrame(table).groupby(list(table), dropna=False, sort=False).ngroup().to_numpy()
    _, firsts = np.unique(group, return_index=True)
    dealer = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=repeats, random_state=seed % 2**32)
    for _, held_out in dealer.split(firsts, pd.factorize(labels[firsts])[0]):
        yield np.isin(group, held_out)


def cross_validate(
    models: Mapping[str, Any],
    X: Any,
    y: ArrayLike,
    n_folds: int = 5,
    repeats: int = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """Held-out accuracy in per cent: a row for each fold, and a column for each model.

    A jungle is fitted once a fold, and gives a column for each member alone and for each way to
    vote. A model without a seed of its own gets a new one in each fold.
    """
    if sum(isinstance(model, JungleClassifier) for model in models.values()) > 1:
        raise ValueError("models may hold one jungle; a call with the same seed has the same folds")
    tests = enumerate(folds(X, y, n_folds, repeats, seed))
    rows = [score_fold(models, X, y, test, seed, number) for number, test in tests]
    places = [range(1, repeats + 1), range(1, n_folds + 1)]
    return pd.DataFrame(rows, pd.MultiIndex.from_product(places, names=["repeat", "fold"]))


def score_fold(
    models: Mapping[str, Any], X: Any, y: ArrayLike, test: np.ndarray, seed: int, number: int
) -> dict[str, float]:
    """Row `number` of `cross_validate`: learn outside `test`, and score the rows in it."""
    picks, table, labels = {}, as_frame(X), np.asarray(y)
    for name, model in models.items():
        fitted = _seeded(model, derive_seed(seed, number)).fit(table[~test], labels[~test])
        picks.update(_predictions(name, fitted, table[test]))
    return {name: 100 * accuracy(labels[test], picks[name]) for name in picks}


def corrected_error(differences: ArrayLike, n_folds: int) -> float:
    """The standard error of a mean over folds that share their training rows.

    The second term, test rows over training rows, is Nadeau and Bengio's correction.
    """
    variance, count = np.asarray(differences).var(ddof=1), np.size(differences)
    return float(np.sqrt(variance * (1 / count + 1 / (n_folds - 1))))


class Difference(NamedTuple):
    """A mean gain in points of accuracy, with its 95% confidence interval."""

    gain: float
    low: float
    high: float

    def __repr__(self) -> str:
        return "{:+z.1f} ({:+z.1f} to {:+z.1f})".format(*self)


def difference(scores: pd.DataFrame, model: str, baseline: str) -> Difference:
    """How far one column of `cross_validate`'s scores is above another, fold by fold."""
    check_choice("model", model, scores.columns)
    check_choice("baseline", baseline, scores.columns)
    gains = (scores[model] - scores[baseline]).to_numpy()
    error = corrected_error(gains, n_folds=len(scores.index.unique("fold")))
    gain, margin = float(gains.mean()), float(stats.t.ppf(0.975, len(gains) - 1) * error)
    return Difference(gain, gain - margin, gain + margin)


def effects(scores: pd.DataFrame) -> pd.DataFrame:
    """What the new columns, the averaging and each strategy's weights are worth."""
    return pd.DataFrame([difference(scores, *pair) for pair in EFFECTS.values()], list(EFFECTS))


def _seeded(model: Any, seed: int) -> Any:
    unset = [name for name, value in model.get_params().items() if value is None]
    seeds = {name: seed % 2**32 for name in unset if name.endswith("random_state")}
    return clone(model).set_params(**seeds)


def _predictions(name: str, model: Any, X: pd.DataFrame) -> dict[str, np.ndarray]:
    if not isinstance(model, JungleClassifier):
        return {name: model.predict(X)}
    shares = model.member_scores(X)
    answers = dict(zip(model.members_, shares, strict=True))
    for vote in VOTES:
        label = f"strategy {vote}" if vote in STRATEGIES else str(vote)
        answers[label] = jungle_vote(vote, model.marks_, shares)
    return {label: model.classes_[winner(scores)] for label, scores in answers.items()}
