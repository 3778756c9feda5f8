"""Three error rates from Breiman's paper, as secondary sources quote them, measured again."""

from functools import partial
from math import log2

import numpy as np

import rfteach as rf

from ..checks import BREIMAN, Chart, Finding, claim, judge

about = partial(
    claim,
    source=BREIMAN,
    section="Table 2, as two secondary sources quote it",
    rests_on_forest=True,
    lesson="13_audit",
    code="models.forest:ForestClassifier",
)
REPEATS, FOLDS = 2, 10


def reproduce(name: str, published: float, seed: int) -> Finding:
    """The paper's protocol, in fewer rounds. Its own figure has a sampling error too."""
    data, rng, errors = rf.datasets.load(name), np.random.default_rng(seed), []
    X, y = data.X.to_numpy(float), data.y.factorize(sort=True)[0]
    # Tenths that take turns test every row equally often, so few rounds give a steady mean.
    tenths = [t for _ in range(REPEATS) for t in np.array_split(rng.permutation(len(y)), FOLDS)]
    for test in tenths:
        train = np.delete(np.arange(len(y)), test)
        forest = partial(rf.ForestClassifier, oob_score=True, random_state=int(rng.integers(2**31)))
        both = [forest(max_features=k) for k in (1, int(log2(X.shape[1]) + 1))]
        best = max(both, key=lambda forest: forest.fit(X[train], y[train]).oob_score_)
        errors.append(100 * np.mean(best.predict(X[test]) != y[test]))
    mean, slack = float(np.mean(errors)), max(1, published / 4)
    observed = f"Our forest's test error is {mean:.1f}%, over {len(errors)} held-out tenths."
    tolerance = f"{slack:.1f} points: a quarter of the published error, and at least 1"
    chart = Chart("test error, %", ["published", "measured"], {"error": [published, mean]})
    return judge(abs(mean - published) <= slack, f"{published}%", observed, tolerance, chart)


@about("B01", place="the row for Glass")
def glass(seed: int) -> Finding:
    """A forest's test error on the Glass data is 20.6%.

    Hold out a random tenth. Grow two forests of 100 full trees, trying 1 and int(log2(p) + 1) of
    the p features, and test the one with the lower out-of-bag error. The paper averages 100
    random tenths; we hold out each tenth in turn, twice over.
    """
    return reproduce("glass", 20.6, seed)


@about("B02", place="the row for Breast cancer")
def breast_cancer(seed: int) -> Finding:
    """A forest's test error on the Breast cancer data is 2.9%.

    The protocol is that of B01.
    """
    return reproduce("breast_cancer", 2.9, seed)


@about("B03", place="the row for Ionosphere")
def ionosphere(seed: int) -> Finding:
    """A forest's test error on the Ionosphere data is 7.1%.

    The protocol is that of B01.
    """
    return reproduce("ionosphere", 7.1, seed)
