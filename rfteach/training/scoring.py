"""From a forest's raw scores to probabilities, decisions and measures of them."""

from dataclasses import dataclass

import numpy as np

from ..steps import metrics
from ..steps.calibration import Platt
from ..steps.voting import winner
from .facts import Scores


@dataclass(frozen=True)
class Decider:
    """The last two steps for classes. `positive` is a position, and None beyond two classes."""

    platts: list[Platt]
    positive: int | None
    threshold: float

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """Rows by classes. With no Platt fit they are the raw scores."""
        if not self.platts:
            return scores
        if self.positive is not None:
            event = self.platts[0](scores[:, self.positive])
            return np.column_stack([1 - event, event] if self.positive else [event, 1 - event])
        each = np.column_stack([fit(s) for fit, s in zip(self.platts, scores.T, strict=True)])
        return each / each.sum(axis=1, keepdims=True)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Each row's class, as a position."""
        if self.positive is None:
            return winner(probabilities)
        flagged = probabilities[:, self.positive] >= self.threshold
        return np.where(flagged, self.positive, 1 - self.positive)


def events(n_classes: int, positive: int | None) -> list[int]:
    """The classes that are each set against the rest: the positive one, or else all."""
    return list(range(n_classes)) if positive is None else [positive]


def mean_auc(y: np.ndarray, scores: np.ndarray, positive: int | None) -> float | None:
    """ROC AUC of one class against the rest, averaged over those that these rows hold."""
    present = [k for k in events(scores.shape[1], positive) if 0 < np.sum(y == k) < len(y)]
    aucs = [metrics.roc_auc(y == k, scores[:, k]) for k in present]
    return float(np.mean(aucs)) if aucs else None


def score_classes(y: np.ndarray, p: np.ndarray, guess: np.ndarray, positive: int | None) -> Scores:
    """Measure the probabilities `p` and the guesses. Brier, like AUC, is a mean over classes."""
    if not len(y):
        return Scores(0)
    n = p.shape[1]
    brier = float(np.mean([metrics.brier(y == k, p[:, k]) for k in events(n, positive)]))
    counts = () if positive is None else metrics.confusion(y == positive, guess == positive)
    return Scores(
        len(y),
        mean_auc(y, p, positive),
        brier,
        metrics.accuracy(y, guess),
        **dict(zip(metrics.Confusion._fields, counts, strict=False)),
        confusion=np.bincount(y * n + guess, minlength=n * n).reshape(n, n).tolist(),
    )


def score_numbers(y: np.ndarray, guess: np.ndarray) -> Scores:
    """R², root mean squared error and mean absolute error."""
    if not len(y):
        return Scores(0)
    unit = float(np.abs([y, guess]).max()) or 1.0  # so that no square overflows
    misses, spread = y / unit - guess / unit, np.var(y / unit)
    squared = float(np.mean(misses**2))
    r2 = float(1 - squared / spread) if spread and y.min() < y.max() else None
    return Scores(len(y), r2=r2, rmse=squared**0.5 * unit, mae=float(np.abs(misses).mean()) * unit)
