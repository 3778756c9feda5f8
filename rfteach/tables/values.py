"""What one cell means, as people type and spreadsheets save it."""

import math
import re
import unicodedata
from typing import Any

# Words for "no value". They mean that among numbers; among other words they are levels.
MISSING = {
    "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "missing", "\\n",
    "?", "-", "--", "–", "—", ".", "#div/0!", "#value!", "#ref!", "#num!", "#null!",
}  # fmt: skip
# These mean the same among numbers, but among words they are answers in their own right.
NO_NUMBER = MISSING | {"unknown", "not known", "not available", "not applicable", "no data"}
MARKS = "point", "comma"
YES_NO = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?"
_DAY = r"\d\d?(st|nd|rd|th|\.)?"
DATE = re.compile(
    rf"([a-z]+day,? )?(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}"
    rf"|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d"  # but 1.2.10 is a version
    rf"|{_DAY}[- ]{_MONTH},?[- ]\d{{2,4}}|{_MONTH} {_DAY},? \d{{4}})([T ,]+\d\d?:\d\d.*)?",
    re.IGNORECASE,
)
UNIT = re.compile("[$€£¥₹%]")


def _number(point: str, groups: str) -> re.Pattern[str]:
    gap = f"[{groups} '’]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"  # last: 1,00,000
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {"point": _number(".", ","), "comma": _number(",", ".")}
_PLAIN = {"point": str.maketrans("", "", ", '’"), "comma": str.maketrans(",", ".", ". '’")}
_INVISIBLE = str.maketrans("", "", "\0\u200b\ufeff")


def tidy(cell: Any) -> str:
    """A cell as text, with no outer spaces, single inner ones and one spelling of each accent."""
    if isinstance(cell, float):
        text = repr(float(cell)).removesuffix(".0")
        three_decimals = text[-4:-3] == "." and "e" not in text
        return text + "0" if three_decimals else text  # or 1.234 might be read as 1234
    return " ".join(unicodedata.normalize("NFC", str(cell)).translate(_INVISIBLE).split())


def key(name: Any) -> str:
    """What counts in a column's name."""
    return tidy(name).casefold()


def listed(words: list[str]) -> str:
    """The first dozen, for a message."""
    return ", ".join(map(repr, words[:12])) + (", ..." if len(words) > 12 else "")


def number(text: str, decimal: str) -> float:
    """The value of `1,234.5`, `(5)`, `€ 5` or `5%` with that decimal mark; NaN if it has none."""
    if not _NUMBER[decimal].fullmatch(text):
        return _dressed_number(text, decimal)
    try:
        return float(text.translate(_PLAIN[decimal]))
    except ValueError:
        return math.nan


def _dressed_number(text: str, decimal: str) -> float:
    if text.lower().lstrip("+-") in ("inf", "infinity"):
        return math.inf
    bare = UNIT.sub("", text, count=1).replace("−", "-").strip()
    if bare[:1] + bare[-1:] == "()":
        bare = "-" + bare[1:-1].strip()
    elif bare.endswith("-") and "." in bare.replace(",", "."):  # 12- may be a range; 12.5- is not
        bare = "-" + bare[:-1]
    bare = bare.replace("- ", "-", 1)
    if not _NUMBER[decimal].fullmatch(bare):
        return math.nan
    value = number(bare, decimal)
    return float(f"{value / 100:.15g}") if "%" in text else value


def marks_of(text: str) -> tuple[str, ...]:
    """The decimal marks with which this text is a number."""
    return tuple(mark for mark in MARKS if not math.isnan(number(text, mark)))


def is_number(text: str) -> bool:
    """Whether it is one with either mark."""
    return bool(marks_of(text))
