"""Explorers of boosting, round by round, and of three kinds of model on the same rows."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ...inputs import as_numbers
from ...models.forest import ForestClassifier
from ...plots.parts import log_axis
from ...plots.predictions import fitted_curve
from ...plots.style import BLUE, GREY, ORANGE, described, panels
from ...plots.trees import regions
from ...steps.calibration import sigmoid
from ..explorer import Explorer, choice, stops
from ..held_out import number_pairs, train_and_test
from .steps import boost

__all__ = ["boosting_rounds", "three_models"]

ROUNDS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300]

# The log odds of class 1, for two features from -1 to 1.
PATTERNS = {
    "A slope": lambda a, b: 5 * (a + b),
    "A ring": lambda a, b: 12 * (0.64 - a**2 - b**2),
    "Four squares": lambda a, b: 3 * np.sign(a * b),
}


def boosting_rounds(x: Any = None, y: Any = None) -> Explorer:
    """Boost trees of depth 2 on a noisy wave, or half of the numbers `x` and `y`; test the rest."""
    if simulated := x is None and y is None:
        rng = np.random.default_rng(0)
        x = rng.uniform(0, 10, 500)
        y = np.sin(x) + rng.normal(0, 0.3, 500)
    x, y = number_pairs(x, y)
    train = np.arange(len(x)) < (100 if simulated else len(x) // 2)
    grid = np.linspace(x.min(), x.max(), 300)
    places, curves, errors = np.c_[np.concatenate([x, grid])], {}, {}
    for rate in (0.03, 0.1, 0.3, 1.0):
        stages = boost(np.c_[x[train]], y[train].to_numpy(), places, ROUNDS[-1], rate, depth=2)
        squares, curves[rate] = (stages[:, : len(x)] - y.to_numpy()) ** 2, stages[:, len(x) :]
        errors[rate] = [np.sqrt(squares[:, rows].mean(axis=1)) for rows in (train, ~train)]
    margin, worst = 0.1 * np.ptp(y) or 1, np.max(list(errors.values())) or 1
    left, right = panels()

    def draw(n_rounds: int, rate: float) -> str:
        fitted_curve(x[train], y[train], grid, curves[rate][n_rounds], left)
        left.set(ylim=(y.min() - margin, y.max() + margin), title=f"After round {n_rounds}")
        (seen, unseen), rounds = errors[rate], np.arange(1, ROUNDS[-1] + 1)
        right.axvline(n_rounds, color=GREY, linewidth=1.5, ymax=0.85)
        look: Any = {"markevery": [n_rounds - 1], "markersize": 10, "clip_on": False}
        right.plot(rounds, seen[1:], "o--", color=BLUE, label="Training", **look)
        right.plot(rounds, unseen[1:], "^-", color=ORANGE, label="Held out", **look)
        log_axis(right, ROUNDS[-1])
        right.set(xlabel="Round", ylabel="RMSE", ylim=(0, 1.2 * worst))
        right.set_title(f"Learning rate {rate:g}")
        right.legend(loc="upper center", ncols=2, borderaxespad=0)
        best = f"The held-out error is lowest after round {unseen.argmin()}, at {unseen.min():.2f}."
        described(right, f"Training and held-out error, round by round. {best}")
        return (
            f"After round {n_rounds}, the RMSE is {seen[n_rounds]:.2f} in training and "
            f"{unseen[n_rounds]:.2f} held out. {best}"
        )

    return Explorer(
        [left, right],
        draw,
        n_rounds=stops("Rounds", 1, ROUNDS),
        rate=stops("Learning rate", 0.3, curves),
    )


def three_models(X: Any = None, y: ArrayLike | None = None) -> Explorer:
    """Three models on simulated patterns, or on two numeric columns `X` and labels `y`."""
    if X is None and y is None:
        tables = {name: _simulated(name, np.random.default_rng(0)) for name in PATTERNS}
    else:
        tables = {"Your table": _own(X, y)}
    first = next(iter(tables))
    most = len(tables[first][0])
    sizes = [n for n in (50, 200) if n < most] + [most]
    axes = panels(3, (10, 3.7))

    @cache
    def fitted(pattern: str, n_rows: int) -> dict[str, tuple[Any, float]]:
        """Each model, with its error on the held-out rows."""
        X, X_test, y, y_test = tables[pattern]
        models = {
            "Logistic": make_pipeline(StandardScaler(), LogisticRegression()),
            "Forest": ForestClassifier(min_samples_leaf=3, random_state=0),
            "Boosting": GradientBoostingClassifier(random_state=0),
        }
        for model in models.values():
            model.fit(X[:n_rows], y[:n_rows])
        return {name: (m, 1 - m.score(X_test, y_test)) for name, m in models.items()}

    def draw(pattern: str, n_rows: int) -> str:
        (X, _, y, _), models = tables[pattern], fitted(pattern, n_rows)
        for ax, (name, (model, error)) in zip(axes, models.items(), strict=True):
            regions(model, X[:n_rows], y[:n_rows], ax, legend=False, cells=50)
            ax.set_title(f"{name}: {error:.0%} wrong")
        logistic, forest, boosting = (error for _, error in models.values())
        return (
            f"From {n_rows:,} training rows, logistic regression gets {logistic:.0%} of the "
            f"held-out rows wrong, the forest {forest:.0%} and boosting {boosting:.0%}."
        )

    return Explorer(
        axes,
        draw,
        pattern=choice("The truth", first, tables),
        n_rows=stops("Training rows", sizes[0], sizes),
    )


def _simulated(pattern: str, rng: np.random.Generator) -> tuple[Any, ...]:
    """1,000 rows to train on and 4,000 to test on, in the order of `train_and_test`."""
    X = pd.DataFrame(rng.uniform(-1, 1, (5000, 2)), columns=["a", "b"])
    y = (rng.random(len(X)) < sigmoid(PATTERNS[pattern](*X.to_numpy().T))).astype(int)
    return X[:1000], X[1000:], y[:1000], y[1000:]


def _own(X: Any, y: Any) -> tuple[Any, ...]:
    X, X_test, y, y_test = train_and_test(X, y)
    table = pd.concat([X, X_test])
    if table.shape[1] != 2 or any(np.isnan(as_numbers(n, c)).any() for n, c in table.items()):
        raise ValueError("X must have two numeric columns, with no gaps")
    # Each class's first row leads, so that even the smallest table holds every class.
    order = np.argsort(pd.Series(y).duplicated().to_numpy(), kind="stable")
    return X.iloc[order], X_test, y[order], y_test
