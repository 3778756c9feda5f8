"""The steps that the lessons call give what their definitions say."""

from collections import Counter
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from ... import steps
from ...analysis import candidates, counting, game
from ...models.jungle_votes import macro_scores
from ...steps import diversity
from .. import adapters, figures, plain, replay, synthetic
from ..checks import Finding
from ..ledger import Ledger, in_manual
from ..refit import Refit, estimator, features_tried, tree_seed
from .recomputed_answers import shuffled_falls

about_steps = partial(in_manual, section="docs/api.md")


def impurity(criterion: str, y: np.ndarray) -> float:
    """Gini and variance from all pairs of rows, and entropy from each row's surprise."""
    if criterion == "entropy":
        return -np.log2((y[:, None] == y).mean(axis=1)).mean()
    return np.mean(y[:, None] != y) if criterion == "gini" else np.mean((y[:, None] - y) ** 2) / 2


@about_steps(
    "R10", lesson="02_gain", code="steps.impurity:gini analysis.candidates:candidate_splits"
)
def impurity_and_gain(seed: int) -> Finding:
    """Impurity, gain and the table of candidate questions follow their definitions.

    Work out impurity from all pairs of rows. List every question about a table with levels and
    gaps, and score each from its two sides.
    """
    ledger = Ledger()
    for classes, ledger.case in (2, "gini"), (4, "gini"), (3, "entropy"), (0, "squared_error"):
        X, y = synthetic.mixed(seed, 25, classes)
        X, measure = X[["Grade", "income", "kind", "shop"]], partial(impurity, ledger.case)
        ledger.same("the impurity", steps.impurity.CRITERIA[ledger.case](y), measure(y))
        expected = []
        for name, text, yes in _questions(X):
            if 0 < yes.sum() < len(y):
                sides = measure(y[yes]), measure(y[~yes])
                gain = measure(y) - np.average(sides, weights=[yes.sum(), (~yes).sum()])
                expected.append((f"{name} {text}", gain, yes.sum(), (~yes).sum(), *sides))
                if ledger.case == "gini":
                    ledger.same("gini_gain", steps.splits.gini_gain(y, yes), gain)
        table = candidates.candidate_splits(X, y, ledger.case).set_index("question")
        seen = table.loc[:, "gain":"right_impurity"]
        ledger.same("", dict(seen.T.items()), {text: numbers for text, *numbers in expected})
        by_gain = sorted(expected, key=lambda row: -round(row[1] / measure(y), 10))  # ties stay
        ledger.same("a question, in order,", table.index, [text for text, *_ in by_gain])

    ledger.case, labels = "", np.array(list("aaaabbc"))
    ledger.same("class_shares", steps.impurity.class_shares(labels), [4 / 7, 2 / 7, 1 / 7])
    for given in (), (50, seed):
        rounds, game_seed = given or (10_000, 0)
        first, second = labels[np.random.default_rng(game_seed).integers(7, size=(rounds, 2))].T
        ledger.same("gini_game", game.gini_game(labels, *given), np.mean(first != second))
    return ledger.finding("impurities, gains and counts")


def _questions(X: pd.DataFrame) -> list[tuple[str, str, np.ndarray]]:
    found = []
    for name, column in X.items():
        values, gaps = sorted(set(column.dropna())), column.isna()
        if column.dtype.kind == "f":
            own = {f"<= {cut:.4g}": column <= cut for cut in plain.midpoints(column.dropna())}
        else:
            own = {f"is {level}": column == level for level in values}
        if gaps.any():
            with_gaps = {f"{text} or missing": yes | gaps for text, yes in own.items()}
            own |= {"is missing": gaps, **with_gaps}
        found += [(name, text, yes.to_numpy()) for text, yes in own.items()]
    return found


@about_steps(
    "R11",
    lesson="09_thresholds",
    code="steps.metrics:roc_auc steps.decisions:threshold_table steps.calibration:fit_platt",
)
def metrics_and_decisions(seed: int) -> Finding:
    """The metrics, costs, table of thresholds and Platt's curve follow their definitions.

    Count them again on scores that tie, and that fall on thresholds and on the ends of bins.
    Platt's curve is right if the gradient of its loss is 0.
    """
    ledger, rng = Ledger(), np.random.default_rng(seed)
    metrics, decisions = steps.metrics, steps.decisions
    p = np.r_[0, 0.5, 1, rng.integers(21, size=97) / 20]
    happened = rng.random(100) < p
    ledger.same("roc_auc", metrics.roc_auc(happened, p), figures.roc_auc(happened, p))
    ledger.same("brier", metrics.brier(happened, p), np.mean(np.where(happened, 1 - p, p) ** 2))
    counts = figures.outcomes(happened, p >= 0.5)
    ledger.same("", metrics.confusion(happened, p)._asdict(), counts)
    right = counts["true_positives"] + counts["true_negatives"]
    ledger.same("accuracy", metrics.accuracy(happened, p >= 0.5), right / 100)
    for bins in (), (7,), (1,):
        seen = metrics.reliability(happened, p, *bins).to_dict("list")
        ledger.same("reliability:", seen, figures.reliability(happened, p, *bins))

    costs = np.where(p >= 0.3, 2 * ~happened, 7 * happened)
    ledger.same("expected_cost", decisions.expected_cost(happened, p, 0.3, 7, 2), costs.mean())
    even = decisions.break_even(7, 0.5)
    ledger.same("the cost of passing at break_even", 7 * even, 0.5 * (1 - even))
    table = decisions.threshold_table(happened, p)
    ledger.same("a threshold", table.index, np.linspace(0, 1.01, 102))
    for cut, row in table.iterrows():
        flagged = p >= cut
        rates = {
            "recall": flagged[happened].mean(),
            "precision": happened[flagged].mean() if flagged.any() else np.nan,
            "false_positive_rate": flagged[~happened].mean(),
        }
        ledger.same(f"at {cut},", dict(row), figures.outcomes(happened, flagged) | rates)

    awkward = {"reversed": 5 - 30 * p, "separable": happened + p / 9, "equal": 0 * p + 0.4}
    for ledger.case, scores in {"usual": p, "skewed": p**8, **awkward}.items():
        curve = steps.calibration.fit_platt(scores, happened)
        gradient = figures.platt_gradient(curve.slope, curve.intercept, scores, happened)
        ledger.same("the gradient of Platt's loss", gradient, [0, 0], tolerance=1e-7)
        ledger.same("the curve", curve(p), figures.logistic(curve.slope * p + curve.intercept))
        ledger.same("whether it is flat", curve.slope == 0, np.ptp(scores) == 0)
    return ledger.finding("scores, counts and rates")


@about_steps(
    "R12",
    lesson="06_voting",
    code="steps.voting:hard_vote steps.diversity:measure steps.sampling:bag_size",
)
def votes_and_samples(seed: int) -> Finding:
    """Votes, strength and correlation, seeds, sizes and shuffles follow their definitions.

    Count votes one by one, on shares with many ties. Take the correlation from the covariance
    of each pair of trees.
    """
    ledger, rng = Ledger(), np.random.default_rng(seed)
    for classes in 2, 4:
        ledger.case = f"{classes} classes"
        shares = rng.multinomial(4, np.full(classes, 1 / classes), (7, 40)) / 4
        y, picks = rng.integers(classes, size=40), shares.argmax(axis=2)
        votes = np.array([np.bincount(row, minlength=classes) for row in picks.T])
        ledger.same("soft_vote", steps.voting.soft_vote(shares), sum(shares) / 7)
        ledger.same("hard_vote", steps.voting.hard_vote(shares), votes / 7)
        rivals = np.where(y[:, None] == np.arange(classes), -np.inf, votes).argmax(axis=1)
        margins = 1.0 * (picks == y) - (picks == rivals)
        covariance, spreads = np.cov(margins, bias=True), margins.std(axis=1)
        pairs = np.triu_indices(7, k=1)
        expected = margins.mean(), covariance[pairs].sum() / np.outer(spreads, spreads)[pairs].sum()
        ledger.same("diversity", diversity.measure(shares, y, range(classes)), expected)
        for truth, guess in (y, picks[0]), (y, 0 * y), (0 * y, y), ([0, 1, 2], [0, 1, 1]):
            expected_means = figures.macro(np.array(truth), np.array(guess))
            ledger.same("macro", macro_scores(truth, guess), expected_means)

    ledger.case, sampling = "", steps.sampling
    ledger.same("a tie but for rounding", steps.voting.winner([0.3, 0.1 + 0.2]), 0)
    ledger.same("no weights", steps.smart_voting.weighted_mean(np.zeros(4), np.eye(4)), [0.25] * 4)
    for pair in product([0, -seed, seed, 2**31 - 1], [0, 1, 30_000]):
        ledger.same("derive_seed", sampling.derive_seed(*pair), tree_seed(*pair), tolerance=0)
    for fraction, count in product([0.0, 0.001, 0.28, 0.55, 1.0], [1, 2, 8, 25, 47]):
        tried = [sampling.features_per_split(fraction, count, *more) for more in ([], [True])]
        expected_tried = [features_tried(fraction, count, by_class) for by_class in (True, False)]
        ledger.same("features_per_split", tried, expected_tried)
        if fraction:
            size = max(1, np.rint(fraction * count))
            ledger.same("bag_size", sampling.bag_size(fraction, count), size)

    X = rng.random((9, 3))
    falls = steps.importance.permutation_importance(np.trace, X, np.random.default_rng(0), 5)
    ledger.same("a fall in score", np.reshape(falls, (3, 5)).T, shuffled_falls(np.trace, X))
    return ledger.finding("votes, seeds and sizes")


@about_steps("R13", lesson="15_making_it_fast", code="analysis.counting:counted_tree")
def counted_searches(seed: int) -> Finding:
    """The three counted searches grow the tree that the rules describe, and count their work.

    Replay each one's tree. Work out its rows, slots and comparisons from the rows in each node.
    """
    ledger, (X, y) = Ledger(), synthetic.mixed(seed, 45, 3)
    X = X[["size", "Grade", "flat"]]
    for method, given in product(counting.METHODS, [(), (2, seed)]):
        ledger.case, (depth, own_seed) = method, given or (None, 0)
        root, work = counting.counted_tree(X, y, method, *given)
        refit = Refit(estimator(3, own_seed, None, max_depth=depth), X, y)
        tree = adapters.from_nodes(root, refit.names, {})
        refit.check_tree(ledger, 0, tree)
        members, expected = replay.members(tree, refit.X), Counter[str]()
        for column in refit.X.T:
            if method == "tally and sweep":  # it sorts once, for all the nodes
                expected.update(rows=len(column), comparisons=_comparisons(column))
            for node in np.flatnonzero(~tree.is_leaf):
                values = column[members[node]]
                distinct, every = len(set(values)), len(set(column))
                expected["rows"] += len(values) * (distinct - 1 if method == "brute force" else 1)
                if method == "tally and sweep":
                    expected.update({"used slots": distinct, "empty slots": every - distinct})
                else:
                    expected["comparisons"] += _comparisons(values)
        ledger.same("the count of", +work, +expected)
    return ledger.finding("replayed nodes and counts")


def _comparisons(values: np.ndarray) -> int:
    """A merge from the top spends one on each value, but for those left when a half runs out."""
    if len(values) < 2:
        return 0
    low, high = np.split(values, [len(values) // 2])
    left_over = np.sum(low <= high.min()) + np.sum(high < low.min())
    return _comparisons(low) + _comparisons(high) + len(values) - left_over
