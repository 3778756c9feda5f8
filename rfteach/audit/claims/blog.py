"""The blog post's claims.

Its sums are done again in exact fractions, and by rfteach's steps. The fractions give the verdict;
if the steps disagree with them, the fault is ours. Paragraphs are counted from a section's heading,
leaving out tables, lists, formulas and captions.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import numpy as np

import rfteach as rf

from ...steps import impurity, splits
from .. import plain
from ..checks import BLOG, Chart, Finding, NotCheckable, OurFault, claim, judge

about_gini = partial(claim, source=BLOG, section="Decision trees", lesson="01_gini_game")
about_gain = partial(about_gini, lesson="02_gain")
GINI, GAIN = "steps.impurity:gini", "steps.splits:gain"
POOR, YOUNG = "credit_history is Poor", "age <= 38"  # the post's Age < 40 divides them alike
SMALL_LOAN = "loan <= 25000"  # no loan lies between the post's 20,000 and this
TREE = "models.tree:Tree.fit"


def confirmed(exact: Fraction, ours: float, name: str) -> Fraction:
    if not abs(ours - exact) <= plain.CLOSE:
        raise OurFault(f"rfteach's {name} gives {ours:.3f} where exact fractions give {exact}.")
    return exact


def gini(labels: Sequence[Any]) -> Fraction:
    purity = sum(Fraction(n, len(labels)) ** 2 for n in Counter(labels).values())
    return confirmed(Fraction(1) - purity, impurity.gini(list(labels)), "gini")


def gain(sides: Sequence[list[Any]]) -> Fraction:
    parent = sides[0] + sides[1]
    exact = gini(parent) - sum(Fraction(len(side), len(parent)) * gini(side) for side in sides)
    goes_left = np.arange(len(parent)) < len(sides[0])
    return confirmed(exact, splits.gain(np.array(parent), goes_left, impurity.gini), "gain")


def gain_from(sides: Sequence[list[Any]], impurities: Sequence[float]) -> float:
    """The gain that follows from these figures for the two groups, right or wrong."""
    after = np.average(impurities, weights=[len(side) for side in sides])
    return float(gini(sides[0] + sides[1])) - float(after)


def loan_splits() -> dict[str, tuple[list[str], list[str]]]:
    """Every question about the five loans, with the labels that answer yes and no."""
    loans = rf.datasets.load("loans")
    answers: dict[str, Any] = {}
    for name, column in loans.X.items():
        values = sorted(set(column))
        if isinstance(values[0], str):
            answers |= {f"{name} is {level}": column == level for level in values}
        else:
            answers |= {f"{name} <= {cut:g}": column <= cut for cut in plain.midpoints(column)}
    return {text: (list(loans.y[yes]), list(loans.y[~yes])) for text, yes in answers.items()}


def figure(
    printed: str, exact: Fraction, remark: str = "", also: bool = True, inferred: str = ""
) -> Finding:
    """Is the post's figure the exact value, to as many places as it prints?"""
    slack = Fraction(1, 2 * 10 ** len(printed.partition(".")[2]))
    agrees = also and abs(Fraction(printed) - exact) <= slack
    observed = f"It is {exact} = {float(exact):.3f}{remark}."
    return judge(agrees, printed, observed, f"{float(slack):g}, for rounding", inferred=inferred)


@about_gini("G01", code=GINI, place="paragraphs 11 to 14")
def two_draws(seed: int) -> Finding:
    """Two draws with replacement match with a chance equal to the sum of the squared shares.

    Count the matches among all ordered pairs, in every bucket of up to 4 each of 3 labels.
    """
    buckets = ["a" * a + "b" * b + "c" * c for a, b, c in product(range(5), repeat=3)][1:]
    right = sum(
        Fraction(sum(a == b for a, b in product(bucket, repeat=2)), len(bucket) ** 2)
        == 1 - gini(bucket)
        for bucket in buckets
    )
    observed = (
        f"Counting every pair gives the formula's value in {right} of {len(buckets)} buckets."
    )
    return judge(right == len(buckets), "the formula's value in every bucket", observed)


@about_gini("G02", code=GINI, place="paragraph 15")
def gini_range(seed: int) -> Finding:
    """With two classes, Gini impurity runs from 0 to 0.5.

    Score every two-class bucket of up to 40 labels.
    """
    values = [gini("a" * k + "b" * (n - k)) for n in range(1, 41) for k in range(n + 1)]
    low, high = float(min(values)), float(max(values))
    observed = (
        f"From {low:g} to {high:g} in {len(values)} buckets; three classes reach {gini('abc')}."
    )
    return judge((low, high) == (0, 0.5), "0 to 0.5", observed)


@about_gini("G03", code=GINI, place="paragraph 17")
def five_loans(seed: int) -> Finding:
    """The five loans have a Gini impurity of 0.48.

    Work it out in exact fractions from the post's table.
    """
    return figure("0.48", gini(list(rf.datasets.load("loans").y)))


@about_gain("G04", code=GAIN, place="paragraphs 18 and 25")
def history_gain(seed: int) -> Finding:
    """Asking about poor credit history gives two pure groups and gains 0.48.

    Divide the five loans by that question, and score both groups in exact fractions.
    """
    sides = loan_splits()[POOR]
    pure = sum(gini(side) == 0 for side in sides)
    return figure("0.48", gain(sides), f", and {pure} of the 2 groups are pure", pure == 2)


@about_gain("G05", code=GINI, place="paragraph 19, and the picture of the split on age")
def age_impurity(seed: int) -> Finding:
    """The applicants under 40 have a Gini impurity of 0.34.

    Take those applicants from the post's table, and work it out in exact fractions.
    """
    young = loan_splits()[YOUNG][0]
    return figure("0.34", gini(young), f": {young.count('Yes')} of those {len(young)} defaulted")


@about_gain("G06", code=GAIN, place="paragraph 26, and the picture of the split on age")
def age_gain(seed: int) -> Finding:
    """Asking whether age is under 40 gains 0.276.

    Work it out in exact fractions, and again with the post's own 0.34 for the younger group.
    """
    sides = loan_splits()[YOUNG]
    remark = f"; with G05's 0.34 it comes to {gain_from(sides, [0.34, 0]):.3f}"
    inferred = "This is the slip of G05 carried forward, not a second one."
    return figure("0.276", gain(sides), remark, inferred=inferred)


@about_gain("G07", code=GAIN, place="paragraphs 26 and 27")
def history_wins(seed: int) -> Finding:
    """Credit history beats age, and is the best question of all.

    Score every question about the five loans: each level, and each gap between two values.
    """
    gains = {text: float(gain(sides)) for text, sides in loan_splits().items()}
    order = sorted(gains, key=lambda text: -gains[text])
    chart = Chart("Gini gain", order, {"gain": [gains[text] for text in order]})
    history = gains.pop(POOR)
    rival = max(gains.values())
    observed = f"It gains {history:.3f}; the best of the other {len(gains)} gains {rival:.3f}."
    return judge(history > rival, "the greatest gain of all", observed, chart=chart)


@about_gain("G08", code=GAIN, place="paragraph 27, and the picture of the split on the loan amount")
def worst_gain(seed: int) -> Finding:
    """Asking whether the loan is at most 20,000 gains 0.016.

    Work it out in exact fractions, and again with the groups' impurities rounded to two places.
    """
    sides = loan_splits()[SMALL_LOAN]
    rounded = [round(float(gini(side)), 2) for side in sides]
    remark = f"; with the impurities rounded first it comes to {gain_from(sides, rounded):.3f}"
    inferred = "The post rounded early; its method is right."
    return figure("0.016", gain(sides), remark, inferred=inferred)


@about_gain("G09", code=GAIN, place="paragraph 22")
def weigh_the_children(seed: int) -> Finding:
    """The two groups' impurities must be weighted by size, not just added.

    An answer cannot leave us less sure on average, so no question should gain less than 0.
    Score the questions about the five loans both ways.
    """
    questions = loan_splits().values()
    added = sum(gini(yes + no) < gini(yes) + gini(no) for yes, no in questions)
    weighted = sum(gain(sides) < 0 for sides in questions)
    observed = (
        f"Added, {added} of {len(questions)} questions seem to do harm; weighted, {weighted} do."
    )
    return judge(added and not weighted, "only weighting scores questions soundly", observed)


@about_gain("G10", lesson="03_growing_a_tree", code=TREE, rests_on_forest=True, place="paragraph 5")
def pure_is_sure(seed: int) -> Finding:
    """Questions that lead to a pure group make a rule to be fully trusted on new cases.

    Grow a tree on 500 rows until every leaf is pure, and try it on 2,000 new rows: once with
    labels that follow a rule, once with coin flips.
    """
    rng = np.random.default_rng(seed)
    X, right = rng.random((2500, 2)), []
    for y in (X[:, 0] > 0.5, rng.random(2500) > 0.5):
        tree = rf.TreeClassifier(random_state=seed).fit(X[:500], y[:500])
        sure = tree.predict_proba(X[500:]).max(axis=1) == 1
        right.append(float(np.mean((tree.predict(X[500:]) == y[500:])[sure])))
    observed = (
        f"Pure leaves get {right[0]:.0%} of new cases right if labels follow a rule,"
        f" {right[1]:.0%} if they are noise."
    )
    claimed = "full confidence, which we read as being right about new cases"
    return judge(right[0] >= 0.97, claimed, observed, "3 points", always=right[1] >= 0.97)


@about_gain("G11", place="paragraph 3")
def poor_and_high(seed: int) -> Finding:
    """People with a poor history and a high loan seem to tend to default.

    The post gives this as an imagined analyst's first guess, and does not say what is high. Take
    each amount in turn as the least that counts, and compare those people with all five.
    """
    loans = rf.datasets.load("loans")
    defaulted, amount = loans.y == "Yes", loans.X["loan"]
    poor = loans.X["credit_history"] == "Poor"
    groups = [poor & (amount >= least) for least in amount]
    lowest = min(defaulted[group].mean() for group in groups if group.any())
    observed = (
        f"Wherever high begins, {lowest:.0%} of such people defaulted,"
        f" against {defaulted.mean():.0%} of all five."
    )
    return judge(lowest > max(0.5, defaulted.mean()), "most of them default", observed)


@about_gini("G12", section="The landscape", lesson="13_audit", place="paragraph 5")
def popularity(seed: int) -> Finding:
    """Breiman's paper has over 162,000 citations; over 112,000 Kaggle notebooks name the method.

    It would take the counts of a citation index and of Kaggle on the day that the post was written.
    """
    raise NotCheckable("These counts live on other people's websites and change daily.")


@about_gain("G13", code=GINI, place="paragraph 22")
def messy_group_of_one(seed: int) -> Finding:
    """A split can send four people to a pure group and one to a messy group.

    The post imagines this split in passing, to explain weighting. Score every group of one.
    """
    worst = max(gini([label]) for label in rf.datasets.load("loans").y)
    observed = f"A group of one has an impurity of {worst}."
    inferred = "Only the illustration slips; the point that it serves is G09."
    return judge(worst > 0, "an impurity above 0", observed, inferred=inferred)


@about_gain("G14", code=GAIN, place="paragraph 27, and the picture of the split on the loan amount")
def worst_is_mixed(seed: int) -> Finding:
    """The worst question, whether the loan is at most 20,000, leaves both groups mixed.

    Score its two groups, and look for a question about the five loans that gains less.
    """
    questions = loan_splits()
    sides = questions[SMALL_LOAN]
    worse = sum(gain(other) < gain(sides) for other in questions.values())
    observed = (
        f"Its groups score {gini(sides[0])} and {gini(sides[1])}; {worse} questions gain less."
    )
    return judge(all(map(gini, sides)) and not worse, "two mixed groups; least gain", observed)


@about_gain("G15", lesson="03_growing_a_tree", code=TREE, rests_on_forest=True, place="paragraph 6")
def perfect_splits_are_rare(seed: int) -> Finding:
    """In real data, one question almost never sorts the labels perfectly.

    Ask the best single question of each real, two-class data set in the course.
    """
    names = "credit_default", "german_credit", "ionosphere", "breast_cancer"
    stump = rf.TreeClassifier(max_depth=1, random_state=seed)
    right = [stump.fit(d.X, d.y).score(d.X, d.y) for d in map(rf.datasets.load, names)]
    observed = f"The best question in {len(names)} data sets gets {max(right):.0%} of rows right."
    return judge(max(right) < 1, "no perfect question", observed)
