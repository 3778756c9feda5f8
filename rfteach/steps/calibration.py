"""Platt scaling: an S-curve that turns scores into probabilities."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import as_scored


def sigmoid(z: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-z)), written so that it cannot overflow."""
    return np.exp(-np.logaddexp(0, -z))


@dataclass(frozen=True)
class Platt:
    """The curve `sigmoid(slope * score + intercept)`."""

    slope: float
    intercept: float

    def __call__(self, scores: ArrayLike) -> np.ndarray:
        return sigmoid(self.slope * np.asarray(scores, dtype=float) + self.intercept)


def platt_targets(labels: np.ndarray) -> np.ndarray:
    """Labels moved in from 0 and 1, the more so the fewer rows vouch for them."""
    positives = np.sum(labels)
    negatives = len(labels) - positives
    return np.where(labels, (positives + 1) / (positives + 2), 1 / (negatives + 2))


def log_loss(line: np.ndarray, scores: np.ndarray, targets: np.ndarray) -> float:
    """How badly the curve with this (slope, intercept) fits the targets."""
    z = line[0] * scores + line[1]
    return float(np.mean(np.logaddexp(0, z) - targets * z))


def newton_step(line: np.ndarray, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The change to (slope, intercept) that would be best if the loss were a parabola."""
    inputs = np.stack([scores, np.ones_like(scores)])
    p = sigmoid(line @ inputs)
    gradient = inputs @ (p - targets)
    curvature = (inputs * p * (1 - p)) @ inputs.T
    return -np.linalg.lstsq(curvature, gradient)[0]  # equal scores leave the slope alone


def halved(
    step: np.ndarray, line: np.ndarray, scores: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """The step, halved until it makes the fit no worse."""
    loss = log_loss(line, scores, targets)
    while log_loss(line + step, scores, targets) > loss + 1e-15:
        step = step / 2
    return step


def fit_sigmoid(
    scores: np.ndarray, targets: np.ndarray, newton_step: Callable = newton_step, most: int = 100
) -> Platt:
    """Take Newton steps, halving any that makes the fit worse, until they vanish."""
    centre, spread = np.median(scores), np.ptp(scores) or 1.0
    scaled, line = (scores - centre) / spread, np.zeros(2)
    for _ in range(most):
        step = halved(np.asarray(newton_step(line, scaled, targets)), line, scaled, targets)
        line = line + step
        if np.abs(step).max() < 1e-10:
            break
    slope = line[0] / spread if abs(line[0]) > 1e-10 else 0.0  # flat, but for rounding
    return Platt(float(slope), float(line[1] - slope * centre))


def fit_platt(scores: ArrayLike, labels: ArrayLike) -> Platt:
    """Fit Platt's curve to held-out rows.

    Args:
        scores: Each row's raw score.
        labels: True, or 1, where the event happened.

    Returns:
        The curve. Call it on new scores to get their probabilities.
    """
    scores, labels = as_scored(scores, labels)
    return fit_sigmoid(scores, platt_targets(labels))
