"""A cell's Markdown, code and stored outputs, as HTML for a slide."""

import base64
import html
import io
import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image

from ..source import Source


def _mathml(latex: str, options: Mapping[str, Any]) -> str:
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # the converter's errors share no base class
        raise ValueError(f"the formula {latex!r} cannot be read") from error


# What `exercises.working` says of an unsolved exercise means nothing to a lecture's audience.
_FOR_THE_LEARNER = re.compile(r"^Using the package's \w+ until yours passes\.\n", re.MULTILINE)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_MARKDOWN.use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_space=False)


def markdown(cell: Any, home: Path) -> str:
    """A Markdown cell, with its pictures inside it, from its attachments or the folder `home`."""
    page = BeautifulSoup(_MARKDOWN.render(cell.source), "html.parser")
    for image in page.select("img[src]"):
        name = unquote(str(image["src"]))
        if attached := cell.get("attachments", {}).get(name.removeprefix("attachment:")):
            image["src"] = _data_url(*next(iter(attached.items())))
        elif ":" not in name and (file := home / name).is_file():
            kind = mimetypes.guess_type(file)[0]
            image["src"] = _data_url(kind, base64.b64encode(file.read_bytes()).decode())
    return str(page)


def code(cell: Any) -> str:
    return f'<div class="code">{_tidied(Source(cell.source.strip())._repr_html_())}</div>'


def output(stored: Any) -> str:
    """One stored output, in the richest form that needs no kernel. Warnings are left out."""
    data = stored.get("data", {})
    text = _FOR_THE_LEARNER.sub("", stored.get("text") or data.get("text/plain", ""))
    for kind in "image/png", "image/jpeg":
        if kind in data:
            alt = stored.metadata.get(kind, {}).get("alt", text)
            width, height = Image.open(io.BytesIO(base64.b64decode(data[kind]))).size
            return (
                f'<img class="picture" src="{_data_url(kind, data[kind])}" '
                f'alt="{html.escape(alt)}" style="--ratio: {width / height:.3f}">'
            )
    if rich := data.get("text/html") or data.get("image/svg+xml"):
        body = rich
    elif prose := data.get("text/markdown") or data.get("text/latex"):
        body = _MARKDOWN.render(prose)
    elif stored.output_type == "error":
        body = _printed(f"{stored.ename}: {stored.evalue}")
    elif stored.get("name") != "stderr" and text.strip():
        body = _printed(text)
    else:
        return ""
    return f'<div class="result">{_tidied(body)}</div>'


def _printed(text: str) -> str:
    uncoloured = re.sub(r"\x1b\[[\d;]*m", "", text)
    return f'<pre class="printed">{html.escape(uncoloured.rstrip())}</pre>'


def _tidied(fragment: str) -> str:
    """With no styles of its own, and each line an element, so that a slide can part them."""
    page = BeautifulSoup(fragment, "html.parser")
    for element in page.select("style, script"):
        element.decompose()
    for block in page.select("pre"):
        lines = block.decode_contents().rstrip("\n").split("\n")  # Pygments closes tags each line
        block.clear()
        for line in lines:
            block.append(BeautifulSoup(f'<pre class="line">{line}\n</pre>', "html.parser"))
        block.name = "div"
        block["class"] = " ".join(["lines", *filter(None, block.get_attribute_list("class"))])
    return str(page)


def _data_url(kind: str | None, encoded: str) -> str:
    return f"data:{kind};base64,{''.join(encoded.split())}"
