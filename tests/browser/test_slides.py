"""The built site's decks and explorers, opened from files as a lecturer or a reader would."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from rfteach.cli.lab import lessons

pytestmark = pytest.mark.slides

SITE = Path(__file__).parents[2] / "build/site"
SCREENS = {"width": 1280, "height": 720}, {"width": 1024, "height": 768}

# The slide on show: its smallest text, and how far anything reaches past the screen or is cut off.
# In a formula, the indices and the parts of fractions are rightly smaller than the rest.
MEASURE = """() => {
    const slide = Reveal.getCurrentSlide(), sheet = slide.querySelector(".sheet");
    const texts = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT), range = new Range();
    const boxes = [...sheet.querySelectorAll("img, input, select")]
        .map((element) => element.getBoundingClientRect());
    let smallest = Infinity;
    for (let text; (text = texts.nextNode()); ) {
        const holder = text.parentElement.closest("math") ?? text.parentElement;
        if (!text.data.trim() || !holder.checkVisibility()) continue;
        smallest = Math.min(smallest, parseFloat(getComputedStyle(holder).fontSize));
        range.selectNode(text);
        boxes.push(range.getBoundingClientRect());
    }
    const past = (b) => Math.max(-b.left, -b.top, b.right - innerWidth, b.bottom - innerHeight);
    const cut = [sheet.scrollHeight - sheet.clientHeight, sheet.scrollWidth - sheet.clientWidth];
    const pictures = [...sheet.querySelectorAll("img")];
    return {
        number: Reveal.getIndices().h + 1,
        heading: sheet.querySelector("h1, h2, h3")?.textContent,
        smallest: smallest * Reveal.getScale(),
        off: Math.round(Math.max(...boxes.map(past), ...cut)),
        poor: pictures.filter((p) => !p.naturalWidth || p.height < 150).length,
    };
}"""
# Space is sent from inside the page, which spares the browser from painting each step.
PAGE_THROUGH = f"""async () => {{
    await Promise.allSettled([...document.images].map((image) => image.decode()));
    Reveal.slide(0);
    const measure = {MEASURE}, steps = [measure()];
    const space = {{ key: " ", keyCode: 32, bubbles: true }};
    while (!Reveal.isLastSlide() && steps.length < 500) {{
        document.body.dispatchEvent(new KeyboardEvent("keydown", space));
        steps.push(measure());
    }}
    return [steps, Reveal.getTotalSlides()];
}}"""


@pytest.fixture(scope="module")
def tab(chromium):
    """One tab for all the tests, since starting one costs more than most of them do."""
    context = chromium.new_context(offline=True, has_touch=True)
    yield context.new_page()
    context.close()


@pytest.fixture
def visit(tab):
    """Opens a file. A script's error, a missing file or any use of a network fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "requestfailed": lambda asked: "ABORTED" in asked.failure or faults.append(asked.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_file(path, screen=SCREENS[0]):
        tab.set_viewport_size(screen)
        tab.goto(path.as_uri())
        if path.parent.name == "slides" and path.stem != "index":
            tab.wait_for_function("document.body.matches('.fitted')")
        return tab

    yield open_file
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def page_through(page, screen, pictures=None):
    """Press Space to the end, and return the slides that have small text or do not fit."""
    page.set_viewport_size(screen)
    page.wait_for_function("width => Reveal.getConfig().width == width", arg=screen["width"])
    steps, total = page.evaluate(PAGE_THROUGH)
    assert {step["number"] for step in steps} == set(range(1, total + 1))
    for index in range(total) if pictures else ():
        page.evaluate("index => Reveal.slide(index, 0, 99)", index)  # with all its fragments
        page.screenshot(path=f"{pictures}_{screen['width']}_{index + 1:02}.png")
    return [step for step in steps if step["smallest"] < 24 or step["off"] > 0 or step["poor"]]


def number(page):
    return page.evaluate("Reveal.getIndices().h + 1")


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.stem)
def test_text_is_large_nothing_runs_off_and_the_end_leads_on(visit, lesson):
    page = visit(SITE / f"slides/{lesson.stem}.html")
    folder = os.environ.get("SLIDE_PICTURES")
    for screen in SCREENS:
        assert page_through(page, screen, folder and Path(folder, lesson.stem[:2])) == []
    if later := lessons()[lessons().index(lesson) + 1 :]:
        link = page.locator("section.present a").first
        assert link.get_attribute("href") == f"{later[0].stem}.html"


EXPLORER = """\
from rfteach.lessons.explorer import Explorer, choice, slider, switch
from rfteach.plots import panels

(ax,) = panels(1)

def draw(x, times, minus):
    ax.bar(0, x * times)
    return f"It is {x * times * (-1 if minus else 1)}."

Explorer(
    [ax], draw, x=slider("X", 2, 1, 4), times=choice("Times", 1, [1, 10]), minus=switch("Minus")
)"""
OPTION = "<details><summary>{}</summary>\n\n{}\n\n</details>\n\n"
QUIZ = OPTION.format("Three", "**Not quite.** Count.") + OPTION.format("Four", "**Right.** Yes.")


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    """A lecturer's own notebooks, made into decks by the command and then moved elsewhere."""

    def cell(kind, text, *tags):
        return new_markdown_cell(
            text, metadata={"slideshow": {"slide_type": kind}, "tags": [*tags]}
        )

    lines = new_output("stream", text="".join(f"line {i}\n" for i in range(40)))
    cells = [
        cell("slide", "# Sums"),
        cell("notes", "Say **hello**, and $x^2$."),
        cell("notes", "Now we try it.", "lead-in"),
        cell("slide", "## Try it\n\n**Predict first.** How much?"),
        new_code_cell(EXPLORER),
        cell("slide", f"## Two and two?\n\n{QUIZ}", "quiz"),
        cell("slide", "## Much to say"),
        new_code_cell("print(lines)", outputs=[lines]),
    ]
    home = tmp_path_factory.mktemp("my course")
    for name, its_cells in ("1 sums", cells), ("2 more", [cell("slide", "# More")]):
        notebook = nbformat.writes(new_notebook(cells=its_cells))
        (home / f"{name}.ipynb").write_text(notebook, "utf-8")
    subprocess.run([sys.executable, "-m", "rfteach", "slides", home], check=True)
    return (home / "slides").rename(tmp_path_factory.mktemp("stick") / "slides")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_an_answer_waits_for_the_next_key_and_then_its_controls_work(visit, decks):
    page = visit(decks / "1 sums.html")
    sentence = page.locator("section.present [role=status]")
    press(page, "Space")
    expect(page.get_by_text("How much?").first).to_be_visible()
    expect(sentence).to_be_hidden()
    press(page, "Space")
    expect(sentence).to_be_visible()
    expect(sentence).to_have_text("It is 2.")
    press(page, "+")
    page.get_by_label("Times").select_option(label="10")
    page.get_by_label("Minus").click()
    expect(sentence).to_have_text("It is -30.")


@pytest.mark.parametrize("control", ["[type=range]", "select", "[type=checkbox]", "summary"])
def test_the_keys_page_after_each_kind_of_control(visit, decks, control):
    page = visit(decks / "1 sums.html")
    slide = 3 if control == "summary" else 2
    forward, back = ["Space", "ArrowRight", "ArrowDown", "PageDown"], ["ArrowLeft", "PageUp"]
    for key in *forward, *back:
        page.evaluate("([h, f]) => Reveal.slide(h, 0, f)", [slide - 1, 0])
        touched = page.locator(f"section.present {control}").first
        if control == "select":
            touched.focus()
            touched.select_option(index=1)
        else:
            touched.click()
        sentence = page.locator(".explorer [role=status]").text_content()
        press(page, *[key] * (1 if key in forward else 2))  # going back first hides the answer
        assert number(page) == slide + (1 if key in forward else -1), key
        assert page.locator(".explorer [role=status]").text_content() == sentence


def test_a_quiz_marks_the_option_chosen_and_the_next_key_gives_the_answer(visit, decks):
    page = visit(decks / "1 sums.html")
    wrong, right = (page.locator("details").get_by_text(t) for t in ("Not quite.", "Right."))
    press(page, "Space", "Space", "Space", "1")
    expect(wrong).to_be_visible()
    expect(right).to_be_hidden()
    press(page, "Space")
    expect(right).to_be_visible()
    expect(wrong).to_be_hidden()


@pytest.mark.parametrize("screen", SCREENS)
def test_a_long_output_goes_on_to_further_slides_and_loses_no_line(visit, decks, screen):
    page = visit(decks / "1 sums.html", screen)
    assert page_through(page, screen) == []
    assert page.locator(".line").all_text_contents() == [f"line {i}\n" for i in range(40)]
    assert page.locator("section:has(.line)").count() == 3  # 30 px a line, in about 600 px


def test_the_measure_notices_small_text_and_what_runs_off(visit, decks):
    page = visit(decks / "1 sums.html")
    page.add_style_tag(content="summary { font-size: 23px } .line { height: 90px }")
    faults = {slide["heading"]: slide for slide in page_through(page, SCREENS[0])}
    assert faults["Two and two?"]["smallest"] == 23
    assert faults["Much to say"]["off"] > 500


def test_from_the_index_to_the_notes_window_a_full_screen_and_the_next_lesson(visit, decks):
    page = visit(decks / "index.html", {"width": 900, "height": 500})
    page.get_by_role("link", name="Sums").click()
    page.wait_for_selector("body.fitted")
    with page.expect_popup() as opened:
        press(page, "s")
    notes = opened.value.locator(".speaker-controls-notes .value")
    expect(notes.locator("strong")).to_have_text("hello")
    expect(notes.locator("math")).to_have_css("font-family", '"rfteach maths", math')
    expect(notes).not_to_contain_text("Now we try it.")
    press(page, "Space")
    expect(notes).to_have_text("Now we try it.")
    preview = opened.value.frame_locator("#current-slide iframe")
    expect(preview.locator("section.present h2")).to_have_text("Try it")
    press(opened.value, "Space")  # the notes window pages the deck too
    expect(page.locator("section.present .explorer")).to_be_visible()
    opened.value.close()

    page.set_viewport_size({"width": 1920, "height": 1080})
    press(page, "f")
    page.wait_for_function("document.fullscreenElement && Reveal.getScale() == 1.5")
    assert number(page) == 2
    press(page, "End", "Enter")
    expect(page.locator("section.present h1")).to_have_text("More")


def test_on_the_site_a_control_answers_to_keys_and_to_touch(visit):
    page = visit(SITE / "notebooks/01_gini_game.html", {"width": 390, "height": 800})
    explorer = page.locator(".explorer", has_text="entropy is")
    slider, sentence = explorer.get_by_role("slider"), explorer.get_by_role("status")
    pictures = {explorer.locator("img").screenshot()}
    expect(sentence).to_contain_text("12 of 20 blue, Gini is 0.480")  # 1 - 0.36 - 0.16
    slider.press("Home")
    expect(sentence).to_contain_text("With 0 of 20 blue, Gini is 0.000")
    pictures.add(explorer.locator("img").screenshot())
    slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 22})
    expect(sentence).to_contain_text("With 20 of 20 blue")
    expect(slider).to_have_attribute("aria-valuetext", "20")
    pictures.add(explorer.locator("img").screenshot())
    assert len(pictures) == 3
    assert explorer.evaluate("figure => figure.getBoundingClientRect().right") <= 390


def test_where_the_grid_has_a_gap_the_other_controls_give_way_and_say_so(visit):
    explorer = visit(SITE / "notebooks/13_audit.html").locator(".explorer", has_text="Your guess")
    check, guess = explorer.get_by_role("combobox").all()
    last_check, last_guess = (str(menu.locator("option").count() - 1) for menu in (check, guess))
    check.select_option(last_check)
    guess.select_option(last_guess)
    expect(explorer.get_by_role("status")).to_contain_text("Moved to a recorded setting: Check")
    assert guess.input_value() == last_guess
    assert check.input_value() != last_check


def test_every_lessons_page_is_light_and_has_its_explorers_and_its_notebook(visit):
    page, asked = visit(SITE / "index.html"), set()
    page.on("request", lambda request: asked.add(request.url))
    for lesson in lessons():
        asked.clear()
        page.goto((SITE / f"notebooks/{lesson.stem}.html").as_uri())
        files = [url2pathname(urlsplit(url).path) for url in asked if url.startswith("file:")]
        assert 20_000 < sum(map(os.path.getsize, files)) < 2_000_000, lesson.name
        code = [c for c in nbformat.read(lesson, as_version=4).cells if c.cell_type == "code"]
        outputs = [o for cell in code if "rf.explore." in cell.source for o in cell.outputs]
        stills = [o.data["text/plain"] for o in outputs if "image/png" in o.get("data", {})]
        assert page.locator(".explorer [role=status]").all_text_contents() == stills
        assert page.get_by_text("Run the next cell first").count() == 0
        link = page.get_by_role("link", name="this notebook").get_attribute("href")
        assert (SITE / "notebooks" / link).read_bytes() == lesson.read_bytes()


def test_an_explorer_that_needs_a_file_says_so(visit):
    explorer = visit(SITE / "notebooks/14_your_own_data.html").locator(".explorer:has(.needs-file)")
    expect(explorer).to_contain_text("a file of your own")
    assert explorer.get_by_role("link").get_attribute("href").endswith("14_your_own_data.ipynb")
