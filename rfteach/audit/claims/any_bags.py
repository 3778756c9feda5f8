"""How any random forest samples its rows and combines its trees."""

import inspect
import re
from functools import partial
from numbers import Real

import numpy as np

from ..checks import Finding, NotCheckable
from ..experiments import (
    BY_CHANCE,
    Table,
    Verdicts,
    coin_flips,
    copies,
    groups,
    listed,
    must,
    need_new_draws,
    noise,
    odd_one_out,
    same,
    too_few,
    too_many,
    uneven,
)
from ..subjects.black_box import BlackBox, FittedCopy, Rng
from .any_answers import SPLITS_WORK, learns, steady, three_targets

about = partial(must, section="Bags and votes")
OOB_NAME = re.compile("(get_|compute_)?(oob|out_of_bag)(_(score|accuracy|acc|error|r2|r?mse))?_?")
PLACES = "the first row", "an early row", "a late row", "the last row"


@about("F10", lesson="04_bootstrap", after=[learns, steady])
def samples_rows(forest: BlackBox, rng: Rng) -> Finding:
    """Trees are grown on random samples of the rows.

    Two groups of equal rows are each almost evenly divided, so only sampling can tip an answer. Fit
    up to 60 times, with new seeds and the rows of each class in a new order.
    """
    found = Verdicts("answers that change from fit to fit", BY_CHANCE)
    # A majority of one leaves no tie to break at random. But many trees' vote needs a tie to tip.
    rows = 31 if forest.has("trees") else 30
    y = np.repeat([0, 1], rows)

    def answers() -> np.ndarray:
        x = np.r_[coin_flips(rng, rows), 1 - coin_flips(rng, rows)]
        return forest.fit(copies(x), y, rng, trees=1).scores(copies([0, 1]))

    first = answers()
    if any(not same(first, answers()) for _ in range(59)):
        return found.holds("The answers change from fit to fit.")
    switched_off = " It has bootstrap=False." * (forest.settings.get("bootstrap") is False)
    return found.fault(
        f"Where sampling of rows would tip the answer, 60 fits all gave the same.{switched_off}",
        "There is no bootstrap: whatever it fits sees every row once.",
    )


def odd_rows(rng: Rng) -> tuple[Table, np.ndarray]:
    """Four rows whose neighbours all have the other target, one in each of `PLACES`."""
    low, high = [0] * 8, [1] * 8
    X, y = groups(low, [1], low, [1], low, high, [0], high, [0], high)
    is_odd = np.isin(X[:, 0], [1, 3, 6, 8])
    half = len(y) // 2
    places = np.array([0, rng.integers(1, half), rng.integers(half, len(y) - 1), len(y) - 1])
    order = np.full(len(y), -1)
    order[places] = rng.permutation(np.flatnonzero(is_odd))  # some are harder to isolate
    order[order < 0] = rng.permutation(np.flatnonzero(~is_odd))
    return (X[order], y[order]), places


@about("F11", lesson="04_bootstrap", after=[*SPLITS_WORK, samples_rows])
def fair_to_rows(forest: BlackBox, rng: Rng) -> Finding:
    """Every row has the same chance to be drawn, wherever it stands in the table.

    A full tree gets an odd row right only if it drew that row. Put such rows first, last and
    between, and count over 200 single trees. A bootstrap draws 63.2% of the rows.
    """
    found = Verdicts("the same share for each place; 63% for a bootstrap", BY_CHANCE)
    need_new_draws(forest, rng)
    hits = np.zeros(4, int)
    for _ in range(200):
        (X, y), places = odd_rows(rng)
        hits += np.abs(forest.fit(X, y, rng, trees=1).scores(X[places]) - y[places]) < 0.5
    seen = f"Of 200 trees, {listed(hits)} know {listed(PLACES)}."
    if hits.max() < 40:  # too few for a zero to stand out
        raise NotCheckable(f"Its trees seldom single out a row. {seen}")
    if uneven(hits, 200):
        at, how_often = odd_one_out(hits)
        return found.fault(seen, f"{PLACES[at].capitalize()} is {how_often} drawn.")
    bootstrap = 1 - (1 - 1 / len(y)) ** len(y)
    share = f"{hits.mean() / 200:.0%}"
    if too_many(hits.sum(), 800, bootstrap) or too_few(hits.sum(), 800, bootstrap):
        subsamples = f"It subsamples about {share} of the rows, or its trees stop early."
        return found.convention(seen, subsamples)
    return found.holds(seen, f"A bag holds about {share} of the rows: a bootstrap's, or near it.")


def never_in_doubt(forest: BlackBox, rng: Rng) -> bool:
    """It can answer between 0 and 1, as it would if trees disagreed, yet on noise it never does."""
    fitted, at = forest.fit(*noise(rng), rng), rng.random((200, 4))
    scores = fitted.scores(at)
    is_graded = forest.dialect.regression or fitted.shares(at) is not None
    return is_graded and same(scores, scores.round())


@about("F12", lesson="06_voting", after=SPLITS_WORK)
def averages(forest: BlackBox, rng: Rng) -> Finding:
    """It averages several trees. They do not add up or correct each other, as in boosting.

    One split fixes the target, so all trees agree, and 41 must answer as one does. Where the number
    of trees cannot be set, look for any score between 0 and 1 on coin flips.
    """
    found = Verdicts("the same answers from 1 tree and from 41", "0.1")
    if not forest.has("trees") and never_in_doubt(forest, rng):
        return found.fault("On coin flips, every score is 0 or 1.", "It is a single tree.")
    if forest.settings[name := forest.need("trees")] == 1:
        return found.fault(f"It has {name}=1.", "As it is set, it is a single tree.")
    X, y = groups([0] * 30, [1] * 30)
    one = forest.tree(X, y, rng).scores(copies([0, 1]))
    many = forest.fit(X, y, rng, trees=41).scores(copies([0, 1]))
    seen = f"For targets 0 and 1, one tree gives {listed(one, '.2f')}; 41, {listed(many, '.2f')}."
    if np.abs(one - many).max() > 0.1:
        return found.fault(seen, "Trees are boosted or summed, or later ones go astray.")
    return found.holds(seen)


@about("F13", lesson="06_voting", after=[*SPLITS_WORK, samples_rows, averages])
def many_trees_count(forest: BlackBox, rng: Rng) -> Finding:
    """Its trees differ and all have a say, so a forest is steadier than one tree.

    Fit coin flips again and again, with 1 tree and with 41, and compare the variance of the
    answers. Before objecting, measure again with five times as many fits.
    """
    found = Verdicts("about 1/41 of one tree's variance", "up to 0.25; for whole votes, 0.6")
    X, y = copies(range(60)), coin_flips(rng, 60)
    name = forest.need("trees")

    def refits(count: int, trees: int) -> np.ndarray:
        orders = [rng.permutation(60) for _ in range(count)]
        return np.array([forest.fit(X[o], y[o], rng, trees=trees).scores(X) for o in orders])

    for count in 4, 20:
        one, many = refits(4 * count, trees=1), refits(count, trees=41)
        if same(one, one[0]):
            raise NotCheckable("Single trees do not vary on this table.")
        ratio = many.var(axis=0, ddof=1).sum() / one.var(axis=0, ddof=1).sum()
        seen = f"With {name}=41, answers vary {ratio:.2f} times as much as with 1."
        if ratio <= (0.6 if same(many, many.round()) else 0.25):  # a majority steadies more slowly
            return found.holds(seen)
    seed = int(rng.integers(2**30))
    first, all_41 = (forest.fit(X, y, np.random.default_rng(seed), trees=n) for n in (1, 41))
    if same(first.scores(X), all_41.scores(X)):
        return found.fault(
            f"{seen} From one seed, the two forests answer exactly alike.",
            f"All trees have one seed or one bag; or only the first votes, or {name} is ignored.",
        )
    if not same(first.scores(X), forest.fit(X, y, np.random.default_rng(seed), trees=1).scores(X)):
        return found.fault(seen, "Its trees share one seed or one bag, or only one of them votes.")
    return found.fault(
        seen, "Only one tree votes, such as the last; or the bags depend on each other."
    )


@about("F14", lesson="04_bootstrap", after=[steady, samples_rows, learns])
def seeded(forest: BlackBox, rng: Rng) -> Finding:
    """The same seed gives the same forest, and another seed gives another.

    Fit coin flips twice with one seed, from different global random states, and then with others.
    """
    found = Verdicts("equal answers only from equal seeds", "rounding")
    name = forest.need("seed")
    (X, y), at = noise(rng), rng.random((200, 4))
    seed = int(rng.integers(1, 2**30))

    def answers(seed: int) -> np.ndarray:
        return forest.fit(X, y, rng, seed=seed, trees=5).scores(at)

    first = answers(seed)
    if not same(first, answers(seed)):
        seen = f"Two fits with the same {name} give different answers."
        return found.fault(seen, "Some of its draws do not come from the seed.")
    if all(same(first, answers(other)) for other in rng.integers(1, 2**30, size=5).tolist()):
        return found.fault(f"Six values of {name} give the same answers.", "The seed is ignored.")
    return found.holds(f"The answers repeat with the same {name}, and change with another.")


def oob_figure(fitted: FittedCopy, X: np.ndarray, y: np.ndarray) -> tuple[str, float]:
    """The name and the value of its out-of-bag figure, from an attribute or a method."""
    for name in sorted(filter(OOB_NAME.fullmatch, dir(fitted.model)), reverse=True):
        figure = getattr(fitted.model, name, None)
        if callable(figure):
            takes_table = len(inspect.signature(figure).parameters) >= 2
            figure = figure(*fitted.table(X, y)) if takes_table else figure()
        if isinstance(figure, Real) and not isinstance(figure, bool):
            return name, float(figure)
    raise NotCheckable("We found no out-of-bag figure, such as oob_score_.")


@about("F15", lesson="07_out_of_bag", after=[*SPLITS_WORK, samples_rows])
def out_of_bag(forest: BlackBox, rng: Rng) -> Finding:
    """Its out-of-bag figure is honest: perfect for a plain rule, and no better than chance for
    coin flips.

    The plain rule shows whether the figure is a score or an error. Then fit 240 coin flips.
    """
    found = Verdicts("chance on coin flips", "accuracy 0.75, R² 0.3, or an error of 0.2")

    def figure(X: np.ndarray, y: np.ndarray) -> tuple[str, float]:
        return oob_figure(forest.fit(X, y, rng, trees=41, oob=True), X, y)

    try:
        name, on_rule = figure(*groups([0] * 30, [1] * 30))
    except ValueError as refusal:
        raise NotCheckable(f"It refuses to give the figure: {refusal}") from refusal
    _, on_flips = figure(rng.random((240, 4)), coin_flips(rng, 240))
    seen = f"{name} is {on_rule:.2f} for a plain rule, and {on_flips:.2f} for coin flips."
    if 80 < on_rule <= 100:  # a percentage
        on_rule, on_flips = on_rule / 100, on_flips / 100
    is_score = on_rule > 0.8 and "error" not in name
    is_error = abs(on_rule) < 0.2 and "acc" not in name
    if not is_score and not is_error:
        return found.fault(seen, "The figure is not that of the rows left out of each bag.")
    best_score = 0.3 if forest.dialect.regression else 0.75
    beats_chance = on_flips > best_score if is_score else abs(on_flips) < 0.2
    if beats_chance:
        return found.fault(seen, "In-bag rows count in the out-of-bag figure.")
    return found.holds(seen)


@about("F23", lesson="06_voting", after=[*SPLITS_WORK, three_targets])
def rare_target(forest: BlackBox, rng: Rng) -> Finding:
    """A tree whose bag lacks a class still answers under the right classes.

    One of three targets has a single row, which many bags miss. Count the single trees that get the
    other two wrong when the rare one sorts first, and when it sorts last.
    """
    found = Verdicts("as few wrong either way", BY_CHANCE)

    def wrong(trees: int, rare: int, common: list[int]) -> int:
        X, y = groups([common[0]] * 24, [common[1]] * 24, [rare])
        answers = (forest.tree(X, y, rng).likeliest(copies([0, 1])) for _ in range(trees))
        return sum(np.abs(own - common).max() >= 0.5 for own in answers)

    if not wrong(30, rare=0, common=[1, 2]):
        return found.holds("With the rare target first, none of 30 trees is wrong.")
    first, last = wrong(120, rare=0, common=[1, 2]), wrong(120, rare=2, common=[0, 1])
    seen = f"Of 120 trees, {first} are wrong with the rare target first, and {last} with it last."
    if uneven(np.array([first, last]), 120):
        return found.fault(seen, "When a bag lacks a class, answers shift to the wrong classes.")
    return found.holds(seen)
