"""What the test rows show beyond their scores: intervals, calibration, thresholds and curves."""

from typing import Any

import numpy as np
import pandas as pd

from ..steps import metrics
from ..steps.metrics import reliability
from .scoring import events
from .uncertainty import auc_of, design_effect, interval, mean_of, unexplained

RARE = 0.2  # an event with a smaller share of the rows gets a table of thresholds
LADDER = 0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002, 0.001


def of_classes(
    y: np.ndarray, p: np.ndarray, guess: np.ndarray, positive: int | None, clusters: np.ndarray
) -> dict[str, Any]:
    """Intervals, calibration and curves, from the probabilities `p` and the guesses."""
    if not len(y):
        return {"curves": {}}
    chosen = events(p.shape[1], positive)
    squared_gaps = np.mean((p[:, chosen] - (y[:, None] == chosen)) ** 2, axis=1)
    estimates = {
        "roc_auc": auc_of(y, p, chosen),
        "brier": mean_of(squared_gaps),
        "accuracy": mean_of(1.0 * (y == guess), is_share=True),
    }
    intervals = {k: ends for k, e in estimates.items() if e and (ends := interval(e, clusters))}
    if "brier" in intervals:
        intervals["brier"][1] = min(1.0, intervals["brier"][1])
    # With many classes, what is checked is the probability given to the class guessed.
    checked = guess if positive is None else np.full(len(y), positive)
    happened, chances = y == checked, p[np.arange(len(y)), checked]
    bins = reliability(happened, chances)
    curves: dict[str, Any] = {"reliability": bins.to_dict("list")}
    for k in chosen:
        if 0 < np.sum(y == k) < len(y):
            curves["roc" if positive is not None else f"roc_{k}"] = roc_points(y == k, p[:, k])
    gap = calibration_gap(bins, design_effect(mean_of(happened - chances), clusters))
    return {"intervals": intervals, "calibration": gap, "curves": curves}


def of_numbers(y: np.ndarray, guess: np.ndarray, clusters: np.ndarray) -> dict[str, Any]:
    """Intervals, and the errors' spread from the lowest predictions to the highest."""
    if not len(y):
        return {"curves": {}}
    unit = float(np.abs([y, guess]).max()) or 1.0  # so that no square overflows
    misses, intervals = y / unit - guess / unit, {}
    if (left := unexplained(y, guess)) and (ends := interval(left, clusters)):
        intervals["r2"] = [1 - ends[1], 1 - ends[0]]
    if ends := interval(mean_of(misses**2), clusters):
        intervals["rmse"] = [end**0.5 * unit for end in ends]
    if ends := interval(mean_of(np.abs(misses)), clusters):
        intervals["mae"] = [end * unit for end in ends]
    # Bins, not rows, because a model file holds nobody's own figures.
    bins = np.array_split(np.argsort(guess, kind="stable"), int(np.clip(len(y) // 15, 1, 12)))
    low, middle, high = np.transpose([np.quantile(misses[b], [0.1, 0.5, 0.9]) for b in bins]) * unit
    errors = {"predicted": [float(np.median(guess[b])) for b in bins]}
    errors |= {"low": low.tolist(), "median": middle.tolist(), "high": high.tolist()}
    return {"intervals": intervals, "curves": {"errors": errors}}


def roc_points(happened: np.ndarray, chances: np.ndarray) -> dict[str, list[float]]:
    """A ROC curve, with a corner at each percentile of the events' and of the others' scores."""
    groups = np.sort(chances[~happened]), np.sort(chances[happened])
    percentiles = [np.quantile(g, np.linspace(0, 1, 101), method="nearest") for g in groups]
    cuts = np.unique(percentiles)[::-1]
    alarms, caught = ([0.0, *(1 - np.searchsorted(g, cuts) / len(g)).tolist()] for g in groups)
    return {"false_positive_rates": alarms, "true_positive_rates": caught}


def calibration_gap(bins: pd.DataFrame, rows_per_opinion: float) -> dict[str, float]:
    """The mean gap between predicted and observed shares over the bins of a reliability table.

    `by_chance` is the gap that true probabilities would stay under 19 times in 20.
    """
    rows, predicted, observed = (bins[k].to_numpy() for k in ("rows", "predicted", "observed"))
    tosses = np.ceil(rows / rows_per_opinion).astype(int)
    heads = np.random.default_rng(0).binomial(tosses, predicted.clip(0, 1), (2000, len(rows)))
    gaps = np.average(np.abs(heads / tosses - predicted), axis=1, weights=rows)
    gap = np.average(np.abs(observed - predicted), weights=rows)
    return {"gap": float(gap), "by_chance": float(np.quantile(gaps, 0.95))}


def thresholds(
    happened: np.ndarray, chances: np.ndarray, threshold: float, event_share: float
) -> list[dict[str, float]]:
    """For a rare event, the counts at the threshold and at lower ones, down to its share."""
    if event_share >= RARE or not happened.any():
        return []
    lower = [cut for cut in LADDER if event_share <= cut < threshold][-5:]
    return [
        {"threshold": cut, **metrics.confusion(happened, chances, cut)._asdict()}
        for cut in (threshold, *lower)
    ]
