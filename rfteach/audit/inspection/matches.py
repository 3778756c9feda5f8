"""Which rows are alike, and whether that is more than coincidence."""

import numpy as np
import pandas as pd

COINCIDENCE = 1e-3  # rows expected to match by chance, under which a match is remarkable


def codes_of(X: pd.DataFrame) -> np.ndarray:
    """Columns by rows, with a number for each different value."""
    return np.array([pd.factorize(column, use_na_sentinel=False)[0] for _, column in X.items()])


def kinds(codes: np.ndarray) -> np.ndarray:
    """A number for each row, equal for rows that are equal in all these columns."""
    return pd.factorize(_terms(codes).sum(axis=0))[0]


def _terms(codes: np.ndarray) -> np.ndarray:
    """A row's hash is their sum, so a column can be left out by subtraction."""
    factors = np.random.default_rng(0).integers(2**64, size=(len(codes), 1), dtype=np.uint64)
    return codes.astype(np.uint64) * (factors | np.uint64(1))


def distinctive(codes: np.ndarray) -> np.ndarray:
    """True for the rows that no other row should equal by coincidence.

    Independent columns would seldom give such a row. Columns are not independent, so it must also
    stand alone: where rows meet by coincidence, others miss them by just one column.
    """
    chances = sum(np.log(np.bincount(column)[column] / len(column)) for column in codes)
    is_rare = chances + np.log(codes.shape[1]) < np.log(COINCIDENCE)
    _, first, kind = np.unique(kinds(codes), return_index=True, return_inverse=True)
    terms = _terms(codes[:, first])
    hashes, has_neighbour = terms.sum(axis=0), np.zeros(len(first), bool)
    for term in terms:
        has_neighbour |= pd.Index(hashes - term).duplicated(keep=False)
    return is_rare & ~has_neighbour[kind]


def shared_by_chance(kind: np.ndarray, test_rows: int, seed: int, deals: int = 200) -> np.ndarray:
    """For each of many random splits of these rows: the test rows that match a training row."""
    rng, sizes = np.random.default_rng(seed), np.bincount(kind)
    groups = np.append(sizes[sizes > 1], np.sum(sizes == 1))  # rows that repeat none are pooled
    dealt = (rng.multivariate_hypergeometric(groups, test_rows)[:-1] for _ in range(deals))
    return np.array([tested[tested < groups[:-1]].sum() for tested in dealt])
