"""The main job, end to end: `make lab`, lesson 00 run in a browser, a slider moved."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect


def test_the_server_wants_its_token(page, lab):
    assert page.request.get(f"http://{urlsplit(lab).netloc}/api/contents").status == 403


def test_lesson_00_opens_runs_and_a_slider_redraws_its_picture(page, lab, run_all):
    page.goto(lab)
    expect(page.locator(".jp-Notebook h1")).to_contain_text("00")
    cells = run_all()
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell["outputs"]]
    assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
    text = "\n".join("".join(o.get("text") or o["data"]["text/plain"]) for o in outputs)
    assert "30,000 accounts" in text
    assert 0.755 < float(re.search(r"^test +6,000 +([\d.]+)", text, re.MULTILINE)[1]) < 0.785
    assert float(re.search(r"Out-of-bag error: ([\d.]+)%", text)[1]) <= 2
    assert re.search(r"35 +1 +0 .*\n.*260 +10 +1 ", text)

    index = next(i for i, cell in enumerate(cells) if "widget-view" in str(cell.get("outputs")))
    page.evaluate("i => jupyterapp.shell.currentWidget.content.scrollToItem(i)", index)
    explorer = page.locator(".widget-vbox").first
    picture, sentence = explorer.locator("img"), explorer.get_by_role("status")
    before = picture.screenshot(), picture.get_attribute("src"), sentence.inner_text()
    track = explorer.locator(".noUi-base").first
    track.click(position={"x": track.bounding_box()["width"] * 0.9, "y": 2})
    expect(picture).not_to_have_attribute("src", before[1])
    expect(sentence).not_to_have_text(before[2])
    assert picture.screenshot() != before[0]
