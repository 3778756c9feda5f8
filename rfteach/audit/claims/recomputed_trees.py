"""Our trees are those that the manual's rules describe, node by node."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .. import adapters, figures, replay, synthetic
from ..checks import Finding
from ..ledger import Ledger, in_manual
from ..refit import Refit, estimator, features_tried, fitted

about_growing = partial(in_manual, section="docs/rules.md", lesson="03_growing_a_tree")
FIT = "models.forest:Forest.fit models.engine.batches:grow_trees"


def growing_cases(seed: int) -> Iterator[tuple[str, Refit]]:
    """Each task and criterion under each kind of limit, then tables that are hard on arithmetic."""
    limits: list[dict[str, Any]] = [
        {"max_features": 1},
        {"max_features": None, "max_depth": 4, "sort_columns": True},
        {"max_features": 0.3, "min_samples_leaf": 4, "max_samples": 0.7},
        {"max_features": "log2", "min_samples_split": 0.07, "bootstrap": False},
    ]
    tasks = (2, "gini"), (2, "log_loss"), (4, "gini"), (7, "entropy"), (0, "squared_error")
    for classes, criterion in tasks:
        X, y = synthetic.mixed(seed, 130, classes)
        for options in limits:
            model = estimator(classes, seed, 2, criterion=criterion, **options)
            yield f"{criterion}, {classes} classes, {options}", fitted(model, X, y)
        tree = estimator(classes, -seed, None, criterion=criterion, min_samples_split=9)
        yield f"one tree, {criterion}, {classes} classes", fitted(tree, X, y)
        # A node that holds few of a column's many values sorts them in other ways.
        X, y = synthetic.mixed(seed, 20_000, classes)
        model = estimator(classes, seed, 1, criterion=criterion, max_samples=400, max_depth=5)
        sparse = X[["size", "income"]].assign(size=X["size"].mask(X["Grade"] > 9))
        yield f"a small bag of many rows, {criterion}, {classes} classes", fitted(model, sparse, y)
    X, y = synthetic.mixed(seed, 60, 0)
    for unit in 1e-12, 1e12:
        yield f"targets in units of {unit:g}", fitted(estimator(0, seed, 1), X, y * unit)
    neighbours = pd.DataFrame({"x": 1 + np.arange(60) * 2.0**-52, "ties": np.arange(60) // 2 % 2})
    yield "neighbouring floats", fitted(estimator(0, seed, 1), neighbours, y)
    corners = pd.DataFrame({"a": [0, 0, 1, 1] * 2, "b": [0, 1, 0, 1] * 2})
    yield "XOR", fitted(estimator(2, seed, None), corners, np.array([0, 1, 1, 0] * 2))


@about_growing("R01", code=FIT + " models.engine.arrays:Trees.root")
def engine_obeys_the_rules(seed: int) -> Finding:
    """Each node holds its draws' value and asks the best question on offer, or has cause to stop.

    Grow trees for two classes, many classes and regression, by each criterion and under each
    limit, on tables with levels and gaps. Draw each bag and each node's features again from the
    seed, send the bag down the tree, and score every question that the node could have asked.
    """
    ledger = Ledger()
    for ledger.case, refit in growing_cases(seed):
        for index in range(len(refit.seeds)):
            refit.check_tree(ledger, index)
    return ledger.finding("replayed nodes")


@about_growing(
    "R02", code="models.textbook_tree:grow_tree steps.growing:predict steps.growing:path"
)
def textbook_obeys_the_rules(seed: int) -> Finding:
    """The textbook grower obeys the same rules, and its trees answer with their leaves' values.

    Replay its trees as in R01, with and without a bag. Then send new rows down them.
    """
    from ...inputs import as_table
    from ...models.textbook_tree import grow_tree
    from ...steps.growing import path, predict

    ledger = Ledger()
    cases = (2, "gini", 1, None), (3, "entropy", 3, 4), (0, "squared_error", 2, 4)
    for classes, ledger.case, leaf, depth in cases:
        X, y = synthetic.mixed(seed, 70, classes, noise=0.3, towns=6)
        band = "b" + (pd.Series(y).rank(method="first") // 12).astype(str)  # worth ordering
        X = X.assign(size=X["size"].round(), band=band)
        limits = {"max_depth": depth, "min_samples_leaf": leaf, "min_samples_split": 2 * leaf + 1}
        forest = estimator(classes, seed, 1, criterion=ledger.case, max_features=2, **limits)
        refit = Refit(forest, X, y)
        bag, tree_seed = refit.samples[0], refit.seeds[0]
        root = grow_tree(
            X.iloc[bag], y[bag], ledger.case, depth, leaf, 2, tree_seed, 2 * leaf + 1, bag=bag
        )
        refit.levels = adapters.levels_of(X.iloc[bag])  # it meets no others, so it names none
        refit.X = refit.encode(X)
        tree = adapters.from_nodes(root, refit.names, refit.levels)
        refit.check_tree(ledger, 0, tree)

        ledger.same("walk", [node.draws for node in root.walk()], tree.stated["draws"])
        new = synthetic.strangers(X, seed, 20)
        values = tree.stated["value"][replay.leaves(tree, refit.encode(new))]
        ledger.same("predict", predict(root, as_table(new)), values)
        ledger.same("path", [path(root, row)[-1].value for row in new.to_dict("records")], values)

        ledger.case = f"{ledger.case}, by default"
        X, y = X[["Grade", "kind", "band"]][:24], y[:24]
        refit = Refit(estimator(classes, 0, None, criterion=refit.criterion), X, y)
        root = grow_tree(X, y, refit.criterion)
        refit.check_tree(ledger, 0, adapters.from_nodes(root, refit.names, refit.levels))
    return ledger.finding("replayed nodes and answers")


@about_growing(
    "R03", section="docs/levels.md", code=FIT + " models.engine.arrays:Trees.level_orders"
)
def levels_are_ordered(seed: int) -> Finding:
    """A tree orders a column's levels by their shrunk means, if they differ by more than chance.

    Work out every tree's orders from its bag. The tables run from clear effects to noise, so that
    many bags fall near the bar, and from common levels to those of one row.
    """
    ledger = Ledger()
    for classes in 2, 4, 0:
        for noise, towns in (0, 60), (1, 14), (2, 5), (3, 14):
            ledger.case = f"{classes} classes, noise {noise}, {towns} towns"
            X, y = synthetic.mixed(seed + noise, 300, classes, noise, towns)
            refit = fitted(estimator(classes, seed, 20, max_depth=1, sort_columns=True), X, y)
            for index in range(20):
                stated = refit.model.trees_.level_orders(index, refit.model.columns_)
                seen = {name: {"levels": own, "places": at} for name, (own, at) in stated.items()}
                places = {refit.names[at]: own for at, own in refit.places(index).items()}
                expected = {n: {"levels": refit.levels[n], "places": places[n]} for n in places}
                ledger.same(f"tree {index}", seen, expected)
    return ledger.finding("levels and places")


@about_growing("R04", lesson="04_bootstrap", code=FIT + " models.forest:Forest._chances")
def options_mean_what_they_say(seed: int) -> Finding:
    """Weights set each row's chance of being drawn, and the defaults are scikit-learn's.

    Draw every bag again from its seed, with chances worked out from the row and class weights,
    and replay a tree on it. Work out each form of `max_features` for tables of several widths.
    """
    from sklearn import ensemble
    from sklearn import tree as trees

    ledger, (X, y) = Ledger(), synthetic.mixed(seed, 90, 3)
    weights = np.random.default_rng(seed).integers(4, size=len(y)) / 2
    for given in None, weights, np.full(len(y), 3.0), weights * (y != "b"):
        for by_label, size in (None, None), ("balanced", 0.55), ({"a": 0.5, "b": 0, "c": 3}, 41):
            ledger.case = f"class_weight={by_label}, {'no ' * (given is None)}sample_weight"
            options = {"class_weight": by_label, "max_samples": size, "max_depth": 2}
            refit = fitted(estimator(3, seed + 2**20, 3, **options), X, y, given)
            ledger.same("seeds_", refit.model.seeds_, refit.seeds, tolerance=0)
            ledger.same("estimators_samples_", refit.model.estimators_samples_, refit.samples)
            ledger.same("in_bag_", refit.model.in_bag_, refit.bags)
            refit.check_tree(ledger, 2)
    ledger.case = ""
    for classes, width in (2, 1), (0, 2), (2, 15), (0, 25):
        for asked in None, "sqrt", "log2", 0.0, 0.28, 1.0, 1:
            tree = estimator(classes, seed, None, max_features=asked)
            tried = tree.fit(np.eye(2, width), [0, 1]).max_features_
            expected = features_tried(asked, width, bool(classes))
            ledger.same(f"max_features={asked} of {width}", tried, expected)
    peers = {
        (2, 100): ensemble.RandomForestClassifier,
        (0, 100): ensemble.RandomForestRegressor,
        (2, None): trees.DecisionTreeClassifier,
        (0, None): trees.DecisionTreeRegressor,
    }
    for (classes, count), peer in peers.items():
        ours = type(estimator(classes, seed, count))().get_params()
        theirs = peer().get_params() | {"voting": "soft", "sort_columns": False}
        ledger.same("the default", ours, {name: theirs[name] for name in ours})
    return ledger.finding("seeds, draws, nodes and options")


@about_growing("R05", code="models.tree:Tree.rules models.tree:Tree.get_depth")
def printed_rules(seed: int) -> Finding:
    """A tree's printed rules give each question, and each leaf's answer and size.

    Write the rules out from the replayed tree, and compare them line by line.
    """
    ledger = Ledger()
    for classes, trees, depth in (2, 2, 5), (4, None, 4), (0, 2, 4), (0, None, 1), (2, None, None):
        ledger.case = f"{classes} classes, depth {depth}"
        X, y = synthetic.mixed(seed, 200, classes)
        y = y + 10**5 if depth == 4 and not classes else y  # an offset takes more digits
        refit = fitted(estimator(classes, seed, trees, max_depth=depth), X, y)
        shown, tree = getattr(refit.model, "estimators_", [refit.model])[0], refit.trees[0]
        *lines, _footnote = shown.rules().splitlines()
        ledger.same("a line", lines, list(_rules(refit, 0)))
        ledger.same("the depth", shown.get_depth(), len(tree.layers) - 1)
        ledger.same("the number of leaves", shown.get_n_leaves(), tree.is_leaf.sum())
    return ledger.finding("lines and sizes")


def _rules(refit: Refit, node: int) -> Iterator[str]:
    tree, draws = refit.trees[0], refit.tallies[0].draws
    if tree.is_leaf[node]:
        yield _answer(refit, node)
        return
    yes, no, name = tree.yes[node], tree.no[node], refit.names[tree.feature[node]]
    note = ""
    if tree.missing_yes[node] != (draws[yes] >= draws[no]):
        note = f"  # missing: {'yes' if tree.missing_yes[node] else 'no'}"
    if subset := tree.subsets.get(node):
        named = [refit.levels[name][code] for code in subset.levels]
        words = f"{'not in' if subset.negated else 'in'} {{{str(named)[1:-1]}}}"
        words = words if tree.feature[node] in refit.places(0) else f"is {named[0]}"
    elif (threshold := tree.threshold[node]) == -np.inf:
        words, note = "is missing", ""
    else:
        roundings = (float(f"{threshold:.{digits}g}") for digits in range(4, 18))
        leeway = tree.stated["margin"][node] / 100
        words = f"<= {next(r for r in roundings if abs(r - threshold) <= leeway)}"
    yield f"if {name} {words.removesuffix('.0')}:{note}"
    yield from ("    " + line for line in _rules(refit, yes))
    yield "else:"
    yield from ("    " + line for line in _rules(refit, no))


def _answer(refit: Refit, leaf: int) -> str:
    draws, rows, values, _ = refit.tallies[0]
    size = f"{rows[leaf]:.0f} row{'s' * bool(rows[leaf] != 1)}"
    if draws[0] > rows[0]:
        size = f"{draws[leaf]:.0f} draw{'s' * bool(draws[leaf] != 1)} from {size}"
    if refit.by_class:
        share = ">99%" if 0.99 < values[leaf].max() < 1 else f"{values[leaf].max():.0%}"
        return f"predict {refit.classes[figures.picks(values[leaf])]}  # {share} of {size}"
    digits = 3 + len(str(int(np.abs(values).max() / np.ptp(values))))
    mean = str(float(f"{values[leaf, 0]:.{digits}g}")).removesuffix(".0")
    return f"predict {mean}  # mean of {size}"
