"""How far a score could be off by luck of the rows: its 95% interval, and whether a gap is clear.

To a close approximation a score's error is a sum with a term for each row, the row's *influence*.
The spread of those terms gives a standard error. Related rows' terms are added up first, so that
twenty rows of one customer do not count as twenty opinions.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit
from scipy.stats import rankdata


@dataclass(frozen=True)
class Estimate:
    """A score, and each row's influence on it. `trials` is given for a score from 0 to 1."""

    value: float
    influence: np.ndarray
    trials: float | None = None  # it is no surer than the share of heads in so many tosses


def mean_of(terms: np.ndarray, is_share: bool = False) -> Estimate:
    """The mean of a number for each row, such as 1 where the guess is right."""
    influence = (terms - terms.mean()) / len(terms)
    return Estimate(float(terms.mean()), influence, len(terms) if is_share else None)


def auc_of(y: np.ndarray, scores: np.ndarray, classes: list[int]) -> Estimate | None:
    """The mean ROC AUC of each of these classes against the rest, by DeLong's placements."""
    present = [k for k in classes if 0 < np.sum(y == k) < len(y)]
    if not present:
        return None
    aucs, influence, inverse_trials = [], np.zeros(len(y)), []
    for k in present:
        event, ranks = y == k, rankdata(scores[:, k])
        n_events, n_others = event.sum(), (~event).sum()
        # The share of its pairs that each row gets right. A rank among all rows, less the rank
        # in its own class, counts the rows of the other class that lie below.
        events_right = (ranks[event] - rankdata(scores[event, k])) / n_others
        others_right = 1 - (ranks[~event] - rankdata(scores[~event, k])) / n_events
        aucs.append(events_right.mean())
        influence[event] += (events_right - aucs[-1]) / n_events
        influence[~event] += (others_right - aucs[-1]) / n_others
        inverse_trials.append((len(y) + 1) / (3 * n_events * n_others))  # from Mann and Whitney
    trials = max(1, len(present) - 1) / np.mean(inverse_trials)
    return Estimate(float(np.mean(aucs)), influence / len(present), float(trials))


def unexplained(y: np.ndarray, guess: np.ndarray) -> Estimate | None:
    """1 - R²: the squared error as a share of the target's variance."""
    if not len(y) or y.min() == y.max():
        return None
    unit = np.abs([y, guess]).max()  # so that no square overflows
    y, guess = y / unit, guess / unit
    residual_squares, total_squares = (y - guess) ** 2, (y - y.mean()) ** 2
    share = residual_squares.sum() / total_squares.sum()
    return Estimate(float(share), (residual_squares - share * total_squares) / total_squares.sum())


def standard_error(influence: np.ndarray, clusters: np.ndarray) -> tuple[float, float]:
    """The standard error, and how many of them a 95% interval reaches (Student's t)."""
    sums = np.bincount(np.unique(clusters, return_inverse=True)[1], influence)
    if len(sums) < 2:
        return np.inf, np.inf
    error = np.sqrt(np.sum(sums**2) * len(sums) / (len(sums) - 1))
    return float(error), float(stdtrit(len(sums) - 1, 0.975))


def design_effect(score: Estimate, clusters: np.ndarray) -> float:
    """How many of these rows it takes to tell as much as one independent row."""
    together, apart = (
        standard_error(score.influence, units)[0] for units in (clusters, np.arange(len(clusters)))
    )
    return max(1.0, (together / apart) ** 2) if apart and np.isfinite(together) else 1.0


def wilson_interval(share: np.ndarray, trials: np.ndarray, z: float = 1.959964) -> np.ndarray:
    """The lowest and highest chance that could well have given this share of so many trials."""
    half = z * np.sqrt(share * (1 - share) * trials + z**2 / 4)
    centre = share * trials + z**2 / 2
    return np.clip(np.array([centre - half, centre + half]) / (trials + z**2), 0, 1)


def interval(score: Estimate, clusters: np.ndarray) -> list[float] | None:
    """A 95% interval: Wilson's for a share, else one that is even on a log scale."""
    error, reach = standard_error(score.influence, clusters)
    if not np.isfinite(error):
        return None
    if score.trials is None:
        factor = np.exp(min(50, reach * error / score.value)) if score.value else 1.0
        return [float(score.value / factor), float(score.value * factor)]
    if 0 < score.value < 1:
        trials = min(score.trials, score.value * (1 - score.value) / max(error**2, 1e-300))
    else:  # a perfect score has no spread to go by, so count each cluster once
        trials = score.trials * len(np.unique(clusters)) / len(clusters)
    return wilson_interval(np.array(score.value), np.array(trials), reach).tolist()


def exceeds(a: Estimate, b: Estimate, clusters: np.ndarray, by: float, errors: float = 1) -> bool:
    """Whether a is over b, on the same rows, by `by` and by `errors` times its 95% margin."""
    error, reach = standard_error(a.influence - b.influence, clusters)
    return a.value - b.value > max(by, errors * reach * error)
