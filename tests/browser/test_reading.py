"""The built site and the two reports, on a phone in the dark."""

import re
from html import unescape
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

pytestmark = pytest.mark.slides

SITE = Path(__file__).parents[2] / "build/site"
REPORTS = {"audit-report.html": "Audit report", "evidence-report.html": "evidence"}
UNFOLD = "document.querySelectorAll('details').forEach((box) => (box.open = true))"

# The texts under `within` whose contrast with their ground is below WCAG's 4.5 to 1.
FAINT = """(within) => {
    const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
    const linear = (c) => (c <= 10 ? c / 3295 : ((c / 255 + 0.055) / 1.055) ** 2.4);
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const ground = (element) => {
        const colour = channels(getComputedStyle(element).backgroundColor);
        return (colour[3] ?? 1) > 0.5 ? colour : ground(element.parentElement);
    };
    const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
    return [...document.querySelectorAll(`:is(${within}) *`)].filter(hasText).filter((element) => {
        const ink = channels(getComputedStyle(element).color);
        const [low, high] = [light(ink), light(ground(element))].sort((a, b) => a - b);
        return (high + 0.05) / (low + 0.05) < 4.5;
    }).map((element) => element.textContent);
}"""


@pytest.fixture
def phone(chromium):
    size = {"width": 390, "height": 844}
    context = chromium.new_context(viewport=size, color_scheme="dark", offline=True)
    yield context.new_page()
    context.close()


def test_no_page_scrolls_sideways_and_no_cells_table_is_faint_or_cramped(phone):
    pages = [
        page for folder in ("", "notebooks", "docs") for page in SITE.glob(f"./{folder}/*.html")
    ]
    assert len(pages) > 30
    paddings = []
    for page in pages:
        phone.goto(page.as_uri())
        phone.evaluate(UNFOLD)
        assert phone.evaluate("document.documentElement.scrollWidth") == 390, page.name
        assert phone.evaluate(FAINT, ".cell_output table") == [], page.name
        paddings += phone.locator(".cell_output td").evaluate_all(
            "cells => cells.map((cell) => parseFloat(getComputedStyle(cell).paddingRight))"
        )
    assert min(paddings) >= 4


@pytest.mark.parametrize("report", REPORTS)
def test_a_report_is_dark_shows_whole_tables_and_leads_back(phone, report):
    phone.goto((SITE / report).as_uri())
    expect(phone.locator("body")).to_have_css("background-color", "rgb(19, 20, 22)")
    expect(phone.locator("img").first).to_have_css("background-color", "rgb(255, 255, 255)")
    assert phone.evaluate(FAINT, "body") == []
    tables = [table.bounding_box() for table in phone.locator("table:visible").all()]
    assert tables and all(box["x"] + box["width"] <= 390 and box["height"] < 2000 for box in tables)
    phone.get_by_role("link", name="← rfteach").click()
    expect(phone.locator("article h1")).to_contain_text(REPORTS[report], ignore_case=True)


def test_the_search_finds_a_claim_and_leads_to_its_evidence(phone):
    phone.goto((SITE / "search.html").as_uri() + "?q=J26")
    phone.get_by_role("link", name="Audit report > J26").click()
    phone.locator("section#j26").get_by_role("link", name="Method and evidence").click()
    expect(phone.locator("#J26 h3")).to_be_in_viewport()


def test_formulas_are_set_in_the_sites_own_font_which_has_all_their_signs(phone):
    signs = set()
    for page in SITE.glob("notebooks/*.html"):
        for formula in page.read_text(encoding="utf-8").split("<math")[1:]:
            signs |= set(unescape(re.sub("<.*?>", "", "<" + formula.split("</math>")[0])))
            with_formula = page
    font = TTFont(SITE / "_static/maths.woff")
    assert "MATH" in font  # the table that says where a subscript goes
    assert {sign for sign in signs if sign.isprintable()} <= set(map(chr, font.getBestCmap()))

    phone.goto(with_formula.as_uri())
    phone.evaluate(UNFOLD)
    expect(phone.locator("math").first).to_have_css("font-family", '"rfteach maths", math')
    phone.wait_for_function("[...document.fonts].some((font) => font.status == 'loaded')")
