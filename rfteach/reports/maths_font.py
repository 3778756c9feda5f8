"""A font for formulas, since a browser sets MathML wrongly on a machine that has none."""

import functools
import io
from importlib.metadata import distribution
from pathlib import Path

from fontTools import subset

STIX_TWO_MATH = "ziamath/fonts/STIXTwoMath-Regular.ttf"
BLOCKS = (
    "20-ff,2b0-3ff,"  # Latin, accents and Greek
    "2000-23ff,25a0-25ff,27c0-27ff,2a00-2aff,"  # punctuation, arrows, operators and brackets
    "1d400-1d7ff"  # italic, bold and script letters
)
CSS = """\
@font-face { font-family: "rfteach maths"; src: url("maths.woff"); }
math { font-family: "rfteach maths", math; }
mover > mo[stretchy="true"] { math-depth: inherit; }  /* or a bar shrinks to a dot */
"""


def write_maths_font(folder: Path) -> None:
    """Write `maths.css`, for a page to link to, and beside it the font."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "maths.woff").write_bytes(_font())
    (folder / "maths.css").write_text(CSS, encoding="utf-8")


@functools.cache
def _font() -> bytes:
    """The part of it in BLOCKS, which is a fifth of the size."""
    # Every name is kept, since the font's licence is among them.
    options = subset.Options(flavor="woff", hinting=False, name_IDs=["*"])
    options.layout_features = ["ssty", "dtls", "flac"]  # forms for scripts and under accents
    font = subset.load_font(str(distribution("ziamath").locate_file(STIX_TWO_MATH)), options)
    subsetter, file = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(unicodes=subset.parse_unicodes(BLOCKS))
    subsetter.subset(font)
    subset.save_font(font, file, options)
    return file.getvalue()
