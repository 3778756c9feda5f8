"""Three rules of Jube's page that rfteach means to break.

Each has a narrow check of its own, so that to declare it excuses nothing else.
"""

from functools import partial

import numpy as np

from .. import plain
from ..checks import JUBE, Finding, NotCheckable, behaviour, judge
from ..protocol import Options, Subject
from .procedure import PLATT, PROCEDURE, TRAIN, untouched
from .randomness import SAMPLING, stumps
from .trees import deepest

about = partial(behaviour, source=JUBE)


@about(
    "J48",
    section=SAMPLING,
    lesson="05_random_features",
    code="models.engine.grower:grow",
    place="paragraph 2",
)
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


@about("J49", section=PLATT, lesson="08_calibration", code=TRAIN, place="paragraph 1")
def reversed_calibration(subject: Subject, seed: int) -> Finding:
    """Calibration needs only its option and both classes; a falling curve is no exception.

    Train on shuffled labels until the validation rows' events score lower than their non-events,
    so that the best curve falls.
    """
    X, y = plain.sample(seed, rows=100)
    y = np.random.default_rng(seed).permutation(y)
    for attempt in range(50):
        trained = subject.train(X, y, Options(3, 2, seed=seed + attempt))
        rows = trained.validation_rows
        scores, happened = np.asarray(trained.raw_scores)[rows], y[rows] == 1
        both_classes = 0 < happened.sum() < len(happened)
        if both_classes and scores[happened].mean() < scores[~happened].mean() - 0.01:
            skipped = untouched(trained)
            fate = "left alone" if skipped else "changed"
            observed = f"Where the validation rows' events score lower, scores are {fate}."
            return judge(not skipped, "scores are changed", observed)
    raise NotCheckable("In 50 tries its validation rows' events never scored lower.")


@about(
    "J50",
    section=PROCEDURE,
    lesson="14_your_own_data",
    code="training.forests:choose_forest",
    place="paragraph 2",
)
def unset_settings(subject: Subject, seed: int) -> Finding:
    """With no depth given, trees stop at depth 6.

    Leave the depth, leaf size and feature fraction unset, and train on labels that alternate
    along 30 values of one column, which takes far deeper trees to learn.
    """
    values = np.arange(600) % 30
    trained = subject.train_unset(values[:, None] * 1.0, values % 2, Options(5, seed=seed))
    depth = deepest(trained.forest.trees)
    observed = f"On a table that needs deep trees, the deepest has depth {depth}."
    return judge(depth <= 6, "depth 6 at most", observed)
