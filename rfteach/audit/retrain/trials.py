"""The figures that come from trial forests: the choice of forest, new levels and drift.

The trials are grown by the estimators, which other claims hold to the rules. Which rows they get,
and what is made of their answers, is worked out here.
"""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .. import figures
from ..refit import estimator
from . import intervals
from .case import Case
from .splits import Parts, confine, split


class Settings(NamedTuple):
    """The options that `train` may choose, at the page's values."""

    max_depth: Any = 6
    min_leaf_size: Any = 5
    feature_fraction: Any = 0


def forest(case: Case, settings: Settings, trees: int) -> Any:
    """The estimator that `train` should use."""
    return estimator(
        len(case.classes),
        case.options.seed,
        trees,
        max_depth=settings.max_depth,
        min_samples_leaf=settings.min_leaf_size,
        max_features=float(settings.feature_fraction),
        max_samples=float(case.options.sample_fraction),
        sort_columns=True,
    )


def some(rows: np.ndarray) -> np.ndarray:
    """At most 8,000 of these rows."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:8000])


def trial(
    case: Case, settings: Settings, trees: int, train: np.ndarray, held: np.ndarray, oob: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that a trial scores, held out and perhaps out of bag, and its scores."""
    train, X = some(train), case.X
    model = forest(case, settings, min(trees, 100, max(25, 200_000 // len(train))))
    loners = case.loners(train) & oob
    model.set_params(oob_score=bool(loners.any())).fit(X.iloc[train], case.labels[train])
    scores = (model.predict_proba if case.classes else model.predict)(X.iloc[held])
    if loners.any():
        unseen = model.oob_decision_function_ if case.classes else model.oob_prediction_
        held, scores = np.r_[held, train[loners]], np.concatenate([scores, unseen[loners]])
    scores = case.by_class(scores, train)
    scored = ~np.isnan(scores[:, 0])
    return held[scored], scores[scored]


def wins(
    case: Case, parts: Parts, holder: Settings, rivals: list[Settings]
) -> dict[Settings, tuple[float, str]]:
    """The rivals that are clearly better by one merit and worse by none: their lead, in words."""
    held, merits = some(parts["validation"]), {}
    for settings in holder, *rivals:
        rows, scores = trial(case, settings, case.options.tree_count, parts["train"], held, True)
        merits[settings] = _merits(case, case.y[rows], scores)
    which = "validation and out-of-bag" if len(rows) > len(held) else "validation"
    found = {}
    for rival in rivals:
        pairs = {name: (own, merits[holder][name]) for name, own in merits[rival].items()}
        leads = [own.value - other.value for own, other in pairs.values()]
        clear = [
            f"{name} {own.value:z.3f} against {other.value:z.3f}, on {len(rows):,} {which} rows"
            for name, (own, other) in pairs.items()
            if intervals.lead_is_clear(own, other, case.clusters(rows), least=0.005)
        ]
        if clear and min(leads) >= 0:
            found[rival] = sum(leads), clear[0]
    return found


def _merits(case: Case, y: np.ndarray, scores: np.ndarray) -> dict[str, intervals.Score]:
    if not case.classes:
        left = intervals.unexplained(y, scores[:, 0])
        return {"R²": intervals.Score(1 - left.value, -left.influence)}
    accuracy = intervals.mean(1.0 * (figures.picks(scores) == y)) if len(case.events) > 1 else None
    merits = {"accuracy": accuracy, "ROC AUC": intervals.auc(y, scores, case.events)}
    return {name: score for name, score in merits.items() if score}


def choose(case: Case, parts: Parts) -> tuple[Settings, list[str]]:
    """The settings that should be used, and words that the reason should hold."""
    columns, asked = case.X.shape[1], vars(case.options)
    given = {name: asked[name] for name in Settings._fields if asked[name] != "auto"}
    wide = min(1, round(3 * int(columns**0.5) / columns, 4)) if case.classes else 1
    sizes = (6, 5), (None, 5), (None, 1)
    tried = [Settings(depth, leaf, share) for share, (depth, leaf) in product([0, wide], sizes)]
    usual, *rivals = dict.fromkeys(settings._replace(**given) for settings in tried)
    if not rivals:
        return usual, ["as the options ask"]
    name = "the usual values" if given else "the usual forest"
    if not (better := wins(case, parts, usual, rivals)):
        return usual, [name, "none was clearly better"]
    best = max(better, key=lambda rival: better[rival][0])
    return best, [name, better[best][1]]


def on_new_levels(case: Case, parts: Parts, settings: Settings, name: str) -> dict[str, Any]:
    """The scores of held-out rows whose level of this column the trial forest never met."""
    roles = np.full(len(case.y), "aside")
    roles[parts["train"]], roles[parts["validation"]], roles[parts["test"]] = "train", "new", "new"
    roles = confine(roles, case.X[name].factorize()[0], case.options.seed)
    known, new = (np.flatnonzero(roles == role) for role in ("train", "new"))
    rows, scores = trial(case, settings, case.options.tree_count, known, some(new), oob=False)
    if case.classes:
        return {"rows": len(rows), "roc_auc": figures.mean_auc(case.y[rows], scores, case.events)}
    return {"rows": len(rows), **figures.errors(case.y[rows], scores[:, 0])}


def drift(case: Case, times: np.ndarray) -> float:
    """The largest clear rise in error on late rows, looking back from three moments; or 0."""
    tested = np.r_[split(case)["test"], split(case, by_time=False)["test"]]
    rows = np.setdiff1d(np.arange(len(times)), tested)
    ends = np.percentile(times[rows], [100, 75, 50], method="lower")
    return max(_rise(case, times, rows[times[rows] <= end]) for end in ends)


def _rise(case: Case, times: np.ndarray, rows: np.ndarray) -> float:
    """Predict each half of the latest quarter from earlier rows, and from as many of any time."""
    rng = np.random.default_rng([case.options.seed, 2])
    late = times[rows] > np.percentile(times[rows], 75, method="lower")
    heads = (rng.random(len(times)) < 0.5)[rows]
    targets = np.eye(len(case.classes))[case.y] if case.classes else case.y[:, None]
    errors: dict[str, list[float]] = {"any time": [], "earlier": []}
    for half in late & heads, late & ~heads:
        anytime = rng.choice(rows[~half], np.sum(~late), replace=False)
        for name, train in ("any time", anytime), ("earlier", rows[~late]):
            held, scores = trial(case, Settings(None, 1), 50, train, rows[half], oob=False)
            errors[name] += list(((scores - targets[held]) ** 2).sum(axis=1))
    helped, alone = (intervals.mean(np.array(own)) for own in errors.values())
    clear = intervals.lead_is_clear(alone, helped, rows[late], 0.05 * helped.value, times=1.5)
    return alone.value / helped.value if clear else 0
