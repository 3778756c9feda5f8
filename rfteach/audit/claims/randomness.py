"""How Jube's page says that a forest draws its seeds, rows and features."""

from functools import partial
from math import ceil, comb, isqrt
from typing import Any

import numpy as np

from .. import plain
from ..checks import JUBE, Chart, Finding, NotCheckable, behaviour, judge
from ..protocol import Options, Subject

SAMPLING = "Bootstrap and feature subsampling"
about = partial(behaviour, source=JUBE, section=SAMPLING)
about_bags = partial(about, lesson="04_bootstrap")
about_features = partial(about, lesson="05_random_features")
DIVERGENCE = "Divergence from the DTO's FeatureFraction doc comment"
COUNT = "steps.sampling:features_per_split"
DRAW = "models.engine.grower:grow"
IF_SOUND = "if it draws them fairly and takes the best"


def stumps(count: int, seed: int, **options: Any) -> Options:
    return Options(count, max_depth=1, min_leaf_size=1, seed=seed, **options)


@about_bags("J24", code="steps.sampling:derive_seed", place="paragraph 1")
def tree_seeds(subject: Subject, seed: int) -> Finding:
    """Tree t is seeded by seed × 7919 + t × 104729 + 17, in 32 bits, independently of the others.

    Compare the seeds that the forest shows with the formula. The formula also gives tree 2 of
    seed 1 and tree 0 of one other seed the same number, so those two must be the same tree.
    Trees that are seeded independently also come out the same on two threads.
    """
    X, y = plain.sample(seed, rows=30)

    def grow(seed: int, threads: int = 1) -> Any:
        return subject.grow(X, y, Options(6, 3, 1, seed=seed, threads=threads))

    one, twin = grow(1), grow((1 + 2 * 104729 * pow(7919, -1, 2**32)) % 2**32)
    part = next((name for name in ("trees", "bags", "seeds") if one.shows(name)), None)
    if part is None:
        raise NotCheckable("This forest does not show its seeds, its bags or its trees.")
    first, second, threaded = (list(map(repr, getattr(f, part))) for f in (one, twin, grow(1, 2)))
    follows, steady = first[2] == second[0], first == threaded
    observed = f"Trees that it seeds alike {'are the same' if follows else 'differ'}; "
    observed += f"2 threads grow {'the same' if steady else 'another'} forest."
    inferred = "It uses the formula; its seeds are not shown." if follows else ""
    if one.shows("seeds"):
        shown = [int(s) for s in (*one.seeds, *grow(300_000).seeds)]
        stated = [seed * 7919 + t * 104729 + 17 for seed in (1, 300_000) for t in range(6)]
        follows &= shown == np.array(stated, np.int64).astype(np.int32).tolist()
        observed = f"(1, 0) gives {shown[0]} and (300000, 5) gives {shown[-1]}. {observed}"
        inferred = ""
    claimed = "(1, 0) gives 7936 and (300000, 5) gives -1918743634; the same trees"
    return judge(follows and steady, claimed, observed, inferred=inferred)


@about_bags("J25", code="steps.sampling:bag_size", place="paragraph 1")
def bag_size(subject: Subject, seed: int) -> Finding:
    """A bag holds round(fraction × rows) draws.

    With 47 rows, the fraction 0.25 must round up and 0.3 must round down.
    """
    X, y = plain.sample(seed, rows=47)
    fractions = 1, 0.3, 0.25
    bags = [subject.grow(X, y, stumps(5, seed, sample_fraction=f)).bags for f in fractions]
    sizes = [sorted({int(sum(bag)) for bag in some}) for some in bags]
    told = ", ".join("/".join(map(str, seen)) for seen in sizes)
    observed = f"From 47 rows, fractions 1, 0.3 and 0.25 give {told} draws."
    return judge(sizes == [[round(f * 47)] for f in fractions], "47, 14, 12 draws", observed)


@about_bags("J26", code="steps.sampling:bootstrap", place="paragraph 1")
def with_replacement(subject: Subject, seed: int) -> Finding:
    """Rows are drawn with replacement, each as likely as any other.

    In 300 bags of 20 rows, 5 of them events, test that the rows are drawn equally often, and
    that the times a row is in a bag follow the binomial distribution.
    """
    X, y = plain.sample(seed, rows=20, columns=1)[0], np.repeat([0, 1], [15, 5])
    bags = np.asarray(subject.grow(X, y, stumps(300, seed)).bags)
    chances = [comb(20, k) * (1 / 20) ** k * (19 / 20) ** (20 - k) for k in range(4)]
    chances.append(1 - sum(chances))
    times, totals = np.bincount(np.minimum(bags, 4).ravel(), minlength=5), bags.sum(axis=0)
    agrees = plain.fits(times, np.array(chances)) and plain.fits(totals, np.full(20, 1 / 20))
    shares = (times / times.sum()).tolist()
    observed = (
        f"A bag misses {shares[0]:.1%} of 20 rows and repeats {sum(shares[2:]):.1%}."
        f" Over 300 bags, each row is drawn {totals.min()} to {totals.max()} times."
    )
    claimed = f"{chances[0]:.1%} missed, {sum(chances[2:]):.1%} repeated; about 300 draws each"
    labels = ["never drawn", "once", "twice", "3 times", "more"]
    chart = Chart("share of rows", labels, {"claimed": chances, "observed": shares})
    return judge(agrees, claimed, observed, plain.BY_CHANCE, chart)


def root_picks(subject: Subject, columns: int, options: Options, flip: bool = False) -> np.ndarray:
    """How many roots ask about each column, where column 0 is best and each next one is worse.

    Each column is the label with 20 more rows wrong than the one before. A root takes the best
    that it draws, so one that draws k columns never takes any of the worst k - 1. With `flip`
    the forest gets the columns in reverse order; the counts still run from best to worst.
    """
    order = slice(None, None, -1 if flip else 1)
    row = np.arange(20 * columns + 40)
    X = (row[:, None] < 40 + 20 * np.arange(columns)).astype(float)
    trees = subject.grow(X[:, order], X[:, 0].astype(int), options).trees
    asked = [tree["column"] for tree in trees if "column" in tree]
    return np.bincount(np.array(asked, int), minlength=columns)[order]


def tried(picks: np.ndarray) -> int:
    """How many columns a root tries, from the worst that any root took."""
    return len(picks) - int(max(np.flatnonzero(picks), default=len(picks)))


@about_features("J27", code=COUNT, place="paragraph 2")
def feature_count(subject: Subject, seed: int) -> Finding:
    """A node tries ceil(fraction × p) of the p features, or by default floor(sqrt(p)).

    Plant columns in a known order of merit. A root that tries k of them can never take one of
    the worst k - 1, and with enough trees some root takes the next worst. That suggests k.
    """
    stated = {(5, 0): isqrt(5), (8, 0): isqrt(8), (5, 0.45): ceil(0.45 * 5)}
    seen = [
        tried(root_picks(subject, p, stumps(14 * comb(p, k), seed, feature_fraction=fraction)))
        for (p, fraction), k in stated.items()
    ]
    told = "By default {} of 5 and {} of 8; with fraction 0.45, {} of 5."
    agrees = seen == list(stated.values())
    ranks = [p + 1 - count for (p, _), count in zip(stated, seen, strict=True)]
    observed = (
        "The worst column that a root asks about ranks {} of 5 and {} of 8;"
        " with fraction 0.45, {} of 5."
    ).format(*ranks)
    inferred = "It tries {}, {} and {} features, ".format(*seen) + f"{IF_SOUND}."
    if not all(seen):
        observed, inferred = "On one of the tables, no root asks a question.", ""
    claimed = told.format(*stated.values())
    return judge(agrees, claimed, observed, plain.BY_CHANCE, inferred=inferred)


@about_features("J28", code=DRAW, place="paragraph 2")
def features_are_fair(subject: Subject, seed: int) -> Finding:
    """Features are drawn without replacement, each as likely as any other.

    With 5 columns in a known order of merit, counting subsets gives the chance that each is the
    best of those drawn. Test 500 roots against that. Then put the best column last and draw most
    of the columns, which is where a faulty shuffle's bias is largest, and test 500 more.
    """
    picks = root_picks(subject, 5, stumps(500, seed))
    flipped = root_picks(subject, 5, stumps(500, seed, feature_fraction=0.8), flip=True)

    def fair(counts: np.ndarray) -> np.ndarray:
        k = max(1, tried(counts))
        return np.array([comb(4 - rank, k - 1) / comb(5, k) for rank in range(5)])

    def told(shares: np.ndarray) -> str:
        return ", ".join(f"{share:.0%}" for share in shares)

    chances, shares = fair(picks), picks / 500
    observed = (
        f"Best to worst, 5 columns win {told(shares)} of roots;"
        f" fair draws of {tried(picks)} give {told(chances)}. Placed last, the best wins"
        f" {flipped[0] / 500:.0%}; fair draws of {tried(flipped)} give {fair(flipped)[0]:.0%}."
    )
    labels = ["best column", "2nd", "3rd", "4th", "worst"]
    series = {"claimed": chances.tolist(), "observed": shares.tolist()}
    agrees = all(counts.any() and plain.fits(counts, fair(counts)) for counts in (picks, flipped))
    chart = Chart("share of roots", labels, series)
    inferred = "How many are drawn is not seen, but worked out as for J27."
    return judge(agrees, told(chances), observed, plain.BY_CHANCE, chart, inferred=inferred)


@about_features("J29", code=DRAW, place="paragraph 2")
def features_are_fresh(subject: Subject, seed: int) -> Finding:
    """Features are drawn afresh at every node, not once for each tree.

    Let each node try 1 feature of 4. A child should then ask about its parent's feature a quarter
    of the time, and about its sibling's likewise. The labels are noise, and nodes in which a
    column is constant are left out.
    """
    X, y = plain.sample(seed, rows=80, columns=4)
    y = np.random.default_rng(seed).permutation(y)
    forest = subject.grow(X, y, Options(400, 2, 1, feature_fraction=0.25, seed=seed))
    parents, siblings = [], []
    # Without bags, all the rows stand in for a tree's: a constant column is rare either way.
    bags = forest.bags if forest.shows("bags") else np.ones((len(forest.trees), len(y)))
    for tree, bag in zip(forest.trees, bags, strict=True):
        top = [at for at in plain.visit(tree, X[bag > 0], y[bag > 0]) if at.depth <= 1]
        asked = [feature for feature, _, at in plain.splits(top) if np.ptp(at.X, axis=0).all()]
        parents += [feature == asked[0] for feature in asked[1:]]
        siblings += [asked[1] == feature for feature in asked[2:]]
    counts = [np.bincount(np.array(same, int), minlength=2) for same in (parents, siblings)]
    agrees = all(c.any() and plain.fits(c, np.array([0.75, 0.25])) for c in counts)
    parent, sibling = (c[1] / max(1, c.sum()) for c in counts)
    observed = (
        f"Told to try 1 feature of 4, a node repeats its parent's {parent:.0%} of the time"
        f" and its sibling's {sibling:.0%}."
    )
    return judge(agrees, "25% each", observed, plain.BY_CHANCE)


@about_features("J46", section=DIVERGENCE, lesson="11_regression", code=COUNT, place="paragraph 1")
def regressor_default(subject: Subject, seed: int) -> Finding:
    """By default the regressor tries a different number of features from the classifier.

    Infer how many features each tries, as for J27.
    """
    classes, numbers = (
        tried(root_picks(subject, 5, stumps(140, seed, regression=regression)))
        for regression in (False, True)
    )
    observed = (
        f"The worst of 5 columns that a root asks about ranks {6 - classes} for the classifier"
        f" and {6 - numbers} for the regressor."
    )
    inferred = f"The classifier tries {classes} and the regressor {numbers}, {IF_SOUND}."
    if not (classes and numbers):
        raise NotCheckable("Its roots ask no question, so its features cannot be counted.")
    claimed = "two different numbers"
    return judge(classes != numbers, claimed, observed, plain.BY_CHANCE, inferred=inferred)


# rfteach means to break this rule. It has its own check, so that declaring it excuses no other.
@about_features("J48", code=DRAW, place="paragraph 2")
def constant_columns(subject: Subject, seed: int) -> Finding:
    """A node tries a fixed number of features; no exception is made for constant ones.

    Give 100 roots one perfect column and three constant ones, and let each try one. Three in
    four should draw a constant, and ask nothing.
    """
    y = np.arange(40) % 2
    X = np.c_[y, np.ones((40, 3))]
    trees = subject.grow(X, y, stumps(100, seed, feature_fraction=0.25)).trees
    asking = sum("column" in tree for tree in trees)
    agrees = plain.fits(np.array([asking, len(trees) - asking]), np.array([0.25, 0.75]))
    observed = f"With 3 of 4 columns constant and 1 to be tried, {asking} of 100 roots split."
    inferred = "A root draws on past constant columns." if asking == len(trees) else ""
    return judge(agrees, "about 25 of 100", observed, plain.BY_CHANCE, inferred=inferred)
