"""Build build/site: the lessons from their stored outputs, their decks, the manual, and an audit.

An argument sets about how many frames of each explorer are recorded.
"""

import shutil
import sys
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

import rfteach as rf
from rfteach.audit.report import badge
from rfteach.cli.lab import lessons
from rfteach.cli.slides import FRAMES
from rfteach.explore.player import beside_player, player, shown_outputs
from rfteach.explore.recorder import Recording
from rfteach.reports.audit import page
from rfteach.reports.evidence import evidence_page
from rfteach.reports.page import render
from rfteach.slides.folder import write_decks
from rfteach.slides.marks import tagged

ROOT = Path(__file__).parents[1]
SOURCE, SITE = ROOT / "build/site-source", ROOT / "build/site"
MANUAL = (
    "course glossary instructors marking audit mutants any-forest inspect own-data evidence "
    "formats rules levels jungle performance architecture api"
)
WAYS_TO_RUN = """\
```{{note}}
The controls on this page work, at settings that were recorded beforehand. To run the code and do
the exercises, [set up the course](../docs/course.md#install), which brings
<a href="{download}" download>this notebook</a>. The lesson is also
<a href="../slides/{name}.html">a deck of slides</a>.
```

```{{raw}} html
<link rel="stylesheet" href="../slides/assets/player.css">
<script defer src="../slides/assets/player.js"></script>
```
"""


def stage_lesson(path: Path, recordings: dict[int, Recording]) -> None:
    """A copy with its explorers' players, its pictures' alt text, and the ways to run it."""
    notebook = nbformat.read(path, as_version=4)
    download = f"../slides/notebooks/{path.name}"
    for index, cell in enumerate(notebook.cells):
        if index in recordings:
            played = player(recordings[index], f"../slides/frames/{path.stem}", download)
            live = nbformat.v4.new_output("display_data", {"text/html": played})
            cell.outputs = [*beside_player(cell), live]
        elif cell.cell_type == "code":
            cell.outputs = shown_outputs(cell)
        for output in cell.get("outputs", []):
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt}}  # where myst-nb looks for it
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "start")]
    ways = WAYS_TO_RUN.format(name=path.stem, download=download)
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(ways))
    nbformat.write(notebook, SOURCE / "notebooks" / path.name)


def stage_audit() -> None:
    """The two reports as they are, and the verdicts under headings, which the search can find."""
    report, extra = rf.audit.run(), SOURCE / "extra"
    extra.mkdir()
    (extra / "audit-report.html").write_text(page([report], "verdicts.html"), encoding="utf-8")
    verdicts = render("verdicts.md", report=report, badge=badge)
    (SOURCE / "verdicts.md").write_text(verdicts, encoding="utf-8")

    data = rf.datasets.load("german_credit")
    example = evidence_page(rf.train(data.table, data.target).evidence, "docs/evidence.html")
    (extra / "evidence-report.html").write_text(example, encoding="utf-8")
    manual = SOURCE / "docs/evidence.md"
    title, rest = manual.read_text(encoding="utf-8").split("\n", 1)
    link = '<a href="../evidence-report.html">a report on German credit</a>'
    manual.write_text(f"{title}\n\nFor an example, see {link}.\n{rest}", encoding="utf-8")


def contents(caption: str, pages: list[str]) -> str:
    return "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```\n"])


def main(frames: int = FRAMES) -> int:
    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    for name in ("docs", "figures"):
        shutil.copytree(ROOT / name, SOURCE / name)
    shutil.copy(ROOT / "CHANGELOG.md", SOURCE)
    (SOURCE / "notebooks").mkdir()
    for lesson, recordings in write_decks(lessons(), SITE / "slides", frames).items():
        stage_lesson(lesson, recordings)
    stage_audit()
    index = (ROOT / "README.md").read_text(encoding="utf-8")
    index += contents("Lessons", [f"notebooks/{lesson.stem}" for lesson in lessons()])
    index += contents("Manual", [f"docs/{page}" for page in MANUAL.split()])
    index += contents("More", ["verdicts", "figures/README", "CHANGELOG"])
    (SOURCE / "index.md").write_text(index, encoding="utf-8")
    options = ["-q", "--fail-on-warning", "-c", str(ROOT / "docs"), "-d", str(SOURCE / ".trees")]
    return build_main([*options, f"-Dhtml_extra_path={SOURCE / 'extra'}", str(SOURCE), str(SITE)])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
