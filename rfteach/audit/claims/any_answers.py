"""How any random forest answers."""

from functools import partial

import numpy as np

from ..checks import Finding, NotCheckable
from ..experiments import (
    BY_CHANCE,
    ROUNDING,
    Verdicts,
    copies,
    groups,
    listed,
    must,
    noise,
    same,
    too_many,
)
from ..subjects.black_box import BlackBox, Rng

about = partial(must, section="Answers")
CLEAR_CASES = np.r_[np.linspace(-0.9, -0.4, 50), np.linspace(0.4, 0.9, 50)]


def signs(rng: Rng) -> tuple[np.ndarray, np.ndarray]:
    """80 values between -1 and 1, labelled 1 where they are positive."""
    x = rng.permutation(np.linspace(-1, 1, 80))
    return x, (x > 0).astype(int)


def right_signs(answers: np.ndarray) -> int:
    return int(np.sum(np.abs(answers - (CLEAR_CASES > 0)) < 0.5))


@about("F01", lesson="06_voting")
def possible_answers(forest: BlackBox, rng: Rng) -> Finding:
    """Its answers are possible ones: shares that sum to 1, known labels, or values within the
    range of the targets.

    Fit coin flips, and ask about those rows and as many new ones.
    """
    found = Verdicts("no impossible answer", "rounding")
    X, y = noise(rng)
    fitted, at = forest.fit(X, y, rng), np.vstack([X, rng.random(X.shape)])
    answers, shares = fitted.predictions(at), fitted.shares(at)
    if forest.dialect.regression:
        if outside := np.sum(~(np.abs(answers - 0.5) <= 0.5 + ROUNDING)):
            return found.fault(f"{outside} of 80 answers are outside the range of the targets.")
        return found.holds("All 80 answers are within the range of the targets.")
    if unknown := np.sum(~np.isin(answers, y)):
        return found.fault(f"{unknown} of 80 predictions are no label of the table.")
    if shares is None:
        return found.convention("It gives known labels, and no probabilities.")
    totals = shares.sum(axis=1)
    if not same(totals, 1) or shares.min() < -ROUNDING:
        return found.fault(
            f"Its probabilities are not shares: they run from {shares.min():.2f} to"
            f" {shares.max():.2f}, and a row's sum from {totals.min():.2f} to {totals.max():.2f}."
        )
    return found.holds("It gives known labels, and probabilities that sum to 1.")


@about("F02", lesson="00_a_first_forest")
def learns(forest: BlackBox, rng: Rng) -> Finding:
    """It learns a plain rule.

    The target says whether a value is positive. Ask about 100 new values, all far from zero.
    """
    found = Verdicts("100 of 100 right", "10 wrong")
    x, y = signs(rng)
    fitted, at = forest.fit(copies(x), y, rng), copies(CLEAR_CASES)
    right = {"predict": right_signs(fitted.predictions(at))}
    if (shares := fitted.shares(at)) is not None:
        right["predict_proba"] = right_signs(shares[:, 1])
    seen = listed(f"{method} gets {count} of 100 right" for method, count in right.items())
    if min(right.values()) < 90:
        return found.fault(f"It does not learn whether a value is positive: {seen}.")
    return found.holds(f"{seen}.")


@about("F03", lesson="06_voting")
def steady(forest: BlackBox, rng: Rng) -> Finding:
    """Once it is fitted, a row's answer depends on that row alone.

    Ask about 60 rows, then again, and then about half of them in another order.
    """
    found = Verdicts("the same answers", "rounding")
    fitted, at = forest.fit(*noise(rng), rng), rng.random((60, 4))
    first, some = fitted.scores(at), np.argsort(at[:, 0])[:30]
    if not same(first, fitted.scores(at)):
        return found.fault("Asked twice about the same rows, it gives different answers.")
    if not same(first[some], fitted.scores(at[some])):
        return found.fault("A row's answer changes with the other rows that are asked about.")
    return found.holds("The answers are the same each time.")


@about("F04", lesson="02_gain", after=[learns])
def thresholds(forest: BlackBox, rng: Rng) -> Finding:
    """A threshold parts the two values that it was chosen to part.

    A column holds 2 for the target 0, and 3 for the target 1. Ask about both, and about the gap.
    """
    found = Verdicts("each value gets its own target")
    y = np.repeat([0, 1], 30)
    fitted = forest.fit(copies(y + 2), y, rng)  # not 0 and 1: some libraries treat zero apart
    x = np.linspace(2, 3, 101)
    answers = fitted.scores(copies(x))
    if not answers[0] < 0.5 < answers[-1]:
        return found.fault(
            f"Two values that fix the target at 0 and 1 get {listed(answers[[0, -1]], '.2f')}.",
            "A value on a threshold goes one way in fitting and the other way in predicting, or"
            " it cannot split a column of two values.",
        )
    changes = np.flatnonzero(np.abs(np.diff(answers)) > ROUNDING)
    if len(changes) > 1:
        seen = f"The answer changes at {len(changes)} places in the gap."
        return found.convention(seen, "Thresholds are drawn at random, or it is not made of trees.")
    if changes[0] in (49, 50):
        return found.holds("The answer changes midway between the two values.")
    where = {0: "the lower value", 99: "the upper value"}.get(changes[0], f"{x[changes[0]]:.2f}")
    return found.convention(f"The answer changes at {where}, not midway between 2 and 3.")


SPLITS_WORK = [learns, steady, thresholds]


@about("F05", lesson="11_regression", after=[steady])
def flat_beyond(forest: BlackBox, rng: Rng) -> Finding:
    """It does not extrapolate: beyond the range of the table, its answer is flat.

    The target tends to rise with a value from 0 to 1. Ask just beyond each end, and far beyond.
    """
    found = Verdicts("no change beyond either end", "rounding")
    x = np.linspace(0, 1, 60)
    y = (x + rng.normal(0, 0.5, 60) > 0.5).astype(int)
    answers = forest.fit(copies(x), y, rng).scores(copies([-0.1, -2, -1000, 1.1, 3, 1000]))
    change = np.ptp(answers.reshape(2, 3), axis=1).max()
    if change > ROUNDING:
        return found.fault(f"It extrapolates: beyond the table, its answer moves by {change:.2g}.")
    return found.holds("Beyond each end, the answer stays the same.")


@about("F06", lesson="02_gain", after=[learns])
def units(forest: BlackBox, rng: Rng) -> Finding:
    """The units of a column do not matter.

    As F02, but the values are in thousandths, beside a column of noise in thousands.
    """
    found = Verdicts("100 of 100 right", "25 wrong")

    def rescaled(x: np.ndarray) -> np.ndarray:
        return np.column_stack([copies(x / 1000)[:, :3], rng.normal(0, 1000, len(x))])

    x, y = signs(rng)
    right = right_signs(forest.fit(rescaled(x), y, rng, features=4).scores(rescaled(CLEAR_CASES)))
    if right < 75:
        return found.fault(
            f"Units matter: in thousandths, beside noise in thousands, {right} of 100 are right.",
            "It measures distances between rows, or rounds its thresholds.",
        )
    return found.holds(f"It gets {right} of 100 right.")


@about("F07", lesson="06_voting", after=SPLITS_WORK)
def three_targets(forest: BlackBox, rng: Rng) -> Finding:
    """It tells three targets apart, and never averages class labels.

    Three groups of rows have the targets 0, 2 and 1. A fourth is half 0 and half 2, where a
    classifier must not answer 1.
    """
    found = Verdicts("0, 2 and 1; for classes, 0 or 2 in the fourth group", "0.5")
    X, y = groups([0] * 24, [2] * 24, [1] * 24, [0, 2] * 12)
    regression, at = forest.dialect.regression, copies(range(4))
    try:
        fitted = forest.fit(X, y, rng)
        answers, shares = fitted.predictions(at), fitted.shares(at)
    except Exception as error:
        raise NotCheckable(f"It will not take three classes: {type(error).__name__}.") from error
    if not regression and answers.max() < 2:
        raise NotCheckable("It never answers 2, so it seems to be made for two classes only.")
    if not np.all(np.abs(answers[:3] - [0, 2, 1]) < 0.5):
        return found.fault(f"For the targets 0, 2 and 1 it answers {listed(answers[:3], '.2g')}.")
    if not regression and answers[3] not in (0, 2):
        seen = f"For rows that are all of class 0 or 2, it answers {answers[3]:.2g}."
        return found.fault(seen, "It averages class labels as if they were amounts.")
    if shares is not None and shares.shape[1] == 3 and list(shares[:3].argmax(axis=1)) != [0, 2, 1]:
        return found.fault("The columns of predict_proba are not in the order of the classes.")
    return found.holds("Each group gets a target of its own.")


@about("F08", lesson="06_voting", after=SPLITS_WORK)
def leaves(forest: BlackBox, rng: Rng) -> Finding:
    """A leaf answers for all its rows: with their mean, or their majority.

    In each of two groups of 60 equal rows, three quarters have one target. Ask 40 single trees.
    """
    found = Verdicts("0.25 and 0.75, or 0 and 1", BY_CHANCE)
    X, y = groups([0, 0, 0, 1] * 15, [1, 1, 1, 0] * 15)
    answers = np.array([forest.tree(X, y, rng).scores(copies([0, 1])) for _ in range(40)])
    wrong = np.sum(answers[:, 0] > 0.5) + np.sum(answers[:, 1] < 0.5)
    if too_many(wrong, 80, chance=0.01):  # a bag seldom overturns so large a majority
        seen = f"In {wrong} of 80 leaves, the answer sides with the minority of the rows."
        return found.fault(seen, "A leaf does not take the mean or the majority of its rows.")
    if same(answers, answers.round()):
        what = "Leaves hold medians" if forest.dialect.regression else "Trees cast hard votes"
        return found.convention("A tree answers 0 or 1.", f"{what}, or shares are not shown.")
    return found.holds(f"Trees answer {listed(answers.mean(axis=0), '.2f')} on average.")


@about("F09", lesson="00_a_first_forest", after=SPLITS_WORK)
def forgets(forest: BlackBox, rng: Rng) -> Finding:
    """A new fit replaces the old one.

    Fit one object twice on a table, and then once with the targets swapped.
    """
    found = Verdicts("only the last table counts", "0.5")
    X, y = groups([0] * 30, [1] * 30)
    answers = forest.fit(X, y, rng).fit(X, y).fit(X, 1 - y).scores(copies([0, 1]))
    if not answers[0] > 0.5 > answers[1]:
        seen = "Fitted again with the targets swapped, it still answers as for the old table."
        return found.fault(seen, "It keeps the trees of earlier fits.")
    return found.holds("It answers as for the last table.")
