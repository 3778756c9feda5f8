"""How Jube's page says that trees grow, vote and credit their features."""

from functools import partial
from itertools import combinations

import numpy as np

from ...node import Node
from .. import plain
from ..adapters import flatten
from ..checks import JUBE, Chart, Finding, behaviour, judge
from ..plain import ROUNDING
from ..protocol import Grown, Options, Subject
from .procedure import about_oob

GROWTH = "Split criterion and tree growth"
AGGREGATION = "Aggregation: averaged probability, not majority vote"
about_growth = partial(behaviour, source=JUBE, section=GROWTH, lesson="03_growing_a_tree")
about_votes = partial(about_growth, section=AGGREGATION, lesson="06_voting")
about_importance = partial(about_growth, section="Variable importance", lesson="10_importance")
ENGINE = "models.engine.grower:grow"
IMPORTANCE = "steps.importance:impurity_importance"
NO_BAGS = "as the forest does not show its bags."


def small_forest(subject: Subject, seed: int, depth: int | None, leaf: int) -> Grown:
    """Ten trees that try all their features, on `plain.sample(seed)`."""
    X, y = plain.sample(seed)
    return subject.grow(X, y, Options(10, depth, leaf, feature_fraction=1, seed=seed))


def nodes(subject: Subject, seed: int, depth: int | None, leaf: int) -> list[plain.Visit]:
    """Every node of a small forest, with the draws that reach it."""
    return plain.replay(small_forest(subject, seed, depth, leaf), *plain.sample(seed))


def every_node(forest: Grown) -> list[Node]:
    """Every node of every tree. Unlike `nodes`, it needs no bags."""
    return [node for tree in forest.trees for node in flatten(tree)[0]]


def could_gain(leaf: plain.Visit, min_leaf: int) -> bool:
    return max(plain.allowed(leaf, min_leaf).values(), default=0) > plain.CLOSE


@about_growth("J30", code=ENGINE, place="paragraph 1")
def stopping(subject: Subject, seed: int) -> Finding:
    """A node stops at the depth limit, with fewer draws than two leaves need, or when pure.

    Send each bag down its tree, under a depth limit of 3 and then a leaf size of 4. Look for
    nodes that went on when they should have stopped, and for leaves that stopped with no cause.
    """
    if not (forest := small_forest(subject, seed, 3, 1)).shows("bags"):
        reached = plain.deepest(forest.trees)
        observed = f"With a limit of 3, the deepest tree has depth {reached}."
        unchecked = f"The stops for few draws and for purity, {NO_BAGS}"
        return judge(reached == 3, "depth 3", observed, unchecked=unchecked)
    late = early = total = 0
    for depth, leaf in (3, 1), (None, 4):
        for at in nodes(subject, seed, depth, leaf):
            stop = at.depth >= (depth or np.inf) or len(at.y) < 2 * leaf or len(set(at.y)) == 1
            asks = "column" in at.node
            late += asks and stop
            early += not asks and not stop and could_gain(at, leaf)
            total += 1
    observed = f"Of {total} nodes, {late} go on too long and {early} stop too soon."
    return judge(late == early == 0, "none too long, none too soon", observed)


@about_growth("J31", lesson="02_gain", code=ENGINE, place="paragraph 1")
def thresholds(subject: Subject, seed: int) -> Finding:
    """A threshold lies midway between two neighbouring values among the node's rows.

    Send each bag down its tree, and compare each threshold with the values that reach it.
    """
    (X, y), forest = plain.sample(seed), small_forest(subject, seed, None, 1)
    if not forest.shows("bags"):
        cuts = [node["threshold"] for node in every_node(forest) if "column" in node]
        halfway = {(a + b) / 2 for a, b in combinations(np.unique(X), 2)}
        midway = sum(cut in halfway for cut in cuts)
        observed = f"{midway} of {len(cuts)} thresholds are midway between two values."
        unchecked = f"Whether those values are neighbours in the node, {NO_BAGS}"
        return judge(0 < midway == len(cuts), "all of them", observed, unchecked=unchecked)
    splits = plain.splits(plain.replay(forest, X, y))
    midway = sum(cut in plain.midpoints(at.X[:, feature]) for feature, cut, at in splits)
    observed = f"{midway} of {len(splits)} thresholds are midway."
    return judge(0 < midway == len(splits), "all of them", observed)


@about_growth("J32", code=ENGINE, place="paragraph 1")
def leaf_size(subject: Subject, seed: int) -> Finding:
    """No leaf holds fewer draws than the minimum leaf size.

    Send each bag down its tree, and count the draws in every leaf.
    """
    sizes = [len(leaf.y) for leaf in plain.leaves(nodes(subject, seed, None, 5))]
    small = sum(size < 5 for size in sizes)
    observed = f"With a minimum of 5, {small} of {len(sizes)} leaves are under it"
    return judge(not small, "none under 5", f"{observed}; the smallest holds {min(sizes)}.")


@about_growth("J33", lesson="02_gain", code=ENGINE, place="paragraph 1")
def greatest_gain(subject: Subject, seed: int) -> Finding:
    """A node keeps the allowed question of greatest gain, with gains that are very close as ties.

    Score every allowed question at every node again. The page gives a tolerance for ties; that
    the first then stays is our reading. The order in which features were drawn cannot be seen, so
    ties are judged within the chosen feature: its lowest threshold must win.
    A planted column whose first and last thresholds mirror each other makes such ties common.
    """
    X, y = np.arange(6.0)[:, None], np.array([1, 0, 0, 0, 0, 1])
    mirrored = plain.replay(subject.grow(X, y, Options(150, 1, 1, seed=seed)), X, y)
    runs = (1, mirrored), (1, nodes(subject, seed, None, 1)), (4, nodes(subject, seed, None, 4))
    worse = ties = later = total = 0
    for leaf, visits in runs:
        for feature, threshold, at in plain.splits(visits):
            gains, column = plain.allowed(at, leaf), at.X[:, feature]
            least = max(gains.values(), default=0) - plain.CLOSE
            best = [cut for (f, cut), gain in gains.items() if f == feature and gain >= least]
            same = [np.array_equal(column <= cut, column <= threshold) for cut in best]
            total, worse, ties = total + 1, worse + (not any(same)), ties + (len(best) > 1)
            later += any(same[1:])
    observed = (
        f"{total - worse} of {total} questions are the best allowed;"
        f" {later} of {ties} ties go to a later threshold."
    )
    return judge(total and worse == later == 0, "all the best; no tie later", observed, ROUNDING)


@about_growth("J34", code=ENGINE, place="paragraph 1")
def no_pruning(subject: Subject, seed: int) -> Finding:
    """Trees are not pruned.

    With no limits on a tree, no leaf may remain that a question could still improve.
    """
    leaves = plain.leaves(nodes(subject, seed, None, 1))
    cut = sum(could_gain(leaf, 1) for leaf in leaves)
    return judge(not cut, "none", f"{cut} of {len(leaves)} leaves could still be improved.")


@about_votes("J35", code=ENGINE, place="paragraph 1")
def leaf_values(subject: Subject, seed: int) -> Finding:
    """A leaf stores the share of its draws that are events, not just a class.

    Send each bag down a shallow tree, and compare each leaf with the draws that reach it.
    """
    if not (forest := small_forest(subject, seed, 3, 8)).shows("bags"):
        values = [node["share"] for node in every_node(forest) if "column" not in node]
        between = sum(0 < value < 1 for value in values)
        observed = f"{between} of {len(values)} leaves store a number between 0 and 1."
        agrees = between and all(0 <= value <= 1 for value in values)
        unchecked = f"Whether each is the right share, {NO_BAGS}"
        return judge(agrees, "shares, not classes", observed, unchecked=unchecked)
    leaves = plain.leaves(plain.replay(forest, *plain.sample(seed)))
    shares = np.array([leaf.y.mean() for leaf in leaves])
    right = plain.matches([leaf.node["share"] for leaf in leaves], shares)
    mixed = np.sum((shares > 0) & (shares < 1))
    observed = f"{right} of {len(leaves)} leaves store that share; {mixed} leaves are mixed."
    return judge(right == len(leaves), "every leaf", observed, ROUNDING)


@about_votes("J36", code="models.engine.arrays:Trees.mean", place="paragraph 1")
def mean_of_trees(subject: Subject, seed: int) -> Finding:
    """The forest's score is the plain mean of its leaves' shares, not a count of votes.

    Work out each leaf's share from the bags, and average over the trees. Without bags, take the
    shares that the leaves store.
    """
    X, y = plain.sample(seed)
    forest = subject.grow(X, y, Options(15, 3, 8, seed=seed))
    if forest.shows("bags"):
        pairs = zip(forest.trees, forest.bags, strict=True)
        shares = np.array([plain.leaf_shares(tree, bag, X, y) for tree, bag in pairs])
    else:
        shares = np.array([plain.stored_shares(tree, X) for tree in forest.trees])
    right = plain.matches(forest.scores, shares.mean(axis=0))
    votes = np.asarray(forest.scores) * 15
    counted = plain.matches(votes, votes.round())
    observed = f"{right} of {len(y)} scores are that mean; {counted} could be a count of votes."
    return judge(counted < right == len(y), "every score is the mean", observed, ROUNDING)


@about_oob("J37", code="steps.oob:oob_scores", place="paragraph 1")
def out_of_bag(subject: Subject, seed: int) -> Finding:
    """A row's out-of-bag score comes only from the trees that never drew it.

    Average what those trees' leaves store. With 4 trees, some rows are in every bag, and must
    have no score.
    """
    X, y = plain.sample(seed, rows=100)
    forest = subject.grow(X, y, Options(4, 4, 3, seed=seed))
    left_out = np.asarray(forest.bags) == 0
    bare = ~left_out.any(axis=0)
    if not forest.shows("trees"):
        right = int(np.sum(np.isnan(forest.oob_scores) == bare))
        observed = f"{right} of {len(y)} rows have a score just when some bag leaves them out."
        unchecked = "The scores themselves, as the forest does not show its trees."
        return judge(right == len(y), "all of them", observed, unchecked=unchecked)
    said = np.array([plain.stored_shares(tree, X) for tree in forest.trees])
    expected = np.sum(said * left_out, axis=0) / np.maximum(1, left_out.sum(axis=0))
    right = plain.matches(np.asarray(forest.oob_scores)[~bare], expected[~bare])
    blank = np.isnan(forest.oob_scores)[bare].sum()
    observed = (
        f"{right} of {np.sum(~bare)} scores match those trees' mean;"
        f" {blank} of the {bare.sum()} rows in every bag have no score."
    )
    return judge(0 < right == len(y) - blank, "all match; the rest have none", observed, ROUNDING)


@about_importance("J44", code=IMPORTANCE, place="paragraph 1")
def importance(subject: Subject, seed: int) -> Finding:
    """A feature's importance is draws × gain, summed over all the trees and then scaled to 1.

    Send each bag down its tree, score every split again, and add up by feature.
    """
    X, y = plain.sample(seed)
    forest = subject.grow(X, y, Options(10, 3, 5, seed=seed))
    if not (forest.shows("bags") and forest.shows("trees")):
        total, least = np.sum(forest.importances), np.min(forest.importances)
        observed = f"The importances sum to {total:.4f}, and the least is {least:.4f}."
        agrees = abs(total - 1) <= plain.CLOSE and least >= 0
        unchecked = "Each feature's part, which takes both the bags and the trees."
        return judge(agrees, "shares that sum to 1", observed, ROUNDING, unchecked=unchecked)
    earned = plain.earned(plain.replay(forest, X, y), 3)
    expected, seen = earned / (earned.sum() or 1), np.asarray(forest.importances)

    def told(values: np.ndarray) -> str:
        return ", ".join(f"{value:.4f}" for value in values)

    observed = f"It reports {told(seen)}; adding up its nodes gives {told(expected)}."
    series = {"claimed": expected.tolist(), "observed": seen.tolist()}
    chart = Chart("importance", ["column 1", "column 2", "column 3 (noise)"], series)
    agrees = plain.gap(seen, expected) <= plain.CLOSE
    return judge(agrees, told(expected), observed, ROUNDING, chart)


@about_importance("J45", code=IMPORTANCE, place="paragraph 1")
def nothing_split(subject: Subject, seed: int) -> Finding:
    """When no tree could split, every importance is 0.

    Grow a forest on constant columns.
    """
    seen = subject.grow(np.ones((20, 3)), np.arange(20) % 2, Options(3, seed=seed)).importances
    observed = f"Three constant columns get {', '.join(f'{value:.2g}' for value in seen)}."
    return judge(plain.gap(seen, np.zeros(3)) == 0, "0, 0, 0", observed)
