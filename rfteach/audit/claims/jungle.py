"""The Random Jungle's claims, under our reading of its formulas (docs/jungle.md)."""

from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from ... import datasets
from ...steps.smart_voting import STRATEGIES, Marks, jungle_vote, smart_vote
from ...steps.voting import winner
from ..checks import JUNGLE, Chart, Finding, NotCheckable, claim, judge

if TYPE_CHECKING:
    from ..comparison import Difference

about_results = partial(claim, source=JUNGLE, section="Abstract", lesson="12_random_jungle")
about_formulas = partial(about_results, section="Test Strategies")
REAL = {"Balance Scale": "balance_scale", "Glass": "glass"}
MADE = "a table made for one member"
CLEAR = "a gain counts if its 95% interval, corrected for shared training rows, lies above 0"
TRIALS = 200


@cache
def gains(table: str, seed: int) -> "dict[str, Difference]":
    """From one small comparison: the columns' gain, and each strategy's over majority vote."""
    from ..comparison import EFFECTS, contenders, cross_validate, difference

    if table == MADE:
        X = np.random.default_rng(seed).normal(size=(600, 16))
        y = X[:, 0] * X[:, 1] > 0
    else:
        data = datasets.load(REAL[table])
        X, y = data.X, data.y
    scores = cross_validate(contenders(30), X, y, repeats=4, seed=seed)
    votes = {f"strategy {n}": difference(scores, f"strategy {n}", "majority") for n in STRATEGIES}
    return {"features": difference(scores, *EFFECTS["features"]), **votes}


@about_results("S01", code="models.pairs:Pairs audit.comparison:cross_validate")
def engineered_features(seed: int) -> Finding:
    """Engineered features bring out patterns that a plain forest misses.

    Compare the plain mean of three members of 30 trees with one forest of 90, on 4 repeats of
    5 folds. This is a smaller run of the full comparison, on the two tables at its extremes.
    """
    found = {table: gains(table, seed)["features"] for table in REAL}
    clear = [gain.low > 0 for gain in found.values()]
    each = ", ".join(f"{gain} on {table}" for table, gain in found.items())
    bars = {"engineered features": [gain.gain for gain in found.values()]}
    chart = Chart("Points of accuracy gained over a plain forest", list(found), bars)
    return judge(any(clear), "a gain", f"Points gained: {each}.", CLEAR, chart, always=all(clear))


@about_results("S02", code="steps.smart_voting:jungle_vote audit.comparison:difference")
def beats_majority(seed: int) -> Finding:
    """Smart Voting does better than majority vote.

    Compare each strategy with a majority of the same three members, in the small run of S01.
    Then give the claim its best chance, on a simulated table that suits one member alone:
    the label is the sign of the product of two of 16 columns.
    """
    found = {t: [gains(t, seed)[f"strategy {n}"] for n in STRATEGIES] for t in (*REAL, MADE)}
    clear = [any(gain.low > 0 for gain in five) for five in found.values()]
    each = ", ".join(f"{max(five)} on {table}" for table, five in found.items())
    bars = {f"strategy {n}": [five[n - 1].gain for five in found.values()] for n in STRATEGIES}
    chart = Chart("Points of accuracy gained over majority vote", list(found), bars)
    observed = f"The best strategy gains {each}."
    return judge(any(clear), "a gain", observed, CLEAR, chart, always=all(clear))


def random_marks(seed: int) -> list[Marks]:
    return [Marks(*six) for six in np.random.default_rng(seed).random((TRIALS, 6, 3))]


def weighted_average(strategies: list[int], seed: int, remark: str = "") -> Finding:
    """Are these formulas' weights never negative, and do they sum to 1?"""
    # With each member sure of a class of its own, the answer is the weights themselves.
    formulas = [STRATEGIES[number] for number in strategies]
    weights = np.array([smart_vote(f(m), np.eye(3)) for f in formulas for m in random_marks(seed)])
    sums = weights.sum(axis=1)
    span = " to ".join(dict.fromkeys(f"{end:.10g}" for end in (sums.min(), sums.max())))
    agrees = weights.min() >= 0 and np.abs(sums - 1).max() <= 1e-9
    observed = f"The weights sum to {span} for {TRIALS} random sets of marks{remark}."
    return judge(agrees, "weights, none negative, that sum to 1", observed, "1e-9, for rounding")


@about_formulas("S03", code=" ".join(f"steps.smart_voting:strategy_{n}" for n in (1, 2, 3, 4)))
def four_averages(seed: int) -> Finding:
    """Strategies 1 to 4 are weighted averages of the members' probabilities.

    The page implies this by its formulas. Work each out for random marks, reading the bare f1
    of strategy 4 as the member's own.
    """
    return weighted_average([1, 2, 3, 4], seed)


@about_formulas("S04", code="steps.smart_voting:strategy_5")
def fifth_average(seed: int) -> Finding:
    """Strategy 5 is a weighted average too.

    The page lists it beside the others without remark. Work it out as published, and see whether
    scaling its answers to sum to 1 changes the winner, for random probabilities.
    """
    shares = np.random.default_rng(seed).dirichlet(np.ones(4), size=(3, 50))
    changed = sum(
        np.sum(winner(smart_vote(STRATEGIES[5](m), shares)) != winner(jungle_vote(5, m, shares)))
        for m in random_marks(seed)
    )
    return weighted_average([5], seed, f"; rescaling changes {changed} of the winners")


@about_results("S05")
def thesis_results(seed: int) -> Finding:
    """The thesis's own experiments show the method's worth."""
    raise NotCheckable("The page gives no data, figures or definitions, and we found no thesis.")
