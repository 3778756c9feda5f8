"""A table as it arrived, and its columns read as numbers, levels or dates."""

from collections import defaultdict
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .cells import DATE, MISSING, UNIT, YES_NO, key, listed, number, tidy
from .files import Grid, check_width
from .options import TrainOptions, setting

MARKS = "point", "comma"


class Column:
    """One column. Text is looked at once for each distinct word, not once a row."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.cells = name, cells

    def fault(self, rows: np.ndarray, problem: str) -> ValueError:
        """An error about the first of these rows, with its place and what it holds."""
        at, index = int(rows.argmax()), self.cells.index
        place = f"{'line' if index.name == 'line' else 'row'} {index[at]}"
        cell = tidy(self.cells.iloc[at])[:60]
        return ValueError(f"Column {self.name!r}, {place}: {cell!r} {problem}")

    @cached_property
    def text(self) -> pd.Categorical:
        """The cells as tidy text; a blank one is missing."""
        try:
            codes, cells = pd.factorize(self.cells)
        except TypeError:
            raise ValueError(f"Column {self.name!r} must hold one value in each cell") from None
        merged, words = pd.factorize(np.array([tidy(c) or None for c in cells.tolist()], object))
        return pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(words, object))

    @cached_property
    def words(self) -> list[str]:
        """The distinct texts."""
        return list(self.text.categories)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows hold each word."""
        return np.bincount(self.text.codes[self.text.codes >= 0], minlength=len(self.words))

    @cached_property
    def means_missing(self) -> np.ndarray:
        """For each word, whether it is one such as NA."""
        return np.array([word.lower() in MISSING for word in self.words], bool)

    def spread(self, per_word: Any, blank: Any = False) -> np.ndarray:
        """From a value for each word to one for each row."""
        return np.append(per_word, [blank]).astype(type(blank))[self.text.codes]

    @cached_property
    def readings(self) -> dict[str, np.ndarray]:
        """Each word's value under each decimal mark."""
        return {mark: np.array([number(word, mark) for word in self.words]) for mark in MARKS}

    @property
    def rough_numbers(self) -> np.ndarray:
        """The cells as floats, unchecked, for telling what kind of column this is."""
        if self.is_typed:
            return self.cells.to_numpy(float, na_value=np.nan)
        return self.spread(np.fmin(*self.readings.values()), np.nan)

    @cached_property
    def codes(self) -> np.ndarray:
        """A number for each different value, in order of appearance; -1 where there is none."""
        if self.is_typed:
            return pd.factorize(self.cells)[0]
        return self.spread(np.where(self.means_missing, -1, np.cumsum(~self.means_missing) - 1), -1)

    @property
    def is_typed(self) -> bool:
        """Whether pandas already holds it as numbers."""
        return self.cells.dtype.kind in "fiu"

    @property
    def is_empty(self) -> bool:
        """Whether no cell has a value."""
        return bool(self.cells.isna().all() if self.is_typed else self.means_missing.all())

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, though a few cells may be mistyped."""
        if self.is_typed or self.cells.dtype == "category":
            return self.is_typed
        if np.isnan([number(word, mark) for word in self.words[:200] for mark in MARKS]).all():
            return False  # without a look at each word of a long column of names
        good = ~np.isnan(np.fmax(*self.readings.values()))
        bad = ~good & ~self.means_missing
        numbers, others = self.counts[good].sum(), self.counts[bad].sum()
        return bool(numbers > others * (1 if bad.sum() <= np.clip(good.sum() / 3, 3, 10) else 9))

    @cached_property
    def is_date(self) -> bool:
        """Whether most of its words are dates."""
        if self.is_typed or self.cells.dtype.kind in "mM":
            return not self.is_typed
        words = self.words[:200]
        return 2 * sum(bool(DATE.fullmatch(word)) for word in words) > len(words)

    @cached_property
    def proofs(self) -> dict[str, np.ndarray]:
        """The decimal marks that it shows, each with the words that no other mark can read."""
        point, comma = (~np.isnan(values) for values in self.readings.values())
        only = {"point": point & ~comma, "comma": comma & ~point}
        return {mark: words for mark, words in only.items() if words.any()}

    def levels(self, letter_case: str | None) -> pd.Categorical:
        """The cells as levels. Spellings that are merged take the commonest among them."""
        yes_no = all(word.lower() in YES_NO.keys() | MISSING for word in self.words)
        groups = defaultdict(list)
        for _, word in sorted(zip(-self.counts, self.words, strict=True)):
            folded = word.casefold()
            fold = letter_case != "keep" or folded in YES_NO
            groups[YES_NO.get(folded, folded) if yes_no else folded if fold else word].append(word)
        for first, *others in groups.values():
            if others and not letter_case and first.lower() not in YES_NO:
                raise self.fault(
                    np.asarray(self.text.isin(others)),
                    f"differs only in letter case from another of {sorted([first, *others])}. "
                    f"Say if they are one level with {setting('letter_case', 'merge', 'keep')}",
                )
        usual = {word: group[0] for group in groups.values() for word in group}
        return self.renamed([usual[word] for word in self.words])

    def renamed(self, names: list[str | None]) -> pd.Categorical:
        """The cells with each word replaced; None makes it missing."""
        codes, levels = pd.factorize(np.array(names, object), sort=True)
        return pd.Categorical.from_codes(self.spread(codes, -1), levels)


class Table:
    """Columns by name, whatever the letter case, and the decimal mark that they share."""

    def __init__(self, grid: Grid, options: TrainOptions) -> None:
        cells, self.delimiter, self._typed_decimal, self.passed_over, self.sheet = grid
        check_width(cells.shape[1])
        self.stated_decimal, self._codes = options.decimal, set(map(key, options.text))
        self.usual_decimal: str | None = None  # what training met, for a file too short to tell
        self.columns: dict[str, Column] = {}
        for name, column in cells.items():
            if key(name) in self.columns:
                raise ValueError(f"Two columns are named {tidy(name)!r}; rename one")
            self.columns[key(name)] = Column(tidy(name), column)
        self.names = [column.name for column in self.columns.values()]

    def __getitem__(self, name: Any) -> Column:
        if key(name) in self.columns:
            return self.columns[key(name)]
        near = [self.columns[k].name for k in get_close_matches(key(name), self.columns, 1)]
        hint = f"Did you mean {near[0]!r}?" if near else f"The columns are {listed(self.names)}"
        raise ValueError(f"The table has no column {name!r}. {hint}")

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark, if it is stated or all the columns that show one agree."""
        others = (c for name, c in self.columns.items() if name not in self._codes)
        texts = [column for column in others if not column.is_typed and column.is_numeric]
        shown = {mark for column in texts for mark in column.proofs}
        shown |= {self._typed_decimal} if self._typed_decimal else set()
        return self.stated_decimal or (shown.pop() if len(shown) == 1 else None)

    def numbers(self, column: Column, advice: str = "") -> np.ndarray:
        """A column as floats, with NaN for missing. Any cell in doubt is refused."""
        if column.is_typed:
            values = column.cells.to_numpy(float, na_value=np.nan)
        else:
            mark = self._mark(column)
            read = column.readings[mark]
            if (bad := np.isnan(read) & ~column.means_missing).any():
                if not np.isnan(np.fmax(*column.readings.values())[bad]).any():
                    advice = f" with a decimal {mark}, as others are"
                raise column.fault(column.spread(bad), f"is not a number{advice}")
            _check_units(column, ~np.isnan(read) & (read != 0))
            values = column.spread(read, np.nan)
        if np.isinf(values).any():
            raise column.fault(np.isinf(values), "is infinite; give a number or leave it blank")
        return values

    def _mark(self, column: Column) -> str:
        if self.stated_decimal:
            return self.stated_decimal
        if column.proofs:
            return max(column.proofs, key=lambda mark: column.counts[column.proofs[mark]].sum())
        point, comma = column.readings.values()
        unsure = (point != comma) & ~np.isnan(point)
        if not unsure.any():
            return "point"
        marks = {mark for mark in (self.decimal, self.usual_decimal) if mark}
        if len(marks) == 1:
            return marks.pop()
        if not marks and self.delimiter == "," and not any("," in word for word in column.words):
            return "point"
        raise column.fault(
            column.spread(unsure),
            "is ambiguous: its mark could be a decimal one or separate thousands. "
            f"State the decimal mark with {setting('decimal', 'point', 'comma')}",
        )


def _check_units(column: Column, counted: np.ndarray) -> None:
    """Refuse 5% beside 5, and $5 beside €5."""
    units = set(UNIT.findall("".join(column.words)))
    for unit in sorted(units) if len(units) > 1 or "%" in units else ():
        lacking = counted & [unit not in word for word in column.words]
        if lacking.any():
            raise column.fault(column.spread(lacking), f"lacks the {unit} that other cells have")
