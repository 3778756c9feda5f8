"""Was each node's question the best on offer, and had each leaf a reason to stop?

The rules are those of docs/rules.md. Nothing here calls the code under audit.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from . import replay
from .replay import Subset, Tree

TIE = 1e-12


@dataclass(frozen=True)
class Rules:
    """What a tree was meant to obey. The limits count draws."""

    criterion: str = "gini"  # or "entropy" or "squared_error"
    max_depth: int | None = None
    min_leaf: int = 1
    min_split: int = 2
    level_columns: frozenset[int] = frozenset()
    places: Mapping[int, np.ndarray] = field(default_factory=dict)  # of the columns that it orders


class Offer(NamedTuple):
    """A question that a node could ask."""

    gain: float
    feature: int
    value: float  # the threshold, or the one level asked about; -inf for "is it missing?"
    missing_yes: bool
    margin: float  # from the threshold down to the nearest row


# From a node's rows of X to the columns that it tries, in order.
Draw = Callable[[np.ndarray], list[int]]


def shuffler(random: Callable[[], float], count: int, columns: list[int]) -> Draw:
    """Draw `count` of these columns by Fisher-Yates, and go on while all drawn are constant."""

    def draw(X: np.ndarray) -> list[int]:
        deck, missing = list(columns), np.isnan(X)
        like_first_row = np.equal(X, X[0]) | (missing & missing[0])
        varies = ~like_first_row.all(axis=0)
        for top in range(len(deck)):
            pick = top + int(random() * (len(deck) - top))
            deck[top], deck[pick] = deck[pick], deck[top]
            if top + 1 >= count and varies[deck[: top + 1]].any():
                return deck[: top + 1]
        return deck

    return draw


def best_offer(
    X: np.ndarray, feature: int, terms: np.ndarray, rules: Rules, tie: float
) -> Offer | None:
    """The first of the best questions about a column. `terms` is a side for each row alone."""
    column = X[:, feature]
    missing = np.isnan(column)
    values, which = np.unique(column[~missing], return_inverse=True)
    by_value = np.zeros((len(values), terms.shape[1]))
    np.add.at(by_value, which, terms[~missing])
    if feature in rules.level_columns and feature not in rules.places:
        yes, cuts = by_value, values
    else:
        middles = values[:-1] / 2 + values[1:] / 2
        yes = by_value.cumsum(axis=0)[:-1]
        cuts = np.where(middles < values[1:], middles, values[:-1])
    n_cuts, margins = len(cuts), cuts - values[: len(cuts)]
    if missing.any():  # all again with the missing values on the yes side, after those alone
        gaps = terms[missing].sum(axis=0)
        yes = np.vstack([yes, gaps, yes + gaps])
        cuts, margins = np.r_[cuts, -np.inf, cuts], np.r_[margins, np.nan, margins]
    no = terms.sum(axis=0) - yes
    allowed = np.minimum(yes[:, 0], no[:, 0]) >= rules.min_leaf
    if not allowed.any():
        return None
    gains = np.where(allowed, replay.gains(yes, no, rules.criterion == "entropy"), -np.inf)
    at = int(np.argmax(gains >= gains.max() - tie))
    missing_yes = at >= n_cuts if missing.any() else yes[at, 0] >= no[at, 0]
    return Offer(gains[at], feature, cuts[at], bool(missing_yes), margins[at])


def best_question(
    X: np.ndarray, targets: np.ndarray, draws: np.ndarray, features: list[int], rules: Rules
) -> Offer | None:
    """The question that these rows should be asked, of those about these columns."""
    tie = TIE
    if rules.criterion == "squared_error":
        targets = targets - draws @ targets / draws.sum()
        tie *= draws @ targets[:, 0] ** 2 / draws.sum()
    terms, best = np.column_stack([draws, draws[:, None] * targets]), None
    for feature in features:
        offer = best_offer(X, feature, terms, rules, tie)
        if offer and (best is None or offer.gain > best.gain + tie):
            best = offer
    return best


def faults(
    tree: Tree,
    X: np.ndarray,
    targets: np.ndarray,
    bag: np.ndarray,
    rules: Rules,
    draw: Draw | None = None,
) -> Counter[str]:
    """Count the nodes that break each rule. Without `draw`, every column is on offer, in order."""
    found = replay.tally(tree, X, targets, bag, rules.criterion == "entropy")
    wrong = Counter[str]()
    for name, nodes in replay.mismatches(tree, found).items():
        wrong[f"wrong {name}"] = int(nodes.sum())
    X, targets, bag = X[bag > 0], targets[bag > 0], bag[bag > 0]
    members, placed = replay.members(tree, X), X.copy()
    for feature, places in rules.places.items():
        known = ~np.isnan(X[:, feature])
        placed[known, feature] = places[X[known, feature].astype(int)]

    # Yes before no, as the columns were drawn. With each node go the levels that can reach it.
    waiting = [(0, 0, {feature: np.arange(len(p)) for feature, p in rules.places.items()})]
    while waiting:
        node, depth, reach = waiting.pop()
        rows, best = members[node], None
        too_small = found.draws[node] < max(2 * rules.min_leaf, rules.min_split)
        if not (depth == rules.max_depth or too_small or (targets[rows] == targets[rows[0]]).all()):
            features = draw(placed[rows]) if draw else list(range(X.shape[1]))
            best = best_question(placed[rows], targets[rows], bag[rows], features, rules)
        if tree.yes[node] < 0:
            wrong["a leaf with no reason to stop"] += best is not None
            continue
        yes_reach = no_reach = reach
        if best is None:
            wrong["a question where it should stop"] += 1
        else:
            subset = None
            if best.feature in rules.places and best.value > -np.inf:
                levels = reach[best.feature]
                goes_yes = rules.places[best.feature][levels] <= best.value
                negated = len(rules.places[best.feature]) - 1 in levels[goes_yes]  # an unseen level
                subset = Subset(tuple(levels[goes_yes != negated].tolist()), negated)
                yes_reach = reach | {best.feature: levels[goes_yes]}
                no_reach = reach | {best.feature: levels[~goes_yes]}
            elif best.feature in rules.level_columns and best.value > -np.inf:
                subset = Subset((int(best.value),))
            wrong["not the best question"] += not _asks(tree, node, best, subset)
        waiting += [(tree.no[node], depth + 1, no_reach), (tree.yes[node], depth + 1, yes_reach)]
    return +wrong


def _asks(tree: Tree, node: int, offer: Offer, subset: Subset | None) -> bool:
    asked = tree.feature[node], tree.missing_yes[node], tree.subsets.get(node)
    if asked != (offer.feature, offer.missing_yes, subset):
        return False
    margin = tree.stated["margin"][node] if "margin" in tree.stated else np.nan
    same_margin = np.isnan(margin) or abs(margin - offer.margin) <= 1e-9 * offer.margin
    return subset is not None or (tree.threshold[node] == offer.value and same_margin)
