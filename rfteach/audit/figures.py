"""The usual scores, each from its definition. Nothing here calls the code under audit.

`y` holds class numbers or targets, `happened` is True for an event, and `p` is rows by classes.
"""

from collections.abc import Sequence

import numpy as np


def placements(happened: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each row, the share of its pairs with the other class that are in the right order."""
    which = np.unique(scores, return_inverse=True)[1]
    events, others = (np.bincount(which, side) / side.sum() for side in (happened, ~happened))
    others_below = others.cumsum() - others / 2  # a tie counts half
    events_above = 1 - events.cumsum() + events / 2
    return np.where(happened, others_below[which], events_above[which])


def roc_auc(happened: np.ndarray, scores: np.ndarray) -> float:
    """The share of the pairs of an event and a non-event that are in the right order."""
    return float(placements(happened, scores)[happened].mean())


def mean_auc(y: np.ndarray, p: np.ndarray, classes: Sequence[int]) -> float | None:
    """The mean ROC AUC of each class against the rest, over those that have one."""
    aucs = [roc_auc(y == k, p[:, k]) for k in classes if 0 < np.sum(y == k) < len(y)]
    return float(np.mean(aucs)) if aucs else None


def brier_terms(y: np.ndarray, p: np.ndarray, classes: Sequence[int]) -> np.ndarray:
    """Each row's squared error, averaged over these classes. Their mean is the Brier score."""
    return np.mean([(p[:, k] - (y == k)) ** 2 for k in classes], axis=0)


def picks(p: np.ndarray) -> np.ndarray:
    """The likeliest class; of those that differ only by rounding, the first."""
    return (p.max(axis=-1, keepdims=True) - p <= 1e-12).argmax(axis=-1)


def outcomes(happened: np.ndarray, flagged: np.ndarray) -> dict[str, int]:
    """The four counts of a yes-or-no decision."""
    return {
        "true_positives": int(np.sum(happened[flagged])),
        "false_positives": int(np.sum(~happened[flagged])),
        "false_negatives": int(np.sum(happened[~flagged])),
        "true_negatives": int(np.sum(~happened[~flagged])),
    }


def macro(y: np.ndarray, guess: np.ndarray) -> list[float]:
    """Precision, recall and F1, each a mean over the classes. 0 out of 0 counts as 0."""
    by_class = []
    for label in {*y, *guess}:
        hits = np.sum((y == label) & (guess == label))
        precision, recall = (hits and hits / np.sum(side == label) for side in (guess, y))
        by_class.append([precision, recall, hits and 2 / (1 / precision + 1 / recall)])
    return np.mean(by_class, axis=0).tolist()


def errors(y: np.ndarray, guess: np.ndarray) -> dict[str, float | None]:
    """R², root mean squared error and mean absolute error."""
    squared = float(np.mean((y - guess) ** 2))
    r2 = 1 - squared / float(np.var(y)) if np.ptp(y) else None
    return {"r2": r2, "rmse": squared**0.5, "mae": float(np.mean(np.abs(y - guess)))}


def reliability(happened: np.ndarray, chances: np.ndarray, bins: int = 10) -> dict[str, list]:
    """For each occupied bin: its ends, rows and events, the mean chance and the share seen."""
    table = []
    for at in range(bins):
        low, high = at / bins, (at + 1) / bins
        inside = (chances >= low) & ((chances < high) | (at == bins - 1))
        if inside.any():
            seen = happened[inside]
            table.append((low, high, len(seen), seen.sum(), chances[inside].mean(), seen.mean()))
    names = "low", "high", "rows", "events", "predicted", "observed"
    return dict(zip(names, map(list, zip(*table, strict=True)), strict=True))


def calibration_gaps(
    bins: dict[str, list], design_effect: float, seed: int, simulations: int
) -> tuple[float, np.ndarray]:
    """The mean gap between predicted and observed shares, and those that true chances give."""
    rows, predicted = np.array(bins["rows"]), np.array(bins["predicted"])
    tosses = np.ceil(rows / design_effect).astype(int)
    heads = np.random.default_rng(seed).binomial(tosses, predicted, (simulations, len(rows)))
    gap = abs(bins["observed"] - predicted) @ rows / rows.sum()
    return gap, abs(heads / tosses - predicted) @ rows / rows.sum()


def out_of_bag(scores: np.ndarray, bags: np.ndarray) -> np.ndarray:
    """Each row's mean over the trees that never drew it, or NaN. `scores` is by tree and row."""
    unseen = (bags == 0)[:, :, None]
    return (scores * unseen).sum(axis=0) / np.where(unseen.any(axis=0), unseen.sum(axis=0), np.nan)


def platt_gradient(
    slope: float, intercept: float, scores: np.ndarray, happened: np.ndarray
) -> np.ndarray:
    """The gradient of Platt's loss. The loss is convex, so this is 0 only at the best curve."""
    events, others = happened.sum(), (~happened).sum()
    targets = np.where(happened, (events + 1) / (events + 2), 1 / (others + 2))
    residuals = logistic(slope * scores + intercept) - targets
    return np.array([np.mean(residuals * scores), np.mean(residuals)])


def logistic(z: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-z))."""
    return (1 + np.tanh(z / 2)) / 2
