"""Every lesson as a slide show, with its cells run and its explorers live."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rfteach.cli.lab import lessons

pytestmark = pytest.mark.slides

# How far the slide's contents reach past the window, or past a box that would clip them.
OVERFLOW = """() => {
    const slide = [...document.querySelectorAll("section.present")].pop();
    let worst = 0;
    for (const e of slide.querySelectorAll("*")) {
        if (!e.checkVisibility() || e.closest("mjx-container *, aside")) continue;
        const box = e.getBoundingClientRect();
        if (!box.width || !box.height) continue;
        worst = Math.max(worst, box.bottom - innerHeight, -box.top);
        if (e.matches(".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown"))
            worst = Math.max(worst, box.right - innerWidth, e.scrollWidth - e.clientWidth);
    }
    return [slide.querySelector("h1, h2, h3")?.textContent, Math.round(worst)];
}"""


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.stem)
def test_explorers_are_live_and_nothing_runs_off_its_slide(page, lab, run_all, lesson):
    server, token = f"http://{urlsplit(lab).netloc}", urlsplit(lab).query
    page.goto(f"{server}/lab/workspaces/{lesson.stem}/tree/{lesson.name}?{token}")
    expect(page.locator(".jp-Notebook h1")).to_be_visible()
    cells = run_all()
    slides = sum(
        cell["metadata"]["slideshow"]["slide_type"] in ("slide", "subslide") for cell in cells
    )
    explorers = sum("widget-view" in str(cell.get("outputs")) for cell in cells)

    page.goto(f"{server}/rise/{lesson.name}?{token}")
    expect(page.locator("section.present h1")).to_be_visible()
    expect(page.locator(".slides img.widget-image")).to_have_count(explorers)
    overflows = []
    for number in range(slides):
        page.wait_for_timeout(200)  # for the slide to be centred
        overflows.append(page.evaluate(OVERFLOW))
        if folder := os.environ.get("SLIDE_PICTURES"):
            page.screenshot(path=Path(folder, f"{lesson.stem[:2]}_{number:02}.png"))
        page.keyboard.press("Space")
    assert len({title for title, _ in overflows}) > slides * 0.7  # the pages did turn
    assert [(title, pixels) for title, pixels in overflows if pixels > 1] == []


def test_the_lecturers_route_gives_a_live_slider_and_speaker_notes(page, lab, run_all):
    server, token = f"http://{urlsplit(lab).netloc}", urlsplit(lab).query
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto(f"{server}/lab/workspaces/lecture/tree/01_gini_game.ipynb?{token}")
    expect(page.locator(".jp-Notebook h1")).to_be_visible()
    run_all()
    page.locator(".jp-NotebookPanel-toolbar [data-command='RISE:preview']").click()
    show = page.frame_locator("iframe[src*='rise']")
    expect(show.locator("section.present h1")).to_be_visible()
    page.get_by_role("button", name="full screen").click()
    show.locator("section.present h1").click()
    sentence = show.locator("section.present").last.get_by_role("status")
    for _ in range(5):
        page.keyboard.press("Space")
        page.wait_for_timeout(300)
    expect(sentence).to_contain_text("Gini is 0.480")
    track = show.locator("section.present .noUi-base").first.bounding_box()
    page.mouse.click(track["x"] + track["width"] * 3 / 11, track["y"] + 1)  # 4, from 1 to 12
    expect(sentence).to_contain_text("Gini is 0.444")  # four and two: 1 - 16/36 - 4/36
    assert next(f for f in page.frames if "/rise/" in f.url).evaluate(OVERFLOW)[1] <= 1
    show.locator("section.present h2").first.click()
    with page.context.expect_page() as opened:
        page.keyboard.press("t")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text("What to notice")
