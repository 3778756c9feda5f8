"""What Jube's page says of R and scikit-learn. R's answers are recorded, so these need no R."""

from functools import partial
from math import isqrt

import numpy as np

import rfteach as rf

from .. import plain
from ..checks import JUBE, Chart, Finding, claim, judge
from ..plain import ROUNDING
from ..protocol import Options
from ..subjects.r import recorded
from .procedure import PROCEDURE
from .randomness import SAMPLING
from .trees import AGGREGATION, mean_of_trees

about = partial(claim, source=JUBE, section=PROCEDURE)
MOSTLY = "at least 9 seeds in 10; the verdict rests on R"
FOREST, OUR_SEEDS = "models.forest:ForestClassifier", 10
about_example = partial(about, code=FOREST, place="the R example's output, after paragraph 1")


def fraud_forests(seed: int) -> list:
    """Our forest on the page's example, with its settings, for several seeds."""
    data = rf.datasets.load("fraud_example")
    forest = partial(rf.ForestClassifier, min_samples_leaf=5, max_features=1, oob_score=True)
    X = data.X.to_numpy()
    return [forest(random_state=seed + n).fit(X, data.y) for n in range(OUR_SEEDS)]


@about_example("J03", lesson="07_out_of_bag")
def example_has_no_errors(seed: int) -> Finding:
    """The R example has an out-of-bag error of 0%, with 100 right in each class.

    Grow the example's forest on the example's rows with 50 seeds in R. Ours is shown beside it.
    """
    (r, label), ours = recorded(), sum(f.oob_score_ == 1 for f in fraud_forests(seed))
    right, seeds = r["seeds_all_right"], r["seeds"]
    observed = f"{label} gets every row right for {right} seeds of {seeds};"
    observed += f" ours for {ours} of {OUR_SEEDS}."
    return judge(right >= 0.9 * seeds, "no errors", observed, MOSTLY)


@about_example("J04", lesson="00_a_first_forest")
def example_cases(seed: int) -> Finding:
    """The example's new cases, (35, 1) and (260, 10), score 0 and 1.

    Score them with the forests of J03.
    """
    r, label = recorded()
    cases = np.array([[35, 1], [260, 10]])
    ours = sum(f.predict_proba(cases)[:, 1].tolist() == [0, 1] for f in fraud_forests(seed))
    observed = (
        f"{label} gives exactly 0 and 1 for {r['seeds_0_and_1']} seeds of {r['seeds']};"
        f" ours for {ours} of {OUR_SEEDS}."
    )
    return judge(r["seeds_0_and_1"] >= 0.9 * r["seeds"], "0 and 1", observed, MOSTLY)


@about("J06", lesson="13_audit", place="paragraph 2")
def options_mirror_r(seed: int) -> Finding:
    """The minimum leaf size does what R's nodesize does.

    That is how we read the page's pairing of the two; its other pairings are not judged. Its
    trainer refuses a split that leaves a side under the minimum. Grow 100 trees in R with
    nodesize 5, and count the draws in every leaf.
    """
    r, label = recorded()
    small = r["fraud_leaves_under_5"], r["german_leaves_under_5"]
    observed = (
        f"With nodesize 5, {label} has under 5 draws in {small[0]:,} of {r['fraud_leaves']:,}"
        f" leaves on the example, and {small[1]:,} of {r['german_leaves']:,} on German credit."
    )
    inferred = "Both curb a tree's size, but the same number gives different trees."
    return judge(not any(small), "no leaf under 5 draws", observed, inferred=inferred)


@about("J10", section=AGGREGATION, lesson="06_voting", place="paragraph 1")
def scikit_averages(seed: int) -> Finding:
    """scikit-learn's predict_proba also averages the leaves' shares.

    Run the check of J36 on scikit-learn's forest.
    """
    from ..subjects.scikit import Scikit

    return mean_of_trees.check(Scikit(), seed)


@about("J11", section="Variable importance", lesson="10_importance", place="paragraph 1")
def scikit_importance(seed: int) -> Finding:
    """The importance is in the same style as scikit-learn's: falls in impurity, weighted by size.

    Add up draws × gain in scikit-learn's own trees. Scale to 1 at the end, as the page does, or
    tree by tree, and compare both with what scikit-learn reports. Either way is that style.
    """
    from ..subjects.scikit import Scikit

    X, y = plain.sample(seed)
    forest = Scikit().grow(X, y, Options(10, 3, 5, seed=seed))
    bags = zip(forest.trees, forest.bags, strict=True)
    visits = [list(plain.visit(tree, X.repeat(bag, axis=0), y.repeat(bag))) for tree, bag in bags]
    earned = np.array([plain.earned(nodes, 3) for nodes in visits])
    ways = {
        "the page's way": earned.sum(axis=0) / earned.sum(),
        "scaled tree by tree": np.mean([e / e.sum() for e in earned if e.any()], axis=0),
        "scikit-learn": forest.importances,
    }
    page, by_tree, _ = (plain.gap(forest.importances, way) for way in ways.values())
    observed = (
        f"Its numbers are {by_tree:.3f} from that sum with each tree scaled to 1 first, and up to"
        f" {page:.3f} from the page's, which scales once at the end."
    )
    series = {name: way.tolist() for name, way in ways.items()}
    chart = Chart("importance", ["column 1", "column 2", "column 3 (noise)"], series)
    return judge(min(page, by_tree) <= plain.CLOSE, "the same style", observed, ROUNDING, chart)


@about("J12", section=SAMPLING, lesson="05_random_features", place="paragraph 2")
def square_root_is_usual(seed: int) -> Finding:
    """Trying the square root of the number of features is the usual default for classes.

    Ask R and scikit-learn how many features they try when they are not told.
    """
    from ..subjects.scikit import default_features

    r, label = recorded()
    p, tried = r["features"], (r["features_tried"], default_features(r["features"]))
    observed = f"Of {p} features, {label} tries {tried[0]} and scikit-learn tries {tried[1]}."
    return judge(set(tried) == {isqrt(p)}, f"{isqrt(p)} of {p}", observed)
