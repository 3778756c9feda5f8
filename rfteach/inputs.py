"""Input checks, kept here so that the steps stay plain."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

# Columns by name. Numbers are float64 with NaN for missing; levels are objects with None.
Table = dict[str, np.ndarray]


class CellError(ValueError, TypeError):
    """A column that no tree can use. scikit-learn expects a TypeError for this."""


def check_whole(name: str, value: Any, least: int | None = None) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    if least is not None and value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")


def check_fraction(name: str, value: Any, allow_zero: bool = True) -> None:
    """Refuse anything but a number from 0 to 1."""
    number = isinstance(value, Real) and not isinstance(value, bool)
    if not (number and 0 <= value <= 1 and (allow_zero or value > 0)):
        span = "from 0 to 1" if allow_zero else "above 0 and at most 1"
        raise ValueError(f"{name} must be a number {span}, not {value!r}")


def check_choice(name: str, value: Any, choices: Any) -> None:
    """Refuse anything but one of the choices."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_costs(miss_cost: float, alarm_cost: float) -> None:
    """Refuse costs that no threshold could balance."""
    if not (0 < miss_cost < np.inf and 0 < alarm_cost < np.inf):
        raise ValueError("miss_cost and alarm_cost must both be finite and above 0")


def as_labels(labels: ArrayLike, name: str = "labels") -> np.ndarray:
    """One label a row, none of them missing."""
    array = np.asarray(labels)
    if array.ndim != 1 or not len(array):
        raise ValueError(f"{name} must be a flat list of at least one value")
    if array.dtype.kind == "U":  # NumPy has turned any NaN among the text into "nan"
        array = np.asarray(labels, dtype=object)
    if array.dtype.kind in "fO" and (missing := pd.isna(array)).any():
        raise ValueError(f"{name} has a missing value at position {missing.argmax()}")
    if array.dtype == object and pd.api.types.infer_dtype(array) == "mixed-integer":
        raise ValueError(f"{name} mixes text with numbers")
    return array


def as_mask(mask: ArrayLike, length: int, name: str) -> np.ndarray:
    """True or False for each of `length` rows. 1 and 0 will do."""
    array = np.asarray(mask)
    if array.shape != (length,):
        raise ValueError(f"{name} must have {length} values, one a row; its shape is {array.shape}")
    if array.dtype != bool and not np.isin(as_labels(array, name), (0, 1)).all():
        raise ValueError(f"{name} must hold only True and False, or 1 and 0")
    return array.astype(bool, copy=False)


def as_scored(scores: ArrayLike, labels: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """A finite score for each row, and whether the event happened there."""
    numbers = as_numbers("scores", as_labels(scores, "scores"))
    return numbers, as_mask(labels, len(numbers), "labels")


def as_counts(left: ArrayLike, total: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Each class's count on the left of a split, and in the whole node."""
    left, total = np.asarray(left), np.asarray(total)
    if left.shape != total.shape:
        raise ValueError(f"left has {left.size} counts, but total has {total.size} classes")
    if (left > total).any():
        raise ValueError("left exceeds total, which must count the rows of both sides")
    return left, total


def as_numbers(name: str, column: Any) -> np.ndarray:
    """A column as float64, with NaN for missing."""
    series = pd.Series(column, copy=False)
    if series.dtype.kind in "Mm":  # they would pass for numbers, in whatever unit they have
        raise ValueError(f"Column {name!r} must hold numbers, not dates or durations")
    try:
        numbers = series.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {name!r} must hold numbers: {error}") from None
    if np.isinf(numbers).any():
        raise ValueError(f"Column {name!r} holds infinity at row {np.isinf(numbers).argmax()}")
    return numbers


def holds_levels(name: str, column: pd.Series) -> bool:
    """True for text, categories and booleans, False for numbers; all else is refused."""
    kind = pd.api.types.infer_dtype(column.dropna() if column.dtype == object else column.array)
    if kind in ("string", "categorical", "boolean", "empty"):
        return True
    if kind in ("floating", "integer", "mixed-integer-float", "decimal"):
        return False
    raise CellError(
        f"Column {name!r} holds {kind} values. Each column of the X argument must be "
        "all strings, all booleans or all real numbers"
    )


def column_names(frame: pd.DataFrame) -> list[str]:
    """The columns' names. Those that have only numbers are called x0, x1, ..."""
    return [name if isinstance(name, str) else f"x{name}" for name in frame.columns.tolist()]


def to_pandas(X: Any) -> Any:
    """Another library's eager data frame, such as polars', as pandas'. Anything else as it is."""
    if isinstance(X, pd.DataFrame) or not hasattr(type(X), "columns"):
        return X
    import narwhals as nw  # here, so that those who use only pandas never wait for it

    frame = nw.from_native(X, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        return X

    def convert(column: nw.Series) -> Any:
        kind = column.dtype
        if kind in (nw.Categorical, nw.Enum):
            return pd.Categorical(column.to_list())
        if kind.is_integer() and column.null_count():  # as floats, long ids would lose digits
            return pd.array(column.to_list(), dtype=str(kind))
        if kind.is_nested() or getattr(kind, "time_zone", None):  # NumPy has neither
            return pd.Series(column.to_list())
        return column.to_numpy()

    # Column by column, since the frames' own `to_pandas` needs pyarrow.
    return pd.DataFrame({column.name: convert(column) for column in frame.iter_columns()})


def as_frame(X: Any) -> pd.DataFrame:
    """Any table as a DataFrame whose columns have names."""
    frame = pd.DataFrame(to_pandas(X))
    if 0 in frame.shape:
        raise ValueError(f"X needs at least one row and one column; its shape is {frame.shape}")
    frame.columns = column_names(frame)
    if frame.columns.has_duplicates:
        raise ValueError(f"Two columns are named {frame.columns[frame.columns.duplicated()][0]!r}")
    return frame


def as_table(X: Any) -> Table:
    """Any table as plain columns by name."""
    return {
        name: column.astype(object).to_numpy(na_value=None)
        if holds_levels(name, column)
        else as_numbers(name, column)
        for name, column in as_frame(X).items()
    }


def as_examples(X: Any, y: ArrayLike) -> tuple[Table, np.ndarray]:
    """A table and its labels, of equal length."""
    table, labels = as_table(X), as_labels(y, "y")
    n_rows = len(next(iter(table.values())))
    if n_rows != len(labels):
        raise ValueError(f"X has {n_rows} rows but y has {len(labels)}")
    return table, labels
