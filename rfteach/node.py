"""The one kind of linked tree: nested dicts, as the learner's `grow` makes them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Question:
    """`feature <= value`, `is value`, `is missing`, or `in` or `not in` a tuple of levels."""

    feature: str
    kind: Literal["<=", "is", "in", "not in", "missing"]
    value: Any = None
    missing_left: bool = False
    margin: float = field(default=0.0, compare=False)  # from the threshold to the nearest row

    @property
    def is_subset(self) -> bool:
        """Whether `value` is a tuple of levels."""
        return self.kind in ("in", "not in")

    def ask(self, column: Any) -> np.ndarray:
        """The answer for each value of the column, or for a single value. Yes goes left."""
        column = np.asarray(column, dtype=None if self.kind == "<=" else object)
        missing = np.asarray(pd.isna(column))
        if self.kind == "missing":
            return missing
        if self.is_subset:
            named = pd.Series(column.ravel(), dtype=object).isin(self.value).to_numpy()
            yes = named.reshape(column.shape) == (self.kind == "in")
        else:
            known = np.where(missing, self.value, column)
            yes = known <= self.value if self.kind == "<=" else known == self.value
        return np.where(missing, self.missing_left, yes)

    def text(self, case: float = np.nan) -> str:
        """The question in words, rounded only so far that no row, nor `case`, changes sides."""
        if self.is_subset:
            return f"{self.feature} {self.kind} {{{', '.join(map(repr, self.value))}}}"
        if self.kind != "<=":
            return f"{self.feature} is {'missing' if self.kind == 'missing' else self.value}"
        for digits in range(4, 18):
            shown = float(f"{self.value:.{digits}g}")
            close = abs(shown - self.value) <= self.margin / 100
            if close and (case <= shown) == (case <= self.value):
                break
        return f"{self.feature} <= {str(shown).removesuffix('.0')}"

    def __str__(self) -> str:
        return self.text()


class Node(dict[str, Any]):
    """A node of a tree: a dict, whose entries can also be read as attributes.

    The steps and the audit read only the entries, so a plain dict will do for them.

    - Every node has "draws", and "share": the event's share, each class's, or the mean.
    - One that asks has "column" (a number or a name), "threshold", "left" and "right".
    - One of a fitted tree has "gain" and "rows" too, and a "question" that overrides the
      threshold, since it also knows about levels and missing values.
    """

    @property
    def draws(self) -> int:
        """How many draws reach the node."""
        return self["draws"]

    @property
    def rows(self) -> int | None:
        """How many distinct rows the draws are, where that is known."""
        return self.get("rows")

    @property
    def value(self) -> np.ndarray:
        """Each class's share, or the mean as the only entry."""
        return np.atleast_1d(self["share"])

    @property
    def gain(self) -> float:
        """What its question gains, where that is known; 0 for a leaf."""
        return self.get("gain", 0.0)

    @property
    def question(self) -> Question | None:
        """What it asks; None for a leaf."""
        if "column" not in self or "question" in self:
            return self.get("question")
        return Question(f"x{self['column']}", "<=", self["threshold"])

    @property
    def children(self) -> tuple["Node", ...]:
        """Left (yes), then right (no); none for a leaf."""
        return (self["left"], self["right"]) if "column" in self else ()

    def divide(self, question: Question, left: "Node", right: "Node") -> None:
        """Make it ask this question, with these children."""
        self.update(column=question.feature, threshold=question.value, question=question)
        self.update(left=left, right=right)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, left before right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))
