"""What the caller can say about a file, and how the reader asks for what it cannot tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ReadOptions:
    """The first four are `read_table`'s."""

    text: Sequence[str] = ()
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    wanted: Sequence[str] = ()  # columns that will be asked for; they mark the header and the sheet
    empty_rows: bool = False  # whether a row of empty cells is a row
    as_written: bool = False  # whether the text of every cell will be asked for
    legacy_encoding: str = "cp1252"  # for a file that is not Unicode


class OptionNeeded(ValueError):
    """The table leaves a doubt, which setting `option` to one of `choices` would settle."""

    def __init__(self, problem: str, option: str, choices: Sequence[Any], lead: str) -> None:
        super().__init__(problem, option, choices, lead)
        self.problem, self.option, self.choices, self.lead = problem, option, choices, lead

    def __str__(self) -> str:
        values, flag = " or ".join(map(repr, self.choices)), self.option.replace("_", "-")
        return f"{self.problem}. {self.lead} {self.option}={values} (--{flag} on the command line)"
