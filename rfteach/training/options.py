"""What can be chosen about training. Each field is also a flag of the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ..tables.options import ReadOptions

AUTO: Literal["auto"] = "auto"
# Where the settings that are left unset start from: the forest of Jube's page.
PAGE: dict[str, Any] = {"max_depth": 6, "min_leaf_size": 5, "feature_fraction": 0}


def _option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class TrainOptions:
    """The procedure's settings. A bad one is refused here, before any work is done."""

    tree_count: int = _option(100, "How many trees.")
    max_depth: int | Literal["auto"] | None = _option(
        AUTO, "The most questions that a row is asked, or none. auto starts from 6."
    )
    min_leaf_size: int | Literal["auto"] = _option(
        AUTO, "The fewest draws in a leaf. auto starts from 5."
    )
    feature_fraction: float | Literal["auto"] = _option(
        AUTO, "Share of columns tried at a node; 0 is the usual rule, which auto starts from."
    )
    sample_fraction: float = _option(1, "Draws in a bag, as a share of the training rows.")
    calibrate: bool = _option(True, "Turn scores into probabilities by Platt scaling.")
    decision_threshold: float = _option(0.5, "The least probability that counts as positive.")
    validation_fraction: float = _option(0.2, "Share of the rows kept for calibration.")
    test_fraction: float = _option(0.2, "Share of the rows kept for the final score.")
    seed: int = _option(1, "Where the split and the trees get their randomness.")
    positive_label: str | int | float | None = _option(
        None, "Which of two labels is the event of interest."
    )
    task: str | None = _option(None, "classification or regression.")

    keep: Sequence[str] = _option((), "A column to use though it would be left out.")
    drop: Sequence[str] = _option((), "A column to leave out.")
    text: Sequence[str] = _option((), "A column whose numbers are only codes.")
    letter_case: str | None = _option(None, "merge or keep levels such as Poor and poor.")
    na_label: str | None = _option(None, "keep NA in a text target as a class, or drop its rows.")
    decimal: str | None = _option(None, "point or comma, where the file does not show which.")
    encoding: str | None = _option(None, "The file's encoding, such as cp1250.")
    sheet: str | None = _option(None, "The workbook's sheet, if several hold a table.")
    date_order: str | None = _option(None, "dmy or mdy, where dates like 01/02/2024 could be both.")

    group: str | None = _option(None, "A column, such as a customer's id: hold out whole groups.")
    time: str | None = _option(None, "A column of dates or numbers: hold out the latest rows.")
    split: str = _option(AUTO, "auto keeps related rows together; random never does.")

    def __post_init__(self) -> None:
        from ..inputs import check_choice, check_fraction, check_whole  # keeps --help quick

        for name, value in list(vars(self).items()):
            if name in ("keep", "drop", "text"):
                names = [value] if isinstance(value, str) else value
                if not hasattr(names, "__iter__"):
                    raise ValueError(f"{name} must be a list of column names, not {value!r}")
                vars(self)[name] = tuple(map(str, names))
            elif getattr(value, "ndim", None) == 0:  # a NumPy number would not go into JSON
                vars(self)[name] = value.item()
        check_whole("tree_count", self.tree_count, least=1)
        if self.max_depth not in (None, AUTO):
            check_whole("max_depth", self.max_depth, least=1)
        if self.min_leaf_size != AUTO:
            check_whole("min_leaf_size", self.min_leaf_size, least=1)
        if self.feature_fraction != AUTO:
            check_fraction("feature_fraction", self.feature_fraction)
        check_whole("seed", self.seed)
        check_fraction("sample_fraction", self.sample_fraction, allow_zero=False)
        for name in "validation_fraction", "test_fraction":
            check_fraction(name, getattr(self, name))
        if round(self.validation_fraction + self.test_fraction, 9) > 0.9:
            raise ValueError("validation_fraction and test_fraction must add up to at most 0.9")
        if not (isinstance(self.decision_threshold, float) and 0 < self.decision_threshold < 1):
            raise ValueError(
                f"decision_threshold must lie between 0 and 1, not {self.decision_threshold!r}"
            )
        if not isinstance(self.positive_label, str | int | float | None):
            raise ValueError(f"positive_label must be one label, not {self.positive_label!r}")
        check_choice("calibrate", self.calibrate, (True, False))
        check_choice("task", self.task, (None, "classification", "regression"))
        check_choice("letter_case", self.letter_case, (None, "merge", "keep"))
        check_choice("na_label", self.na_label, (None, "keep", "drop"))
        check_choice("decimal", self.decimal, (None, "point", "comma"))
        check_choice("date_order", self.date_order, (None, "dmy", "mdy"))
        check_choice("split", self.split, (AUTO, "random"))
        for name in "group", "time":
            if not isinstance(column := getattr(self, name), str | None):
                raise ValueError(f"{name} must be the name of one column, not {column!r}")
            if column and self.split == "random":
                raise ValueError(f"split='random' and {name} ask for different splits; give one")

    def reading(self, *wanted: str) -> ReadOptions:
        """What the reader needs to know, to find a table with these columns."""
        return ReadOptions(self.text, self.decimal, self.encoding, self.sheet, wanted)
