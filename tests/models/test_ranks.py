"""The engine's ranks, against SciPy's."""

import numpy as np
import pytest
from scipy.stats import rankdata

from rfteach.models.engine.compiler import read_only
from rfteach.models.engine.ranks import rank_columns

TINY, HUGE = np.finfo(float).smallest_subnormal, np.finfo(float).max
COLUMNS = {
    "continuous": lambda rng, n: rng.normal(size=n),
    "counts": lambda rng, n: rng.poisson(2, n),
    "few values, of both signs": lambda rng, n: rng.integers(-5, 5, n) / 10,
    "large whole numbers": lambda rng, n: rng.integers(-(2**62), 2**62, n),
    "neighbouring floats": lambda rng, n: 1 + rng.integers(n, size=n) * 2.0**-52,
    "negative neighbours": lambda rng, n: -1 - rng.integers(n, size=n) * 2.0**-52,
    "extremes": lambda rng, n: rng.choice([-HUGE, -0.5, -TINY, -0.0, 0.0, TINY, HUGE], n),
    "constant": lambda rng, n: np.full(n, 0.1),
}


@pytest.mark.parametrize("n_rows", [1, 2, 3, 4, 5, 63, 64, 65, 10_000])
@pytest.mark.parametrize("missing", [0, 0.3, 1])
def test_a_rank_is_the_place_among_the_distinct_values_and_0_if_missing(n_rows, missing):
    rng = np.random.default_rng(n_rows)
    X = np.column_stack([make(rng, n_rows) for make in 2 * [*COLUMNS.values()]]).astype(float)
    gaps = rng.random(X.shape) < missing
    X[gaps] = rng.choice([np.nan, -np.nan], gaps.sum())  # a sign must not matter
    rows = rng.permutation(n_rows).astype(np.uint32)
    ranks, n_ranks = rank_columns(read_only(X), rows)
    for name, column, own, count in zip(2 * [*COLUMNS], X[rows].T, ranks, n_ranks, strict=True):
        expected, known = np.zeros(n_rows), ~np.isnan(column)
        expected[known] = rankdata(column[known], "dense")
        np.testing.assert_array_equal(own, expected, name)
        assert count == expected.max() + 1, name
