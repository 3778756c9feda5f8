"""Train on a case, and check each thing that the model and its evidence hold.

Each stage is checked before the next builds on it. So scores that tie in the model tie here too,
where the audit's own might differ in the last digit and change a ROC curve.
"""

import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import rfteach as rf

from .. import figures
from ..ledger import Ledger
from ..refit import Refit, features_tried
from . import cautions, scores, splits, trials
from .case import Case
from .splits import Parts

# The parts of the evidence that are no figures, or that are checked apart from the others.
APART = "data_hash versions source left_out options warnings forest_reason"


def check_training(ledger: Ledger, case: Case) -> None:
    """Record in the ledger how `train` does on this case."""
    with warnings.catch_warnings(action="ignore"):  # of new levels, and of few rows out of the bag
        model = rf.train(case.table, "y", case.options)
        parts, before = splits.split(case), len(ledger.failures)
        in_table = {name: rows + 1 for name, rows in parts.items()}
        ledger.same("a row of", model.splits._asdict(), in_table)  # type: ignore[union-attr]
        settings, reason = trials.choose(case, parts)
        refit = _check_forest(ledger, case, model, parts["train"], settings)
        if len(ledger.failures) == before:  # otherwise every figure would differ, for that reason
            _check_evidence(ledger, case, model, parts, settings, refit)
    for words in reason:
        _check_words(ledger, "forest_reason", model.evidence.forest_reason, words)


def _check_forest(
    ledger: Ledger, case: Case, model: Any, rows: np.ndarray, settings: trials.Settings
) -> Refit:
    """Its trees hold what unweighted bags of the training rows put there, and nothing else."""
    options = replace(case.options, **settings._asdict())
    ledger.same("the option", vars(model.evidence.options), vars(options))
    wanted = trials.forest(case, settings, options.tree_count).get_params()
    fraction = float(settings.feature_fraction)
    wanted["max_features"] = features_tried(fraction, case.X.shape[1], bool(case.classes))
    wanted["oob_score"] = case.loners(rows).any()
    ledger.same("the forest's", model.forest.get_params(), wanted)
    refit = Refit(model.forest, case.X.iloc[rows], case.labels[rows])
    ledger.same("a count of draws", model.forest.in_bag_, refit.bags)
    if not ledger.failures:
        refit.check_tree(ledger, 0)
    return refit


def _check_evidence(
    ledger: Ledger, case: Case, model: Any, parts: Parts, settings: trials.Settings, refit: Refit
) -> None:
    by_tree, train = refit.tree_scores(refit.encode(case.X)), parts["train"]
    answer = model.forest.predict_proba if case.classes else model.forest.predict
    raw = case.by_class(answer(case.X), train)
    ledger.same("a raw score", raw, case.by_class(by_tree.mean(axis=0), train))
    p, uncalibrated = _check_answers(ledger, case, model, parts["validation"], raw)
    oob, no_oob = _out_of_bag(ledger, case, model, train, by_tree[:, train], refit.bags)

    importances = dict(zip(refit.names, refit.importances(), strict=True))
    ranked = sorted(importances, key=lambda name: (-round(importances[name], 12), name))
    ledger.same("a column, by importance,", list(model.evidence.importances), ranked)
    many_levels = [name for name, levels in refit.levels.items() if len(levels) >= 30]
    record = {"asked": False, "groups": [], "groups_shared": [], "copies": 0, "near_copies": False}
    record["set_aside"] = len(case.y) - sum(map(len, parts.values()))
    expected = {
        "target": "y",
        "task": "classification" if case.classes else "regression",
        "classes": case.classes,
        "positive_label": case.classes[case.events[0]] if len(case.events) == 1 else None,
        "calibrated": bool(case.classes) and case.options.calibrate and not uncalibrated,
        "rows_without_target": 1,
        "features_per_split": refit.options["max_features"],
        "importances": importances,
        "split": record | case.record,
        "new_levels": {
            name: trials.on_new_levels(case, parts, settings, name)
            for name in many_levels
            if importances[name] >= 0.1
        },
        **oob,
        **scored_parts(case, parts, p),
    }
    stated = {k: v for k, v in model.evidence.to_dict().items() if k not in APART.split()}
    ledger.same("", filled(stated), filled(expected))

    warned = no_oob | uncalibrated | cautions.about_rows(case, parts)
    warned |= cautions.about_signal(case, parts, raw, p) | cautions.about_leaks(case, parts, ranked)
    warned |= cautions.about_depth(case, parts, settings)
    if settings.min_leaf_size > 1 and all(tree.is_leaf[0] for tree in refit.trees):
        warned["NoSignal"] = f"No question leaves {settings.min_leaf_size} draws"
    messages = {warning.code: warning.message for warning in model.evidence.warnings}
    ledger.same("the list of warnings", " ".join(sorted(messages)), " ".join(sorted(warned)))
    for code in warned.keys() & messages.keys():
        _check_words(ledger, code, messages[code], warned[code])


def _check_answers(
    ledger: Ledger, case: Case, model: Any, validation: np.ndarray, raw: np.ndarray
) -> tuple[np.ndarray, dict[str, str]]:
    """The saved model's answers, once checked, and any warning that it could not be calibrated."""
    with TemporaryDirectory() as folder:  # what users get is the model in its file
        model.save(Path(folder, "model.rf"))
        answers = rf.load(Path(folder, "model.rf")).predict(case.table[1:])
    if not case.classes:
        ledger.same("a prediction", answers["prediction"], raw[:, 0])
        return raw, {}
    expected, warning = raw, {}
    samples = [(raw[validation, k], case.y[validation] == k) for k in case.events]
    if not case.options.calibrate:
        samples = []
    elif len(set(case.y[validation])) < len(case.classes):
        samples, warning = [], {"CalibrationSkipped": "lack a class"}
    elif any(own[event].mean() <= own[~event].mean() + 1e-12 for own, event in samples):
        samples, warning = [], {"CalibrationSkipped": "does not mean a likelier event"}
    ledger.same("the number of Platt's curves", len(model.platts), len(samples))
    if samples and len(model.platts) == len(samples):
        expected = np.empty(raw.shape)
        for k, curve, sample in zip(case.events, model.platts, samples, strict=True):
            gradient = figures.platt_gradient(curve.slope, curve.intercept, *sample)
            ledger.same("the gradient of Platt's loss", gradient, [0, 0], tolerance=1e-7)
            expected[:, k] = figures.logistic(curve.slope * raw[:, k] + curve.intercept)
        if len(case.classes) == 2:
            expected[:, 1 - k] = 1 - expected[:, k]
        expected /= expected.sum(axis=1, keepdims=True)
    p = answers[[f"probability_{label}" for label in case.classes]].to_numpy()
    ledger.same("a probability", p, expected)
    labels = np.take(case.classes, scores.decide(case, p))
    ledger.same("a prediction", answers["prediction"], labels)
    return p, warning


def _out_of_bag(
    ledger: Ledger, case: Case, model: Any, train: np.ndarray, by_tree: np.ndarray, bags: np.ndarray
) -> tuple[scores.Figures, dict[str, str]]:
    """The out-of-bag figures, and any warning that there are none."""
    if not (loners := case.loners(train)).any():
        return {"oob_rows": 0}, {}
    forest, own = model.forest, figures.out_of_bag(by_tree, bags)
    unseen = forest.oob_decision_function_ if case.classes else forest.oob_prediction_[:, None]
    ledger.same("an out-of-bag score", unseen, own)
    rows = loners & ~np.isnan(own[:, 0])
    y, unseen = case.y[train][rows], unseen[rows]
    found: scores.Figures = {"oob_rows": len(y)}
    if len(y) <= 10 or len(set(y)) < len(case.classes):
        why = "which lack" if len(y) > 10 else "too few"
        return found, {"OutOfBagUnavailable": f"only {len(y)} of the training rows, {why}"}
    if not case.classes:
        return found | {f"oob_{k}": v for k, v in figures.errors(y, unseen[:, 0]).items()}, {}
    found["oob_roc_auc"] = figures.mean_auc(y, unseen, case.events)
    return found | {"oob_error": np.mean(figures.picks(unseen) != y)}, {}


def scored_parts(case: Case, parts: Parts, p: np.ndarray) -> scores.Figures:
    """The evidence's figures for each part, from the model's answers for every row."""
    y, train, test = case.y, parts["train"], parts["test"]
    guess = scores.decide(case, p) if case.classes else p[:, 0]
    found = {name: scores.of_part(case, y[r], p[r], guess[r]) for name, r in parts.items()}
    usual = (np.eye(p.shape[1])[y] if case.classes else y[:, None])[train].mean(axis=0)
    usual_guess = np.full(len(test), usual.argmax() if case.classes else usual[0])
    found["baseline"] = scores.of_part(case, y[test], np.tile(usual, (len(test), 1)), usual_guess)
    if not len(test):
        return found
    if case.classes:
        return found | scores.of_test_classes(case, test, p[test], usual[case.events[0]])
    return found | scores.of_test_numbers(case, test, guess[test])


def filled(record: Any) -> Any:
    """The record without its empty parts, so that any figure left unchecked shows as a failure."""
    if isinstance(record, list) and record and isinstance(record[0], dict):
        record = dict(enumerate(record))
    if not isinstance(record, dict):
        return record
    empty = [k for k, v in record.items() if v is None or (isinstance(v, list | dict) and not v)]
    return {key: filled(value) for key, value in record.items() if key not in empty}


def _check_words(ledger: Ledger, name: str, text: str | None, words: str) -> None:
    ledger.figures += 1
    if words not in (text or ""):
        ledger.fail(f"{name} says {text!r}, which lacks {words!r}")
