"""Set what rfteach reports beside what the audit works out, and keep count."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from .checks import Finding, claim
from .documents import MANUAL
from .plain import CLOSE

in_manual = partial(claim, source=MANUAL)


class Ledger:
    """How many figures were compared, and a line for each comparison that failed."""

    def __init__(self) -> None:
        self.case = ""  # the experiment in hand, for those lines
        self.figures = 0
        self.failures: list[str] = []

    def same(self, name: str, seen: Any, expected: Any, tolerance: float = CLOSE) -> None:
        """Compare numbers, text, arrays, or dicts of them. None and NaN equal only themselves."""
        if isinstance(seen, Mapping) and isinstance(expected, Mapping):
            for key in dict.fromkeys([*expected, *seen]):
                pair = seen.get(key, "absent"), expected.get(key, "absent")
                self.same(f"{name} {key}".strip(), *pair, tolerance)
            return
        seen, expected = np.asarray(seen), np.asarray(expected)
        self.figures += expected.size
        if seen.shape != expected.shape:
            self.fail(f"{name} has the shape {seen.shape}, not {expected.shape}")
            return
        if seen.dtype.kind in "fiub" and expected.dtype.kind in "fiub":
            agrees = np.isclose(seen, expected, tolerance, tolerance, equal_nan=True)
        else:
            agrees = seen.astype(object) == expected.astype(object)
        if not np.all(agrees):
            at = np.argmin(agrees)
            self.fail(f"{name} is {_shown(seen.flat[at])}, not {_shown(expected.flat[at])}")

    def fail(self, what: str) -> None:
        """Record what was seen to be wrong."""
        self.failures.append(f"{self.case}: {what}" if self.case else what)

    def finding(self, figures: str) -> Finding:
        """These are behaviours of our own code, so to disagree with the manual is to differ."""
        claimed, tolerance = "each equals the audit's own result", "rounding"
        if self.failures:
            observed = f"Failed comparisons: {len(self.failures):,}. First, {self.failures[0]}."
            return Finding("differs", claimed, observed, tolerance)
        return Finding("holds", claimed, f"All {self.figures:,} {figures} agree.", tolerance)


def _shown(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value).strip()
