"""Cases that no checker has, by which to tell whether a mutant changes an answer.

They are cut from the bundled tables, and are larger than the checkers' own.
"""

from functools import cache

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression

import rfteach as rf
from rfteach.audit.plain import sample
from rfteach.steps.growing import grow
from rfteach.steps.splits import find_question


@cache
def table(name: str) -> tuple[np.ndarray, np.ndarray]:
    data = rf.datasets.load(name)
    return data.X.to_numpy(float), data.y.to_numpy()


def cases(rng: np.random.Generator) -> dict[str, tuple]:
    """One case for each exercise, by its name."""

    def between(low: int, high: int) -> int:
        return int(rng.integers(low, high + 1))

    n, k, min_leaf = between(20, 50), between(2, 5), between(1, 6)
    rows, columns = rng.choice(1030, n, replace=False), rng.choice(8, k, replace=False)
    X, strength = table("concrete")[0][rows][:, columns], table("concrete")[1][rows]
    glass = rng.choice(table("glass")[1], n)
    kinds = np.unique(glass, return_inverse=True)[1]
    y = (strength > np.quantile(strength, rng.uniform(0.3, 0.8))).astype(int)
    line = LinearRegression().fit(X, strength)
    guess = line.predict(X)
    scores = ((guess - guess.min()) / np.ptp(guess)).round(between(1, 3))
    left, flagged = guess < np.quantile(guess, rng.uniform(0.1, 0.9)), scores >= 0.5
    votes = rng.binomial(8, scores, (between(1, 30), n)) / 8
    bags = rng.poisson(1, votes.shape)
    asked, depth = rng.integers(k, size=n), [None, 1, 2, 5][between(0, 3)]
    leaves, digits = rng.integers(between(2, 9), size=(n, between(5, 30))), between(1, 4)
    known = set(rng.choice(k, between(0, k), replace=False).tolist())
    broken = rf.audit.broken_forests()
    subjects = rf.audit.Textbook(), broken["divided_by_all_trees"], broken["in_bag_rows_scored"]
    options = rf.audit.Options(between(1, 5), max_depth=1)
    worth = rng.normal(size=k)

    def score(shuffled: np.ndarray) -> float:  # alike for every shuffle that keeps the values
        kept = np.array_equal(np.sort(shuffled, axis=0), np.sort(distinct, axis=0))
        return kept * float((shuffled == distinct).all(axis=0) @ worth)

    def value(coalition: set[int]) -> float:
        return float(np.sin(sum(worth[column] for column in coalition) + 1))

    distinct = X + rng.random(X.shape)
    return {
        "accuracy": (glass, rng.permutation(glass)),
        "accuracy_holds": (
            y,
            flagged,
            f"{np.mean(y == flagged) + rng.normal(0, 0.1**digits):.{digits}f}",
        ),
        "auc_by_pairs": (y, scores),
        "best_split": (X[:, 0], kinds, min_leaf),
        "boost_round": (LinearRegression(), X, strength, rng.permutation(guess), rng.random()),
        "bootstrap": (between(2, 5), between(1, 4)),
        "brier": (y, scores),
        "chance_missed": (between(1, 1000), between(1, 1000)),
        "coalition_value": (lambda rows: line.predict(rows) ** 2, X[0], X[1:], known),
        "corrected_error": (strength - guess + 1, between(2, 10)),
        "corrections": (),
        "decompose": (40 * votes, strength),
        "draw_features": (size := between(2, 8), between(1, size)),
        "expected_cost": (y, scores, rng.choice(scores), rng.uniform(1, 50), rng.uniform(1, 50)),
        "fold_scores": (LogisticRegression(), X / 100, y, _folds(y, min(k, y.sum()))),
        "gain": (glass, left),
        "gaps_are_right": (subjects[between(0, 2)].grow(*sample(between(2, 99), rows=n), options),),
        "gini": (glass,),
        "grow": (X[:, :2], y, find_question, depth, min_leaf),
        "hard_vote": (votes,),
        "highest_gini": (between(1, 1000),),
        "impurity_importance": (asked, bags.sum(axis=0) + 2, scores / 2, k + between(0, 2)),
        "leaf_share": (grow(X[1:], y[1:], find_question, None, 2), X[0]),
        "mean_over_orders": (value, k),
        "newton_step": (rng.normal(size=2), scores, 0.05 + 0.9 * y),
        "oob_scores": (votes, bags),
        "path_contributions": (strength, asked[1:], k),
        "permutation_importance": (score, distinct, rng.spawn(1)[0]),
        "platt_targets": (y,),
        "precision_and_recall": (y, flagged),
        "prediction_interval": (guess[:k], strength - guess, rng.uniform(0.5, 0.99)),
        "proximity": (leaves[1:], leaves[0]),
        "rmse": (strength, guess),
        "running_split": (X[:, 0], kinds, min_leaf),
        "soft_vote": (votes,),
        "strategy_4": tuple(rng.random((3, 3))),
        "tally": (asked, kinds, k, int(kinds.max()) + between(1, 2)),
        "variance_gain": (strength, left),
        "variance_of_mean": (strength.var(), rng.random(), between(1, 500)),
        "winners_score": (strength + rng.random(n), guess),
    }


def _folds(y: np.ndarray, n_folds: int) -> np.ndarray:
    return np.argsort(np.argsort(y)) % n_folds
