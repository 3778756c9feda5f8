"""What a report opens with, in any form: what was audited, found wrong and left unchecked."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from .checks import Claim, Finding
from .protocol import Subject


class Audited(Protocol):
    """What an opening needs of a report."""

    @property
    def subject(self) -> Subject: ...
    def __iter__(self) -> Iterator[tuple[Claim, Finding]]: ...
    def judged(self, claim: Claim) -> str: ...


GONE = "This is declared as a departure, but the forest no longer departs. Drop the declaration."


class Entry(NamedTuple):
    """One thing in the opening: a document, a forest or a claim."""

    name: str
    text: str
    id: str = ""  # of the claim to link to
    address: str = ""
    found: str = ""  # what the claim's check saw


class Part(NamedTuple):
    """A heading of the opening, and what stands under it."""

    title: str
    entries: list[Entry]


def opening(report: Audited) -> list[Part]:
    """The first three parts are always there, since an empty one is news too."""
    titles = (
        "What was found wrong",
        "What could not be checked",
        "Declared departures",
        "What holds only in part, or is unsettled",
        "Conventions, which fail nothing",
    )
    wrong, unchecked, departures, doubtful, conventions = parts = [Part(t, []) for t in titles]
    homes = {
        "refuted": wrong,
        "differs": wrong,
        "error": unchecked,
        "not-checkable": unchecked,
        "departs": departures,
        "caveat": doubtful,
        "inconclusive": doubtful,
        "convention": conventions,
    }
    for claim, finding in report:
        if finding.departure_gone:
            wrong.entries.append(_entry(claim, GONE))
        if finding.our_fault:
            wrong.entries.append(Entry(claim.id, finding.observed, claim.id))
        if home := homes.get(finding.verdict):
            home.entries.append(_entry(claim, _evidence(report, claim, finding)))
        if finding.unchecked:
            unchecked.entries.append(_entry(claim, f"Checked in part. {finding.unchecked}"))
    always = [Part("What was audited", _audited(report)), wrong, unchecked]
    return always + [part for part in parts[2:] if part.entries]


def _audited(report: Audited) -> list[Entry]:
    entries = []
    if watched := sum(claim.is_behaviour for claim, _ in report):
        text = f"A forest, watched from outside in {_count(watched, 'check')}."
        entries.append(Entry(report.subject.name, f"{text} {report.subject.note}".strip()))
    sources = Counter((claim.source, claim.document) for claim, _ in report)
    for (source, document), count in sources.items():
        text = " ".join(
            filter(None, [document.about, f"{_count(count, 'claim')}.", document.scope])
        )
        entries.append(Entry(source or "Your own claims", text, address=document.address))
    return entries


def _entry(claim: Claim, found: str) -> Entry:
    """Who says what, and what was seen: enough to be read without the rest of the report."""
    source = claim.document.short or claim.source
    says = f"{source}, in our words: {claim.statement}" if source else claim.statement
    return Entry(claim.id, says, claim.id, found=found)


def _evidence(report: Audited, claim: Claim, finding: Finding) -> str:
    forest = report.judged(claim)
    lead = {
        "refuted": "Refuted:",
        "differs": f"Not so for {forest}:",
        "departs": f"Not so for {forest}:",
        "error": "The check crashed:",
        "not-checkable": "Not checked:",
    }.get(finding.verdict, "We found:")
    return f"{lead} {finding.evidence}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
