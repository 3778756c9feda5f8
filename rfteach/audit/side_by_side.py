"""Several forests' audits in one table."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from .checks import Claim, Finding
from .report import Report, anchor, badge, link, paragraph, table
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
        """Each subject's opening, which has the evidence against it, and then the table."""
        openings = [f"{report.opening_text()}\n" for report in self.reports]
        records = [report.record() for report in self.reports]
        return "\n".join([*openings, self._grid(), "", *records])

    def _grid(self) -> str:
        def line(id: str, cells: list[str], statement: str) -> str:
            padded = (c.ljust(max(13, len(n))) for c, n in zip(cells, self.names, strict=True))
            return f"{id:<4} {'  '.join(padded)}  {textwrap.shorten(statement, 50)}"

        rows = [line(c.id, [f.verdict for f in found], c.statement) for c, found in self.rows()]
        return "\n".join([line("", self.names, "The claim"), *rows])

    def __repr__(self) -> str:
        briefs = [" ".join(report.brief(lambda entry: entry.name)) for report in self.reports]
        return "\n".join([*briefs, self._grid(), self.reports[0].scope]).strip()

    def _repr_html_(self) -> str:
        def cell(found: Finding) -> str:
            return badge(found) + f"<br>{escape(found.evidence)}" * (found.verdict != "holds")

        rows = [(anchor(c.id), escape(c.statement), *map(cell, found)) for c, found in self.rows()]
        above = "".join(paragraph(report.brief(link)) for report in self.reports)
        return above + table(("", "The claim", *self.names), rows, self.reports[0].scope)


def compare(
    subjects: Sequence[Any],
    ids: Ids = None,
    seed: int = 1,
    progress: Progress = iter,
    *,
    strict: bool = False,
) -> SideBySide:
    """Check the same behaviours on a list of `subjects`, and return their reports side by side.

    `ids` names the behaviours, by default all. Each subject, `seed`, `progress` and `strict` are as
    for `run`. The result shows as one table, and has a `Report` for each subject in `.reports`.
    """
    if not isinstance(subjects, list | tuple) or not subjects:
        raise ValueError('subjects must be a list, such as ["rfteach", "sklearn"]')
    forests = [load(subject) for subject in subjects]
    claims = choose(ids, forests, behaviours_only=True)
    if statements := [claim.id for claim in claims if not claim.is_behaviour]:
        raise ValueError(f"{statements[0]} does not depend on the subject, so check it on its own")
    return SideBySide([run(claims, forest, seed, progress, strict=strict) for forest in forests])
