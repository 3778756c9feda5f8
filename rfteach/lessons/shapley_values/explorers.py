"""Explorers of what a Shapley value is, and of what it is not."""

from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from ... import datasets
from ...inputs import check_whole
from ...models.forest import ForestClassifier, ForestRegressor
from ...models.shapley import by_coalition, coalition_values, shapley_values
from ...plots.importance import draw_bars, label_bars, short
from ...plots.style import RED, panels, styled
from ..explorer import Explorer, choice, slider, stops
from ..held_out import train_and_test
from ..importance.plots import contribution_steps, dependence_lines
from .plots import order_dots
from .steps import marginal_contributions

__all__ = ["column_orders", "ice_creams"]

COLUMNS = ["checking", "duration_months", "credit_history", "amount"]


def column_orders(X: Any = None, y: Any = None) -> Explorer:
    """Reveal a held-out case's columns in every order, to a forest that predicts the labels `y`.

    The forest uses the four leading columns of `X`. Its score is that of the last class.
    """
    if X is None and y is None:
        loans = datasets.load("german_credit")
        X, y = loans.X[COLUMNS], loans.y
    X, X_test, y, _ = train_and_test(X, y)
    if X.shape[1] < 2:
        raise ValueError("X must have two or more columns, or there is only one order")
    forest = ForestClassifier(min_samples_leaf=5, random_state=0)
    leaders = np.sort(np.argsort(-forest.fit(X, y).feature_importances_)[: len(COLUMNS)])
    X, X_test = X.iloc[:, leaders], X_test.iloc[:, leaders]
    ranked = np.argsort(forest.fit(X, y).predict_proba(X_test)[:, -1].round(9), kind="stable")
    cases = X_test.iloc[ranked[[0, len(ranked) // 2, -1]]]
    values = coalition_values(forest._score_matrix, forest.encode(cases), forest.encode(X[:100]))
    values, orders = values[:, :, -1], list(permutations(range(X.shape[1])))
    by_order = np.array([marginal_contributions(by_coalition(values), one) for one in orders])
    left, right = panels(widths=(1.5, 1))

    def draw(case: int, order: int) -> str:
        added = pd.DataFrame(by_order[:, :, case], columns=X.columns)
        steps = added.iloc[order - 1, list(orders[order - 1])]
        low, high = values[:, case].min(), values[:, case].max()
        margin = 0.45 * (high - low) or 1  # room for the names beside the steps
        span = low - margin, high + margin
        contribution_steps(values[0, case], steps, ax=left, span=span, keep_order=True)
        left.set_xlabel(f"Score for class {short(forest.classes_[-1], 20)}")
        order_dots(added, order - 1, right)
        name = (added.max() - added.min()).idxmax()
        return (
            f"In this order {short(name)} adds {steps[name]:+z.3f}. Over all {len(orders)} it adds "
            f"from {added[name].min():+z.3f} to {added[name].max():+z.3f}, and "
            f"{added[name].mean():+z.3f} on average."
        )

    menu = choice("Case", 2, [("Lowest score", 0), ("Middle score", 1), ("Highest score", 2)])
    return Explorer([left, right], draw, case=menu, order=slider("Order", 1, 1, len(orders)))


def summer_days(error: float, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """300 days on which heat alone brings out swimmers, and also sells ice creams."""
    rng = np.random.default_rng(seed)
    heat = rng.uniform(10, 30, 300)
    forecast, ice_creams = rng.normal(heat, error), rng.normal(10 * heat, 20)
    return pd.DataFrame({"forecast": forecast, "ice creams": ice_creams}), rng.normal(20 * heat, 30)


@styled
def ice_creams(seed: int = 0) -> Explorer:
    """Explain a forest that predicts swimmers from ice creams, on days simulated from a `seed`."""
    check_whole("seed", seed, least=0)
    left, right = panels()
    label_bars(left, ["forecast", "ice creams"], 0, 115, "Mean size of Shapley value (swimmers)")

    @cache
    def found(error: int) -> tuple[pd.Series, pd.DataFrame, float]:
        X, y = summer_days(error, seed)
        forest = ForestRegressor(50, min_samples_leaf=5, random_state=seed).fit(X, y)
        sizes = shapley_values(forest, X[:50], X[:50]).contributions.abs().mean()
        sales = range(100, 301, 25)
        what_if = pd.DataFrame({n: forest.predict(X.assign(**{"ice creams": n})) for n in sales})
        return sizes, what_if.rename_axis(columns="Ice creams"), y.mean()

    def draw(error: int) -> str:
        sizes, what_if, truth = found(error)
        draw_bars(left, sizes, ["ice creams"], decimals=0)
        left.set(xlim=(0, 145), ylim=(1.5, -0.5), title="The explanation")
        dependence_lines(what_if, right)
        right.axhline(truth, color=RED, linestyle="--")
        right.set(ylim=(200, 600), ylabel="Mean swimmers", title="Dots: forest. Dashed: truth.")
        fall = what_if[300].mean() - what_if[100].mean()
        return (
            f"Ice creams get {sizes['ice creams'] / sizes.sum():.0%} of the credit. Cutting sales "
            f"from 300 to 100 lowers the prediction by {fall:z.0f} swimmers, and the truth by 0."
        )

    return Explorer([left, right], draw, error=stops("Forecast error (°C)", 4, [0, 1, 2, 4, 8]))
