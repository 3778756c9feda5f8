"""Explorers of which columns mattered."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...inputs import check_choice, to_pandas
from ...models.explain import explain, permutation_importance
from ...models.forest import ForestClassifier
from ...plots.importance import draw_bars, label_bars, short
from ...plots.style import panels, styled
from ..explorer import Explorer, choice, slider, stops, switch
from ..held_out import examples, train_and_test
from .plots import contribution_steps, dependence_lines

__all__ = ["noise_column", "one_case", "partial_dependence", "twin_columns"]

MOST_ROWS = 1000  # a larger table is sampled, so that an explorer opens in seconds


def noise_column(X: Any = None, y: Any = None) -> Explorer:
    """Add a column of random numbers to `X`, and see what it seems to tell of the labels `y`."""
    X, y = _examples(X, y)
    name, lots = _unused("noise", X), np.random.default_rng(0).permutation(len(X))
    counts = [count for count in (2, 5, 20, 100) if count < len(X)] + [len(X)]
    found = {count: _importances(X.assign(**{name: lots % count}), y) for count in counts}
    leaders = found[counts[0]].impurity.drop(name).nlargest(7).index
    axes = _two_measures(found, [*leaders, name])

    def draw(values: int) -> str:
        both = found[values]
        for ax, measure in zip(axes, both, strict=True):
            draw_bars(ax, both[measure][[*leaders, name]], [name])
        rank = both.impurity.rank(ascending=False, method="min")[name]
        return (
            f"Noise with {values:,} different values has an MDI of {both.impurity[name]:.3f} "
            f"and ranks {rank:.0f} of {len(both)}. "
            f"Shuffling it costs {both.permutation[name]:z.3f} of held-out AUC."
        )

    return Explorer(axes, draw, values=stops("Different values", counts[-1], counts))


def twin_columns(X: Any = None, y: Any = None) -> Explorer:
    """Add exact copies of the column of `X` that tells most about the labels `y`."""
    X, y = _examples(X, y)
    found = {0: _importances(X, y)}
    best, *others = found[0].permutation.nlargest(4).index
    family = [best, *(_unused(f"twin {number}", X) for number in range(1, 5))]
    for count in range(1, len(family)):
        found[count] = _importances(X.assign(**dict.fromkeys(family[1 : count + 1], X[best])), y)
    axes = _two_measures(found, family + others)

    def draw(twins: int) -> str:
        both = found[twins].reindex(family + others)
        for ax, measure in zip(axes, both, strict=True):
            draw_bars(ax, both[measure], family)
        return (
            f"With {twins} twin{'s' * (twins != 1)}, {short(best)} has an MDI of "
            f"{both.impurity[best]:.3f}, and shuffling it costs "
            f"{both.permutation[best]:z.3f} of held-out AUC."
        )

    return Explorer(axes, draw, twins=slider("Twins", 1, 0, len(family) - 1))


def one_case(model: Any = None, X: Any = None, label: Any = None) -> Explorer:
    """Why a fitted `model` gives each row of `X` its prediction.

    For a classifier, that is the score of the class `label`, by default the last.
    """
    model, X, label = _subject(model, X, label)
    base: Any
    base, parts = explain(model, X)
    if label is not None:
        base, parts = base[label], parts[label]
    scores = (base + parts.sum(axis=1)).to_numpy()
    order = np.argsort(scores.round(9), kind="stable")
    # No case's steps can stray further than this, so the axis may stay still.
    low, high = base + parts.clip(upper=0).sum(axis=1), base + parts.clip(lower=0).sum(axis=1)
    margin = 0.03 * (high.max() - low.min()) or 1
    (ax,) = panels(1)

    def draw(rank: int) -> str:
        row = order[rank - 1]
        own, span = parts.iloc[row], (low.min() - margin, high.max() + margin)
        contribution_steps(base, own, X.iloc[row], ax, span=span)
        ax.set_xlabel(_predicted(label))
        most = own.abs().idxmax()
        return (
            f"Row {X.index[row]} gets {scores[row]:.3f}: the base of {base:.3f}, "
            f"{own[most]:+z.3f} from {short(most)} and {own.sum() - own[most]:+z.3f} from the rest."
        )

    return Explorer([ax], draw, rank=slider("Case, low to high", len(X), 1, len(X)))


def partial_dependence(model: Any = None, X: Any = None, label: Any = None) -> Explorer:
    """Set one of the eight leading columns of a fitted `model` to one value in every row of `X`.

    A column of text takes its six commonest levels. For a classifier, the prediction is the score
    of the class `label`, by default the last.
    """
    model, X, label = _subject(model, X, label)
    X = X.astype({name: float for name in X if name not in _levels(model, X)})
    leaders = _influence(model, X, label)[X.notna().any()].nlargest(8).index
    curves = {name: _what_if(model, X, name, label) for name in leaders}
    heights = np.hstack(list(curves.values()))
    margin = 0.03 * np.ptp(heights) or 1
    (ax,) = panels(1)

    def draw(column: str, cases: bool) -> str:
        dependence_lines(curves[column], ax, cases=30 * cases)
        ax.set(ylim=(heights.min() - margin, heights.max() + margin), ylabel=_predicted(label))
        mean = curves[column].mean()
        low, high = (
            f"{at:g}" if isinstance(at, float) else short(at)
            for at in (mean.idxmin(), mean.idxmax())
        )
        return (
            f"Of the values shown for {short(column)}, {low} gives the lowest mean prediction, "
            f"{mean.min():.2f}, and {high} the highest, {mean.max():.2f}."
        )

    menu = choice("Column", next(iter(curves)), [(short(name), name) for name in curves])
    return Explorer([ax], draw, column=menu, cases=switch("Show ICE curves", True))


def _influence(model: Any, X: pd.DataFrame, label: Any) -> pd.Series:
    """Each column's share of the gain or, as a jungle has none, the size of its contributions."""
    if hasattr(model, "feature_importances_"):
        return pd.Series(model.feature_importances_, X.columns)
    return explain(model, X).contributions[label].abs().mean()


def _what_if(model: Any, X: pd.DataFrame, name: Any, label: Any) -> pd.DataFrame:
    """ICE curves: each row's prediction, with the column `name` set to each of some values."""
    seen = X[name].dropna()
    if name in _levels(model, X):
        grid = seen.astype(object).value_counts().index[:6].to_numpy(dtype=object)
    else:
        grid = np.unique(np.quantile(seen, np.linspace(0.02, 0.98, 17), method="nearest"))
    rows = pd.concat([X] * len(grid), ignore_index=True)
    rows[name] = pd.Series(np.repeat(grid, len(X)), dtype=X[name].dtype)
    if label is None:
        predicted = model.predict(rows)
    else:
        predicted = model.predict_proba(rows)[:, model.classes_.tolist().index(label)]
    return pd.DataFrame(predicted.reshape(len(grid), -1).T, columns=pd.Index(grid, name=name))


def _levels(model: Any, X: pd.DataFrame) -> pd.Index:
    return X.columns[model.columns_.is_level]


def _examples(X: Any, y: Any) -> tuple[pd.DataFrame, np.ndarray]:
    X, y = examples(X, y, "german_credit")
    rows = _sample(len(y))
    return X.iloc[rows], y[rows]


def _sample(n_rows: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(n_rows)[:MOST_ROWS])


def _fit(X: pd.DataFrame, y: np.ndarray) -> tuple[ForestClassifier, pd.DataFrame, np.ndarray]:
    """A forest grown on 70% of the rows, and the rows held out."""
    train, test, y_train, y_test = train_and_test(X, y)
    return ForestClassifier(random_state=0).fit(train, y_train), test, y_test


def _importances(X: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    forest, X, y = _fit(X, y)
    falls = permutation_importance(forest, X, y, "roc_auc").mean()
    return pd.DataFrame({"impurity": forest.feature_importances_, "permutation": falls})


def _unused(name: str, X: pd.DataFrame) -> str:
    return _unused(f"{name}'", X) if name in X else name


@styled
def _two_measures(found: Mapping[int, pd.DataFrame], names: Sequence[str]) -> list[Any]:
    """Two panels whose axes suit every setting."""
    axes, shown = panels(), pd.concat(both.reindex(names) for both in found.values())
    labels = "MDI: share of all the gain", "Permutation: fall in AUC"
    for ax, measure, label in zip(axes, shown, labels, strict=True):
        label_bars(ax, names, shown[measure].min(), shown[measure].max(), label)
    axes[1].set_yticks([])
    return axes


def _subject(model: Any, X: Any, label: Any) -> tuple[Any, pd.DataFrame, Any]:
    """The model, its rows and the class to follow: by default the last, and None for numbers."""
    if model is None and X is None:
        model, X, _ = _fit(*_examples(None, None))
    if X is None or not hasattr(model, "encode"):
        raise ValueError("Give both a fitted rfteach estimator as model, and its rows as X")
    rows = _sample(len(model.encode(X)))
    classes = model.classes_.tolist() if hasattr(model, "classes_") else [None]
    label = classes[-1] if label is None else label
    check_choice("label", label, classes)
    return model, pd.DataFrame(to_pandas(X)).iloc[rows], label


def _predicted(label: Any) -> str:
    return "Prediction" if label is None else f"Score for class {short(label, 20)}"
