"""Every figure in the evidence of `train` is what its rows and its replayed trees give."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...training.options import TrainOptions
from .. import synthetic
from ..checks import Finding
from ..ledger import Ledger, in_manual
from ..retrain import trials
from ..retrain.case import Case
from ..retrain.evidence import check_training

about_training = partial(in_manual, section="docs/evidence.md", lesson="14_your_own_data")
TRAIN = "training.procedure:train "
UNSET = dict.fromkeys(trials.Settings._fields, "auto")


def small(seed: int, **options: Any) -> TrainOptions:
    """A few trees, with nothing left for trials to choose."""
    usual = TrainOptions(8, max_depth=None, min_leaf_size=5, feature_fraction=0, seed=seed)
    return replace(usual, **options)


def plain_case(seed: int, rows: int, classes: int, **options: Any) -> Case:
    """Unrelated rows. `noise` goes to the table, and other options to `train`."""
    noise = options.pop("noise", 1)
    return Case(*synthetic.mixed(seed, rows, classes, noise), small(seed, **options))


def check(cases: Mapping[str, Case]) -> Finding:
    """Every case gets every check; the claims differ in what their tables bring out."""
    ledger = Ledger()
    for ledger.case, case in cases.items():
        check_training(ledger, case)
    return ledger.finding(f"rows, nodes and figures of {len(cases)} trainings")


@about_training(
    "R14", code=TRAIN + "training.scoring:score_classes training.diagnostics:of_classes"
)
def evidence_for_classes(seed: int) -> Finding:
    """For classes, the forest learns from training rows alone, and the evidence is true of it.

    Deal the rows again, draw unweighted bags of the training rows, and replay the trees on them.
    From those trees work out the probabilities and then each part's scores, the baseline, the
    out-of-bag figures, intervals, calibration, thresholds, curves, importances and warnings.
    A figure of the evidence that the audit has not worked out counts as wrong.
    """
    X, amounts = synthetic.mixed(seed, 700, 0, towns=45)
    rare = partial(synthetic.as_target, amounts, 2)
    other_way = {"positive_label": "no", "decision_threshold": 0.7, "sample_fraction": 0.6}
    uneven = {"test_fraction": 0.33, "validation_fraction": 0.12, "feature_fraction": 0.5}
    return check(
        {
            "two classes": plain_case(seed, 300, 2),
            "the first class as the event": plain_case(seed, 203, 2, **other_way, **uneven),
            "uncalibrated": plain_case(seed, 150, 2, calibrate=False, min_leaf_size=1),
            "a rare event": Case(X, rare(0.15), small(seed, decision_threshold=0.3)),
            "a very rare event": Case(X, rare(0.009), small(seed, test_fraction=0.4)),
            "three classes": plain_case(seed, 251, 3, **uneven),
            "seven classes": Case(X, synthetic.as_target(amounts, 7), small(seed, min_leaf_size=9)),
        }
    )


@about_training(
    "R15", code=TRAIN + "training.scoring:score_numbers training.diagnostics:of_numbers"
)
def evidence_for_numbers(seed: int) -> Finding:
    """For regression too, the forest learns from training rows alone, and the evidence is true.

    As R14, with R², RMSE, MAE, their intervals, the curve of errors and the scores on new levels.
    """
    many_towns = synthetic.mixed(seed, 1100, 0, towns=45)
    return check(
        {
            "numbers": plain_case(seed, 223, 0),
            "many towns": Case(*many_towns, small(seed, min_leaf_size=20, feature_fraction=1)),
            "no validation rows": plain_case(seed, 60, 0, validation_fraction=0),
        }
    )


@about_training("R16", code=TRAIN + "training.relations:plan_split training.splitting:split_rows")
def related_rows(seed: int) -> Finding:
    """Groups and copies are held out whole, as are the latest rows, and intervals allow for it.

    Plant each relation, and name it or leave it to be found. Deal the planted blocks again, and
    check the rest as in R14, with a block as one opinion. Repeat the trials that measure drift.
    """
    cases = {}
    for classes in 3, 0:
        for name, case in (_grouped(seed, classes) | _copied(seed, classes)).items():
            cases[f"{name}, {classes} classes"] = case
    return check(cases | _timed(seed))


def _grouped(seed: int, classes: int) -> dict[str, Case]:
    rng, (X, amounts) = np.random.default_rng(seed), synthetic.mixed(seed, 300, 0)
    customer, store = rng.integers(70, size=300), rng.integers(40, size=300)
    y = synthetic.as_target(amounts + 300 * rng.normal(size=70)[customer], classes)
    mostly_alone = np.where(np.arange(300) % 3, 100 + np.arange(300), customer // 4)
    one_giant = np.where(np.arange(300) % 2, 99, customer)
    ids = {"customer_id": customer, "branch_id": store}
    named, asked = small(seed, group="customer_id"), {"asked": True, "groups": ["customer_id"]}
    crossing = {"groups": ["customer_id"], "groups_shared": ["branch_id"]}
    return {
        "crossing groups": Case(X, y, small(seed), ids, customer, record=crossing),
        "a giant group": Case(X, y, named, {"customer_id": one_giant}, one_giant, record=asked),
        "few groups": Case(X, y, named, {"customer_id": mostly_alone}, mostly_alone, record=asked),
    }


def _copied(seed: int, classes: int) -> dict[str, Case]:
    rng, (X, y) = np.random.default_rng(seed), synthetic.mixed(seed, 200, classes)
    source = rng.permutation(np.r_[:200, :30, :10])
    copies = Case(X.iloc[source], y[source], small(seed), blocks=source, record={"copies": 40})
    at_random = Case(copies.X, copies.labels, small(seed, split="random"), record={"asked": True})
    customer = np.arange(240) // 2  # a copy may belong to another customer, which joins the two
    links = (source[:, None] == source) | (customer[:, None] == customer)
    joined = np.arange(240)
    while (joined != (lowest := np.where(links, joined, 240).min(axis=1))).any():
        joined = lowest
    record = {"copies": 40, "groups": ["id"]}
    both = replace(copies, others={"id": customer}, blocks=joined, record=record)
    # Each case is measured five times. Its target is noise, which only its twins can tell.
    source = rng.permutation(np.arange(1200) // 5)
    digits = rng.choice(4**7, 240, replace=False)[source, None] // 4 ** np.arange(7) % 4
    X = pd.DataFrame(1.0 * digits, columns=list("abcdefg")).assign(reading=rng.random(1200))
    y = synthetic.as_target(rng.random(240), classes)[source]
    record = {"copies": 960, "near_copies": True}
    near = Case(X, y, small(seed, min_leaf_size=20), blocks=source, record=record)
    # Here the twins tell nothing, since the measurement decides the target.
    alike = Case(X, synthetic.as_target(rng.normal(X["reading"], 0.3), classes), near.options)
    exact = {"copies": copies, "copies at random": at_random, "copies in groups": both}
    return exact | {"near copies": near, "like rows": alike}


def _timed(seed: int) -> dict[str, Case]:
    rng, (X, amounts) = np.random.default_rng(seed), synthetic.mixed(seed, 400, 0)
    day, cases = rng.integers(150, size=400), {}
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
    X = X.assign(wear=day + rng.random(400))
    X = X.assign(**{"when (weekday)": when.day_of_week + 1.0, "when (month)": 1.0 * when.month})
    trend, seasons = amounts + 3 * day, synthetic.as_target(amounts / 99 + day // 15 % 2, 2)
    for classes, y in (0, trend), (2, seasons):
        case = Case(X, y, small(seed), {"when": when}, times=day)
        found = {"time": "when", "drift": (drift := trials.drift(case, day))}
        case = replace(case, record=found) if drift else replace(case, times=None)
        cases[f"drift, {classes} classes"] = case

    y = np.where(day > 135, "a", np.where(amounts > np.median(amounts), "b", "c"))
    asked = {"asked": True, "time": "when"}
    cases["a late class"] = Case(X, y, small(seed, time="when"), {"when": when}, None, day, asked)
    customer = (day + rng.integers(30, size=400)) // 3
    both, others = small(seed, time="when", group="id"), {"id": customer, "when": when}
    record = asked | {"groups": ["id"]}
    cases["time and groups"] = Case(X, amounts, both, others, customer, day, record)
    return cases


@about_training("R17", code=TRAIN + "training.forests:choose_forest training.forests:depth_limit")
def choice_of_forest(seed: int) -> Finding:
    """Unset options leave the page's values only for a forest that is clearly better in a trial.

    Grow each trial forest again on the rows that it should get, compare their merits, and check
    the choice and the figures in its reason. Then check the rest as in R14.
    """
    cases, rng = {}, np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((500, 11)), columns=list("abcdefghijk"))
    waves = np.sin(25 * X["a"].to_numpy())  # they take many questions about one column
    for classes in 2, 3, 0:
        y = synthetic.as_target(waves + rng.normal(0, 0.2, 500), classes)
        cases[f"waves, {classes} classes"] = Case(X, y, small(seed, **UNSET))
        cases[f"mixed, {classes} classes"] = plain_case(seed, 200, classes, **UNSET)
    cases["too shallow"] = Case(X, y, small(seed, max_depth=2, feature_fraction="auto"))
    X = pd.DataFrame(rng.integers(30, size=(14_000, 2)) / 30, columns=list("ab"))
    y = synthetic.as_target(np.sin(25 * X["a"].to_numpy()) + rng.normal(0, 1, len(X)), 2)
    cases["many rows"] = Case(X, y, small(seed, tree_count=26, max_depth=2, min_leaf_size=50))
    return check(cases)


@about_training("R18", code=TRAIN + "training.cautions:no_signal training.cautions:target_leak")
def warnings_have_cause(seed: int) -> Finding:
    """Each warning is given exactly when its condition holds, and with the right counts.

    Train on tables near each condition: small, noisy, leaking, or with large leaves. Work out the
    conditions from the rows, and check the rest as in R14.
    """
    cases: dict[str, Case] = {}
    for classes in 2, 4, 0:
        X, y = synthetic.mixed(seed, 150, classes)
        leak = np.unique(y, return_inverse=True)[1] if classes else y.round()
        own = {
            "a leak": Case(X.assign(leak=1.0 * leak), y, small(seed, feature_fraction=1)),
            "few rows": plain_case(seed, 30 + 6 * classes, classes, tree_count=1),
            "a faint signal": plain_case(seed, 145, classes, noise=2.5),
            "noise": plain_case(seed, 150, classes, noise=30),
        }
        cases |= {f"{name}, {classes} classes": case for name, case in own.items()}
    cases["large leaves"] = plain_case(seed, 100, 2, min_leaf_size=40)
    return check(cases)
