"""Parts of the random cases that follow an exercise's small ones. All are short enough to read."""

import numpy as np


def classes(rng: np.random.Generator, most: int = 5) -> np.ndarray:
    """Two to 16 class numbers, of up to `most` classes."""
    return rng.integers(rng.integers(2, most + 1), size=rng.integers(2, 17))


def words(rng: np.random.Generator) -> np.ndarray:
    """Labels of up to six classes, as text."""
    return rng.permutation(["No", "Yes", "cat", "dog", "hen", "owl"])[classes(rng, 6)]


def sides(rng: np.random.Generator, n_rows: int) -> np.ndarray:
    """True or False for each of two or more rows, with at least one of each."""
    return rng.permutation(n_rows) < rng.integers(1, n_rows)


def events(rng: np.random.Generator) -> np.ndarray:
    """Two to 16 labels, 0 or 1, with at least one of each."""
    return sides(rng, int(rng.integers(2, 17))).astype(int)


def shares(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Numbers from 0 to 1, often in steps so coarse that ties and the ends come up."""
    steps = rng.choice([4, 10, 1000])
    return rng.integers(steps + 1, size=shape) / steps


def numbers(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Numbers of either sign, in quarters, often with ties."""
    reach = rng.choice([3, 10, 200])
    return rng.integers(-reach, reach + 1, size=shape) / 4
