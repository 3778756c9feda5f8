"""Explorers of the Random Jungle: what its members see, and how they are weighed."""

from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ... import datasets
from ...inputs import as_examples, as_frame
from ...models.forest import ForestClassifier
from ...models.jungle import JungleClassifier
from ...models.jungle_votes import jungle_vote
from ...plots.style import BLUE, INK, RED, described, panels
from ...plots.trees import regions
from ...steps.voting import winner
from ..explorer import Explorer, choice, slider, stops
from .plots import strategy_weights

__all__ = ["jungle_members", "jungle_weights"]

RULES = {
    "a + b > 4": lambda a, b: a + b > 4,
    "a > b": lambda a, b: a > b,
    "a * b > 2": lambda a, b: a * b > 2,
    "a > 1 and b > 1.5": lambda a, b: (a > 1) & (b > 1.5),
}
TABLES = {"Balance Scale": "balance_scale", "Glass": "glass", "Penguins": "penguins"}
DEPTHS = [("1", 1), ("2", 2), ("3", 3), ("6", 6), ("none", 0)]
MOST_ROWS = 2000  # of a longer table, a sample keeps the controls quick


def _shuffled(X: Any, y: Any) -> tuple[pd.DataFrame, np.ndarray]:
    if X is None or y is None:
        raise ValueError("Give both X and y, or neither")
    _, labels = as_examples(X, y)
    if len(labels) < 20:
        raise ValueError(f"X needs at least 20 rows, to hold some out; it has {len(labels)}")
    order = np.random.default_rng(0).permutation(len(labels))[:MOST_ROWS]
    return as_frame(X).iloc[order], labels[order]


def jungle_members(X: Any = None, y: Any = None) -> Explorer:
    """The regions of a plain forest and each member, for two numeric columns `X` and labels `y`."""
    made = X is None and y is None
    if made:
        X = pd.DataFrame(np.random.default_rng(0).uniform(0, 4, (1000, 2)), columns=["a", "b"])
    else:
        X, y = _shuffled(X, y)
    half, axes = len(X) // 2, panels(4, (10, 3.2))
    sizes = [size for size in (10, 20, 40, 80, 160, 320) if size <= half]

    @cache
    def fit(rule: str | None, rows: int) -> tuple[np.ndarray, dict[str, Any], np.ndarray]:
        labels = y if rule is None else np.where(RULES[rule](X.a, X.b), "yes", "no")
        jungle = JungleClassifier(20, random_state=0).fit(X[:rows], labels[:rows])
        forest = ForestClassifier(20, random_state=0).fit(X[:rows], labels[:rows])
        seen: dict[bytes, np.ndarray] = {}

        def scores(points: Any) -> np.ndarray:  # all four panels ask about the same points
            if (key := np.asarray(points).tobytes()) not in seen:
                table = pd.DataFrame(points, columns=X.columns)
                seen[key] = np.stack([forest.predict_proba(table), *jungle.member_scores(table)])
            return seen[key]

        models = {
            name: SimpleNamespace(
                classes_=forest.classes_, predict_proba=lambda P, i=i: scores(P)[i]
            )
            for i, name in enumerate(["plain", *jungle.members_])
        }
        right = forest.classes_[winner(scores(X[half:]))] == labels[half:]
        return labels, models, right.mean(axis=1)

    def draw(rows: int, rule: str | None = None) -> str:
        labels, models, right = fit(rule, rows)
        results = [f"{name} {value:.1%}" for name, value in zip(models, right, strict=True)]
        for ax, model, result in zip(axes, models.values(), results, strict=True):
            regions(model, X[:rows], labels[:rows], ax, legend=False, cells=60)
            ax.set(title=result, xticks=[], yticks=[])
            described(ax, f"Regions of {result}.")
        return f"Accuracy on {len(X) - half:,} held-out rows: {', '.join(results)}."

    rules = {"rule": choice("True rule", "a + b > 4", RULES)} if made else {}
    return Explorer(axes, draw, **rules, rows=stops("Training rows", sizes[:3][-1], sizes))


def jungle_weights(X: Any = None, y: Any = None) -> Explorer:
    """The five strategies' weights for `X` and labels `y`, and what they do to held-out scores."""
    own = None if X is None and y is None else _shuffled(X, y)
    left, right = panels(widths=(1.15, 1))

    @cache
    def fit(table: str, depth: int) -> tuple[JungleClassifier, np.ndarray]:
        X, y = own or _shuffled((data := datasets.load(table)).X, data.y)
        cut = len(y) * 7 // 10
        jungle = JungleClassifier(30, max_depth=depth or None, random_state=0).fit(X[:cut], y[:cut])
        return jungle, jungle.member_scores(X[cut:])

    def draw(strategy: int, depth: int, table: str = "") -> str:
        jungle, shares = fit(table, depth)
        mean, smart = (jungle_vote(vote, jungle.marks_, shares) for vote in ("mean", strategy))
        changed, moved = winner(mean) != winner(smart), np.abs(smart - mean).max()
        picked = np.arange(len(mean)), winner(mean)  # one point a row, not one for each class
        before, after = mean[picked], smart[picked]
        strategy_weights(jungle.marks_, left, chosen=strategy)
        right.plot([0, 1], [0, 1], "--", color=INK, linewidth=1.2)
        right.plot(before[~changed], after[~changed], ".", color=BLUE, alpha=0.5)
        right.plot(before[changed], after[changed], "X", color=RED, markersize=10)
        right.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        right.set(xlabel="Top score by the plain mean", ylabel="The same, by the strategy")
        right.set_title(f"Crosses: {changed.sum()} of {len(changed)} rows change")
        described(right, "Each held-out row's top score by the plain mean, and by the strategy.")
        return (
            f"Against the plain mean, strategy {strategy} changes the answer for {changed.sum()} "
            f"of {len(changed)} held-out rows. The most that a score moves is {moved:.3f}."
        )

    tables = {} if own else {"table": choice("Table", "balance_scale", TABLES.items())}
    strategy, depth = slider("Strategy", 1, 1, 5), stops("Depth limit", 0, DEPTHS)
    return Explorer([left, right], draw, **tables, strategy=strategy, depth=depth)
