"""`inspect`, and the report that it gives."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..checks import VERDICTS, Claim
from ..opening import Entry, Part, findings
from ..report import Report, Result
from ..runner import settle
from .card import CLASS_SCORES, FIGURES, NUMBER_SCORES, Card, read_card

if TYPE_CHECKING:
    from ...tables.table import Source
    from .fitted import Fitted

SEED = 1  # of the samples and simulations that the checks make


def inspect(
    model: Any, train: "Source", target: str, test: "Source | None" = None, card: Card = None
) -> "Inspection":
    """Check a fitted model against its training table, its test table and its card.

    Args:
        model: A fitted estimator, what `rf.train` returns, or the path of our own model file or a
            skops file. A pickle is never opened.
        train: The table that it learnt from, as a DataFrame or a file, with its rows in the same
            order. For a model from `rf.train`, the whole table that was split.
        target: The column that it predicts.
        test: The table that it was tested on. A model from `rf.train` has its own test rows.
        card: Statements about the model, as a dict or a TOML file. A figure is checked to the
            digits given, so in a dict write "0.80" to keep the zero.

    Returns:
        A `Report`, which also lists the checks that fail.
    """
    from ...training.model import Model
    from .estimators import Estimator
    from .files import load_model
    from .trained import TrainedModel

    stated = read_card(card)
    if isinstance(model, str | os.PathLike):
        model = load_model(model)
    subject = (TrainedModel if isinstance(model, Model) else Estimator)(model, train, target, test)
    subject.card = stated
    claims = _claims(subject, keeps_evidence=isinstance(model, Model))
    return Inspection([Result(c, settle(c, subject, SEED)) for c in claims], subject, SEED)


def _claims(subject: "Fitted", keeps_evidence: bool) -> list[Claim]:
    """Those that suit this kind of model. A card that states any other is bad input."""
    from .claims import calibration, honesty, origin, scores, shape

    names = CLASS_SCORES if subject.classes else NUMBER_SCORES
    unsuited = [key for key, name in FIGURES.items() if name not in names]
    unsuited += [] if subject.classes else ["calibrated"]
    if stated := [key for key in unsuited if subject.card.get(key, False) is not False]:
        predicts = "classes" if subject.classes else "a number"
        raise ValueError(f"The card gives {stated[0]}, but the model predicts {predicts}")

    modules = shape, origin, honesty, scores
    claims = [each for module in modules for each in vars(module).values() if type(each) is Claim]
    claims += [claim for key, claim in scores.BY_KEY.items() if key not in unsuited]
    claims += [calibration.calibration] if subject.classes else []
    left_out = [] if keeps_evidence else [origin.recorded_hash, scores.recorded_evidence]
    return sorted((claim for claim in claims if claim not in left_out), key=lambda claim: claim.id)


@dataclass(frozen=True, repr=False)
class Inspection(Report):
    """A report on a fitted model. Its claims are grouped under five questions."""

    subject: "Fitted"

    title = "Inspection report"
    introduction = (
        "An inspection checks a fitted model against its training table, its test rows and its"
        " card, which is a list of statements about it."
    )
    kinds = ""
    meanings = VERDICTS | {
        "caveat": "It holds only in part, or by another convention.",
        "differs": "The evidence contradicts the claim.",
        "not-checkable": "The model or the tables do not show it.",
    }

    def judged(self, claim: Claim) -> str:
        return "this model"

    def opening(self) -> list[Part]:
        """As any report's, but for what was inspected, and then an answer to each question."""
        wrong, unchecked, *others = findings(self.results, self.judged)
        inspected = Part("What was inspected", [Entry(self.subject.name, self._inputs())])
        questions = dict.fromkeys(claim.section for claim, _ in self)
        answers = Part("The questions", [self._answer(question) for question in questions])
        return [inspected, wrong, _by_reason(unchecked), *others, answers]

    def _inputs(self) -> str:
        model, keys = self.subject, ", ".join(self.subject.card)
        task = f"{len(model.classes)} classes" if model.classes else "a number"
        tables = f"a training table of {len(model.table):,} rows"
        if model.given_test is not None:
            tables += f" and a test table of {len(model.given_test):,}"
        card = f"Its card states {keys}." if keys else "There is no card."
        return f"It predicts {task}, and comes with {tables}. {card}"

    def _answer(self, question: str) -> Entry:
        own = Report([each for each in self if each.claim.section == question], self.subject, SEED)
        counts = ", ".join(f"{verdict} {count}" for verdict, count in own.counts.items())
        lead = f"Fails on {', '.join(own.failures)}. " * bool(own.failures)
        seen = [found.observed for _, found in own if found.verdict in ("holds", "measured")]
        return Entry(question, f"{lead}Checks: {counts}.", found=" ".join(seen))


def _by_reason(part: Part) -> Part:
    """One entry for all the checks that lack the same thing, such as a test table."""
    alike: dict[str, list[Entry]] = {}
    for entry in part.entries:
        alike.setdefault(entry.found, []).append(entry)
    entries = []
    for reason, (first, *others) in alike.items():
        ids = ", ".join(entry.id for entry in (first, *others))
        entries.append(Entry(ids, reason, first.id) if others else first)
    return Part(part.title, entries)
