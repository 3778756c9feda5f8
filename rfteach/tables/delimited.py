"""From the bytes of a CSV or TSV file to rows of text, each with the number of its line."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from .layout import HEAD, Row, filled
from .options import OptionNeeded, ReadOptions

_MARKED = {
    "utf-8-sig": codecs.BOM_UTF8,
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),  # before UTF-16, whose mark begins it
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
_NOT_A_TABLE = re.compile(r"\s*(%PDF|<[!?]|<html|\{\\rtf)|(.*?[\1-\10\16-\31]){3}", re.I | re.S)
_OTHER_ENCODINGS = "cp1250", "cp1251", "cp1252", "shift_jis", "utf-16-le"


def decode(data: bytes, options: ReadOptions) -> tuple[str, str]:
    """The text and its encoding: as stated, by the byte-order mark, UTF-8, or the legacy one."""
    marked = (name for name, mark in _MARKED.items() if data.startswith(mark))  # type: ignore[arg-type]
    encoding = options.encoding or next(marked, None)
    if not encoding:
        as_utf8 = "" if data.isascii() else data.decode(errors="replace")
        faults = as_utf8.count("\ufffd")
        letters = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - faults
        # Legacy text is next to never valid UTF-8, so a file that mostly is has been damaged.
        encoding = options.legacy_encoding if faults > letters else "utf-8"
    try:
        start = data[:4000].decode(encoding, "replace")
        if _NOT_A_TABLE.match(start):
            raise ValueError("The file is not a table. Give a CSV, TSV or xlsx file")
        if start[:100].count("\0") <= 10:
            return data.decode(encoding).lstrip("\ufeff").replace("\0", ""), encoding
        problem = f"The file is not a table in {encoding}"
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = f"Line {line} holds a byte, {data[error.start]:#x}, that is not {encoding}"
    lead = "Correct it and save as CSV UTF-8, or name its encoding, as in"
    raise OptionNeeded(problem, "encoding", _OTHER_ENCODINGS, lead)


def find_separator(content: str) -> str:
    """The one with which the csv module finds the most rows of equal width."""

    def regularity(separator: str) -> int:
        rows = islice(filled(csv_rows(content[:100_000], separator, strict=False)), HEAD)
        return max(Counter(len(row) for _, row in rows if len(row) > 1).values(), default=0)

    if re.match(r'"[^"]*"( "[^"]*")+\r?\n', content):  # as R's write.table has it
        return " "
    best = max("\t;|,", key=regularity)  # commas come last: they may be decimal ones
    return best if regularity(best) else ","


def close_up_quotes(content: str, separator: str) -> str:
    """Remove the spaces that someone typed after a quoted cell, and none inside one."""
    if separator == " " or '" ' not in content:
        return content
    return re.sub(rf'(?<![^{separator}\r\n])( *"(?:[^"]++|"")*+") *', r"\1", content)


def csv_rows(content: str, separator: str, strict: bool = True) -> Iterator[Row]:
    """Each row with the line that it starts on."""
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))  # the file has its own limit
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r+\n|\r|\n)|[^\r\n]+", content))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        message = f"Line {line} cannot be read; is a quotation mark open? ({error})"
        raise ValueError(message) from None
