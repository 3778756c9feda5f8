"""Explorers of how mixed a group is."""

import numpy as np
from numpy.typing import ArrayLike

from ...analysis import game
from ...inputs import as_labels
from ...plots.style import panels
from ...steps import impurity
from ..explorer import Explorer, choice, slider, stops
from .plots import bucket, game_progress, impurity_curves

__all__ = ["gini_and_entropy", "gini_game"]

BALLS = ["blue", "gold", "green"]
BUCKETS = [(5, 0, 0), (9, 1, 0), (3, 2, 0), (6, 4, 0), (3, 3, 0), (3, 2, 1), (3, 3, 3)]


def gini_game(labels: ArrayLike | None = None) -> Explorer:
    """Draw pairs from a bucket that you choose, or from your own `labels`."""
    buckets = {_contents(counts): np.repeat(BALLS, counts) for counts in BUCKETS}
    own = None if labels is None else as_labels(labels)
    left, right = panels(widths=(1, 1.2))

    def draw(rounds: int, seed: int, mix: str = "") -> str:
        group = buckets[mix] if own is None else own
        bucket(group, left, classes=BALLS if own is None else ())
        game_progress(group, rounds, seed, right)
        return (
            f"In {rounds:,} round{'s' * (rounds > 1)}, the two labels differed "
            f"{game.gini_game(group, rounds, seed):.1%} of the time. "
            f"Gini is {impurity.gini(group):.3f}."
        )

    menu = {"mix": choice("Bucket", "3 blue, 2 gold", buckets)} if own is None else {}
    return Explorer(
        [left, right],
        draw,
        **menu,
        rounds=stops("Rounds", 100, [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000]),
        seed=slider("Game number", 1, 1, 10),
    )


def _contents(counts: tuple[int, ...]) -> str:
    return ", ".join(f"{n} {ball}" for n, ball in zip(counts, BALLS, strict=True) if n)


def gini_and_entropy(labels: ArrayLike | None = None) -> Explorer:
    """Change the mix of two classes. Your own `labels`, if given, set the starting mix."""
    names, size, start = ["blue", "gold"], 20, 12
    if labels is not None:
        classes, counts = np.unique(as_labels(labels), return_counts=True)
        if len(classes) != 2:
            raise ValueError(f"labels must hold two classes, not {len(classes)}")
        names, size, start = classes.tolist(), int(counts.sum()), int(counts[0])
    left, right = panels(widths=(1, 1.2))

    def draw(count: int) -> str:
        first = np.arange(size) < count
        group = np.where(first, *names)
        bucket(group, left, classes=names)
        impurity_curves(first, right)
        return (
            f"With {count:,} of {size:,} {names[0]}, Gini is {impurity.gini(first):.3f} "
            f"and entropy is {impurity.entropy(first):.3f} bits."
        )

    return Explorer([left, right], draw, count=slider(f"How many {names[0]}", start, 0, size))
