"""Sphinx settings. `tools/make_site.py` gathers the sources."""

import logging
import re
from pathlib import Path

from docutils import nodes
from latex2mathml.converter import convert

from rfteach.reports.maths_font import write_maths_font

logging.getLogger("fontTools").setLevel(logging.WARNING)  # the theme turns on every logger

project = html_title = "rfteach"
copyright = "The rfteach authors. MIT licence"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_inherit_docstrings = False
autodoc_preserve_defaults = True
napoleon_custom_sections = [("Attributes", "params_style")]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
html_theme = "furo"
html_static_path = ["site.css"]
html_css_files = ["site.css", "maths.css"]
html_math_renderer = "mathml"


def setup(app):
    def writer(display):
        """Formulas become MathML at build time, so the site needs no network."""

        def visit(self, node):
            tag = "div" if display == "block" else "span"
            self.body.append(
                f'<{tag} class="math">{convert(node.astext(), display=display)}</{tag}>'
            )
            raise nodes.SkipNode

        return visit, None

    def skip_field(app, what, name, member, skip, options):
        """A named tuple's fields are under Attributes; their own docstrings are only numbers."""
        return True if str(member.__doc__).startswith("Alias for field") else None

    def drop_function_defaults(app, what, name, member, options, signature, returns):
        """A default such as <function gini> tells a reader nothing."""
        return signature and re.sub(r"=<(function|class) [^,]*>", "=...", signature), returns

    app.connect("builder-inited", lambda app: write_maths_font(Path(app.outdir, "_static")))
    app.connect("autodoc-process-signature", drop_function_defaults)
    app.connect("autodoc-skip-member", skip_field)
    app.add_html_math_renderer("mathml", writer("inline"), writer("block"))
