"""Evidence laid out in a few rounded lines, as text and as a notebook's HTML."""

import textwrap
from typing import Any

from . import wording
from .facts import Facts
from .wording import MEASURES, figure

_HTML = """\
<div class="rfteach-evidence tex2jax_ignore mathjax_ignore">
{% for line in verdict %}<p class="verdict"><b>{{ line }}</b></p>{% endfor %}
{% for warning in warnings %}\
<p class="warning" style="border-left:4px solid #E69F00;padding-left:.6em">\
<b>{{ warning.code }}:</b> {{ warning.message }}</p>
{% endfor %}<p>{% for label, text in account.items() %}<b>{{ label }}:</b> {{ text }}<br>\
{% endfor %}</p>
{% for table in tables %}<div style="overflow-x:auto"><table style="margin-left:0">
<thead><tr>{% for cell in table[0] %}<th scope="col">{{ cell }}</th>{% endfor %}</tr></thead>
<tbody>{% for row in table[1:] %}
<tr{% if row[0] == "test" %} class="test" style="font-weight:bold"{% endif %}>\
{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>{% endfor %}
</tbody></table></div>
{% endfor %}<p>{% for note in notes %}{{ note }}<br>{% endfor %}</p></div>"""


def scores_table(evidence: Facts) -> list[list[str]]:
    """The scores, a row for each group of rows, under a row of headings."""
    e = evidence
    if e.classes:
        names = ["roc_auc", "brier", "accuracy"]
        oob = [e.oob_roc_auc, None, None if e.oob_error is None else 1 - e.oob_error]
    else:
        names, oob = ["r2", "rmse", "mae"], [e.oob_r2, e.oob_rmse, e.oob_mae]

    def row(label: str, scores: Any) -> list[str]:
        return [label, f"{scores.rows:,}", *(figure(getattr(scores, n), n) for n in names)]

    rows = [["", "rows", *map(MEASURES.__getitem__, names)], row("train", e.train)]
    if e.oob_rows or not (e.split and e.split.related):
        rows.append(["out of bag", f"{e.oob_rows:,}", *map(figure, oob, names)])
    rows += [row("validation", e.validation), row("test", e.test)]
    if e.intervals:
        spans = [" to ".join(figure(end, n) for end in e.intervals.get(n, [])) for n in names]
        rows.append(["95% interval", "", *(span or "-" for span in spans)])
    return [*rows, row("no model", e.baseline)]


def tables(evidence: Facts) -> list[list[list[str]]]:
    """The scores and, for a rare event, what the test rows give at several thresholds."""
    heads = {
        "true_positives": "caught",
        "false_negatives": "missed",
        "false_positives": "false alarms",
        "true_negatives": "rightly passed",
    }
    counts = [[f"{r['threshold']:g}", *(f"{r[k]:,}" for k in heads)] for r in evidence.thresholds]
    return [scores_table(evidence)] + [[["threshold", *heads.values()], *counts]] * bool(counts)


def as_text(evidence: Facts) -> str:
    """For a terminal."""

    def prose(lines: list[str]) -> list[str]:
        printable = ("".join(c if c.isprintable() else "?" for c in line) for line in lines)
        return [
            textwrap.fill(line, 100, subsequent_indent="  ", break_on_hyphens=False)
            for line in printable
        ]

    def grid(rows: list[list[str]]) -> list[str]:
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]

    warnings = [f"Warning {warning.code}: {warning.message}" for warning in evidence.warnings]
    account = [f"{label}: {text}" for label, text in wording.account(evidence).items()]
    blocks = [
        prose(wording.verdict(evidence)),
        prose(account),
        *map(grid, tables(evidence)),
        prose(wording.notes(evidence) + warnings),
    ]
    return "\n\n".join(map("\n".join, blocks))


def as_html(evidence: Facts) -> str:
    """For a notebook, and the top of the report."""
    from jinja2 import Template
    from markupsafe import escape

    def inert(text: Any) -> Any:
        # A notebook would read what lies between two dollar signs as a formula.
        page = escape(text)
        return type(page)(str(page).replace("$", "<span>$</span>"))

    return Template(_HTML, autoescape=True, finalize=inert).render(
        verdict=wording.verdict(evidence),
        warnings=evidence.warnings,
        account=wording.account(evidence),
        tables=tables(evidence),
        notes=wording.notes(evidence),
    )
