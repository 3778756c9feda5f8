"""Are the figures true? Each is worked out again by the audit's own arithmetic."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ... import figures
from ...checks import Claim, Finding, NotCheckable, judge
from ...ledger import Ledger
from ...retrain.case import Case
from ...retrain.evidence import filled, scored_parts
from .. import card
from ..fitted import Answers, Fitted
from ..survey import Survey
from ..trained import TrainedModel
from . import FIGURES, answering, measured

NAMES = {"roc_auc": "ROC AUC", "accuracy": "accuracy", "brier": "Brier score"}
NAMES |= {"r2": "R²", "rmse": "RMSE"}
METHODS = {
    "oob": "Average, for each training row, the trees whose bags lack it, before any calibration.",
    "test": "Ask the model about the test rows.",
}


def score(model: Fitted, name: str, y: np.ndarray, said: Answers) -> float:
    """One of the card's scores. With many classes, ROC AUC and Brier are means over them."""
    if not model.classes:
        value = figures.errors(y, said.guess)[name]
    elif name == "accuracy":
        value = float(np.mean(y == said.guess))
    elif said.p is None:
        raise NotCheckable("The model gives no probabilities.")
    elif name == "brier":
        value = float(figures.brier_terms(y, said.p, model.events).mean())
    else:
        value = figures.mean_auc(y, said.p, model.events)
    if value is None:
        raise NotCheckable("These rows all have the same target, so the score has no meaning.")
    return value


def _matching_survey(model: Fitted) -> Survey:
    """An out-of-bag score means something only on the rows that the bags were drawn from."""
    survey, *others = model.surveys
    if others:
        raise NotCheckable("The model has several forests, and so no one out-of-bag score.")
    if not survey.forest.bootstrapped:
        raise NotCheckable("Without the bootstrap, no row is out of the bag.")
    if survey.no_bags or survey.wrong or not survey.drawn.any():
        raise NotCheckable(survey.no_bags or "The bags do not fit this table's rows.")
    return survey


def _as_answers(model: Fitted, scores: np.ndarray) -> Answers:
    return Answers(figures.picks(scores), scores) if model.classes else Answers(scores[:, 0])


def out_of_bag(model: Fitted) -> tuple[np.ndarray, Answers]:
    """The targets of the rows that have an out-of-bag score, and what those scores say."""
    scores, rows = _matching_survey(model).oob, model.oob_rows()
    rows = rows[~np.isnan(scores[rows, 0])]
    if not len(rows):
        raise NotCheckable("No row is out of the bag and without a relative in it.")
    return model.table.y[rows], _as_answers(model, scores[rows])


def _other_readings(model: Fitted, key: str, value: float) -> Iterator[tuple[str, float]]:
    """The same figure by the conventions of the libraries that a card may be copied from."""
    name = card.FIGURES[key]
    if name == "brier" and len(model.classes) > 2:
        yield "summed over the classes, as scikit-learn does", value * len(model.classes)
    if not key.startswith("oob") or isinstance(model, TrainedModel):
        return
    survey, y = _matching_survey(model), model.table.y
    said, weights = _as_answers(model, np.nan_to_num(survey.oob)), survey.forest.weights
    with_zeros = score(model, name, y, said)
    yield "with 0 for each row that every tree drew, as in scikit-learn", with_zeros
    if weights is None:
        return
    scored = (weights > 0) & ~np.isnan(survey.oob[:, 0])
    if name == "accuracy":
        sizes, right = np.bincount(y, weights > 0), np.bincount(y, scored & (said.guess == y))
        recalls = right / np.maximum(np.bincount(y, scored), 1)
        yield "with each class at its full size, as in rfteach", recalls @ sizes / sizes.sum()
    said = _as_answers(model, survey.oob[scored])
    yield "without the rows of no weight, as in rfteach", score(model, name, y[scored], said)


def figure_claim(id: str, key: str) -> Claim:
    """The claim that the card's figure under this key is true."""
    rows, name = key.split("_", 1)
    title = f"{'out-of-bag' if rows == 'oob' else 'test'} {NAMES[name]}"

    def check(model: Fitted, seed: int) -> Finding:
        y, said = out_of_bag(model) if rows == "oob" else (model.test.y, model.test_answers)
        value, stated = score(model, name, y, said), model.card.get(key)
        digits = 4 if stated is None else min(max(4, len(stated.as_tuple().digits) + 1), 12)
        observed = f"The {title} is {value:z#.{digits}g}, on {len(y):,} rows."
        if stated is None:
            return measured(observed)
        claimed, leeway = f"{key} = {stated}", card.leeway(key, stated)
        tolerance = f"{leeway:.1g}, from the digits stated"

        def agrees(value: float) -> bool:
            return abs(value - float(stated)) <= leeway * (1 + 1e-9)  # a half may round either way

        if agrees(value):
            return judge(True, claimed, observed, tolerance)
        observed += f" The card says {stated}."
        for reading, other in _other_readings(model, key, value):
            if agrees(other):
                return Finding("caveat", claimed, f"{observed} It is that {reading}.", tolerance)
        return judge(False, claimed, observed, tolerance)

    check.__doc__ = (
        f"The {title} is what the card says.\n\n"
        f"{METHODS[rows]} Score the answers, and compare to as many digits as the card gives."
    )
    return answering(FIGURES, id)(check)


BY_KEY = {key: figure_claim(f"M{at}", key) for at, key in enumerate(card.FIGURES, start=14)}


@answering(FIGURES, "M24")
def recorded_evidence(model: TrainedModel, seed: int) -> Finding:
    """The figures in the model's own evidence are true.

    Work out again each part's scores and counts, the baseline, the intervals, the calibration gap,
    the out-of-bag scores and the importances.
    """
    expected, stated = _test_figures(model), model.evidence.to_dict()
    earned = _matching_survey(model).earned
    shares = earned / (earned.sum() or 1)
    expected["importances"] = dict(zip(map(repr, model.table.X), shares, strict=True))
    stated["importances"] = {repr(name): share for name, share in stated["importances"].items()}
    if stated["oob_rows"]:
        y, said = out_of_bag(model)
        expected["oob_rows"] = len(y)
        expected["oob_error"] = np.mean(y != said.guess)
        if said.p is None:
            expected |= {f"oob_{k}": v for k, v in figures.errors(y, said.guess).items()}
        else:
            expected["oob_roc_auc"] = figures.mean_auc(y, said.p, model.events)

    ledger, stated, expected = Ledger(), filled(stated), filled(expected)
    for name in [name for name in expected if name in stated and name != "curves"]:
        ledger.same(name, stated[name], expected[name], tolerance=1e-6)
    return ledger.finding("figures of the evidence")


def _test_figures(model: TrainedModel) -> dict:
    """By the audit's check of `train` itself, whose labels are text: here, each class's number."""
    y, said = model.table.y, model.answers(model.table.X)
    labels = np.char.zfill(y.astype(str), 3) if model.classes else y
    event = f"{model.events[0]:03}" if len(model.classes) == 2 else None
    options = replace(model.evidence.options, positive_label=event)
    case = Case(model.table.X, labels, options, {}, model.relation.blocks, model.relation.times)
    p = said.guess[:, None] if said.p is None else said.p
    with np.errstate(all="ignore"):  # an interval from one row, which the evidence leaves out
        return scored_parts(case, model.parts._asdict(), p)
