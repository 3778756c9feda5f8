"""What Jube's page says of forests in general, settled by arithmetic or by experiment."""

from fractions import Fraction
from functools import partial
from itertools import product
from math import e

import numpy as np
import pandas as pd

import rfteach as rf

from ...steps import calibration
from ..checks import JUBE, Chart, Finding, NotCheckable, claim, judge
from ..subjects.r import recorded
from .blog import GAIN, GINI, gain
from .libraries import FOREST
from .procedure import PROCEDURE
from .randomness import SAMPLING
from .trees import GROWTH

about = partial(claim, source=JUBE, section=PROCEDURE)
by_experiment = partial(about, code=FOREST, rests_on_forest=True)
about_bags = partial(about, section=SAMPLING, lesson="04_bootstrap")
PLATT = f"{FOREST} steps.calibration:fit_platt"
CLEAR = 3  # standard errors


def accounts(seed: int, groups: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Random groups of credit card accounts that share no row: X and y, group by group."""
    data = rf.datasets.load("credit_default")
    picked = np.random.default_rng(seed).choice(len(data.y), (groups, rows), replace=False)
    return data.X.to_numpy(float)[picked], data.y.to_numpy()[picked]


@by_experiment("J01", lesson="05_random_features", place="paragraph 1")
def decorrelation(seed: int) -> Finding:
    """Bagging and trying only a few features make the trees less alike.

    Grow 50 trees with the page's limits on 2,000 credit card accounts, in three ways. Take the
    mean correlation between two trees' scores for 2,000 other accounts.
    """
    (X, new), (y, _) = accounts(seed, 2, 2000)
    forest = partial(rf.ForestClassifier, 50, max_depth=6, min_samples_leaf=5, random_state=seed)
    ways = forest(max_features=None, bootstrap=False), forest(max_features=None), forest()
    scores = [way.fit(X, y).tree_scores(new) for way in ways]
    alike = [float(np.corrcoef(s[..., 1])[np.triu_indices(50, 1)].mean()) for s in scores]
    observed = "Two trees correlate by {:.2f} with neither, {:.2f} with bagging, {:.2f} with both."
    chart = Chart("correlation of two trees", ["neither", "bagging", "both"], {"observed": alike})
    agrees = max(np.diff(alike)) < -0.01
    return judge(agrees, "lower at each step", observed.format(*alike), "by 0.01 or more", chart)


@by_experiment("J02", lesson="04_bootstrap", place="paragraph 1")
def steadiness(seed: int) -> Finding:
    """The forest's average is far steadier than any one of its trees.

    Grow a forest with the page's defaults on each of 20 separate groups of 1,000 credit card
    accounts. Measure how much the score of a new account varies from group to group.
    """
    (new, *tables), (_, *labels) = accounts(seed, 21, 1000)
    forest = rf.ForestClassifier(max_depth=6, min_samples_leaf=5, random_state=seed)
    pairs = zip(tables, labels, strict=True)
    scores = np.array([forest.fit(X, y).tree_scores(new)[..., 1] for X, y in pairs])
    tree = np.sqrt(scores.var(axis=0, ddof=1).mean(axis=1).min())
    whole = np.sqrt(scores.mean(axis=1).var(axis=0, ddof=1).mean())
    observed = (
        f"With new training rows, the forest's score moves by {whole:.2f}"
        f" and its steadiest tree's by {tree:.2f} (standard deviations)."
    )
    return judge(whole <= tree / 2, "far steadier", observed, "we read far as at least twice")


@about("J05", lesson="06_voting", place="paragraph 2")
def share_of_votes(seed: int) -> Finding:
    """The trainer's raw score is a fraction of the trees' votes.

    The page calls it that here and under calibration, but its section on aggregation describes a
    mean of leaf shares, like scikit-learn's. Grow that library's forest with the page's limits on
    German credit, and see whether the two come to the same.
    """
    from sklearn.ensemble import RandomForestClassifier

    data, (r, label) = rf.datasets.load("german_credit"), recorded()
    X = pd.get_dummies(data.X).to_numpy(float)
    forest = RandomForestClassifier(max_depth=6, min_samples_leaf=5, random_state=seed)
    shares = np.array([tree.predict_proba(X)[:, 1] for tree in forest.fit(X, data.y).estimators_])
    gap = np.abs(shares.mean(axis=0) - (shares > 0.5).mean(axis=0)).max()
    observed = (
        f"The mean leaf share that the page's own audit describes is up to {gap:.2f} from"
        f" the vote share. {label} does count votes, for {r['rows_scored_by_votes']:,} rows"
        f" of {r['rows']:,}."
    )
    inferred = "The name is loose; the page's section on aggregation says what is meant."
    tolerance = "0.005, half of one vote"
    return judge(gap <= 0.005, "the same number", observed, tolerance, inferred=inferred)


def miscalibration(chances: np.ndarray, happened: np.ndarray) -> float:
    """Spiegelhalter's z, unsigned: how far the Brier score is from what true chances would give."""
    lean = 1 - 2 * chances
    variance = np.sum(lean**2 * chances * (1 - chances))
    return float(abs(np.sum((happened - chances) * lean)) / np.sqrt(variance))


@by_experiment("J07", lesson="08_calibration", code=PLATT, place="paragraph 2")
def raw_is_no_probability(seed: int) -> Finding:
    """The raw score is not in itself a probability, which is why it is calibrated.

    The page promises no gain of any size. On three tables, grow a forest of depth 6 and one of
    depth 1, and test the out-of-bag scores as probabilities, by Spiegelhalter's z. One clear
    failure bears the page out. Then calibrate each half of the rows by the other, and test again.
    """
    forest = partial(rf.ForestClassifier, min_samples_leaf=5, oob_score=True, random_state=seed)
    labels, raw_z, platt_z = [], [], []
    for name, depth in product(("german_credit", "ionosphere", "breast_cancer"), (6, 1)):
        data = rf.datasets.load(name)
        y = (data.y == data.y.max()).to_numpy()
        raw = forest(max_depth=depth).fit(data.X, y).oob_decision_function_[:, 1]
        half, calibrated = np.random.default_rng(seed).random(len(y)) < 0.5, np.empty(len(y))
        for rows in half, ~half:
            calibrated[rows] = calibration.fit_platt(raw[~rows], y[~rows])(raw[rows])
        labels.append(f"{name}, depth {depth}")
        raw_z.append(miscalibration(raw, y))
        platt_z.append(miscalibration(calibrated, y))
    before, after = (sum(z > CLEAR for z in some) for some in (raw_z, platt_z))
    observed = (
        f"Read as probabilities, the raw scores are clearly wrong for {before} of 6 forests;"
        f" after Platt scaling, for {after}."
    )
    chart = Chart("standard errors from true chances", labels, {"raw": raw_z, "Platt": platt_z})
    verdict = "holds" if before else "inconclusive"  # scores that happen to fit prove no rule
    claimed = "raw scores need not be probabilities"
    return Finding(verdict, claimed, observed, f"{CLEAR} standard errors", chart)


def missed(rows: int) -> float:
    """The chance that a row misses a bag of as many draws as there are rows."""
    return float((1 - Fraction(1, rows)) ** rows)


@about_bags("J08", place="paragraph 1")
def rows_missed(seed: int) -> Finding:
    """Roughly 36.8% of the rows miss each bag.

    A row misses n draws from n rows with the chance (1 - 1/n) to the power n. Judge by the 200
    rows of the page's example, and show other sizes beside it.
    """
    each = ", ".join(f"{missed(rows):.1%} of {rows:,}" for rows in (5, 20, 200, 2000))
    observed = f"A bag misses {each} rows."
    return judge(abs(missed(200) - 0.368) <= 0.01, "roughly 36.8%", observed, "1 point")


@about_bags("J14", place="paragraph 1")
def formula_for_rows_missed(seed: int) -> Finding:
    """The share of rows that miss a bag, 36.8%, is 1 - 1/e.

    Work out that formula, and the share that a bag of 2,000 rows misses.
    """
    observed = (
        f"1 - 1/e is {1 - 1 / e:.1%}, the share that a bag holds. It misses {missed(2000):.1%},"
        " which is 1/e."
    )
    inferred = "The page's figure is right, and its formula is that of the other rows."
    agrees = abs(1 - 1 / e - missed(2000)) <= 0.01
    return judge(agrees, "1 - 1/e is about 36.8%", observed, "1 point", inferred=inferred)


@about("J09", section=GROWTH, lesson="11_regression", code=f"{GINI} {GAIN}", place="paragraph 1")
def half_of_gini(seed: int) -> Finding:
    """The impurity mean × (1 - mean) ranks splits just as Gini does.

    In exact fractions, score every split with up to 3 of each label on each side, both ways.
    """

    def spread(side: list[int]) -> Fraction:
        return sum(side) * (1 - Fraction(sum(side), len(side)))

    groups = [[0] * others + [1] * events for others, events in product(range(4), repeat=2)][1:]
    half = [
        (spread(a + b) - spread(a) - spread(b)) / len(a + b) == gain([a, b]) / 2
        for a, b in product(groups, repeat=2)
    ]
    observed = f"Its gain is exactly half of Gini's in {sum(half):,} of {len(half):,} splits."
    return judge(all(half), "the same order", observed)


@about(
    "J13", section="Code audit", lesson="13_audit", place="paragraph 1, and the sections after it"
)
def jubes_code(seed: int) -> Finding:
    """Jube's C# has the files and lines that the page cites, and its forest avoids Accord.NET.

    It would take Jube's source code, which this project does not read.
    """
    raise NotCheckable("We have the page, but not Jube's source code.")
