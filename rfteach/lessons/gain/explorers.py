"""Explorers of what a question gains."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import datasets
from ...analysis.candidates import questions
from ...inputs import as_examples, as_labels
from ...node import Node, Question
from ...plots.splits import gain_curve
from ...plots.style import panels
from ...plots.trees import tree_diagram
from ...steps.impurity import gini
from ...steps.splits import gini_gain
from ..explorer import Explorer, slider, stops
from .plots import child_areas, threshold_strip

__all__ = ["best_threshold", "two_children"]

MOST_STOPS = 200


def two_children(labels: ArrayLike | None = None) -> Explorer:
    """Choose how many `labels` of each of two classes go left, and see what that gains."""
    labels = ["blue"] * 16 + ["gold"] * 4 if labels is None else labels
    classes, counts = np.unique(as_labels(labels), return_counts=True)
    if len(classes) != 2:
        raise ValueError(f"labels must hold two classes, not {len(classes)}")
    codes = np.repeat([0, 1], counts)
    place = np.concatenate([np.arange(count) for count in counts])  # of each row within its class
    left, right = panels()

    def draw(first: int, second: int) -> str:
        yes = place < np.array([first, second])[codes]
        child_areas(codes, yes, right)
        root = _node(codes)
        if yes.all() or not yes.any():
            sentence = "Every row goes the same way, so nothing changes"
        else:
            question = Question("Row", "is", "sent left", 2 * yes.sum() >= len(yes))
            root.divide(question, _node(codes[yes]), _node(codes[~yes]))
            sentence = f"The children have {gini(codes[yes]):.3f} and {gini(codes[~yes]):.3f}"
        tree_diagram(root, ax=left, classes=classes.tolist()).set_title("Your split")
        return (
            f"The parent has Gini {gini(codes):.3f}. {sentence}. "
            f"The gain is {gini_gain(codes, yes):.3f}."
        )

    first, second = (
        slider(f"{label} sent left", count // 2, 0, count)
        for label, count in zip(classes, counts.tolist(), strict=True)
    )
    return Explorer([left, right], draw, first=first, second=second)


def _node(codes: np.ndarray) -> Node:
    return Node(draws=len(codes), share=np.bincount(codes, minlength=2) / len(codes))


def best_threshold(values: Any = None, labels: Any = None) -> Explorer:
    """Drag a threshold along the numeric `values` to part the `labels`. Gaps are left out."""
    if values is None and labels is None:
        penguins = datasets.load("penguins")
        values, labels = penguins.X["flipper_length_mm"], penguins.y
    table, labels = as_examples(values, labels)
    (name, values), *others = table.items()
    if others or values.dtype == object:
        raise ValueError("values must be one numeric column")
    values, labels = values[~np.isnan(values)], labels[~np.isnan(values)]
    every = list(questions(name, values))
    if not every:
        raise ValueError(f"Column {name!r} needs at least two different values")
    asked = every[:: math.ceil(len(every) / MOST_STOPS)]
    codes, cuts = np.unique(labels, return_inverse=True)[1], [q.value for q in asked]
    gains = [gini_gain(codes, values <= cut) for cut in cuts]
    offered = f"these {len(asked)}" + f" (out of {len(every):,})" * (len(asked) < len(every))
    left, right = panels()

    def draw(at: int) -> str:
        threshold_strip(values, labels, cuts[at], name, left)
        gain_curve(cuts, gains, at, name, right)
        return (
            f"On {len(values):,} rows, {asked[at]} gains {gains[at]:.3f}. "
            f"The best of {offered} thresholds gains {max(gains):.3f}."
        )

    options = [(str(question).rpartition(" ")[2], at) for at, question in enumerate(asked)]
    return Explorer([left, right], draw, at=stops("Threshold", len(asked) // 5, options))
