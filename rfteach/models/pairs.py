"""A jungle's engineered columns: sums, differences and products of pairs of numeric columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .columns import Columns

OPERATIONS = {"add": ("+", np.add), "sub": ("-", np.subtract), "mul": ("*", np.multiply)}
FARTHEST = 1e150  # in standard deviations; the product of two such numbers is still finite


def sample_pairs(n: int, most: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """All pairs i < j below n, or a sample of `most` of them, drawn without listing them all."""
    total = n * (n - 1) // 2
    chosen = np.sort(rng.choice(total, min(most, total), replace=False))
    starts = np.cumsum([0, *range(n - 1, 0, -1)])  # the number of the first pair of each i
    first = np.searchsorted(starts, chosen, side="right") - 1
    return first, chosen - starts[first] + first + 1


@dataclass(frozen=True, eq=False)
class Pairs:
    """Which columns are paired, by position, and each column's training standard deviation."""

    names: list[str]
    first: np.ndarray
    second: np.ndarray
    spreads: np.ndarray

    @classmethod
    def of(cls, matrix: np.ndarray, columns: Columns, most: int, seed: int) -> "Pairs":
        """Learn from the encoded training rows. A constant column would only add copies."""
        varies = np.fmax.reduce(matrix) > np.fmin.reduce(matrix)
        usable = np.flatnonzero(varies & ~columns.is_level)
        numbers, spreads = matrix[:, usable], np.ones(matrix.shape[1])
        sizes = np.fmax.reduce(np.abs(numbers))  # taken out first, or the squares might overflow
        spreads[usable] = np.nanstd(numbers / sizes, axis=0) * sizes
        spreads = np.maximum(spreads, np.finfo(float).smallest_subnormal)
        first, second = sample_pairs(len(usable), most, np.random.default_rng(seed % 2**32))
        return cls(columns.names, usable[first], usable[second], spreads)

    def values(self, matrix: np.ndarray, member: str) -> np.ndarray:
        """One member's new columns for these encoded rows. A gap in either column leaves a gap."""
        _, operation = OPERATIONS[member]
        with np.errstate(over="ignore"):
            a, b = (
                np.clip(matrix[:, side] / self.spreads[side], -FARTHEST, FARTHEST)
                for side in (self.first, self.second)
            )
        return operation(a, b)

    def columns(self, matrix: np.ndarray, member: str) -> pd.DataFrame:
        """Those values under names such as "a + b"."""
        sign, _ = OPERATIONS[member]
        taken = dict.fromkeys(self.names)
        for i, j in zip(self.first, self.second, strict=True):
            name = f"{self.names[i]} {sign} {self.names[j]}"
            while name in taken:  # the table may have its own "a + b"
                name += "'"
            taken[name] = None
        return pd.DataFrame(self.values(matrix, member), columns=list(taken)[len(self.names) :])

    def credit_sources(self, contributions: np.ndarray) -> np.ndarray:
        """Give half of each new column's contribution to each of the two it was made from."""
        own, engineered = np.split(contributions, [len(self.names)], axis=1)
        total = own.copy()
        for side in (self.first, self.second):
            np.add.at(total.swapaxes(0, 1), side, engineered.swapaxes(0, 1) / 2)
        return total
