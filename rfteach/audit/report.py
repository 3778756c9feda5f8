"""The results of an audit: a table in a notebook, text on a terminal, and JSON."""

import importlib
import inspect
import platform
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from html import escape
from importlib.metadata import version
from typing import Any, NamedTuple

from .. import __version__
from .checks import VERDICTS, Claim, Finding
from .protocol import Subject

SCOPE = "Nothing here examines Jube's own code."
# Pale grounds under dark text read in any theme; the verdict's name is always there too.
TINTS = {
    "holds": "#c9ebdc",
    "caveat": "#fbeab8",
    "refuted": "#f8cdb4",
    "differs": "#ead0e6",
    "not-checkable": "#e4e4e4",
    "error": "#ff9d9d",
}


class Result(NamedTuple):
    """A claim and what its check found."""

    claim: Claim
    finding: Finding


@dataclass(frozen=True, repr=False)
class Report:
    """An audit's results. `report["G05"]` is one finding."""

    results: list[Result]
    subject: Subject
    seed: int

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
        """The ids whose check crashed or whose behaviour differs. A refutation is no failure."""
        return [id for id, verdict in self.verdicts.items() if verdict in ("differs", "error")]

    def only(self, *verdicts: str) -> "Report":
        """The part of the report with these verdicts."""
        if unknown := set(verdicts) - set(VERDICTS):
            raise ValueError(f"verdicts are {', '.join(VERDICTS)}, not {min(unknown)!r}")
        kept = [result for result in self if result.finding.verdict in verdicts]
        return Report(kept, self.subject, self.seed)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON can hold it."""
        ours = self.subject.name == "rfteach"
        claims = [
            {name: getattr(claim, name) for name in ("id", "statement", "source", "section")}
            | {"kind": "behaviour" if claim.is_behaviour else "statement", "method": claim.method}
            | asdict(finding)
            | {"lesson": claim.lesson, "code": locate(claim.code) if ours else []}
            for claim, finding in self
        ]
        record = {"subject": self.subject.name, "seed": self.seed, "versions": self.versions()}
        return {**record, "scope": SCOPE, "counts": self.counts, "claims": claims}

    def versions(self) -> dict[str, str]:
        """The software that gave these results."""
        names = "numpy", "pandas", "scipy", "numba", "scikit-learn"
        first = {"rfteach": __version__, "python": platform.python_version()}
        return first | {name: version(name) for name in names} | self.subject.versions()

    def text(self) -> str:
        """Each claim with its evidence, then the totals and the record of the run."""
        lines = []
        for claim, finding in self:
            lines.append(_wrap(f"{claim.id} {finding.verdict:<14}", claim.statement))
            for name in ("claimed", "observed", "tolerance"):
                if value := getattr(finding, name):
                    lines.append(_wrap(f"    {name:<14}", value))
            lines.append("")
        totals = ", ".join(f"{verdict} {count}" for verdict, count in self.counts.items())
        return "\n".join([*lines, f"Verdicts: {totals}.", self.record(), SCOPE])

    def record(self) -> str:
        """The subject, the seed and the software, in a sentence."""
        software = ", ".join(f"{name} {number}" for name, number in self.versions().items())
        return _wrap("", f"Subject {self.subject.name}, seed {self.seed}; {software}.")

    def _note(self) -> str:
        watched = any(claim.is_behaviour for claim, _ in self)
        return f"Forest audited: {self.subject.name}. {SCOPE}" if watched else ""

    def __repr__(self) -> str:
        lines = [
            _wrap(f"{claim.id} {finding.verdict:<14}", claim.statement)
            + "\n"
            + _wrap(f"    {'we found':<14}", finding.observed)
            for claim, finding in self
        ]
        return "\n".join([*lines, self._note()]).strip() or "No claims."

    def _repr_html_(self) -> str:
        rows = [
            (escape(claim.id), escape(claim.statement), badge(found), escape(found.observed))
            for claim, found in self
        ]
        return table(("", "The claim", "Verdict", "What we found"), rows, self._note())


def _wrap(label: str, text: str) -> str:
    return textwrap.fill(text, 100, initial_indent=label, subsequent_indent=" " * len(label))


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
    # The classes stop MathJax from reading a pair of dollar signs as a formula.
    start = '<table class="tex2jax_ignore mathjax_ignore" style="table-layout:auto">'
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
