"""Lesson 14's whole job, in a browser."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect


def rows(target):
    return f"年齢,आय,{target}\n" + "".join(f"{i % 37},{i % 11},{i % 37 // 8}\n" for i in range(300))


def test_from_a_file_to_its_answers(page, lab, tmp_path):
    server, token = f"http://{urlsplit(lab).netloc}", urlsplit(lab).query
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.goto(f"{server}/lab/workspaces/own/tree/14_your_own_data.ipynb?{token}")
    expect(page.locator(".jp-Notebook h1")).to_be_visible()
    page.evaluate("""async () => {
        const panel = jupyterapp.shell.currentWidget, cells = panel.model.toJSON().cells;
        await panel.sessionContext.ready;
        for (const text of ["import rfteach", "own_data()"]) {
            const index = cells.findIndex(c => c.cell_type == "code" && c.source.includes(text));
            panel.content.activeCellIndex = index;
            await panel.content.scrollToItem(index, "start");
            await jupyterapp.commands.execute("notebook:run-cell");
        }
    }""")
    explorer = page.locator(".widget-vbox").first
    expect(explorer).to_contain_text("Sample data")

    def upload(name, content):
        (tmp_path / name).write_text(content, "utf-8")
        with page.expect_file_chooser() as chooser:
            explorer.locator(".widget-upload").first.click()
        chooser.value.set_files(tmp_path / name)

    def enter(label, content):
        (tmp_path / "mine.csv").write_text(content, "utf-8")
        explorer.get_by_label(label, exact=True).fill(str(tmp_path / "mine.csv"))
        page.keyboard.press("Enter")

    upload("big.csv", "x" * 51_000_000)
    expect(explorer).to_contain_text("big.csv: An upload is limited to 50 MB")
    upload(
        "large.csv", "note,y\n" + "".join(f"{'abc'[i % 3] * 40_000},{i % 2}\n" for i in range(300))
    )
    expect(explorer).to_contain_text("large.csv: target 'y'")  # 12 MB, past Tornado's usual limit
    upload("small.csv", rows("y"))
    explorer.get_by_role("button", name="task: regression").click()
    expect(explorer).to_contain_text("small.csv: target 'y'")
    enter("File", "")
    expect(explorer).to_contain_text("mine.csv: The")
    (tmp_path / "mine.csv").write_text(rows("z"), "utf-8")
    explorer.get_by_role("button", name="Read again").first.click()
    explorer.get_by_role("button", name="task: classification").click()
    expect(explorer).to_contain_text("mine.csv: target 'z'")
    expect(explorer).not_to_contain_text("small.csv")
    explorer.get_by_role("button", name="Save the model").click()
    expect(explorer).to_contain_text("mine.rf")
    enter("New rows", "年齢,आय\n1,2\n35,3\n")
    explorer.get_by_role("button", name="Save the answers").click()
    saved = explorer.get_by_text("Saved the answers as").inner_text().split(" as ", 1)[1]
    lines = Path(saved).read_text("utf-8").splitlines()
    assert [line.split(",")[:3] for line in lines[1:]] == [["1", "2", "0"], ["35", "3", "4"]]
    if folder := os.environ.get("SLIDE_PICTURES"):
        page.screenshot(path=Path(folder, "own_data.png"))
