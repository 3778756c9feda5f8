"""What is checked of a fitted model. Each check takes a `Fitted`, and the seed."""

from collections.abc import Callable

from ...checks import Chart, Check, Claim, Finding, behaviour, judge

WHAT = "What is it?"
WHENCE = "Did it come from this table?"
HONEST = "Is the test honest?"
FIGURES = "Are the figures true?"
CALIBRATED = "Is it calibrated?"


def answering(question: str, id: str) -> Callable[[Check], Claim]:
    """Make a claim that helps to answer one of the five questions."""
    return behaviour(id, section=question, lesson="21_auditing_a_model")


def measured(observed: str, chart: Chart | None = None) -> Finding:
    """What was found, where the card says nothing."""
    return Finding("measured", "", observed, "", chart)


def against(card: dict, key: str, agrees: object, observed: str, **notes: str) -> Finding:
    """The verdict on the card's statement, if it makes one."""
    if key not in card:
        return measured(observed)
    claimed = f"{key} = {str(card[key]).lower()}"
    observed += "" if agrees else f" The card says {claimed}."
    return judge(agrees, claimed, observed, "exact", None, **notes)
