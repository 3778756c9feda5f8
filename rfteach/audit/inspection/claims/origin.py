"""Did it come from this table?"""

import numpy as np

from ....training.wording import count
from ...checks import Finding, NotCheckable, judge
from ..fitted import Fitted
from ..survey import Survey
from ..trained import TrainedModel
from . import WHENCE, against, answering

FEW = 10  # suspects; more than these point at nothing
MOST_HASHED = 2**31  # bytes, in the search for one changed label: a few seconds


@answering(WHENCE, "M07")
def row_count(model: Fitted, seed: int) -> Finding:
    """It learnt from as many rows as the card says.

    Read the forest's record of the rows that its bags were drawn from. Without one, count the
    table's rows that have a target.
    """
    rows, listed = model.training_rows, len(model.table)
    observed = f"The table has {count(listed, 'row')} with a target."
    if rows != listed:
        observed += f" The trees' bags were drawn from {rows:,}."
    unchecked = "Only the table was counted, not the model's rows." * (not model.known_forests)
    agrees = rows == model.card.get("training_rows")
    return against(model.card, "training_rows", agrees, observed, unchecked=unchecked)


@answering(WHENCE, "M08")
def leaves_can_be_filled(model: Fitted, seed: int) -> Finding:
    """The table has the rows that each leaf needs, in whatever order.

    Send every row down every tree. A leaf must be reached by as many rows as it records, with each
    class that it holds or, in regression, with targets on both sides of its value.
    """
    surveys = model.surveys
    leaves, unfilled = sum(s.leaves for s in surveys), sum(s.unfilled for s in surveys)
    if not unfilled:
        return judge(True, "every leaf", f"The table can fill all {leaves:,} leaves.")
    observed = f"In no order can the table's rows fill {unfilled:,} of the {leaves:,} leaves."
    reaches = np.sum([survey.in_unfilled for survey in surveys], axis=0)
    runner_up, most = np.sort(np.append(reaches, 0))[-2:]
    if most == unfilled > runner_up:
        observed += f" Only {model.table.named([reaches.argmax()])} reaches them all."
    return judge(False, "every leaf", observed)


@answering(WHENCE, "M09")
def bags_give_the_leaves(model: Fitted, seed: int) -> Finding:
    """The trees grew on these rows, in this order.

    Draw each tree's bag again from its seed, send it down the tree, and compare each leaf's rows,
    draws and value with what arrives.
    """
    surveys, claimed = model.surveys, "every leaf holds what its bag puts there"
    for survey in surveys:
        if survey.no_bags:
            raise NotCheckable(survey.no_bags)
        if len(survey.rows) != survey.forest.n_rows:
            observed = f"The bags were drawn from {survey.forest.n_rows:,} rows, but this table"
            return judge(False, claimed, f"{observed} gives the forest {len(survey.rows):,}.")
    leaves, wrong = sum(s.leaves for s in surveys), sum(s.wrong for s in surveys)
    observed = f"{leaves - wrong:,} of {leaves:,} leaves hold what their bags put there."
    if not wrong:
        return judge(True, claimed, observed, "rounding", unchecked=_unseen(surveys))

    # Each forest of several has rows of its own, so the one that points at fewest says most.
    suspects = min((s.suspects() for s in surveys if s.wrong), key=lambda at: len(at) or np.inf)
    if 0 < len(suspects) <= FEW:
        inferred = f"The faults point to {model.table.named(suspects)}."
    elif any(survey.unfilled for survey in surveys):
        inferred = ""
    else:
        inferred = (
            "Bags name rows by position, so the same rows in another order would look like this."
            " So could other rows; the trees do not show which."
        )
    return judge(False, claimed, observed, "rounding", inferred=inferred)


def _unseen(surveys: list[Survey]) -> str:
    """What a match leaves open."""
    drawn = np.sum([survey.drawn for survey in surveys], axis=0)
    never = int(np.sum(drawn[np.unique(np.concatenate([s.rows for s in surveys]))] == 0))
    notes = [f"The trees say nothing of the {count(never, 'row')} in no bag."] * bool(never)
    if not surveys[0].forest.bootstrapped:
        notes.append("Every tree holds every row, so the rows' order need not show.")
    if not surveys[0].forest.holds_means:
        notes.append(
            "The leaves hold medians or clipped values, so only their sizes were compared."
        )
    return " ".join(notes)


@answering(WHENCE, "M10")
def recorded_hash(model: TrainedModel, seed: int) -> Finding:
    """The table has the hash that the model's evidence records.

    Hash the names and values that were learnt from, held-out rows included. If that differs, try
    whether changing one label would restore it.
    """
    claimed = "the same SHA-256"
    if model.has_hash(model.table.y):
        return judge(True, claimed, f"The hash of all {len(model.table):,} rows matches.")
    observed = "The hash differs, so the values or the order of the rows are not the same."
    return judge(False, claimed, observed + _one_label(model))


def _one_label(model: TrainedModel) -> str:
    """The confusion tables give each class's size, and so which label became which."""
    evidence, y = model.evidence, model.table.y
    parts = evidence.train, evidence.validation, evidence.test
    recorded = sum(np.sum(part.confusion, axis=1) for part in parts if part.confusion)
    if not model.classes:
        return ""
    surplus = np.bincount(y, minlength=len(model.classes)) - recorded
    if surplus.sum() or np.abs(surplus).sum() != 2:
        return ""
    candidates, was = np.flatnonzero(y == surplus.argmax()), surplus.argmin()
    for row in candidates[: MOST_HASHED // len(model.hashed_columns)]:
        if model.has_hash(np.where(np.arange(len(y)) == row, was, y)):
            return f" It matches if {model.table.named([row])} is labelled {model.classes[was]!r}."
    now, before = model.classes[surplus.argmax()], model.classes[was]
    return f" The table has one {now!r} more than the evidence counts, and one {before!r} fewer."
