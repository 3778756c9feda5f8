"""JupyterLab as `make lab` starts it, and a Chromium that has no other network."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    """The address that a user is sent to, token and all."""
    home = tmp_path_factory.mktemp("lab")
    folders = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = ["make", "lab", f"ARGS={home / 'course'} --no-browser --expose-app-in-browser"]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            command,
            cwd=Path(__file__).parents[2],
            env=os.environ | folders,
            stderr=log,
            start_new_session=True,
        )
    try:
        for _ in range(600):
            said = (home / "log").read_text()
            if found := re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+", said):
                break
            assert server.poll() is None, said
            time.sleep(0.5)
        yield found[0]
    finally:
        os.killpg(server.pid, signal.SIGTERM)
        server.wait()


@pytest.fixture
def page(chromium, lab):
    """A page the size of a modest projector. Asking for anything beyond the server fails."""
    context, outside = chromium.new_context(viewport={"width": 1280, "height": 720}), []
    context.route(
        lambda url: urlsplit(url).netloc != urlsplit(lab).netloc,
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    yield context.new_page()
    api, token = f"http://{urlsplit(lab).netloc}/api/sessions", "?" + urlsplit(lab).query
    for session in context.request.get(api + token).json():
        context.request.delete(f"{api}/{session['id']}{token}")
    context.close()
    assert outside == []


@pytest.fixture
def run_all(page):
    """Clears the open notebook, runs it, saves it, and returns its cells."""
    return lambda: page.evaluate("""async () => {
        const panel = jupyterapp.shell.currentWidget;
        await panel.sessionContext.ready;
        await jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
        await jupyterapp.commands.execute("notebook:run-all-cells");
        await panel.context.save();
        return panel.model.toJSON().cells;
    }""")
