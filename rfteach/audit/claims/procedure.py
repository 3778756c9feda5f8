"""What Jube's page says of the procedure round the forest: defaults, evidence and calibration."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import scipy

from .. import calls, plain
from ..checks import JUBE, Finding, NotCheckable, behaviour, judge
from ..protocol import Options, Subject, Trained

PROCEDURE, PLATT = "Procedure: random forest classifier", "Calibration and thresholding"
OUT_OF_BAG = "Out-of-bag error: computed and exposed"
about_procedure = partial(behaviour, source=JUBE, section=PROCEDURE, lesson="14_your_own_data")
about_oob = partial(about_procedure, section=OUT_OF_BAG, lesson="07_out_of_bag")
about_platt = partial(about_procedure, section=PLATT, lesson="08_calibration")
TRAIN = "training.procedure:train"
TREE_LIBRARIES = (
    "sklearn.tree.", "sklearn.ensemble.", "xgboost.", "lightgbm.", "catboost.", "ydf.",
    "sklearnex.", "onedal.", "cuml.", "h2o.",
)  # fmt: skip
ELSEWHERE = (
    "subprocess.", "os.system.", "socket.", "multiprocessing.connection.",
    "multiprocessing.process.BaseProcess.start.", "concurrent.futures.process.",
    "joblib.externals.loky.process_executor.",
)  # fmt: skip
NEAR = 1e-4  # in probability: optimisers stop at slightly different places
SMOOTH, RAW, MIRRORED = "smoothed targets", "raw labels", "targets that count only the events"


@about_procedure(
    "J20",
    code="training.options:TrainOptions",
    place="paragraph 2; two defaults are given in later sections",
)
def defaults(subject: Subject, seed: int) -> Finding:
    """By default: 100 trees, depth 6, leaf 5, fractions 0 and 1, calibration on, threshold 0.5.

    Compare the defaults that the subject reports. J50 watches a forest that is left to them.
    """
    stated, own = dict(list(asdict(Options()).items())[:7]), subject.defaults()
    other = [f"{k} is {own[k]}" for k in stated if k in own and own[k] != stated[k]]
    absent = [f"no {name}" for name in stated if name not in own]
    agree = f"{7 - len(other + absent)} of 7 reported defaults agree"
    claimed = ", ".join(f"{name} {value}" for name, value in stated.items())
    observed = "; ".join([agree, *other, *absent]) + "."
    return judge(not other + absent, claimed, observed)


@behaviour(
    "J23",
    JUBE,
    "No Accord.NET dependency",
    "15_making_it_fast",
    "models.engine.grower:grow",
    place="paragraph 1",
)
def no_tree_library(subject: Subject, seed: int) -> Finding:
    """The trees are its own work, not a tree library's.

    Note the module of every Python function that runs while a forest grows, and look among them
    for scikit-learn's trees and other well-known libraries. Compiled code is not seen, and a
    forest that hands work to another process cannot be judged.
    """
    X, y = plain.sample(seed)
    subject.grow(X, y, Options(2, seed=seed))  # so that importing and compiling are over
    ran = calls.during(subject.grow, X, y, Options(2, seed=seed))
    used = [name[:-1] for name in TREE_LIBRARIES if any(call.startswith(name) for call in ran)]
    if not used and any(call.startswith(ELSEWHERE) for call in ran):
        raise NotCheckable("It hands work to another process, whose calls we cannot watch.")
    named = " and ".join(used) or f"none of {len(TREE_LIBRARIES)} known tree libraries"
    observed = f"In this process, growing a forest calls {named}."
    inferred = "" if used else "The trees are its own, unless a library is compiled or unknown."
    return judge(not used, "no tree library", observed, inferred=inferred)


def covered(trained: Trained, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which training rows some tree never drew, and their labels."""
    forest = trained.forest
    if forest.shows("bags"):
        rows = (np.asarray(forest.bags) == 0).any(axis=0)
    else:
        rows = ~np.isnan(forest.oob_scores)
    return rows, y[trained.train_rows][rows]


@about_oob("J38", code=f"{TRAIN} steps.metrics:roc_auc", place="paragraph 1")
def oob_auc(subject: Subject, seed: int) -> Finding:
    """The evidence gives the ROC AUC of the out-of-bag scores, over the rows that have one.

    Compare every event with every non-event. With 3 trees, many rows have no such score.
    """
    X, y = plain.sample(seed, rows=200)
    trained = subject.train(X, y, Options(3, 3, seed=seed))
    seen, (rows, labels) = trained.oob_roc_auc, covered(trained, y)
    if len(set(labels)) < 2:
        raise NotCheckable("Its bags leave out no rows, or rows of one class only.")
    expected = plain.pairs_won(labels, np.asarray(trained.forest.oob_scores)[rows])
    observed = (
        f"It reports {'none' if seen is None else f'{seen:.4f}'}; counting pairs among the"
        f" {rows.sum()} covered rows of {len(rows)} gives {expected:.4f}."
    )
    agrees = plain.gap(seen, expected) <= plain.CLOSE
    return judge(agrees, f"{expected:.4f}", observed, plain.ROUNDING)


@about_oob("J39", code=TRAIN, place="paragraph 1")
def too_few_rows(subject: Subject, seed: int) -> Finding:
    """With 10 or fewer out-of-bag rows, the evidence gives a warning instead of an AUC.

    Train one-tree forests on 48 rows until one leaves exactly 10 out of its bag, and one 11.
    """
    X, y = plain.sample(seed, rows=48)
    seen = {}
    for attempt in range(200):
        trained = subject.train(X, y, Options(1, 2, calibrate=False, seed=seed + attempt))
        auc, labels = trained.oob_roc_auc, covered(trained, y)[1]
        if len(set(labels)) == 2:
            warned = any("OutOfBagUnavailable" in warning for warning in trained.warnings)
            seen[len(labels)] = f"{'no' if auc is None else 'an'} AUC and {'a' if warned else 'no'}"
        if 10 in seen and 11 in seen:
            told = "10 rows give {} warning; 11 give {} warning."
            claimed = told.format("no AUC and a", "an AUC and no")
            observed = told.format(seen[10], seen[11])
            return judge(observed == claimed, claimed, observed)
    raise NotCheckable("In 200 tries its bags never left out exactly 10 rows, and exactly 11.")


def best_curve(scores: np.ndarray, y: np.ndarray, rows: Any, kind: str) -> np.ndarray:
    """Every score on the likeliest S-curve for these rows, found without Newton's method."""
    events, others = y[rows].sum(), np.sum(1 - y[rows])
    high = (events + 1) / (events + 2)
    ends = {SMOOTH: (high, 1 / (others + 2)), RAW: (1, 0), MIRRORED: (high, 1 - high)}
    targets = np.where(y[rows], *ends[kind])

    def loss(line: np.ndarray) -> float:
        z = line[0] * scores[rows] + line[1]
        log_yes, log_no = scipy.special.log_expit([z, -z])
        return -np.sum(targets * log_yes + (1 - targets) * log_no)

    options = {"xatol": 1e-7, "fatol": 1e-12, "maxfev": 2000}
    best = scipy.optimize.minimize(loss, [1.0, -0.5], method="Nelder-Mead", options=options)
    slope, intercept = best.x
    return scipy.special.expit(slope * scores + intercept)


def curve_gaps(subject: Subject, seed: int) -> dict[tuple[str, str], float]:
    """How far the probabilities lie from the best curve, by rows fitted and by kind of target."""
    X, y = plain.sample(seed, rows=400)
    # Drop half of the events: equal classes would hide a target that counts the wrong class.
    dropped = np.flatnonzero(y)[::2]
    X, y = np.delete(X, dropped, axis=0), np.delete(y, dropped)
    trained = subject.train(X, y, Options(5, 3, feature_fraction=1, seed=seed))
    train, validation, test = trained.train_rows, trained.validation_rows, trained.test_rows
    groups = {
        "validation": validation,
        "training": train,
        "test": test,
        "validation and test": np.r_[validation, test],
        "training and validation": np.r_[train, validation],
        "training, validation and test": np.r_[train, validation, test],
    }
    raw = np.asarray(trained.raw_scores)
    return {
        (name, kind): plain.gap(trained.probabilities, best_curve(raw, y, rows, kind))
        for name, rows in groups.items()
        for kind in (SMOOTH, RAW, MIRRORED)
    }


def fitted(gaps: dict[tuple[str, str], float], how: str) -> str:
    """What the closest curve suggests, which is nothing if even that one is far off."""
    return f"It was fitted {how}." if min(gaps.values()) <= 10 * NEAR else ""


def untouched(trained: Trained) -> bool:
    return plain.gap(trained.probabilities, trained.raw_scores) <= plain.CLOSE


@about_platt("J40", code=TRAIN, place="paragraph 1")
def calibration_rows(subject: Subject, seed: int) -> Finding:
    """Calibration is fitted on the validation rows alone, and only if both classes are there.

    Fit Platt's curve to each group of rows, and see which the forest's probabilities are closest
    to. Then make events so rare that the validation rows hold none.
    """
    gaps = curve_gaps(subject, seed)
    rows, _ = min(gaps, key=gaps.__getitem__)
    X, y = plain.sample(seed)[0], (np.arange(60) < 2).astype(int)
    for attempt in range(50):
        trained = subject.train(X, y, Options(3, 2, seed=seed + attempt))
        if not y[trained.validation_rows].any():
            break
    else:
        raise NotCheckable("In 50 tries its validation rows always held both classes.")
    skipped = untouched(trained)
    observed = f"Its curve is closest to the {rows} rows'. With one class there,"
    observed += f" scores are {'left alone' if skipped else 'still changed'}."
    claimed = "the validation rows' curve; scores left alone"
    agrees, inferred = rows == "validation" and skipped, fitted(gaps, f"on the {rows} rows")
    return judge(agrees, claimed, observed, "the closest of 18 curves", inferred=inferred)


@about_platt("J41", code="steps.calibration:platt_targets", place="paragraph 1")
def smoothed_targets(subject: Subject, seed: int) -> Finding:
    """Calibration fits Platt's smoothed targets, not the raw 0 and 1 labels.

    Fit both to each group of rows, and also targets that count only the events. See which the
    forest's probabilities are closest to. There are two non-events to each event.
    """
    gaps = curve_gaps(subject, seed)
    rows, kind = min(gaps, key=gaps.__getitem__)
    rival = RAW if kind == SMOOTH else kind
    observed = (
        f"Its probabilities are within {gaps[rows, SMOOTH]:.3f} of the fit to {SMOOTH},"
        f" and {gaps[rows, rival]:.3f} of the fit to {rival}."
    )
    claimed = "closest to the smoothed fit"
    inferred = fitted(gaps, f"to {kind}")
    return judge(kind == SMOOTH, claimed, observed, "the closest of 18 curves", inferred=inferred)


@about_platt(
    "J42", code="steps.calibration:fit_sigmoid steps.calibration:newton_step", place="paragraph 1"
)
def optimum(subject: Subject, seed: int) -> Finding:
    """Calibration reaches the curve that fits those targets best.

    Find that curve for the validation rows by another method, Nelder and Mead's simplex.
    """
    gap = curve_gaps(subject, seed)["validation", SMOOTH]
    observed = f"Its probabilities are at most {gap:.4f} from those of an independent optimiser."
    return judge(gap <= NEAR, "the same probabilities", observed, f"{NEAR:g} in probability")


@about_platt(
    "J43", lesson="09_thresholds", code=f"{TRAIN} steps.metrics:confusion", place="paragraph 1"
)
def threshold(subject: Subject, seed: int) -> Finding:
    """The confusion counts come from applying the threshold to the calibrated probability.

    Choose the threshold, other than 0.5, at which raw and calibrated scores disagree about the
    most test rows. Then count both ways.
    """
    X, y = plain.sample(seed, rows=300)

    def train(cut: float) -> Trained:
        return subject.train(X, y, Options(8, 2, decision_threshold=cut, seed=seed))

    def count(scores: np.ndarray, rows: np.ndarray, cut: float) -> list[int]:
        outcomes = list(zip(np.asarray(scores)[rows] >= cut, y[rows], strict=True))
        return [outcomes.count(kind) for kind in ((1, 1), (1, 0), (0, 1), (0, 0))]

    def both(t: Trained, cut: float) -> list[list[int]]:
        return [count(scores, t.test_rows, cut) for scores in (t.probabilities, t.raw_scores)]

    first = train(0.5)
    cuts = [n / 20 for n in range(1, 20) if n != 10]
    cut = max(cuts, key=lambda cut: plain.gap(*both(first, cut)))
    trained = train(cut)
    seen, (calibrated, raw) = [int(n) for n in trained.confusion], both(trained, cut)
    observed = f"At {cut} it counts {seen}; calibrated scores give {calibrated}, raw ones {raw}."
    return judge(seen == calibrated, str(calibrated), observed)


@about_platt("J47", code=TRAIN, place="paragraph 1")
def calibration_off(subject: Subject, seed: int) -> Finding:
    """Scores are calibrated when that option is on, and left alone when it is off.

    Train both ways on a table with a clear signal, and compare probabilities with raw scores.
    """
    X, y = plain.sample(seed, rows=300)
    runs = (
        subject.train(X, y, Options(5, 3, 5, 1, calibrate=on, seed=seed)) for on in (True, False)
    )
    told = "On, scores are {}; off, they are {}."
    observed = told.format(*("left alone" if untouched(run) else "changed" for run in runs))
    claimed = told.format("changed", "left alone")
    return judge(observed == claimed, claimed, observed)


# rfteach means to break this rule. It has its own check, so that declaring it excuses no other.
@about_platt("J49", code=TRAIN, place="paragraph 1")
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


# rfteach means to break this rule. It has its own check, so that declaring it excuses no other.
@about_procedure("J50", code="training.forests:choose_forest", place="paragraph 2")
def unset_settings(subject: Subject, seed: int) -> Finding:
    """With no depth given, trees stop at depth 6.

    Leave the depth, leaf size and feature fraction unset, and train on labels that alternate
    along 30 values of one column, which takes far deeper trees to learn.
    """
    values = np.arange(600) % 30
    trained = subject.train_unset(values[:, None] * 1.0, values % 2, Options(5, seed=seed))
    depth = plain.deepest(trained.forest.trees)
    observed = f"On a table that needs deep trees, the deepest has depth {depth}."
    return judge(depth <= 6, "depth 6 at most", observed)
