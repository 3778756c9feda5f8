"""A model's card: the statements made about it, each under a key that some check reads."""

import os
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from ..departures import read_toml

Card = Mapping[str, Any] | str | os.PathLike[str] | None

CLASS_SCORES, NUMBER_SCORES = ("roc_auc", "accuracy", "brier"), ("r2", "rmse")
RANGES = {
    "roc_auc": (0, 1, "a number from 0 to 1"),
    "accuracy": (0, 1, "a number from 0 to 1"),
    "brier": (0, 2, "a number from 0 to 2"),
    "r2": (-1e308, 1, "a number up to 1"),
    "rmse": (0, 1e308, "a number, 0 or more"),
}
FIGURES = {f"{rows}_{score}": score for rows in ("oob", "test") for score in RANGES}
COUNTS = "n_estimators", "min_samples_leaf", "training_rows"
SWITCHES = "bootstrap", "calibrated"
KEYS = (*COUNTS, "max_depth", "max_features", *SWITCHES, *FIGURES)


def read_card(card: Card) -> dict[str, Any]:
    """The statements by key. A figure is a `Decimal`, which remembers that 0.80 has two digits."""
    if card is None:
        return {}
    if isinstance(card, str | os.PathLike):
        name = f"The card {str(Path(card))!r}"
        if not (card := read_toml(card, name, "test_roc_auc = 0.81")):
            raise ValueError(f"{name} states nothing")
    if not isinstance(card, Mapping):
        raise ValueError(f"card must be a dict or a TOML file, not {card!r}")
    for key in card:
        if key not in KEYS:
            near = get_close_matches(str(key).lower(), KEYS, 1)
            hint = f"Did you mean {near[0]!r}? " if near else ""
            known = f"{hint}The keys are {', '.join(KEYS)}"
            raise ValueError(f"The card has the key {key!r}, which no check reads. {known}")
    return {key: _checked(key, value) for key, value in card.items()}


def _checked(key: str, value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    is_count, word, number = type(value) is int and value >= 1, str(value).lower(), _number(value)
    if key in SWITCHES:
        sound, wanted = isinstance(value, bool), "true or false"
    elif key in COUNTS:
        sound, wanted = is_count, "a whole number from 1 up, with no quotes"
    elif key == "max_depth":  # TOML has no None
        sound, wanted = is_count or word == "none", 'a whole number, or "none"'
        value = value if is_count else "none"
    elif key == "max_features":
        is_fraction = isinstance(value, float | Decimal) and number and 0 < number <= 1
        sound = is_count or bool(is_fraction) or word in ("sqrt", "log2", "none")
        wanted = 'a count, a fraction, "sqrt", "log2", or "none" for every column'
        value = value if is_count else float(value) if is_fraction else word
    else:
        low, high, wanted = RANGES[FIGURES[key]]
        sound = number is not None and low <= number <= high
        value = number if sound else value
    if not sound:
        raise ValueError(f"The card's {key} must be {wanted}, not {word!r}")
    return value


def _number(value: Any) -> Decimal | None:
    with suppress(InvalidOperation):
        if (number := Decimal(str(value))).is_finite():
            return number
    return None


def leeway(key: str, stated: Decimal) -> float:
    """Half a unit in the figure's last place, but no less than arithmetic itself may lose."""
    place = int(stated.as_tuple().exponent)
    if place >= 0 and (FIGURES[key] != "rmse" or not stated):
        place = -2  # or an accuracy of 1 would cover everything from a half up
    return max(float(Decimal(5).scaleb(place - 1)), 1e-9 * abs(float(stated)))
