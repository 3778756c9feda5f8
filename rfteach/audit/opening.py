"""What a report opens with, in any form: what was audited, found wrong and left unchecked."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..training.wording import count
from .checks import Claim, Finding
from .protocol import Subject

Results = Sequence[tuple[Claim, Finding]]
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


def findings(results: Results, judged: Callable[[Claim], str]) -> list[Part]:
    """The first two parts are always there, since an empty one is news too.

    `judged` names the forest that a claim is about.
    """
    wrong, unchecked = Part("What was found wrong", []), Part("What could not be checked", [])
    departures = Part("Declared departures", [])
    doubtful = Part("What holds only in part, or is unsettled", [])
    conventions = Part("Conventions, which fail nothing", [])
    homes = {  # by verdict: where it goes, and the words that lead to its evidence
        "refuted": (wrong, "Refuted"),
        "differs": (wrong, "Not so for {forest}"),
        "error": (unchecked, "The check crashed"),
        "not-checkable": (unchecked, "Not checked"),
        "departs": (departures, "Not so for {forest}"),
        "caveat": (doubtful, "We found"),
        "inconclusive": (doubtful, "We found"),
        "convention": (conventions, "We found"),
    }
    for claim, finding in results:
        if finding.departure_gone:
            wrong.entries.append(_entry(claim, GONE))
        if finding.our_fault:
            wrong.entries.append(Entry(claim.id, finding.observed, claim.id))
        if finding.verdict in homes:
            home, lead = homes[finding.verdict]
            found = f"{lead.format(forest=judged(claim))}: {finding.evidence}"
            home.entries.append(_entry(claim, found))
        if finding.unchecked:
            unchecked.entries.append(_entry(claim, f"Checked in part. {finding.unchecked}"))
    return [wrong, unchecked, *(p for p in (departures, doubtful, conventions) if p.entries)]


def audited(results: Results, subject: Subject) -> Part:
    """The forest, if any check watched it, and the documents."""
    entries = []
    if watched := sum(claim.is_behaviour for claim, _ in results):
        text = f"A forest, watched from outside in {count(watched, 'check')}."
        entries.append(Entry(subject.name, f"{text} {subject.note}".strip()))
    sources = Counter((claim.source, claim.document) for claim, _ in results)
    for (source, document), claims in sources.items():
        text = f"{document.about} {count(claims, 'claim')}. {document.scope}".strip()
        entries.append(Entry(source or "Your own claims", text, address=document.address))
    return Part("What was audited", entries)


def _entry(claim: Claim, found: str) -> Entry:
    """Who says what, and what was seen: enough to be read without the rest of the report."""
    source = claim.document.short or claim.source
    says = f"{source}, in our words: {claim.statement}" if source else claim.statement
    return Entry(claim.id, says, claim.id, found=found)
