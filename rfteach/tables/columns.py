"""One column of cells, and what they mean as numbers or levels."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from .options import OptionNeeded
from .values import DATE, MARKS, MISSING, NO_NUMBER, UNIT, YES_NO, is_number, number, tidy

FEW_STRAYS = 10  # different words among numbers, which are then slips and not levels


class Column:
    """One column. Text is looked at once for each distinct word, not once a row."""

    # Where the quick path has read the cells as numbers: its decimal mark, and their text.
    mark_read: str | None = None
    reread: Callable[[], pd.Series] | None = None

    def __init__(self, name: Any, cells: pd.Series) -> None:
        self.name, self.cells = tidy(name), cells

    def __len__(self) -> int:
        return len(self.cells)

    def point_at(self, rows: np.ndarray, problem: str) -> str:
        """A message about the first of these rows, with its place and what it holds."""
        at, index = int(rows.argmax()), self.cells.index
        place = f"{'line' if index.name == 'line' else 'row'} {index[at]}"
        return f"Column {self.name!r}, {place}: {tidy(self.written.iloc[at])[:60]!r} {problem}"

    def fault(self, rows: np.ndarray, problem: str) -> ValueError:
        """That message, as an error."""
        return ValueError(self.point_at(rows, problem))

    @cached_property
    def written(self) -> pd.Series:
        """The cells as the file or the frame has them."""
        return self.reread().loc[self.cells.index] if self.reread else self.cells

    @cached_property
    def text(self) -> pd.Categorical:
        """The cells as tidy text; a blank one is missing."""
        try:
            codes, cells = pd.factorize(self.written)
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

    @cached_property
    def means_no_number(self) -> np.ndarray:
        """Likewise, among numbers."""
        return np.array([word.lower() in NO_NUMBER for word in self.words], bool)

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
    def has_long_codes(self) -> bool:
        """Whether some whole number has more digits than a float is sure to hold."""
        if self.cells.dtype.kind == "f" and not self.reread:
            return False
        large = (np.abs(self.rough_numbers) >= 1e15).any()
        return bool(large and any(len(word) > 15 and word.isdigit() for word in self.words))

    @cached_property
    def codes(self) -> np.ndarray:
        """A number for each different value, in order of appearance; -1 where there is none."""
        if self.is_typed and not self.has_long_codes:
            return pd.factorize(self.cells)[0]
        plain = all(word.isdecimal() for word in compress(self.words, ~self.means_missing))
        words = [word.lstrip("0") for word in self.words] if plain else self.words  # as if typed
        codes = pd.Series(words, dtype=object).mask(self.means_missing).factorize()[0]
        return self.spread(codes, -1)

    @property
    def is_typed(self) -> bool:
        """Whether pandas already holds it as numbers."""
        return self.cells.dtype.kind in "fiu"

    @property
    def is_blank(self) -> bool:
        """Whether nothing at all is written in it."""
        return self.is_empty if self.is_typed else not self.words

    @property
    def is_empty(self) -> bool:
        """Whether no cell has a value."""
        return bool(self.cells.isna().all() if self.is_typed else self.means_missing.all())

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, though a few cells may be mistyped."""
        if self.is_typed or self.cells.dtype == "category":
            return self.is_typed
        if not any(map(is_number, self.words[:200])):
            return False  # without a look at each word of a long column of names
        good = ~np.isnan(np.fmax(*self.readings.values()))
        stray = ~good & ~self.means_no_number
        number_rows, stray_rows = self.counts[good].sum(), self.counts[stray].sum()
        most_slips = min(FEW_STRAYS, max(3, good.sum() / 3))
        if stray.sum() > most_slips:  # then numbers must fill over nine rows in ten
            return bool(number_rows > 9 * stray_rows)
        if good.sum() > 20:  # too many to be levels, however many rows say something else
            return True
        return bool(number_rows > self.counts[~good & ~self.means_missing].sum())

    @cached_property
    def is_date(self) -> bool:
        """Whether most of its words are dates."""
        if self.is_typed or self.cells.dtype.kind in "mM":
            return not self.is_typed
        words = self.words[:200]
        return 2 * sum(bool(DATE.fullmatch(word)) for word in words) > len(words)

    @cached_property
    def marks_shown(self) -> dict[str, int]:
        """The decimal marks that it shows, each with the rows that no other mark can read."""
        if self.is_typed:
            return {self.mark_read: 1} if self.mark_read and self.cells.dtype.kind == "f" else {}
        point, comma = (~np.isnan(values) for values in self.readings.values())
        only = {"point": point & ~comma, "comma": comma & ~point}
        return {mark: self.counts[words].sum() for mark, words in only.items() if words.any()}

    def levels(self, letter_case: str | None) -> pd.Categorical:
        """The cells as levels. Spellings that are merged take the commonest among them."""
        yes_no = all(word.lower() in YES_NO.keys() | MISSING for word in self.words)
        groups = defaultdict(list)
        for _, word in sorted(zip(-self.counts, self.words, strict=True)):
            folded = word.casefold()
            if yes_no:
                groups[YES_NO.get(folded, folded)].append(word)
            else:
                keeps_case = letter_case == "keep" and folded not in YES_NO
                groups[word if keeps_case else folded].append(word)
        for first, *others in groups.values():
            if others and not letter_case and first.lower() not in YES_NO:
                problem = f"differs only in letter case from another of {sorted([first, *others])}"
                problem = self.point_at(np.asarray(self.text.isin(others)), problem)
                lead = "Say if they are one level with"
                raise OptionNeeded(problem, "letter_case", ["merge", "keep"], lead)
        usual = {word: group[0] for group in groups.values() for word in group}
        return self.renamed([usual[word] for word in self.words])

    def renamed(self, names: list[str | None]) -> pd.Categorical:
        """The cells with each word replaced; None makes it missing."""
        codes, levels = pd.factorize(np.array(names, object), sort=True)
        return pd.Categorical.from_codes(self.spread(codes, -1), levels)

    @cached_property
    def units(self) -> list[str]:
        """The currency and per cent signs that it holds."""
        return [] if self.is_typed else sorted(set(UNIT.findall("".join(self.words))))

    def check_units(self, counted: np.ndarray) -> None:
        """Refuse 5% beside 5, and $5 beside €5, among the words that are `counted`."""
        must_agree = len(self.units) > 1 or "%" in self.units
        for unit in self.units if must_agree else ():
            if (lacking := counted & [unit not in word for word in self.words]).any():
                raise self.fault(self.spread(lacking), f"lacks the {unit} that other cells have")
