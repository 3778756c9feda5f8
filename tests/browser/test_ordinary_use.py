"""What learners do to a lesson in JupyterLab: loop for ever, go dark, close it and come back."""

from urllib.parse import urlsplit

from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tools.run_notebooks import METADATA

CELLS = [
    "import rfteach as rf\nfrom rfteach.exercises import check, solution",
    "def gini(labels):\n    while True:\n        print('again')\n\n\ncheck(gini)",
    "rf.exercises.working('gini')(['a', 'b'])",
    "rf.show_source(rf.gini)",
    "solution('gini')",
    "from rfteach.plots import style\nstyle.described(style.panel(None, (2, 1)), 'Bare axes.')",
    "rf.explore.gini_and_entropy()",
]
# The lowest contrast, as WCAG defines it, between any text in an element and the ground under it.
CONTRAST = """root => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const linear = c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const ground = node => {
        const colour = channels(getComputedStyle(node).backgroundColor);
        return colour[3] === 0 ? ground(node.parentElement) : colour;
    };
    const hasText = node => [...node.childNodes].some(c => c.nodeType === 3 && c.data.trim());
    return Math.min(...[...root.querySelectorAll("*")].filter(hasText).map(node => {
        const pair = [channels(getComputedStyle(node).color), ground(node)].map(light);
        return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
    }));
}"""


def test_a_lesson_survives_an_endless_loop_the_dark_theme_and_reopening(page, lab, run_all):
    """One test, since opening JupyterLab and starting a kernel take most of its time."""
    server, token = f"http://{urlsplit(lab).netloc}", "?" + urlsplit(lab).query
    notebook = new_notebook(cells=list(map(new_code_cell, CELLS)), metadata=METADATA)
    upload = {"type": "notebook", "content": notebook}
    assert page.request.put(f"{server}/api/contents/use.ipynb{token}", data=upload).ok
    page.set_viewport_size({"width": 1280, "height": 2600})  # cells out of sight are not drawn
    page.goto(f"{server}/lab/tree/use.ipynb{token}")
    outputs = page.locator(".jp-Notebook:visible .jp-OutputArea")
    expect(outputs).to_have_count(len(CELLS))
    _, feedback, later, source, solution, picture, explorer = outputs.all()

    cells = run_all()
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(CELLS) + 1))
    expect(feedback).to_contain_text("never finished")
    assert feedback.inner_text().count("again") < 20
    expect(later).to_contain_text("Using the package's gini")
    expect(later).to_contain_text("0.5")

    assert "Bare axes." in picture.aria_snapshot()
    expect(explorer.get_by_role("status")).to_be_visible()
    description = cells[-1]["outputs"][0]["metadata"]["image/png"]["alt"]
    assert explorer.aria_snapshot().count(description) == 1
    expect(explorer.get_by_text("Run All Cells")).to_be_hidden()

    dark = {"theme": "JupyterLab Dark"}
    page.evaluate("theme => jupyterapp.commands.execute('apputils:change-theme', theme)", dark)
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    for output in feedback, source, solution, explorer:
        assert 4.5 <= output.evaluate(CONTRAST) <= 21

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.reload()
    expect(explorer.get_by_text("Run All Cells")).to_be_visible()
    assert "model not found" not in page.locator("body").inner_text()
    assert description in explorer.aria_snapshot()
