"""Build build/site: the lessons from their stored outputs, the manual, and a fresh audit."""

import html
import shutil
import sys
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

import rfteach as rf
from rfteach.cli.lab import lessons
from rfteach.reports.audit import page

ROOT = Path(__file__).parents[1]
SOURCE, SITE = ROOT / "build/site-source", ROOT / "build/site"
MANUAL = (
    "course instructors audit mutants any-forest inspect own-data evidence formats rules levels "
    "jungle performance architecture api"
)


def stage_lesson(path: Path) -> None:
    """A copy with each picture's alt text where myst-nb looks for it."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt}}
                if (sentence := output.data["text/plain"]) != alt:  # an explorer's result
                    cell.outputs.append(
                        nbformat.v4.new_output("display_data", {"text/html": html.escape(sentence)})
                    )
    nbformat.write(notebook, SOURCE / "notebooks" / path.name)


def stage_audit() -> None:
    """The report as it is, and its verdicts as a page that the search can find."""
    report = rf.audit.run()
    (SOURCE / "extra").mkdir()
    (SOURCE / "extra/audit-report.html").write_text(page([report]), encoding="utf-8")
    link = '<a href="audit-report.html">The full report</a> has the evidence, pictures and code.'
    text = f"# Audit report\n\n{link}\n\n```{{raw}} html\n{report._repr_html_()}\n```\n"
    (SOURCE / "verdicts.md").write_text(text, encoding="utf-8")


def contents(caption: str, pages: list[str]) -> str:
    return "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```\n"])


def main() -> int:
    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    for name in ("docs", "figures"):
        shutil.copytree(ROOT / name, SOURCE / name)
    shutil.copy(ROOT / "CHANGELOG.md", SOURCE)
    (SOURCE / "notebooks").mkdir()
    for lesson in lessons():
        stage_lesson(lesson)
    stage_audit()
    index = (ROOT / "README.md").read_text(encoding="utf-8")
    index += contents("Lessons", [f"notebooks/{lesson.stem}" for lesson in lessons()])
    index += contents("Manual", [f"docs/{page}" for page in MANUAL.split()])
    index += contents("More", ["verdicts", "figures/README", "CHANGELOG"])
    (SOURCE / "index.md").write_text(index, encoding="utf-8")
    options = ["-q", "--fail-on-warning", "-c", str(ROOT / "docs"), "-d", str(SOURCE / ".trees")]
    return build_main([*options, f"-Dhtml_extra_path={SOURCE / 'extra'}", str(SOURCE), str(SITE)])


if __name__ == "__main__":
    sys.exit(main())
