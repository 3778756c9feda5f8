"""What our forests and jungles answer is what their replayed trees add up to."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

import rfteach as rf

from .. import figures, replay, synthetic
from ..checks import Finding
from ..ledger import Ledger, in_manual
from ..refit import Refit, estimator, fitted, tree_seed

about_answers = partial(in_manual, section="docs/rules.md", lesson="06_voting")
TASKS = (2, "soft"), (2, "hard"), (7, "soft"), (7, "hard"), (0, None)


def voting(how: str | None) -> dict[str, str]:
    return {"voting": how} if how else {}


@about_answers("R06", code="models.engine.arrays:Trees.mean models.forest:Forest.decision_path")
def votes(seed: int) -> Finding:
    """A forest answers with the mean of its leaves' values, or the share of its trees' picks.

    Send new rows, with gaps, unseen levels and values on a threshold, down the replayed trees.
    Compare scores, predictions, leaves and paths; also for a large batch shared among threads.
    """
    ledger = Ledger()
    for classes, how in TASKS:
        X, y = synthetic.mixed(seed, 200, classes)
        new = synthetic.strangers(X, seed, 300)
        numbers = ["size", "Grade"]  # complete numeric rows take a quicker way down
        for old, rows in (X, new), (X[numbers], new[numbers].dropna()), (X[numbers], new[numbers]):
            ledger.case = f"{classes} classes, {how} votes, {old.shape[1]} columns"
            model = estimator(classes, seed, 4, min_samples_split=8, **voting(how))
            refit = fitted(model, old, y)
            encoded = refit.encode(rows)
            scores = refit.tree_scores(encoded, how == "hard").mean(axis=0)
            answers = refit.classes[figures.picks(scores)] if classes else scores[:, 0]
            ledger.same("predict", model.predict(rows), answers)
            ledger.same("predict, of a few rows", model.predict(rows[:9]), answers[:9])
            if classes:
                ledger.same("predict_proba", model.predict_proba(rows), scores)
            ledger.same("tree_scores", model.tree_scores(rows), refit.tree_scores(encoded))
            ledger.same("feature_importances_", model.feature_importances_, refit.importances())
            _check_paths(ledger, refit, rows[:40])

    ledger.case = "a large batch"
    X, y = synthetic.mixed(seed, 500, 0)
    refit = fitted(estimator(0, seed, 50, max_depth=2, n_jobs=2), X[["size", "Grade"]], y)
    scores = refit.tree_scores(refit.X).mean(axis=0)[:, 0]
    many = pd.DataFrame(np.tile(refit.X, (81, 1)), columns=refit.names)
    ledger.same("predict", refit.model.predict(many), np.tile(scores, 81))
    return ledger.finding("scores, predictions and steps")


def _check_paths(ledger: Ledger, refit: Refit, rows: pd.DataFrame) -> None:
    leaves, paths, encoded = [], [], refit.encode(rows)
    for tree in refit.trees:
        # The manual numbers two children together, when their parent is met.
        asks, number = ~tree.is_leaf, np.zeros(len(tree.yes), int)
        number[tree.yes[asks]] = 1 + 2 * np.arange(asks.sum())
        number[tree.no[asks]] = number[tree.yes[asks]] + 1
        leaves.append(number[replay.leaves(tree, encoded)])
        paths.append(np.zeros((len(rows), len(number))))
        for walking, nodes in replay.descend(tree, encoded):
            paths[-1][walking, number[nodes]] = 1
    passed, starts = refit.model.decision_path(rows)
    ledger.same("apply", refit.model.apply(rows), np.transpose(leaves))
    ledger.same("decision_path", passed.toarray(), np.hstack(paths))
    ledger.same("its starts", starts, np.cumsum([0, *(path.shape[1] for path in paths)]))
    last = refit.model.estimators_[-1]
    ledger.same("a tree's apply", last.apply(rows), leaves[-1])
    ledger.same("a tree's decision_path", last.decision_path(rows).toarray(), paths[-1])


@about_answers("R07", lesson="07_out_of_bag", code="steps.oob:oob_scores models.curves:oob_curve")
def out_of_bag_figures(seed: int) -> Finding:
    """Out-of-bag scores, their accuracy or R², and the curve of errors use only unseen rows.

    Average the replayed trees that never drew each row, for the first 1, 2, 3, ... trees. With
    weights, a row of weight 0 is left out and each class counts by its share of the other rows.
    """
    ledger, uneven = Ledger(), np.random.default_rng(seed).integers(4, size=80) ** 2.0
    for classes, how in TASKS:
        X, y = synthetic.mixed(seed, 80, classes)
        for weights, draws in (None, None), (uneven, None), (None, 300):
            ledger.case = f"{classes} classes, {how} votes, {'no ' * (weights is None)}weights"
            options = {"oob_score": True, "max_depth": 3, "max_samples": draws, **voting(how)}
            with warnings.catch_warnings(action="ignore"):  # large bags leave too few rows out
                refit = fitted(estimator(classes, seed, 5, **options), X, y, weights)
            model, by_tree = refit.model, refit.tree_scores(refit.X, how == "hard")
            stages = [figures.out_of_bag(by_tree[:n], refit.bags[:n]) for n in range(1, 6)]
            scores = model.oob_decision_function_ if classes else model.oob_prediction_[:, None]
            ledger.same("an out-of-bag score", scores, stages[-1])
            counted = [~np.isnan(stage[:, 0]) & (refit.weights > 0) for stage in stages]
            errors = [_error(refit, *pair) for pair in zip(stages, counted, strict=True)]
            curve = np.column_stack([range(1, 6), errors, np.sum(counted, axis=1)])
            ledger.same("oob_curve", rf.oob_curve(model, X, y).reset_index(), curve)
            scale = 1 if classes else np.var(y[counted[-1]]) if counted[-1].sum() > 1 else np.nan
            ledger.same("oob_score_", model.oob_score_, 1 - errors[-1] / scale)
    return ledger.finding("out-of-bag figures")


def _error(refit: Refit, scores: np.ndarray, counted: np.ndarray) -> float:
    if not refit.by_class:
        return np.mean((scores - refit.targets)[counted] ** 2) if counted.any() else np.nan
    wrong = figures.picks(scores) != refit.targets.argmax(axis=1)
    classes = [rows for rows in (refit.targets.T * refit.weights > 0) if rows.any()]
    if not all(counted[rows].any() for rows in classes):
        return np.nan
    sizes = [(rows if np.ptp(refit.weights) else rows & counted).sum() for rows in classes]
    return np.average([wrong[rows & counted].mean() for rows in classes], weights=sizes)


@about_answers(
    "R08",
    lesson="10_importance",
    code="models.explain:explain models.explain:permutation_importance",
)
def explanations(seed: int) -> Finding:
    """An explanation credits each step to its column; a shuffle's importance is the fall in score.

    Add up the changes of value along each row's way down the replayed trees. Shuffle each column
    with the same random numbers, and score the replayed trees on the result.
    """
    ledger = Ledger()
    scorings = "roc_auc", None, None, "roc_auc", None
    for (classes, how), scoring in zip(TASKS, scorings, strict=True):
        ledger.case = f"{classes} classes, {how} votes"
        X, y = synthetic.mixed(seed, 200, classes)
        refit = fitted(estimator(classes, seed, 3, max_depth=4, **voting(how)), X, y)
        new = synthetic.strangers(X, seed, 30)
        base, parts = refit.explanation(refit.encode(new), how == "hard")
        told = rf.explain(refit.model, new)
        _check_explanation(ledger, told, base, parts, refit)

        # The defaults, then other values.
        chosen = {} if how == "soft" else {"repeats": 2, "seed": seed}
        falls = rf.permutation_importance(refit.model, X, y, scoring, **chosen)
        score = partial(_score, refit, how == "hard", scoring)
        expected = shuffled_falls(score, refit.X, **chosen)
        ledger.same("a fall in score", falls[refit.names], expected)
    return ledger.finding("contributions and falls")


def _check_explanation(
    ledger: Ledger, told: tuple, base: np.ndarray, parts: np.ndarray, refit: Refit
) -> None:
    told_base, table = told
    by_output = [table[label] for label in refit.classes] if refit.by_class else [table]
    ledger.same("the base", np.atleast_1d(told_base), base)
    ledger.same("a contribution", np.stack(by_output, axis=2), parts)
    ledger.same("a column", list(by_output[0]), refit.names[: parts.shape[1]])


def _score(refit: Refit, hard: bool, scoring: str | None, X: np.ndarray) -> float | None:
    scores, y = refit.tree_scores(X, hard).mean(axis=0), refit.targets.argmax(axis=1)
    if not refit.by_class:
        return figures.errors(refit.targets, scores)["r2"]
    if scoring == "roc_auc":
        return figures.mean_auc(y, scores, [1] if scores.shape[1] == 2 else range(scores.shape[1]))
    return np.mean(figures.picks(scores) == y)


def shuffled_falls(score: Callable, X: np.ndarray, repeats: int = 5, seed: int = 0) -> np.ndarray:
    """How far the score falls with each column shuffled: repeats by columns."""
    rng, after = np.random.default_rng(seed), np.empty((repeats, X.shape[1]))
    for column, repeat in np.ndindex(X.shape[1], repeats):
        shuffled = X.copy()
        shuffled[:, column] = X[rng.permutation(len(X)), column]
        after[repeat, column] = score(shuffled)
    return score(X) - after


@about_answers(
    "R09",
    section="docs/jungle.md",
    lesson="12_random_jungle",
    code="models.jungle:JungleClassifier.fit models.jungle_votes:jungle_vote",
)
def jungle(seed: int) -> Finding:
    """A jungle's columns, metrics, five strategies and explanations follow the manual's formulas.

    Make the sums, differences and products again, and replay each member on them. Work out its
    metrics from the replayed trees, and from those the vote under each strategy.
    """
    ledger = Ledger()
    shared = estimator(2, seed, 100).get_params() | {"strategy": 1, "max_pairs": 300}
    defaults = rf.JungleClassifier(random_state=seed).get_params()
    ledger.same("the default", defaults, {name: shared[name] for name in defaults})
    for classes, most in (2, 300), (4, 4):
        ledger.case = f"{classes} classes"
        X, y = synthetic.mixed(seed, 120, classes)
        X["area"] = 30 * X["size"] ** 2
        new, pairs = synthetic.strangers(X, seed, 40), list(combinations([0, 2, 4, 7], 2))
        kept = np.random.default_rng(seed).choice(6, min(most, 6), replace=False)
        pairs = [pairs[at] for at in sorted(kept)]
        model = rf.JungleClassifier(4, max_pairs=most, max_depth=3, random_state=seed).fit(X, y)

        metrics, scores, bases, parts = [], [], [], []
        for index, name in enumerate(["add", "sub", "mul"]):
            new_table = _engineer(X, new, pairs, name)
            engineered = model.engineer(new)[name]
            ledger.same("a column", list(engineered), list(new_table))
            ledger.same("an engineered value", engineered.iloc[:, 8:], new_table.iloc[:, 8:])
            # Its own copy of the columns, since a threshold depends on their last digit.
            refit = Refit(model.members_[name], model.engineer(X)[name], y)
            options = {"random_state": tree_seed(seed, index), "n_estimators": 4, "max_depth": 3}
            ledger.same("", {key: refit.options[key] for key in options}, options, tolerance=0)
            refit.check_tree(ledger, 0)
            metrics.append(_metrics(refit))
            scores.append(refit.tree_scores(refit.encode(engineered)).mean(axis=0))
            base, own = refit.explanation(refit.encode(engineered))
            for at, pair in enumerate(pairs, start=8):
                own[:, pair] += own[:, [at]] / 2
            bases.append(base)
            parts.append(own[:, :8])
        ledger.same("a metric", model.marks_, np.transpose(metrics))
        ledger.same("member_scores", model.member_scores(new), scores)

        for strategy, weights in strategies(*np.transpose(metrics)).items():
            vote, base, own = (np.average(each, 0, weights) for each in (scores, bases, parts))
            if strategy == "majority":
                mean, vote = vote, np.eye(classes)[figures.picks(np.array(scores))].mean(axis=0)
                sizes = np.abs(own).sum(axis=2, keepdims=True)
                own = own + (vote - mean)[:, None] * sizes / sizes.sum(axis=1, keepdims=True)
            model.set_params(strategy=strategy)
            ledger.same(f"a score of strategy {strategy}", model.predict_proba(new), vote)
            _check_explanation(ledger, rf.explain(model, new), base, own, refit)
    return ledger.finding("columns, metrics, votes and contributions")


def strategies(*metrics: np.ndarray) -> dict[int | str, np.ndarray]:
    """What each strategy weighs the members by, before the weights are scaled to 1."""
    weight, precision, recall, f1, training, purity = metrics
    return {
        1: weight,
        2: precision + recall + f1,
        3: training,
        4: weight + f1,
        5: training / training.sum() + f1 / f1.sum() + purity / purity.sum(),
        "mean": np.ones(3),
        "majority": np.ones(3),
    }


def _engineer(X: pd.DataFrame, rows: pd.DataFrame, pairs: list, member: str) -> pd.DataFrame:
    sign, table = {"add": "+", "sub": "-", "mul": "*"}[member], rows.copy()
    for pair in pairs:
        a, b = (rows.iloc[:, at] / np.nanstd(X.iloc[:, at]) for at in pair)
        table[f"{a.name} {sign} {b.name}"] = getattr(a, member)(b)
    return table


def _metrics(refit: Refit) -> list[float]:
    by_tree, y = refit.tree_scores(refit.X), refit.targets.argmax(axis=1)
    unseen = figures.out_of_bag(by_tree, refit.bags)
    scored = ~np.isnan(unseen[:, 0])
    truth, picks = y[scored], figures.picks(unseen[scored])
    training = np.mean(figures.picks(by_tree.mean(axis=0)) == y)
    purities = [
        np.average((tally.value**2).sum(axis=1), weights=tally.draws * tree.is_leaf)
        for tree, tally in zip(refit.trees, refit.tallies, strict=True)
    ]
    return [np.mean(truth == picks), *figures.macro(truth, picks), training, np.mean(purities)]
