"""The order that a tree should give to a column's levels, by the rule in docs/levels.md."""

import numpy as np


def places(
    column: np.ndarray, n_levels: int, targets: np.ndarray, rng: np.random.Generator
) -> np.ndarray | None:
    """Each level's place, then an unseen level's; or None. The rows are a bag's distinct ones."""
    known = ~np.isnan(column)
    codes, targets = column[known].astype(int), targets[known]
    present, rows = np.unique(codes, return_counts=True)
    if not 4 <= len(present) < len(codes) or (targets == targets[0]).all():
        return None
    belongs = present[:, None] == codes  # levels by rows
    deviations = targets - targets.mean(axis=0)
    sums, squares = belongs @ deviations, belongs @ (deviations**2).sum(axis=1)

    repeats, variance = len(codes) - len(present), squares.sum() / len(codes)
    products_of_pairs = (sums**2).sum(axis=1) - squares
    correlation = (products_of_pairs / rows).sum() / repeats / variance
    by_class = targets.shape[1] > 1
    dimensions = max(1, variance / (1 - variance)) if by_class else 1  # the variance is Gini's
    standard_error = (2 * ((rows - 1) / rows).sum() / dimensions) ** 0.5 / repeats
    if correlation <= 4 * standard_error:
        return None

    correlation = min(correlation, 1)
    reliability = rows * correlation / (rows * correlation + 1 - correlation)
    shrunk = reliability[:, None] * sums / rows[:, None]
    direction = np.ones(1)
    if by_class:
        chances = rows * np.linalg.norm(shrunk, axis=1) ** 2
        direction = shrunk[rng.choice(len(present), p=chances / chances.sum())]
    scores = shrunk @ direction
    kept = rng.random(len(present)) < reliability * np.minimum(rows, 2)
    scores = kept * (scores / np.abs(scores).max()).round(9)

    ranked = sorted(zip(scores, present, strict=True))
    nearest = np.abs(scores).min()
    average = [place for place, (score, _) in enumerate(ranked) if abs(score) == nearest]
    place_of = {level: place for place, (_, level) in enumerate(ranked)}
    usual = average[len(average) // 2]
    return np.array([place_of.get(level, usual) for level in range(n_levels + 1)])
