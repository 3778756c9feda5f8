"""How any random forest chooses its splits, and when it stops."""

from functools import partial
from itertools import product

import numpy as np

from ..checks import Finding, NotCheckable
from ..experiments import (
    BY_CHANCE,
    ROUNDING,
    Verdicts,
    coin_flips,
    copies,
    listed,
    must,
    need_new_draws,
    odd_one_out,
    same,
    stretches,
    too_few,
    too_many,
    uneven,
)
from ..subjects.black_box import BlackBox, FittedCopy, Rng
from .any_answers import SPLITS_WORK

about_features = partial(must, section="Splits", lesson="05_random_features", after=SPLITS_WORK)
about_limits = partial(must, section="Limits", lesson="03_growing_a_tree", after=SPLITS_WORK)


@must("F16", "Splits", "02_gain", after=SPLITS_WORK)
def best_split(forest: BlackBox, rng: Rng) -> Finding:
    """Of the splits that it tries, a node takes the best.

    One kind of column parts 80 rows into halves that are 80% pure. The other only splits off 6
    pure rows. A row on which they disagree shows which the root took, in 120 single trees.
    """
    found = Verdicts("nearly all roots take the better column", f"below half, by {BY_CHANCE}")
    y = np.repeat([0, 1, 0, 1], [32, 8, 8, 32])
    better, worse = np.arange(80) >= 40, np.arange(80) >= 74
    X, at = np.column_stack([better, worse] * 4), np.array([[0, 1] * 4])
    hits = sum(forest.tree(X, y, rng, features=8).scores(at)[0] < 0.5 for _ in range(120))
    seen = f"{hits} of 120 roots take the better column."
    if too_few(hits, 120, chance=0.5):
        wrong_gain = (
            "The gain is wrong: children are not weighted by size, or its sign is reversed."
        )
        return found.fault(seen, wrong_gain)
    return found.holds(seen)


def root_finds(forest: BlackBox, rng: Rng, column: int, columns: int, tried: int) -> bool:
    """Whether the root of a new tree asks about the one perfect column.

    Each other column is 0 only for half of class 0. A root that takes one of those has a pure leaf
    there, so a row that is 1 only in the perfect column tells the two apart at any depth.
    """
    y = np.repeat([0, 1], 24)
    X = np.ones((48, columns))
    X[:24] = np.transpose([coin_flips(rng, 24) for _ in range(columns)])
    X[:, column] = y
    return bool(forest.tree(X, y, rng, features=tried).scores(np.eye(columns)[[column]])[0] > 0.5)


@about_features("F17")
def fair_to_columns(forest: BlackBox, rng: Rng) -> Finding:
    """Every column has the same chance to be tried.

    Move one perfect column through four positions, with two tried at a split. At each, count the
    roots of 50 single trees that find it.
    """
    found = Verdicts("the same share at each position", BY_CHANCE)
    need_new_draws(forest, rng)
    hits = np.array([sum(root_finds(forest, rng, c, 4, 2) for _ in range(50)) for c in range(4)])
    seen = f"Of 50 roots, {listed(hits)} find the perfect column at positions 1 to 4."
    if uneven(hits, 50):
        at, how_often = odd_one_out(hits)
        return found.fault(seen, f"Column {at + 1} of 4 is {how_often} tried.")
    return found.holds(seen)


@about_features("F18", after=[*SPLITS_WORK, best_split, fair_to_columns])
def tries_as_many(forest: BlackBox, rng: Rng) -> Finding:
    """A split tries as many features as it is told to.

    With one perfect column of 16, the share of roots that find it is the share that is tried. Ask
    for 2 and for 14. Drawing with replacement, which finds it less often, is allowed.
    """
    found = Verdicts("2 in 16 and 14 in 16 of the roots find the column", BY_CHANCE)

    def count(trees: int, tried: int) -> int:
        return sum(root_finds(forest, rng, c, 16, tried) for c in rng.integers(16, size=trees))

    if not forest.has("features") and count(40, tried=16) == 40:
        seen = "We found no option for it, and 40 of 40 roots find the one perfect column of 16."
        return found.convention(seen, "Every split tries all features: these are bagged trees.")
    name = forest.need("features")
    few, many = count(60, tried=2), count(120, tried=14)
    seen = f"With {name} set for 2 of 16, {few} of 60 roots find it; for 14, {many} of 120."
    if too_many(few, 60, 2 / 16):
        return found.fault(seen, f"A split tries more features than {name} allows.")
    if too_few(many, 120, 1 - (15 / 16) ** 14):
        return found.fault(seen, f"It tries fewer features than {name} asks, or misses the best.")
    if too_few(many, 120, 14 / 16):
        return found.convention(seen, "Features are drawn with replacement.")
    return found.holds(seen)


def columns_used(tree: FittedCopy, rng: Rng, columns: int) -> set[int]:
    """The columns that can change its answer."""
    at = rng.random((100, columns))
    answers = tree.scores(at)
    redrawn = (np.where(one, rng.random(at.shape), at) for one in np.eye(columns, dtype=bool))
    return {c for c, rows in enumerate(redrawn) if not same(answers, tree.scores(rows))}


def noisy_stretches(forest: BlackBox, rng: Rng, trees: int, **limit: int) -> list[np.ndarray]:
    """For each of some single trees on 96 coin flips along a column, its runs of equal answers."""
    X = copies(range(96))
    fits = (forest.tree(X, coin_flips(rng, 96), rng, **limit) for _ in range(trees))
    return [stretches(tree.scores(X)) for tree in fits]


@about_features("F19")
def draws_at_each_split(forest: BlackBox, rng: Rng) -> Finding:
    """Features are drawn afresh at each split, not once a tree.

    Grow up to 30 single trees on 8 columns of noise, with two tried at a split, and count the
    columns that each depends on. A tree that draws once can never use more than it drew.
    """
    found = Verdicts("a tree that uses more columns than one split tries", BY_CHANCE)
    # Without the option, the usual rules try 2 or 3 of 8, and only all 8 rules out any other.
    drawn, enough = (2, 3) if forest.has("features") else (3, 8)
    used = []
    for _ in range(30):
        tree = forest.tree(rng.random((80, 8)), coin_flips(rng, 80), rng)
        used.append(columns_used(tree, rng, 8))
        if (most := max(map(len, used))) >= enough:
            return found.holds(f"One tree uses {most} of the 8 columns.")
    seen = f"None of 30 trees uses more than {most} of the 8 columns."
    if most > drawn:
        raise NotCheckable(f"{seen} We found no option that says how many a split tries.")
    if max(map(len, noisy_stretches(forest, rng, 10))) <= 4:
        raise NotCheckable(f"{seen} But they may be too small to use more.")
    if len(set().union(*used)) == most:
        alike = "Every split gets the same columns, or every tree draws the same ones."
        return found.fault(f"{seen} They are always the same ones.", alike)
    return found.fault(seen, "Features are drawn once a tree, not at each split.")


def levels(tree: FittedCopy) -> int:
    """The most of 4 yes-or-no columns that act together. A path must ask about each of those."""
    corners = np.array(list(product([0, 1], repeat=4)))
    effects = tree.scores(corners).reshape(2, 2, 2, 2)
    for axis in range(4):  # turns the answers into the coefficients of their polynomial
        effects = np.diff(effects, axis=axis, prepend=0)
    return int(corners.sum(axis=1)[np.abs(effects.ravel()) > 16 * ROUNDING].max(initial=0))


@about_limits("F20")
def depth_limit(forest: BlackBox, rng: Rng) -> Finding:
    """Trees grow as deep as the limit on depth, and no deeper.

    The target is the AND of four columns, which takes four levels. At limits of 1, 2 and 3, see how
    many columns act together in 8 single trees.
    """
    found = Verdicts("1, 2 and 3 levels")
    name = forest.need("depth")
    X = np.vstack([np.ones((80, 4)), np.repeat(1 - np.eye(4), 20, axis=0)])
    y, limits = X.all(axis=1).astype(int), np.array([1, 2, 3])

    def deepest(limit: int) -> int:
        return max(levels(forest.tree(X, y, rng, depth=limit, features=4)) for _ in range(8))

    depths = np.array([deepest(limit) for limit in limits.tolist()])
    seen = f"With {name} at 1, 2 and 3, trees have at least {listed(depths)} levels of splits."
    if np.all(depths == limits + 1):
        return found.fault(seen, f"Trees grow one level deeper than {name} allows.")
    if np.any(depths > limits):
        return found.fault(seen, f"The limit on depth, {name}, is ignored.")
    if depths.max() < 2 and forest.has("features"):
        return found.fault(seen, f"Trees stop at one split, whatever {name} allows.")
    if np.any(depths < limits):
        return found.convention(
            seen, "It counts the leaves as a level, or stops for other reasons."
        )
    return found.holds(seen)


@about_limits("F21")
def leaf_limit(forest: BlackBox, rng: Rng) -> Finding:
    """No leaf is smaller than the least size of a leaf.

    Grow 20 single trees on 96 coin flips along a column, with a limit of 16, and measure their runs
    of equal answers. There is room for 6 leaves. A bag can fill one with fewer than 16 distinct
    rows, but not with two.
    """
    found = Verdicts("at most 6 leaves, of 16 rows or draws", BY_CHANCE)
    name = forest.need("leaf")
    trees = noisy_stretches(forest, rng, 20, leaf=16)
    most, shortest = max(map(len, trees)), min(map(min, trees))
    seen = f"With {name}=16, trees give up to {most} runs of answers; the shortest spans {shortest}"
    seen += " of the 96 rows."
    if most > 6 or shortest <= 2:
        return found.fault(seen, f"The limit on leaf size, {name}, is ignored for some leaves.")
    if shortest < 16:
        return found.convention(seen, "The size of a leaf counts draws, not distinct rows.")
    return found.holds(seen)


@about_limits("F22")
def split_limit(forest: BlackBox, rng: Rng) -> Finding:
    """A node that is smaller than the least size for a split is not split.

    Grow 10 single trees on 96 coin flips along a column, with a limit of 96. Only a root may split.
    """
    found = Verdicts("at most 2 leaves")
    name = forest.need("split")
    most = max(map(len, noisy_stretches(forest, rng, 10, split=96)))
    seen = f"With {name}=96 on 96 rows, the most runs of answers in a tree is {most}."
    if most > 2:
        return found.fault(seen, f"The limit on splitting, {name}, is ignored.")
    return found.holds(seen)
