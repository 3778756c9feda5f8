"""The Random Jungle's claims, under our reading of its formulas (docs/jungle.md)."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...models.jungle_votes import MemberMetrics, jungle_vote, member_weights
from ...steps.smart_voting import STRATEGIES
from ...steps.voting import winner
from .. import plain
from ..checks import JUNGLE, Chart, Finding, NotCheckable, OurFault, claim, judge
from ..plain import ROUNDING

if TYPE_CHECKING:
    from ..comparison import Difference

about_results = partial(claim, source=JUNGLE, section="Abstract", lesson="12_random_jungle")
about_study = partial(
    about_results,
    code="models.jungle:JungleClassifier audit.comparison:difference",
    rests_on_forest=True,
)
about_formulas = partial(
    about_results,
    section="Test Strategies",
    code=" ".join(f"steps.smart_voting:strategy_{number}" for number in STRATEGIES),
)
CLEAR = "a gain or loss counts if its 95% interval, corrected for shared rows, leaves out 0"
OUR_READING = "This tests our reading of the page, not the thesis's own code or data."
TRIALS = 200


def weigh(found: "dict[str, list[Difference]]", subject: str, chart: Chart) -> Finding:
    """The verdict on a claimed gain, from each table's differences."""
    gains = [table for table in found if any(each.low > 0 for each in found[table])]
    losses = [table for table in found if any(each.high < 0 for each in found[table])]
    if gains:
        verdict = "holds" if len(gains) == len(found) and not losses else "caveat"
    else:
        verdict = "refuted" if losses else "inconclusive"
    best = max(found, key=lambda table: max(found[table]))
    observed = (
        f"{subject} a clear gain on {len(gains)} of {len(found)} tables and a clear loss on"
        f" {len(losses)}. The largest gain is {max(found[best])} points, on {best}."
    )
    return Finding(verdict, "a gain", f"{observed} {OUR_READING}", CLEAR, chart)


@about_study("S01", place="paragraph 1")
def engineered_features(seed: int) -> Finding:
    """Engineered features bring out patterns and relations in the data.

    The page names no measure. Ours is held-out accuracy: the plain mean of three members of 100
    trees with the features, less a forest of 300 without. The scores are those recorded in the
    full study, 10 repeats of 5 folds on seven tables; two folds are run again to confirm them.
    """
    from ..comparison import EFFECTS, difference
    from ..study import recorded

    found = {t: [difference(scores, *EFFECTS["features"])] for t, scores in recorded(seed).items()}
    bars = {"engineered features": [each.gain for (each,) in found.values()]}
    chart = Chart("Points of accuracy gained with the features", list(found), bars)
    return weigh(found, "The features give", chart)


@about_study("S02", place="paragraph 1")
def beats_majority(seed: int) -> Finding:
    """Smart Voting does better than majority vote.

    Compare each strategy with a majority of the same three members, in the full study of S01.
    """
    from ..comparison import difference
    from ..study import recorded

    found = {
        table: [difference(scores, f"strategy {number}", "majority") for number in STRATEGIES]
        for table, scores in recorded(seed).items()
    }
    bars = {"best strategy": [max(five).gain for five in found.values()]}
    bars["worst strategy"] = [min(five).gain for five in found.values()]
    chart = Chart("Points of accuracy gained over majority vote", list(found), bars)
    return weigh(found, "The five strategies give", chart)


def random_metrics(seed: int) -> list[MemberMetrics]:
    return [MemberMetrics(*six) for six in np.random.default_rng(seed).random((TRIALS, 6, 3))]


def published(m: MemberMetrics) -> dict[int, np.ndarray]:
    """What each of the page's formulas multiplies the members' probabilities by."""
    return {
        1: m.weight / sum(m.weight),
        2: (m.precision + m.recall + m.f1) / sum(m.precision + m.recall + m.f1),
        3: m.training / sum(m.training),
        4: (m.weight + m.f1) / sum(m.weight + m.f1),
        5: m.training / sum(m.training) + m.f1 / sum(m.f1) + m.purity / sum(m.purity),
    }


def weights_sum_to(total: int, strategies: list[int], seed: int, remark: str = "") -> Finding:
    """Add up these formulas' weights, once rfteach's five strategies have matched the page's."""
    sums = []
    for metrics in random_metrics(seed):
        weights = published(metrics)
        for number in STRATEGIES:
            if plain.gap(member_weights(number, metrics), weights[number]) > plain.CLOSE:
                raise OurFault(f"rfteach's strategy {number} is not the page's formula.")
        sums += [weights[number].sum() for number in strategies]
    span = " to ".join(dict.fromkeys(f"{end:.10g}" for end in (min(sums), max(sums))))
    observed = f"The weights sum to {span} for {TRIALS} random sets of metrics{remark}."
    agrees = np.abs(np.array(sums) - total).max() <= plain.CLOSE
    return judge(agrees, f"weights that sum to {total}", observed, ROUNDING)


@about_formulas("S03", place="the formulas of strategies 1 to 4")
def four_averages(seed: int) -> Finding:
    """The formulas of strategies 1 to 4 give the members weights that sum to 1.

    This is read from the formulas; the page says nothing of them in words. Work each out for
    random metrics, reading the bare f1 of strategy 4 as the member's own, and match rfteach's five
    strategies against the page's.
    """
    return weights_sum_to(1, [1, 2, 3, 4], seed)


@about_formulas("S04", place="the formula of strategy 5")
def fifth_strategy(seed: int) -> Finding:
    """The formula of strategy 5 adds three shares for each member, so its weights sum to 3.

    The page does not call it an average, so this faults nobody. Work it out as for S03, and see
    whether scaling its answers to sum to 1 changes the winner, for random probabilities.
    """
    shares = np.random.default_rng(seed).dirichlet(np.ones(4), size=(3, 50))
    changed = 0
    for metrics in random_metrics(seed):
        unscaled = np.tensordot(published(metrics)[5], shares, axes=1)
        changed += np.sum(winner(unscaled) != winner(jungle_vote(5, metrics, shares)))
    return weights_sum_to(3, [5], seed, f"; rescaling changes {changed} of the winners")


@about_results("S05", place="paragraph 1")
def thesis_results(seed: int) -> Finding:
    """The thesis measures the method against other classifiers.

    It would take the thesis's tables of results, or its code and data.
    """
    raise NotCheckable("The page gives no data, results or definitions, and we found no thesis.")
