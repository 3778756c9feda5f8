"""Scores with their 95% intervals, from each row's influence on the score."""

from typing import NamedTuple

import numpy as np
import scipy

from .. import figures


class Score(NamedTuple):
    """`most_trials` is given for a share, which is no surer than heads in so many tosses."""

    value: float
    influence: np.ndarray
    most_trials: float | None = None


def mean(terms: np.ndarray, most_trials: float | None = None) -> Score:
    """The mean of a number for each row."""
    return Score(np.mean(terms), (terms - np.mean(terms)) / len(terms), most_trials)


def auc(y: np.ndarray, p: np.ndarray, classes: list[int]) -> Score | None:
    """The mean ROC AUC, with DeLong's influences and no more trials than Mann and Whitney's."""
    values, influences, variances = [], [], []
    for happened, scores in [(y == k, p[:, k]) for k in classes if 0 < np.sum(y == k) < len(y)]:
        events, others = happened.sum(), (~happened).sum()
        values.append(figures.roc_auc(happened, scores))
        above_usual = figures.placements(happened, scores) - values[-1]
        influences.append(above_usual / np.where(happened, events, others))
        variances.append((events + others + 1) / (12 * events * others))
    if not values:
        return None
    trials = max(1, len(values) - 1) * 0.25 / np.mean(variances)
    return Score(float(np.mean(values)), np.mean(influences, axis=0), trials)


def unexplained(y: np.ndarray, guess: np.ndarray) -> Score:
    """1 - R², a ratio of two means."""
    missed, spread = mean((y - guess) ** 2), mean((y - y.mean()) ** 2)
    ratio = missed.value / spread.value
    return Score(ratio, (missed.influence - ratio * spread.influence) / spread.value)


def variance(influence: np.ndarray, clusters: np.ndarray) -> float:
    """The score's variance, with each cluster as one opinion."""
    sums = np.bincount(np.unique(clusters, return_inverse=True)[1], influence)
    return len(sums) * np.var(sums, ddof=1) if len(sums) > 1 else np.inf


def design_effect(terms: np.ndarray, clusters: np.ndarray) -> float:
    """How many of these rows tell as much about their mean as one independent row."""
    influence = mean(terms).influence
    apart = variance(influence, np.arange(len(terms)))
    return max(1, variance(influence, clusters) / apart) if apart else 1


def reach(clusters: np.ndarray) -> float:
    """Student's t for 95%."""
    return scipy.stats.t.ppf(0.975, len(set(clusters)) - 1)


def interval(score: Score, clusters: np.ndarray) -> np.ndarray:
    """Wilson's interval for a share; otherwise one that is even on a log scale."""
    value, spread, t = score.value, variance(score.influence, clusters), reach(clusters)
    if score.most_trials is None:
        return value * np.exp(np.array([-t, t]) * spread**0.5 / (value or 1))
    trials = score.most_trials * len(set(clusters)) / len(clusters)
    if 1e-12 < value < 1 - 1e-12:
        trials = min(score.most_trials, value * (1 - value) / (spread or 1e-300))
    # The two chances p at which (p - value)² = t² p (1 - p) / trials.
    return np.sort(np.roots([trials + t**2, -2 * trials * value - t**2, trials * value**2]))


def lead_is_clear(a: Score, b: Score, clusters: np.ndarray, least: float, times: float = 1) -> bool:
    """Whether a is over b by more than `least`, and by so many times its 95% margin."""
    margin = reach(clusters) * variance(a.influence - b.influence, clusters) ** 0.5
    return a.value - b.value > least and a.value - b.value > times * margin
