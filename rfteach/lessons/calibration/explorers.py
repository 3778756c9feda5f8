"""Explorers of whether scores are probabilities, and of Platt's remedy."""

from dataclasses import astuple
from typing import Any

import numpy as np

from ...plots.metrics import reliability_curve
from ...plots.style import panels
from ...steps.calibration import (
    Platt,
    fit_platt,
    fit_sigmoid,
    halved,
    log_loss,
    newton_step,
    platt_targets,
)
from ...steps.metrics import brier, reliability
from ..explorer import Explorer, choice, slider, stops, switch
from ..held_out import SHALLOW, checked, examples, scored, validation_and_test
from .plots import INTERCEPTS, SLOPES, brier_dots, loss_valley, platt_curves

__all__ = ["before_and_after", "newton_steps", "validation_size"]

FORESTS: dict[str, dict[str, Any]] = {
    "depth 6, hard votes": {**SHALLOW, "voting": "hard"},
    "depth 6, soft votes": SHALLOW,
    "depth 2, soft votes": {"max_depth": 2},
    "no limit, soft votes": {},
}
SAMPLES = 20


def newton_steps(labels: Any = None, scores: Any = None) -> Explorer:
    """Fit Platt's curve yourself, or by Newton's steps, to up to 200 0/1 `labels` and `scores`."""
    if labels is None and scores is None:
        labels, scores = [0, 0, 0, 1, 0, 1, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 0.9]
    labels, scores = checked(labels, scores)
    rows = np.random.default_rng(0).permutation(len(labels))[:200]
    labels, scores = labels[rows], scores[rows]
    targets = platt_targets(labels)

    def loss(line: Any) -> float:
        return log_loss(line, scores, targets)

    losses = [[loss((slope, intercept)) for slope in SLOPES] for intercept in INTERCEPTS]
    lowest = loss(astuple(fit_platt(scores, labels)))
    left, right = panels()

    def draw(slope: float, intercept: float, steps: int, halve: bool) -> str:
        path = [np.array([slope, intercept])]
        lost = False
        while len(path) <= steps and not lost:
            step = newton_step(path[-1], scores, targets)
            if halve:
                step = halved(step, path[-1], scores, targets)
            path.append(path[-1] + step)
            lost = not halve and loss(path[-1]) > 10
        platt_curves([Platt(*path[-1])], scores, targets, left).set_title("The curve and targets")
        loss_valley(losses, path, right)
        if lost:
            return (
                f"Step {len(path) - 1} overshot: it raised the loss from {loss(path[-2]):.2f} "
                "to more than 10. Without halving, we stop here."
            )
        return (
            f"After {steps} step{'s' * (steps != 1)} {'with' if halve else 'without'} halving, "
            f"slope {path[-1][0]:.2f} and intercept {path[-1][1]:.2f} give a loss of "
            f"{loss(path[-1]):.4f}. The lowest possible is {lowest:.4f}."
        )

    return Explorer(
        [left, right],
        draw,
        slope=slider("Starting slope", 0.0, -2.0, 12.0, 0.5),
        intercept=slider("Starting intercept", 0.0, -7.0, 3.0, 0.25),
        steps=slider("Newton steps", 0, 0, 8),
        halve=switch("Halve bad steps", True),
    )


def before_and_after(X: Any = None, y: Any = None) -> Explorer:
    """Four forests on `X`, before and after Platt scaling. `y` is true, or 1, for the event."""
    X, y = examples(X, y)
    results = {}
    for name, options in FORESTS.items():
        validation, test = validation_and_test(X, y, **options)
        results[name] = test, fit_platt(validation.scores, validation.labels)
    left, right = panels(size=(10, 4.3))

    def draw(forest: str, bins: int) -> str:
        (labels, scores), platt = results[forest]
        before, after = brier(labels, scores), brier(labels, platt(scores))
        reliability_curve(reliability(labels, scores, bins), left)
        reliability_curve(reliability(labels, platt(scores), bins), right)
        left.set_title(f"Before: Brier {before:.4f}")
        right.set_title(f"After: Brier {after:.4f}")
        return (
            f"On {len(labels):,} test rows, Platt scaling takes the Brier score from {before:.4f} "
            f"to {after:.4f}."
        )

    forest = choice("Forest", next(iter(FORESTS)), FORESTS)
    return Explorer([left, right], draw, forest=forest, bins=slider("Bins", 10, 3, 12))


def validation_size(labels: Any = None, scores: Any = None) -> Explorer:
    """Fit Platt's curve to samples from half the 0/1 `labels` and `scores`; test it on the rest."""
    labels, scores = scored(labels, scores, voting="hard")
    if min(labels.sum(), (~labels).sum()) < 10:
        raise ValueError("labels must hold at least 10 rows of each class")
    rng = np.random.default_rng(0)
    order = rng.permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]  # so that each half has both classes
    pool, test = order[::2], order[1::2]
    fits = {}
    sizes = [size for size in (10, 20, 50, 100, 300, 1000) if size <= len(pool)]
    for size in sizes:
        samples: list[np.ndarray] = []
        while len(samples) < SAMPLES:
            if 0 < labels[rows := rng.choice(pool, size)].sum() < size:
                samples.append(rows)
        for smooth, aim in ((True, platt_targets), (False, np.asarray)):
            curves = [fit_sigmoid(scores[rows], aim(labels[rows])) for rows in samples]
            fits[size, smooth] = curves, [brier(labels[test], c(scores[test])) for c in curves]
    raw, (left, right) = brier(labels[test], scores[test]), panels()

    def draw(size: int, smooth: bool) -> str:
        curves, briers = fits[size, smooth]
        platt_curves(curves, ax=left).set_title(f"{SAMPLES} samples of {size:,} rows")
        brier_dots(briers, raw, right)
        return (
            f"Fitted to {size:,} rows, Platt's curve beats the raw scores in "
            f"{np.sum(np.array(briers) < raw)} of {SAMPLES} samples. "
            f"On {len(test):,} other rows its mean Brier score is {np.mean(briers):.4f}, "
            f"against {raw:.4f} raw."
        )

    size = stops("Validation rows", sizes[0], sizes)
    return Explorer([left, right], draw, size=size, smooth=switch("Smoothed targets", True))
