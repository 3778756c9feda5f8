"""Sphinx settings. `tools/make_site.py` gathers the sources."""

from docutils import nodes
from latex2mathml.converter import convert

project = html_title = "rfteach"
copyright = "The rfteach authors. MIT licence"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_inherit_docstrings = False
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
html_theme = "furo"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_math_renderer = "mathml"


def setup(app):
    """Formulas become MathML at build time, so the site needs no network."""

    def writer(display):
        def visit(self, node):
            tag = "div" if display == "block" else "span"
            self.body.append(
                f'<{tag} class="math">{convert(node.astext(), display=display)}</{tag}>'
            )
            raise nodes.SkipNode

        return visit, None

    app.add_html_math_renderer("mathml", writer("inline"), writer("block"))
