"""How Jube's page says that trees grow, vote and credit their features."""

from functools import partial

import numpy as np

from .. import plain
from ..checks import JUBE, Chart, Finding, behaviour, judge
from ..protocol import Fork, Options, Subject

about_growth = partial(
    behaviour, source=JUBE, section="Split criterion and tree growth", lesson="03_growing_a_tree"
)
about_votes = partial(about_growth, section="Aggregation", lesson="06_voting")
about_importance = partial(about_growth, section="Variable importance", lesson="10_importance")
ENGINE = " models.engine:grow"
IMPORTANCE = "steps.importance:impurity_importance"
ROUNDING = f"{plain.CLOSE:g}, for rounding"


def nodes(subject: Subject, seed: int, depth: int | None, leaf: int) -> list[plain.Visit]:
    """Every node of a small forest that tries all its features, with the draws that reach it."""
    X, y = plain.sample(seed)
    forest = subject.grow(X, y, Options(10, depth, leaf, feature_fraction=1, seed=seed))
    return plain.replay(forest, X, y)


def could_gain(leaf: plain.Visit, min_leaf: int) -> bool:
    return max(plain.allowed(leaf, min_leaf).values(), default=0) > plain.CLOSE


@about_growth("J30", code="steps.growing:must_stop" + ENGINE)
def stopping(subject: Subject, seed: int) -> Finding:
    """A node stops at the depth limit, with fewer draws than two leaves need, or when pure.

    Send each bag down its tree, under a depth limit of 3 and then a leaf size of 4. Look for
    nodes that went on when they should have stopped, and for leaves that stopped with no cause.
    """
    late = early = total = 0
    for depth, leaf in (3, 1), (None, 4):
        for at in nodes(subject, seed, depth, leaf):
            stop = at.depth >= (depth or np.inf) or len(at.y) < 2 * leaf or len(set(at.y)) == 1
            asks = isinstance(at.node, Fork)
            late += asks and stop
            early += not asks and not stop and could_gain(at, leaf)
            total += 1
    observed = f"Of {total} nodes, {late} go on too long and {early} stop too soon."
    return judge(late == early == 0, "none too long, none too soon", observed)


@about_growth("J31", lesson="02_gain", code="steps.questions:midpoint" + ENGINE)
def thresholds(subject: Subject, seed: int) -> Finding:
    """A threshold lies midway between two neighbouring values among the node's rows."""
    forks = plain.forks(nodes(subject, seed, None, 1))
    midway = sum(fork.threshold in plain.midpoints(at.X[:, fork.feature]) for fork, at in forks)
    observed = f"{midway} of {len(forks)} thresholds are midway."
    return judge(0 < midway == len(forks), "all of them", observed)


@about_growth("J32", code="steps.splits:allowed_splits" + ENGINE)
def leaf_size(subject: Subject, seed: int) -> Finding:
    """No leaf holds fewer draws than the minimum leaf size."""
    sizes = [len(leaf.y) for leaf in plain.leaves(nodes(subject, seed, None, 5))]
    small = sum(size < 5 for size in sizes)
    observed = f"With a minimum of 5, {small} of {len(sizes)} leaves are under it"
    return judge(not small, "none under 5", f"{observed}; the smallest holds {min(sizes)}.")


@about_growth("J33", lesson="02_gain", code="steps.splits:first_best" + ENGINE)
def greatest_gain(subject: Subject, seed: int) -> Finding:
    """A node keeps the allowed question of greatest gain, and the first among ties.

    Score every allowed question at every node again. The order in which features were drawn
    cannot be seen, so ties are judged within the chosen feature: its lowest threshold must win.
    A planted column whose first and last thresholds mirror each other makes such ties common.
    """
    X, y = np.arange(6.0)[:, None], np.array([1, 0, 0, 0, 0, 1])
    mirrored = plain.replay(subject.grow(X, y, Options(150, 1, 1, seed=seed)), X, y)
    runs = (1, mirrored), (1, nodes(subject, seed, None, 1)), (4, nodes(subject, seed, None, 4))
    worse = ties = later = total = 0
    for leaf, visits in runs:
        for fork, at in plain.forks(visits):
            gains, column = plain.allowed(at, leaf), at.X[:, fork.feature]
            least = max(gains.values(), default=0) - plain.CLOSE
            best = [cut for (f, cut), gain in gains.items() if f == fork.feature and gain >= least]
            same = [np.array_equal(column <= cut, column <= fork.threshold) for cut in best]
            total, worse, ties = total + 1, worse + (not any(same)), ties + (len(best) > 1)
            later += any(same[1:])
    observed = (
        f"{total - worse} of {total} questions are the best allowed;"
        f" {later} of {ties} ties go to a later threshold."
    )
    return judge(total and worse == later == 0, "all the best; no tie later", observed, ROUNDING)


@about_growth("J34", code="steps.growing:grow" + ENGINE)
def no_pruning(subject: Subject, seed: int) -> Finding:
    """Trees are not pruned.

    With no limits on a tree, no leaf may remain that a question could still improve.
    """
    leaves = plain.leaves(nodes(subject, seed, None, 1))
    cut = sum(could_gain(leaf, 1) for leaf in leaves)
    return judge(not cut, "none", f"{cut} of {len(leaves)} leaves could still be improved.")


@about_votes("J35", code="steps.growing:grow_tree" + ENGINE)
def leaf_values(subject: Subject, seed: int) -> Finding:
    """A leaf stores the share of its draws that are events, not just a class."""
    leaves = plain.leaves(nodes(subject, seed, 3, 8))
    shares = np.array([leaf.y.mean() for leaf in leaves])
    right = plain.matches([leaf.node for leaf in leaves], shares)
    mixed = np.sum((shares > 0) & (shares < 1))
    observed = f"{right} of {len(leaves)} leaves store that share; {mixed} leaves are mixed."
    return judge(right == len(leaves), "every leaf", observed, ROUNDING)


@about_votes("J36", code="steps.voting:soft_vote models.trees:Trees.mean")
def mean_of_trees(subject: Subject, seed: int) -> Finding:
    """The forest's score is the plain mean of its leaves' shares, not a count of votes.

    Work out each leaf's share from the bags, and average over the trees.
    """
    X, y = plain.sample(seed)
    forest = subject.grow(X, y, Options(15, 3, 8, seed=seed))
    pairs = zip(forest.trees, forest.bags, strict=True)
    shares = np.array([plain.leaf_shares(tree, bag, X, y) for tree, bag in pairs])
    right = plain.matches(forest.scores, shares.mean(axis=0))
    votes = np.asarray(forest.scores) * 15
    counted = plain.matches(votes, votes.round())
    observed = f"{right} of {len(y)} scores are that mean; {counted} could be a count of votes."
    return judge(right == len(y), "every score is the mean", observed, ROUNDING)


@about_votes("J37", section="Out-of-bag error", lesson="07_out_of_bag", code="steps.oob:oob_scores")
def out_of_bag(subject: Subject, seed: int) -> Finding:
    """A row's out-of-bag score comes only from the trees that never drew it.

    Average what those trees' leaves store. With 4 trees, some rows are in every bag, and must
    have no score.
    """
    X, y = plain.sample(seed, rows=100)
    forest = subject.grow(X, y, Options(4, 4, 3, seed=seed))
    said: list[list[object]] = [[] for _ in y]
    for tree, bag in zip(forest.trees, forest.bags, strict=True):
        for leaf in plain.leaves(list(plain.visit(tree, X[bag == 0], np.flatnonzero(bag == 0)))):
            for row in leaf.y:
                said[row].append(leaf.node)
    expected = np.array([np.array(some, float).mean() if some else np.nan for some in said])
    bare = np.isnan(expected)
    right = plain.matches(np.asarray(forest.oob_scores)[~bare], expected[~bare])
    blank = np.isnan(forest.oob_scores)[bare].sum()
    observed = (
        f"{right} of {np.sum(~bare)} scores match those trees' mean;"
        f" {blank} of the {bare.sum()} rows in every bag have no score."
    )
    return judge(0 < right == len(y) - blank, "all match; the rest have none", observed, ROUNDING)


@about_importance("J44", code=IMPORTANCE)
def importance(subject: Subject, seed: int) -> Finding:
    """A feature's importance is draws × gain, summed over all the trees and then scaled to 1."""
    X, y = plain.sample(seed)
    forest = subject.grow(X, y, Options(10, 3, 5, seed=seed))
    earned = plain.earned(plain.replay(forest, X, y), 3)
    expected, seen = earned / (earned.sum() or 1), np.asarray(forest.importances)

    def told(values: np.ndarray) -> str:
        return ", ".join(f"{value:.4f}" for value in values)

    observed = f"It reports {told(seen)}; adding up its nodes gives {told(expected)}."
    series = {"claimed": expected.tolist(), "observed": seen.tolist()}
    chart = Chart("importance", ["column 1", "column 2", "column 3 (noise)"], series)
    return judge(
        plain.gap(seen, expected) <= plain.CLOSE, told(expected), observed, ROUNDING, chart
    )


@about_importance("J45", code=IMPORTANCE)
def nothing_split(subject: Subject, seed: int) -> Finding:
    """When no tree could split, every importance is 0."""
    seen = subject.grow(np.ones((20, 3)), np.arange(20) % 2, Options(3, seed=seed)).importances
    observed = f"Three constant columns get {', '.join(f'{value:.2g}' for value in seen)}."
    return judge(plain.gap(seen, np.zeros(3)) == 0, "0, 0, 0", observed)
