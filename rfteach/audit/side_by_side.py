"""Several forests' audits in one table."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from .checks import Claim, Finding
from .report import SCOPE, Report, badge, table
from .runner import Ids, Progress, choose, run
from .subjects import load


@dataclass(frozen=True, repr=False)
class SideBySide:
    """Reports on the same claims, one for each subject."""

    reports: Sequence[Report]

    @property
    def names(self) -> list[str]:
        """The subjects' names."""
        return [report.subject.name for report in self.reports]

    def rows(self) -> list[tuple[Claim, list[Finding]]]:
        """Each claim, with a finding for each subject."""
        rows = zip(*self.reports, strict=True)
        return [(row[0].claim, [result.finding for result in row]) for row in rows]

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON can hold it."""
        return {"reports": [report.to_dict() for report in self.reports]}

    def text(self) -> str:
        """The table, then the evidence wherever a claim does not simply hold."""
        notes = [
            textwrap.fill(f"{claim.id} {name}: {found.observed}", 100, subsequent_indent="    ")
            for claim, findings in self.rows()
            for name, found in zip(self.names, findings, strict=True)
            if found.verdict != "holds"
        ]
        records = [report.record() for report in self.reports]
        return "\n".join([self._grid(), "", *notes, "", *records, SCOPE])

    def _grid(self) -> str:
        def line(id: str, cells: list[str], statement: str) -> str:
            padded = (c.ljust(max(13, len(n))) for c, n in zip(cells, self.names, strict=True))
            return f"{id:<4} {'  '.join(padded)}  {textwrap.shorten(statement, 50)}"

        rows = [line(c.id, [f.verdict for f in found], c.statement) for c, found in self.rows()]
        return "\n".join([line("", self.names, "The claim"), *rows])

    def __repr__(self) -> str:
        return f"{self._grid()}\n{SCOPE}"

    def _repr_html_(self) -> str:
        def cell(found: Finding) -> str:
            return badge(found) + f"<br>{escape(found.observed)}" * (found.verdict != "holds")

        rows = [(escape(c.id), escape(c.statement), *map(cell, found)) for c, found in self.rows()]
        return table(("", "The claim", *self.names), rows, SCOPE)


def compare(
    subjects: Sequence[Any], ids: Ids = None, seed: int = 1, progress: Progress = iter
) -> SideBySide:
    """Check the same behaviours, by default all of them, on each of these subjects."""
    if not isinstance(subjects, list | tuple) or not subjects:
        raise ValueError('subjects must be a list, such as ["rfteach", "sklearn"]')
    claims, forests = choose(ids, behaviours_only=True), [load(subject) for subject in subjects]
    if statements := [claim.id for claim in claims if not claim.is_behaviour]:
        raise ValueError(f"{statements[0]} does not depend on the subject, so check it on its own")
    return SideBySide([run(claims, forest, seed, progress) for forest in forests])
