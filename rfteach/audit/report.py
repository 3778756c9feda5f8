"""The results of an audit: a table in a notebook, text on a terminal, and JSON."""

import importlib
import inspect
import platform
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from html import escape
from importlib.metadata import version
from typing import Any, NamedTuple

from .. import __version__
from .checks import VERDICTS, Claim, Finding
from .opening import Entry, Part, audited, findings
from .protocol import Subject

NO_FORMULAS = "tex2jax_ignore mathjax_ignore"  # or MathJax reads dollar signs as a formula
# Pale grounds under dark text read in any theme; the verdict's name is always there too.
TINTS = {
    "holds": "#c9ebdc",
    "caveat": "#fbeab8",
    "inconclusive": "#f0ead6",
    "refuted": "#f8cdb4",
    "differs": "#ead0e6",
    "departs": "#cfe3f5",
    "convention": "#dfeaf0",
    "measured": "#eef3f8",
    "not-checkable": "#e4e4e4",
    "error": "#ff9d9d",
}


class Result(NamedTuple):
    """A claim and what its check found."""

    claim: Claim
    finding: Finding


@dataclass(frozen=True, repr=False)
class Report:
    """An audit's results. `report["G05"]` is one `Finding`.

    Attributes:
        results: A (claim, finding) pair for each check, which a loop over the report also gives.
        subject: The forest that was watched.
        seed: The checks' seed.
        strict: Whether a check that could not run counts as a failure.
    """

    results: list[Result]
    subject: Subject
    seed: int
    strict: bool = False

    # The words that differ from one kind of report to another.
    title = "Audit report"
    introduction = (
        "An audit cuts a document into claims, puts each in its own words, and runs a check that"
        " computes a verdict."
    )
    kinds = (
        "A statement judges a document. A behaviour judges the audited forest, by what a document"
        " says that a forest does. A self-check judges rfteach, the program that wrote this report."
    )
    meanings = VERDICTS

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, id: str) -> Finding:
        return {claim.id: finding for claim, finding in self}[id]

    @property
    def verdicts(self) -> dict[str, str]:
        """Each claim's verdict, by id."""
        return {claim.id: finding.verdict for claim, finding in self}

    @property
    def counts(self) -> dict[str, int]:
        """How many claims got each verdict that occurs."""
        counts = Counter(self.verdicts.values())
        return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}

    @property
    def failures(self) -> list[str]:
        """The ids whose finding fails and, if `strict`, those whose check could not run."""
        return [
            claim.id
            for claim, finding in self
            if finding.fails or (self.strict and finding.verdict == "not-checkable")
        ]

    @property
    def outcome(self) -> str:
        """What fails the audit, if anything does."""
        if self.failures:
            rule = " A check that could not run counts too." * self.strict
            return f"The audit fails on {', '.join(self.failures)}.{rule}"
        if refuted := self.counts.get("refuted"):
            return f"No check fails. Of the documents' own claims, the evidence refutes {refuted}."
        return "No check fails."

    @property
    def scope(self) -> str:
        """What these verdicts must not be taken to say."""
        return " ".join(filter(None, dict.fromkeys(claim.document.scope for claim, _ in self)))

    def judged(self, claim: Claim) -> str:
        """What to call the forest that `claim` is about."""
        return self.subject.name if claim.is_behaviour else "rfteach"

    def opening(self) -> list[Part]:
        """What was audited, what was found wrong and what could not be checked."""
        return [audited(self.results, self.subject), *findings(self.results, self.judged)]

    def only(self, *verdicts: str) -> "Report":
        """A report of just the claims that got one of these `verdicts`."""
        if unknown := set(verdicts) - set(VERDICTS):
            raise ValueError(f"verdicts are {', '.join(VERDICTS)}, not {min(unknown)!r}")
        kept = [result for result in self if result.finding.verdict in verdicts]
        return replace(self, results=kept)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON can hold it."""
        claims = [
            {name: getattr(claim, name) for name in ("id", "statement", "source", "section")}
            | {"place": claim.place, "address": claim.document.address}
            | {"kind": claim.kind, "method": claim.method}
            | asdict(finding)
            | {"lesson": claim.lesson, "code": self.code(claim)}
            for claim, finding in self
        ]
        summary = {title: [e._asdict() for e in entries] for title, entries in self.opening()}
        first = {"summary": summary, "failures": self.failures, "strict": self.strict}
        record = {"subject": self.subject.name, "seed": self.seed, "versions": self.versions()}
        return {**first, **record, "scope": self.scope, "counts": self.counts, "claims": claims}

    def code(self, claim: Claim) -> list[dict[str, Any]]:
        """A list of the files and lines of ours that the check of this `claim` called.

        It is empty for a behaviour of another subject, which runs its own code.
        """
        ours = self.subject.name == "rfteach" or not claim.is_behaviour
        return locate(claim.code) if ours else []

    def versions(self) -> dict[str, str]:
        """The software that gave these results."""
        names = "numpy", "pandas", "scipy", "numba", "scikit-learn"
        first = {"rfteach": __version__, "python": platform.python_version()}
        return first | {name: version(name) for name in names} | self.subject.versions()

    def opening_text(self) -> str:
        """The opening and the outcome, for a terminal."""
        lines = []
        for title, entries in self.opening():
            lines += [title, *(map(_bullet, entries) if entries else ["  Nothing."]), ""]
        return "\n".join([*lines, _wrap("", self.outcome)])

    def text(self) -> str:
        """The opening, each claim with its evidence, then the totals and the record of the run."""
        lines = [self.opening_text(), "", "The evidence", ""]
        for claim, finding in self:
            lines.append(_wrap(f"{claim.id} {finding.verdict:<14}", claim.statement))
            lines += [_wrap(f"    {k.lower():<13} ", v) for k, v in _details(claim, finding) if v]
            lines.append("")
        totals = [f"  {v} {count}: {self.meanings[v]}" for v, count in self.counts.items()]
        return "\n".join([*lines, "Verdicts", *totals, "", self.record()])

    def record(self) -> str:
        """The subject, the seed and the software, in a sentence."""
        software = ", ".join(f"{name} {number}" for name, number in self.versions().items())
        return _wrap("", f"Subject {self.subject.name}, seed {self.seed}; {software}.")

    def brief(self, show: Callable[[Entry], str]) -> list[str]:
        """The opening's first three parts, a line each. `show` turns an entry into its text."""
        labels = "Audited", "Found wrong", "Not checked"
        return [
            f"{label}: {'; '.join(dict.fromkeys(map(show, part.entries))) or 'nothing'}."
            for label, part in zip(labels, self.opening(), strict=False)
        ]

    def __repr__(self) -> str:
        if not self.results:
            return "No claims."
        lines = [_wrap("", line) for line in self.brief(lambda entry: entry.name)]
        for claim, finding in self:
            lines.append(_wrap(f"{claim.id} {finding.verdict:<14}", claim.statement))
            lines.append(_wrap(f"    {'we found':<14}", finding.evidence))
        return "\n".join([*lines, self.scope]).strip()

    def _repr_html_(self) -> str:
        rows = [
            (anchor(claim.id), escape(claim.statement), badge(found), escape(found.evidence))
            for claim, found in self
        ]
        above = paragraph(self.brief(link)) if rows else ""
        return above + table(("", "The claim", "Verdict", "What we found"), rows, self.scope)


def _details(claim: Claim, finding: Finding) -> list[tuple[str, str]]:
    return [
        ("source", claim.citation),
        ("address", claim.document.address),
        ("method", claim.method),
        ("claimed", finding.claimed),
        ("observed", finding.observed),
        *finding.notes.items(),
        ("tolerance", finding.tolerance),
    ]


def _wrap(label: str, text: str) -> str:
    # Words stay whole, so that an address can be followed.
    lines = textwrap.wrap(text, 100 - len(label), break_long_words=False, break_on_hyphens=False)
    return label + f"\n{' ' * len(label)}".join(lines)


def _bullet(entry: Entry) -> str:
    name = f"{entry.name}, {entry.address}" if entry.address else entry.name
    lines = [_wrap("  - ", f"{name} - {entry.text}"), _wrap("    ", entry.found)]
    return "\n".join(lines).rstrip()


def link(entry: Entry) -> str:
    """The entry's name as HTML, linked to its claim or its document."""
    target = f"#{entry.id}" if entry.id else entry.address
    return f'<a href="{escape(target)}">{escape(entry.name)}</a>' if target else escape(entry.name)


def anchor(id: str) -> str:
    """A claim's id, as the target of `link`."""
    return f'<span id="{escape(id)}">{escape(id)}</span>'


def paragraph(lines: Iterable[str]) -> str:
    """Small print above a notebook's table. The lines are HTML already."""
    return f'<p class="{NO_FORMULAS}"><small>{" ".join(lines)}</small></p>\n'


def badge(finding: Finding) -> str:
    """The verdict on its colour, with its meaning as a tooltip."""
    style = f"background:{TINTS[finding.verdict]};color:#111;padding:2px 6px;white-space:nowrap"
    return f'<b style="{style}" title="{VERDICTS[finding.verdict]}">{finding.verdict}</b>'


def table(head: Sequence[str], rows: Iterable[Sequence[str]], note: str) -> str:
    """A notebook's table. The cells of `rows` are HTML already."""

    def row(tag: str, cells: Iterable[str]) -> str:
        inner = "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells)
        return f"<tr>{inner}</tr>\n"

    body = "".join(row("td", cells) for cells in rows)
    foot = f"<small>{escape(note)}</small>" if note else ""
    start = f'<table class="{NO_FORMULAS}" style="table-layout:auto">'
    return f"{start}<thead>{row('th', map(escape, head))}</thead>\n{body}</table>{foot}"


def locate(code: str) -> list[dict[str, Any]]:
    """The file and lines of each "module:name" in rfteach, read from the code as it is now."""
    places = []
    for module, _, name in (place.partition(":") for place in code.split()):
        found: Any = importlib.import_module(f"rfteach.{module}")
        for part in name.split("."):
            found = getattr(found, part)
        lines, first = inspect.getsourcelines(getattr(found, "py_func", found))
        file = f"rfteach/{module.replace('.', '/')}.py"
        places.append({"name": name, "file": file, "first": first, "last": first + len(lines) - 1})
    return places
