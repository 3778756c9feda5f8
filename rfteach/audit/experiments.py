"""What the F claims share: how one is declared and run, their tables, and what chance allows."""

import functools
import io
import random
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .checks import Claim, Finding, NotCheckable, behaviour
from .documents import ANY_FOREST
from .plain import RARE
from .protocol import Subject
from .subjects.black_box import BlackBox, Rng

Experiment = Callable[[BlackBox, Rng], Finding]
Table = tuple[np.ndarray, np.ndarray]
BY_CHANCE = "what chance does less than once in a million runs"
ROUNDING = 1e-5  # some libraries answer in 32 bits


def must(
    id: str, section: str, lesson: str, after: Sequence[Claim] = ()
) -> Callable[[Experiment], Claim]:
    """Make a claim of `experiment(forest, rng)`.

    A forest that fails one of `after` would fail this too, and be blamed for a fault that it does
    not have. So this claim is then not checkable, as it is if one of those cannot be checked.
    """

    def declare(experiment: Experiment) -> Claim:
        @functools.wraps(experiment)
        def check(subject: Subject, seed: int) -> Finding:
            if not isinstance(subject, BlackBox):
                raise NotCheckable("It needs an estimator, such as rfteach:ForestClassifier.")
            for earlier in after:
                if earlier.check(subject, seed).verdict == "refuted":
                    raise NotCheckable(f"It rests on {earlier.id}, which this forest fails.")
            if (id, seed) not in subject.findings:
                with _contained():
                    rng = np.random.default_rng([seed, *id.encode()])
                    subject.findings[id, seed] = experiment(subject, rng)
            return subject.findings[id, seed]

        return behaviour(id, ANY_FOREST, section, lesson)(check)

    return declare


@contextmanager
def _contained() -> Iterator[None]:
    """Silence what hundreds of fits print, and put the global random states back."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with warnings.catch_warnings(), redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class Verdicts:
    """The findings that one experiment can end in."""

    def __init__(self, claimed: str, tolerance: str = "exact") -> None:
        self.claimed, self.tolerance = claimed, tolerance

    def holds(self, seen: str, inferred: str = "") -> Finding:
        return Finding("holds", self.claimed, seen, self.tolerance, inferred=inferred)

    def convention(self, seen: str, inferred: str = "") -> Finding:
        return Finding("convention", self.claimed, seen, self.tolerance, inferred=inferred)

    def fault(self, seen: str, inferred: str = "") -> Finding:
        return Finding("refuted", self.claimed, seen, self.tolerance, inferred=inferred)


def copies(x: ArrayLike) -> np.ndarray:
    """Four equal columns, so that it does not matter which features a split draws."""
    return np.tile(np.asarray(x, float), (4, 1)).T


def groups(*labels: Sequence[int]) -> Table:
    """Rows that cannot be told apart within a group. Group i has the value i, and these labels."""
    x = [value for value, own in enumerate(labels) for _ in own]
    return copies(x), np.concatenate(labels)


def coin_flips(rng: Rng, rows: int) -> np.ndarray:
    """As many 0s as 1s, in random order, so that balancing the classes changes nothing."""
    return rng.permutation(rows) % 2


def noise(rng: Rng) -> Table:
    """40 rows whose targets have nothing to do with their four columns."""
    return rng.random((40, 4)), coin_flips(rng, 40)


def same(first: ArrayLike, second: ArrayLike) -> bool:
    """Whether two sets of answers agree but for rounding."""
    return bool(np.allclose(first, second, rtol=0, atol=ROUNDING, equal_nan=True))


def stretches(answers: np.ndarray) -> np.ndarray:
    """The length of each run of equal answers. Along a column, a run is one leaf or more."""
    edges = np.flatnonzero(np.abs(np.diff(answers)) > ROUNDING) + 1
    return np.diff([0, *edges, len(answers)])


def too_few(hits: Any, trials: int, chance: float) -> bool:
    """Whether chance would very rarely give so few."""
    return bool(scipy.stats.binom.cdf(hits, trials, chance) < RARE / 4)  # a claim tests up to 4


def too_many(hits: Any, trials: int, chance: float) -> bool:
    """Whether chance would very rarely give so many."""
    return too_few(trials - hits, trials, 1 - chance)


def uneven(hits: np.ndarray, trials: int) -> bool:
    """Whether one chance for all would very rarely give counts so far apart, by chi-squared."""
    chance = hits.mean() / trials
    if chance in (0, 1):
        return False
    statistic = np.sum((hits - hits.mean()) ** 2) / (trials * chance * (1 - chance))
    return bool(scipy.stats.chi2.sf(statistic, len(hits) - 1) < RARE)


def odd_one_out(hits: np.ndarray) -> tuple[int, str]:
    """Which of some uneven counts lies furthest from the rest, and how, as in "never"."""
    if hits.min() <= hits.max() / 50:  # a tree can be right by luck
        return int(hits.argmin()), "never"
    offsets = hits - np.median(hits)
    at = int(np.abs(offsets).argmax())
    return at, "too often" if offsets[at] > 0 else "too seldom"


def need_new_draws(forest: BlackBox, rng: Rng) -> None:
    """To count what is drawn for each position, each fit must draw afresh."""
    forest.need("trees")
    (X, y), at = noise(rng), rng.random((100, 4))
    first = forest.fit(X, y, rng, trees=1).scores(at)
    if all(same(first, forest.fit(X, y, rng, trees=1).scores(at)) for _ in range(10)):
        raise NotCheckable("Every fit gives the same first tree, so its draws cannot be counted.")


def listed(values: Any, form: str = "") -> str:
    """As "1, 2 and 3"."""
    *most, last = (format(value, form) for value in values)
    return f"{', '.join(most)} and {last}" if most else last
