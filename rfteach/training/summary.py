"""Evidence in a few rounded lines, as text and as a notebook's HTML."""

import textwrap
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evidence import Evidence

_HTML = """\
<div class="rfteach-evidence">
<p><b>{{ headline }}</b></p>
<table style="margin-left:0">
<thead><tr>{% for cell in table[0] %}<th>{{ cell }}</th>{% endfor %}</tr></thead>
<tbody>{% for row in table[1:] %}
<tr{% if row[0] == "test" %} style="font-weight:bold"{% endif %}>\
{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>{% endfor %}
</tbody></table>
<p>{{ notes | join("<br>" | safe) }}</p>
{% for warning in warnings %}<p style="border-left:4px solid #E69F00;padding-left:.6em">\
<b>{{ warning.code }}:</b> {{ warning.message }}</p>
{% endfor %}</div>"""


def headline(evidence: "Evidence") -> str:
    """The task, and the label that counts as positive."""
    e = evidence
    what = f"{len(e.classes)} classes" if e.classes else "a number"
    if e.positive_label is not None:
        what = f"positive label {e.positive_label!r}"
    trees, columns = _count(e.options.tree_count, "tree"), _count(len(e.importances), "column")
    return f"{e.task.capitalize()} of {e.target!r} ({what}): {trees} on {columns}."


def table(evidence: "Evidence") -> list[list[str]]:
    """The scores, a row for each group of rows, under a row of headings."""
    e = evidence
    if e.classes:
        names = {"roc_auc": "ROC AUC", "brier": "Brier", "accuracy": "accuracy"}
        oob = [e.oob_roc_auc, None, None if e.oob_error is None else 1 - e.oob_error]
    else:
        names, oob = {"r2": "R²", "rmse": "RMSE", "mae": "MAE"}, [e.oob_r2, e.oob_rmse, e.oob_mae]
    splits = {"train": e.train, "validation": e.validation, "test": e.test, "no model": e.baseline}
    rows = [(name, s.rows, [getattr(s, field) for field in names]) for name, s in splits.items()]
    rows.insert(1, ("out of bag", e.oob_rows, oob))
    body = [[name, f"{count:,}", *map(_figure, values, names)] for name, count, values in rows]
    return [["", "rows", *names.values()], *body]


def notes(evidence: "Evidence") -> list[str]:
    """What the table does not say, a sentence each."""
    e, test = evidence, evidence.test
    guess = "the commonest class" if e.classes else "the mean"
    lines = [f'"No model" guesses {guess} for every test row.']
    if e.classes:
        oob = "" if e.oob_error is None else f"Out-of-bag error {e.oob_error:.1%}. "
        lines.append(f"{oob}Probabilities are {'' if e.calibrated else 'not '}calibrated.")
    if test.true_positives is not None:
        lines.append(
            f"At threshold {e.options.decision_threshold:g} the test rows give: "
            f"caught {test.true_positives:,}, missed {test.false_negatives:,}, "
            f"false alarms {test.false_positives:,}, rightly passed {test.true_negatives:,}."
        )
    if used := [f"{name} {share:.0%}" for name, share in e.importances.items() if share][:4]:
        lines.append(f"Most important columns: {', '.join(used)}.")
    left_out = [f"{name} ({reason})" for name, reason in e.left_out.items()]
    if e.rows_without_target:
        left_out.append(f"{_count(e.rows_without_target, 'row')} with no target")
    if left_out:
        lines.append(f"Left out: {', '.join(left_out)}.")
    return lines


def as_text(evidence: "Evidence") -> str:
    """For a terminal."""
    rows = table(evidence)
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    grid = [row[0].ljust(10) + "".join(map(str.rjust, row[1:], widths[1:])) for row in rows]
    cautions = [f"Warning {warning.code}: {warning.message}" for warning in evidence.warnings]
    prose = [
        textwrap.fill(line, 100, subsequent_indent="  ", break_on_hyphens=False)
        for line in notes(evidence) + cautions
    ]
    lines = "\n".join([headline(evidence), "", *grid, "", *prose]).split("\n")
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def as_html(evidence: "Evidence") -> str:
    """For a notebook, and the top of the report."""
    from jinja2 import Template
    from markupsafe import escape

    def inert(text: Any) -> Any:
        # A notebook would read what lies between two dollar signs as a formula.
        page = escape(text)
        return type(page)(str(page).replace("$", "<span>$</span>"))

    parts = {"headline": headline(evidence), "table": table(evidence), "notes": notes(evidence)}
    template = Template(_HTML, autoescape=True, finalize=inert)
    return template.render(parts, warnings=evidence.warnings)


def _figure(value: float | None, name: str) -> str:
    if value is None:
        return "-"
    if name in ("rmse", "mae"):  # these are in the target's units, of any size
        return f"{value:,.0f}" if 1000 <= value < 1e12 else f"{value:#.4g}"
    return f"{value:z.3f}"


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
