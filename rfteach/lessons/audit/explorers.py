"""Explorers of the audit. The checks run once, beforehand; a control only reads their results."""

from functools import cache

from ipywidgets import Widget

from ... import audit
from ...audit.report import Report
from ...plots.style import panels
from ..explorer import Explorer, choice
from .plots import verdict_board

__all__ = ["bug_hunt", "claim_browser"]

# Whole families, or single ids. A claim that rests on our forest is slow too: all its checks run.
SLOW = ("F", "R", "S", "J03", "J04", "J21", "J22")


@cache
def _quick_claims() -> Report:
    claims = audit.catalogue().values()
    return audit.run([c for c in claims if not (c.rests_on_forest or c.id.startswith(SLOW))])


@cache
def _mystery_report(number: int) -> Report:
    return audit.run(subject=audit.mystery(number))


def _menu(label: str, report: Report) -> Widget:
    """A menu of the claims, open at the first that does not hold."""
    doubted = [id for id, verdict in report.verdicts.items() if verdict not in ("holds", "departs")]
    start = [*doubted, *report.verdicts][0]
    return choice(label, start, [(f"{c.id} {c.statement}", c.id) for c, _ in report])


def _evidence(report: Report, id: str) -> str:
    claim, finding = next(result for result in report if result.claim.id == id)
    return f"{id}: {claim.statement} Verdict: {finding.verdict}. {finding.evidence}"


def claim_browser(report: Report | None = None) -> Explorer:
    """Browse a `report` from `rf.audit.run`, or else the claims that are quick to check."""
    shown = _quick_claims() if report is None else report
    if not isinstance(shown, Report) or not shown.results:
        raise ValueError("report must be a result of rf.audit.run, with at least one claim")
    (ax,) = panels(1, (10, 4))

    def draw(claim: str) -> str:
        verdict_board(shown, claim, ax)
        return _evidence(shown, claim)

    return Explorer([ax], draw, claim=_menu("Claim", shown))


def bug_hunt(number: int = 25) -> Explorer:
    """Read the checks on the mystery forest with this `number`, from 1 up, and name its bug."""
    forest, report = audit.mystery(number), _mystery_report(number)
    (ax,) = panels(1, (10, 3.6))

    def draw(check: str, guess: str) -> str:
        verdict_board(report, check, ax)
        if guess == forest.bug:
            return f"Right: the bug is in the step {forest.step}. {_evidence(report, check)}"
        return "Not that bug. " * bool(guess) + _evidence(report, check)

    bugs = [(broken.bug, broken.bug) for broken in audit.broken_forests().values()]
    return Explorer(
        [ax],
        draw,
        check=_menu("Check", report),
        guess=choice("Your guess", "", [("No guess yet", ""), *bugs]),
    )
