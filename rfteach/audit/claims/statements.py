"""What Jube's page says of forests in general, settled by arithmetic or by experiment."""

from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np

from ... import datasets
from ..checks import JUBE, Chart, Finding, NotCheckable, claim, judge
from .blog import gain

about = partial(claim, source=JUBE, section="Procedure")
GROW = "steps.sampling:bootstrap steps.sampling:draw_features"


def accounts(seed: int, groups: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Random groups of credit card accounts that share no row: X and y, group by group."""
    data = datasets.load("credit_default")
    picked = np.random.default_rng(seed).choice(len(data.y), (groups, rows), replace=False)
    return data.X.to_numpy(float)[picked], data.y.to_numpy()[picked]


@about("J01", lesson="05_random_features", code=GROW)
def decorrelation(seed: int) -> Finding:
    """Bagging and trying only a few features make the trees less alike.

    Grow 100 trees with the page's limits on 2,000 credit card accounts, in three ways. Take the
    mean correlation between two trees' scores for 2,000 other accounts.
    """
    from ...models.forest import ForestClassifier
    from ...models.tree import TreeClassifier

    (X, new), (y, _) = accounts(seed, 2, 2000)
    trees = [TreeClassifier(max_depth=6, min_samples_leaf=5, random_state=t) for t in range(100)]
    forest = partial(ForestClassifier, max_depth=6, min_samples_leaf=5, random_state=seed)
    scores = [np.array([tree.fit(X, y).predict_proba(new) for tree in trees])]
    scores += [forest(max_features=k).fit(X, y).tree_scores(new) for k in (None, "sqrt")]
    alike = [float(np.corrcoef(s[..., 1])[np.triu_indices(100, 1)].mean()) for s in scores]
    observed = "Two trees correlate by {:.2f} with neither, {:.2f} with bagging, {:.2f} with both."
    chart = Chart("correlation of two trees", ["neither", "bagging", "both"], {"observed": alike})
    agrees = max(np.diff(alike)) < -0.01
    return judge(agrees, "lower at each step", observed.format(*alike), "by 0.01 or more", chart)


@about("J02", lesson="04_bootstrap", code="steps.voting:soft_vote")
def steadiness(seed: int) -> Finding:
    """The forest's average is far steadier than any one of its trees.

    Grow a forest with the page's defaults on each of 20 separate groups of 1,000 credit card
    accounts. Measure how much the score of a new account varies from group to group.
    """
    from ...models.forest import ForestClassifier

    (new, *tables), (_, *labels) = accounts(seed, 21, 1000)
    forest = ForestClassifier(max_depth=6, min_samples_leaf=5, random_state=seed)
    pairs = zip(tables, labels, strict=True)
    scores = np.array([forest.fit(X, y).tree_scores(new)[..., 1] for X, y in pairs])
    tree = np.sqrt(scores.var(axis=0, ddof=1).mean(axis=1).min())
    whole = np.sqrt(scores.mean(axis=1).var(axis=0, ddof=1).mean())
    observed = (
        f"With new training rows, the forest's score moves by {whole:.2f}"
        f" and its steadiest tree's by {tree:.2f} (standard deviations)."
    )
    return judge(whole <= tree / 2, "far steadier", observed, "at most half the tree's movement")


@about("J05", lesson="06_voting", code="steps.voting:soft_vote steps.voting:hard_vote")
def share_of_votes(seed: int) -> Finding:
    """The trainer's raw score is the share of trees that vote for the event.

    The page says so in its procedure, but its code audit describes a mean of leaf shares. Grow a
    forest by that audit's rules on German credit, and see whether the two come to the same.
    """
    from ...models.forest import ForestClassifier
    from ..subjects.r import recorded

    data, (r, label) = datasets.load("german_credit"), recorded()
    forest = ForestClassifier(max_depth=6, min_samples_leaf=5, random_state=seed)
    shares = forest.fit(data.X, data.y).tree_scores(data.X)[..., 1]
    gaps = np.abs(shares.mean(axis=0) - (shares > 0.5).mean(axis=0))
    observed = (
        f"The mean leaf share that the page's own audit describes is up to {gaps.max():.2f} from"
        f" the vote share. {label} does count votes, for {r['rows_scored_by_votes']:,} rows"
        f" of {r['rows']:,}."
    )
    return judge(gaps.max() <= 0.005, "the same number", observed, "0.005, half of one vote")


@about("J07", lesson="08_calibration", code="steps.calibration:fit_platt")
def platt_mends(seed: int) -> Finding:
    """The raw score cannot be read as a probability, and Platt scaling mends that.

    Compare the Brier scores of raw and calibrated scores on test rows, over 20 splits of each
    table. Use the page's defaults, and also trees of depth 1, whose scores huddle in the middle.
    """
    from ...steps.calibration import fit_platt
    from ...training.forests import make_forest
    from ...training.options import TrainOptions
    from ...training.splitting import split_rows

    def change(name: str, depth: int) -> float:
        data, errors = datasets.load(name), np.zeros(2)
        X, y = data.X, (data.y == data.y.max()).to_numpy()
        for repeat in range(20):
            options = TrainOptions(max_depth=depth, seed=20 * seed + repeat)
            train, validation, test = split_rows(y, options)
            forest = make_forest(options, X.shape[1], True).set_params(oob_score=False)
            raw = forest.fit(X.iloc[train], y[train]).predict_proba(X)[:, 1]
            calibrated = fit_platt(raw[validation], y[validation])(raw[test])
            errors += np.sum((np.array([raw[test], calibrated]) - y[test]) ** 2, axis=1)
        return float(100 * (errors[1] / errors[0] - 1))

    tables = {"German credit": "german_credit", "Ionosphere": "ionosphere"}
    tables["Breast cancer"] = "breast_cancer"
    usual, stumps = ([change(name, depth) for name in tables.values()] for depth in (6, 1))
    each = ", ".join(f"{c:+.1f}% on {table}" for table, c in zip(tables, usual, strict=True))
    observed = (
        f"Platt scaling changes the test Brier score (lower is better) by {each};"
        f" with trees of depth 1, by {round(min(stumps)):+d}% to {round(max(stumps)):+d}%."
    )
    helps = [c <= -5 for c in usual + stumps]
    chart = Chart("change in Brier score, %", list(tables), {"depth 6": usual, "depth 1": stumps})
    tolerance = "a fall of 5% or more counts as mending"
    return judge(any(helps), "a lower Brier score", observed, tolerance, chart, all(helps))


@about(
    "J08",
    section="Bootstrap and feature subsampling",
    lesson="04_bootstrap",
    code="steps.sampling:bootstrap",
)
def rows_missed(seed: int) -> Finding:
    """Roughly 36.8% of the rows miss each bag.

    A row misses n draws from n rows with the chance (1 - 1/n) to the power n.
    """
    missed = {n: float((1 - Fraction(1, n)) ** n) for n in (5, 20, 200, 2000)}
    near = [abs(share - 0.368) <= 0.01 for share in missed.values()]
    each = ", ".join(f"{share:.1%} of {n:,}" for n, share in missed.items())
    observed = f"That is the limit for many rows. A bag misses {each}."
    return judge(near[-1], "36.8%", observed, "1 point", always=all(near))


@about(
    "J09",
    section="Split criterion and tree growth",
    lesson="11_regression",
    code="steps.impurity:gini steps.impurity:variance",
)
def half_of_gini(seed: int) -> Finding:
    """The impurity mean × (1 - mean) ranks splits just as Gini does.

    In exact fractions, score every split with up to 5 of each label on each side, both ways.
    """

    def spread(side: list[int]) -> Fraction:
        return sum(side) * (1 - Fraction(sum(side), len(side)))

    groups = [[0] * others + [1] * events for others, events in product(range(6), repeat=2)][1:]
    half = [
        (spread(a + b) - spread(a) - spread(b)) / len(a + b) == gain([a, b]) / 2
        for a, b in product(groups, repeat=2)
    ]
    observed = f"Its gain is exactly half of Gini's in {sum(half):,} of {len(half):,} splits."
    return judge(all(half), "the same order", observed)


@about("J13", section="Code audit", lesson="13_audit")
def jubes_code(seed: int) -> Finding:
    """Jube's C# has these files and line numbers, and its forest does not use Accord.NET."""
    raise NotCheckable("We have the page, but not Jube's source code.")
