"""What can be chosen about training. Each field is also a flag of the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from ..docstrings import with_args
from ..tables.options import ReadOptions

AUTO: Literal["auto"] = "auto"
# Where the settings that are left unset start from: the forest of Jube's page.
PAGE: dict[str, Any] = {"max_depth": 6, "min_leaf_size": 5, "feature_fraction": 0}


def _option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class TrainOptions:
    """The settings of `train`. A bad one is refused here, before any work is done.

    Each is also a flag of the command: `tree_count` is `--tree-count`.

    Example:
        >>> options = rf.TrainOptions(tree_count=200, max_depth=None, drop=["notes"])
        >>> options.min_leaf_size
        'auto'
    """

    tree_count: int = _option(100, "How many trees to grow.")
    max_depth: int | Literal["auto"] | None = _option(
        AUTO,
        "The most questions that a row is asked, or None for no limit. auto is 6, unless a trial "
        "shows no limit to be clearly better.",
    )
    min_leaf_size: int | Literal["auto"] = _option(
        AUTO, "The fewest draws in a leaf. auto is 5, unless a trial shows 1 to be clearly better."
    )
    feature_fraction: float | Literal["auto"] = _option(
        AUTO,
        "The share of the columns tried at a node. 0 tries the square root of their number, or a "
        "third for regression. auto is 0, unless a trial shows more to be clearly better.",
    )
    sample_fraction: float = _option(
        1, "Draws in each tree's bag, as a share of the training rows."
    )
    calibrate: bool = _option(
        True, "Turn class scores into probabilities, by Platt scaling on the validation rows."
    )
    decision_threshold: float = _option(
        0.5, "Of two classes, the least probability at which the positive one is predicted."
    )
    validation_fraction: float = _option(
        0.2, "The share of the rows held out to choose the forest and calibrate it."
    )
    test_fraction: float = _option(
        0.2,
        "The share of the rows held out for the final score. The two held-out shares may add up "
        "to 0.9 at most.",
    )
    seed: int = _option(
        1, "The seed of the split and the trees. The same seed gives the same model."
    )
    positive_label: str | int | float | None = _option(
        None,
        "Which of two labels is the event. Unset, it is 1, yes, true or the like against its "
        "opposite, and otherwise the rarer.",
    )
    task: str | None = _option(
        None,
        "classification or regression. Needed only if the target's whole numbers could be either.",
    )

    keep: Sequence[str] = _option(
        (),
        "Columns to use though they would be left out, as identifiers are. A date is then also "
        "used as a count of days.",
    )
    drop: Sequence[str] = _option((), "Columns not to learn from.")
    text: Sequence[str] = _option(
        (), "Columns to read as levels, because their numbers are only codes."
    )
    letter_case: str | None = _option(
        None,
        "merge levels such as Poor and poor, or keep them apart. Needed only if there are any.",
    )
    na_label: str | None = _option(
        None,
        "keep a label such as NA as a class, or drop its rows. Needed only if the target has one.",
    )
    decimal: str | None = _option(
        None, "The decimal mark, point or comma. Needed only if the file does not show which."
    )
    encoding: str | None = _option(
        None,
        "The file's encoding, such as cp1250. Needed unless it is UTF-8, marked as Unicode, or "
        "cp1252.",
    )
    sheet: str | None = _option(
        None, "The name of the workbook's sheet. Needed only if several hold a table."
    )
    date_order: str | None = _option(
        None, "dmy or mdy. Needed only if every date could be either, as 01/02/2024 could."
    )

    group: str | None = _option(
        None, "A column, such as a customer's id, whose groups are held out whole."
    )
    time: str | None = _option(
        None, "A column of dates or numbers, by which the latest rows are held out."
    )
    split: str = _option(
        AUTO,
        "auto looks for groups, copies and drift over time, and holds rows out to suit; random "
        "treats all rows as unrelated.",
    )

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
        """The `ReadOptions` by which to find a table that has the `wanted` columns."""
        return ReadOptions(self.text, self.decimal, self.encoding, self.sheet, wanted)


with_args({option.name: option.metadata["help"] for option in fields(TrainOptions)})(TrainOptions)
