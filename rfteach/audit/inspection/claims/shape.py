"""What is it? Each answer is read from the trees."""

import math

import numpy as np

from ....training.wording import count
from ... import replay
from ...checks import Finding, judge
from ...refit import features_tried
from ..fitted import Fitted
from ..forests import Forest
from ..rows import Rows
from . import WHAT, against, answering

MANY_LEAVES = 30  # that stop at one depth or size, before a limit is inferred
SAMPLE = 500  # rows


@answering(WHAT, "M01")
def tree_count(model: Fitted, seed: int) -> Finding:
    """It has as many trees as the card says.

    Count them. Where the model holds several forests, the card gives the trees in each.
    """
    sizes = sorted({len(forest.trees) for forest in model.forests})
    several = f"{len(model.forests)} forests of " * (len(model.forests) > 1)
    observed = f"It has {several}{' or '.join(count(size, 'tree') for size in sizes)}."
    return against(model.card, "n_estimators", sizes == [model.card.get("n_estimators")], observed)


@answering(WHAT, "M02")
def depth(model: Fitted, seed: int) -> Finding:
    """Its trees have the depth limit that the card gives.

    No tree may be deeper. Nor may the trees stop short of it, at one depth, in many leaves that
    had every reason to be split.
    """
    depths = [len(tree.layers) - 1 for forest in model.forests for tree in forest.trees]
    deepest, stated = max(depths), model.card.get("max_depth", "none")
    limit = math.inf if stated == "none" else stated
    observed = (
        f"The greatest depth is {deepest}, in {depths.count(deepest)} of {len(depths)} trees."
    )
    most_end_there = 2 * depths.count(deepest) >= len(depths)
    if deepest < limit and most_end_there and _cut_short(model.forests[0], model.table):
        observed += " Many large, mixed leaves lie there."
        inferred = f"The trees were grown with a limit of {deepest}."
        return against(model.card, "max_depth", False, observed, inferred=inferred)
    unreached = "No tree reaches the limit, so it may have been another."
    unchecked = unreached * (deepest < limit < math.inf)
    return against(model.card, "max_depth", deepest <= limit, observed, unchecked=unchecked)


def _cut_short(forest: Forest, table: Rows) -> bool:
    """Whether many of the deepest leaves have room for a split, mixed targets and varied rows."""
    if forest.other_limits or forest.no_replay:
        return False
    sizes = [tree.stated[forest.size_in] for tree in forest.trees]
    asking = [own[~tree.is_leaf] for own, tree in zip(sizes, forest.trees, strict=True)]
    smallest_split = min(own.min(initial=len(table)) for own in asking)
    roomy = max(smallest_split, 4 * min(own.min() for own in sizes))  # for any limit on size
    X, found = forest.encode(table.X), 0
    for index, tree in enumerate(forest.trees):
        reached, bottom = replay.leaves(tree, forest.view(index, X)), tree.layers[-1]
        is_pure = tree.stated["value"][bottom].max(axis=1) == 1
        for leaf in bottom[(sizes[index][bottom] >= roomy) & ~is_pure]:
            rows = np.flatnonzero(reached == leaf)
            found += len(rows) >= 20 and _varies(table.y[rows]) and any(map(_varies, X[rows].T))
            if found >= MANY_LEAVES:
                return True
    return False


def _varies(values: np.ndarray) -> bool:
    return np.unique(values, return_counts=True)[1].max() <= 0.75 * len(values)


@answering(WHAT, "M03")
def leaf_size(model: Fitted, seed: int) -> Finding:
    """Its leaves have the least size that the card gives.

    No leaf may be smaller. Nor may random bags leave a heap of leaves at some larger size, with
    none below it. rfteach counts a leaf's draws, and scikit-learn its distinct rows.
    """
    forest, stated = model.forests[0], model.card.get("min_samples_leaf", 1)
    trees = [tree for each in model.forests for tree in each.trees]
    sizes = np.concatenate([tree.stated[forest.size_in][tree.is_leaf] for tree in trees])
    least = int(sizes.min())
    at_least, next_up = int(np.sum(sizes == least)), int(np.sum(sizes == least + 1))
    unit = {"rows": "distinct row", "draws": "draw"}[forest.size_in]
    observed = f"The smallest leaves, {at_least:,} of {len(sizes):,}, hold {count(least, unit)}."
    heap = at_least >= max(MANY_LEAVES, next_up / 2) and len(trees) > 1
    if least > stated and heap and forest.bootstrapped and not forest.other_limits:
        inferred = f"They were grown with a least size of {least}."
        return against(model.card, "min_samples_leaf", False, observed, inferred=inferred)
    unreached = "No leaf is as small as the card allows, so the limit may have been another."
    unchecked = unreached * (least > stated)
    return against(model.card, "min_samples_leaf", least >= stated, observed, unchecked=unchecked)


@answering(WHAT, "M04")
def features(model: Fitted, seed: int) -> Finding:
    """A node tried as many columns as the card says.

    Read the number that was recorded as the trees grew, which a later change of parameters leaves
    alone. A node keeps only its best question, so this record is not checked against the nodes.
    """
    stated, agrees, found = model.card.get("max_features", "none"), True, set()
    for forest in model.forests:
        if isinstance(stated, float) and forest.size_in == "rows":  # scikit-learn rounds down
            expected = max(1, int(stated * forest.n_features))
        else:
            expected = features_tried(None if stated == "none" else stated, forest.n_features, True)
        agrees &= forest.features_tried == {expected}
        found |= {f"{tried} of {forest.n_features}" for tried in forest.features_tried}
    observed = f"The trees record that a node tried {' or '.join(sorted(found))} columns."
    return against(model.card, "max_features", agrees, observed)


@answering(WHAT, "M05")
def bags(model: Fitted, seed: int) -> Finding:
    """Its trees grew on bootstrap bags if the card says so, and otherwise on every row.

    A root records its distinct rows, and a bag leaves some out. Trees that share a seed share a
    bag.
    """
    forests, stated = model.forests, model.card.get("bootstrap")
    if not any(forest.bootstrapped for forest in forests):
        return against(model.card, "bootstrap", not stated, "Every tree holds every row.")
    share = np.mean([forest.roots("rows").mean() / forest.n_rows for forest in forests])
    observed = f"On average a tree's bag holds {share:.1%} of the rows."
    seeds, distinct = len(forests[0].seeds), min(len(set(forest.seeds)) for forest in forests)
    if seeds - distinct > seeds // 100:  # among thousands of seeds, two may match by chance
        observed += f" The {seeds:,} trees have only {count(distinct, 'different bag')}."
        return judge(False, "a bag of its own for each tree", observed)
    return against(model.card, "bootstrap", stated, observed)


@answering(WHAT, "M06")
def answers_are_the_trees(model: Fitted, seed: int) -> Finding:
    """The forest's answer is the mean of its trees' answers.

    Send a sample of the training rows down the trees with the audit's own code, and compare with
    what the forest says, before any calibration.
    """
    rows = np.random.default_rng(seed).permutation(len(model.table))[:SAMPLE]
    X, agrees = model.table.X.iloc[rows], np.ones(len(rows), bool)
    for forest in model.forests:
        encoded, total = forest.encode(X), np.zeros(1)
        for index, tree in enumerate(forest.trees):
            reached = replay.leaves(tree, forest.view(index, encoded))
            total = total + forest.votes(tree.stated["value"][reached])
        expected = total / len(forest.trees)
        agrees &= (np.abs(forest.answer(X) - expected) <= 1e-9 * np.abs(expected).max()).all(axis=1)
    observed = f"The answers match the trees' mean for {agrees.sum()} of {len(rows)} rows."
    return judge(agrees.all(), "all match", observed, "rounding")
