"""The evidence's figures for some rows, from their targets and the model's answers."""

from typing import Any

import numpy as np

from .. import figures
from . import intervals
from .case import Case

Figures = dict[str, Any]


def decide(case: Case, p: np.ndarray) -> np.ndarray:
    """Each row's class: of two, by the threshold."""
    if len(case.classes) > 2:
        return figures.picks(p)
    (event,) = case.events
    return np.where(p[:, event] >= case.options.decision_threshold, event, 1 - event)


def of_part(case: Case, y: np.ndarray, p: np.ndarray, guess: np.ndarray) -> Figures:
    """The scores of one part. In regression, `guess` is the prediction."""
    if not len(y):
        return {"rows": 0}
    if not case.classes:
        return {"rows": len(y), **figures.errors(y, guess)}
    every = range(len(case.classes))
    scores = {
        "rows": len(y),
        "roc_auc": figures.mean_auc(y, p, case.events),
        "brier": figures.brier_terms(y, p, case.events).mean(),
        "accuracy": np.mean(y == guess),
        "confusion": [[np.sum(guess[y == truth] == said) for said in every] for truth in every],
    }
    event = case.events[0]
    return scores | (figures.outcomes(y == event, guess == event) if len(every) == 2 else {})


def of_test_classes(case: Case, rows: np.ndarray, p: np.ndarray, event_share: float) -> Figures:
    """Intervals, calibration, curves and, for a rare event, the counts at lower thresholds."""
    y, guess, clusters, two = case.y[rows], decide(case, p), case.clusters(rows), p.shape[1] == 2
    scores = {
        "roc_auc": intervals.auc(y, p, case.events),
        "brier": intervals.mean(figures.brier_terms(y, p, case.events)),
        "accuracy": intervals.mean(1.0 * (y == guess), most_trials=len(y)),
    }
    ends = {k: intervals.interval(s, clusters).clip(max=1) for k, s in scores.items() if s}

    checked = np.full(len(y), case.events[0]) if two else guess
    happened, chances = y == checked, np.choose(checked, p.T)
    bins = figures.reliability(happened, chances)
    design_effect = intervals.design_effect(happened - chances, clusters)
    gap, by_chance = figures.calibration_gaps(bins, design_effect, seed=0, simulations=2000)
    curves = {"reliability": bins}
    for k in case.events:
        if 0 < np.sum(y == k) < len(y):
            curves["roc" if two else f"roc_{k}"] = _roc(y == k, p[:, k])

    cuts, usual = [], case.options.decision_threshold
    if two and event_share < 0.2 and happened.any():
        ladder = 0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002, 0.001
        cuts = [usual, *[cut for cut in ladder if event_share <= cut < usual][-5:]]
    return {
        "intervals": ends,
        "curves": curves,
        "calibration": {"gap": gap, "by_chance": np.percentile(by_chance, 95)},
        "thresholds": [{"threshold": c, **figures.outcomes(happened, chances >= c)} for c in cuts],
    }


def _roc(happened: np.ndarray, scores: np.ndarray) -> dict[str, list]:
    sides = {"false_positive_rates": scores[~happened], "true_positive_rates": scores[happened]}
    percentiles = np.linspace(0, 1, 101)
    cuts = {c for own in sides.values() for c in np.quantile(own, percentiles, method="nearest")}
    falling = np.array([np.inf, *sorted(cuts, reverse=True)])
    return {name: np.mean(own >= falling[:, None], axis=1) for name, own in sides.items()}


def of_test_numbers(case: Case, rows: np.ndarray, guess: np.ndarray) -> Figures:
    """Intervals, and the spread of the errors in bins of about 15 rows, up to 12 of them."""
    y, clusters = case.y[rows], case.clusters(rows)
    ends = {
        "r2": 1 - intervals.interval(intervals.unexplained(y, guess), clusters)[::-1],
        "rmse": intervals.interval(intervals.mean((y - guess) ** 2), clusters) ** 0.5,
        "mae": intervals.interval(intervals.mean(abs(y - guess)), clusters),
    }
    bins = np.array_split(np.argsort(guess, kind="stable"), min(12, len(y) // 15) or 1)
    curve = {"predicted": [np.median(guess[own]) for own in bins]}
    for name, percent in ("low", 10), ("median", 50), ("high", 90):
        curve[name] = [np.percentile((y - guess)[own], percent) for own in bins]
    return {"intervals": ends, "curves": {"errors": curve}}
