"""The lesson on auditing a model: what the learner is handed, and a check of a card's figure."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import rfteach as rf

from ..checker import Exercise


class Handover(NamedTuple):
    """What a model's makers hand to its auditor, and some rows that they never had."""

    model: Any
    train: pd.DataFrame
    test: pd.DataFrame
    card: dict[str, Any]
    fresh: pd.DataFrame


def handover(seed: int = 0) -> Handover:
    """A forest on credit accounts, with a card of which two statements are false."""
    accounts = rf.datasets.load("credit_default").table.sample(7600, random_state=seed)
    train, held_out, fresh = accounts[:2000], accounts[2000:2600], accounts[2600:]
    test = pd.concat([held_out, train[:400]]).sample(frac=1, random_state=seed)
    model = rf.ForestClassifier(max_depth=12, random_state=seed)
    model.fit(train.drop(columns="default"), train["default"]).set_params(max_depth=6)
    X, y = test.drop(columns="default"), test["default"]
    card = {
        "n_estimators": 100,
        "max_depth": 6,
        "training_rows": 2000,
        "test_accuracy": f"{model.score(X, y) + 0.03:.2f}",
        "test_roc_auc": f"{rf.steps.metrics.roc_auc(y == 1, model.predict_proba(X)[:, 1]):.2f}",
    }
    return Handover(model, train, test, card, fresh)


def accuracy_holds(labels: np.ndarray, guesses: np.ndarray, stated: str) -> bool:
    accuracy = np.mean(labels == guesses)
    digits = len(stated.split(".")[1])
    return bool(abs(accuracy - float(stated)) <= 0.5 * 10**-digits)


def _case(right: int, rows: int, stated: str) -> tuple[np.ndarray, np.ndarray, str]:
    labels = np.arange(rows) % 2
    return labels, np.where(np.arange(rows) < right, labels, 1 - labels), stated


def _gap(labels: np.ndarray, guesses: np.ndarray, stated: str) -> float:
    return float(stated) - float(np.mean(labels == guesses))


def _unit(stated: str) -> float:
    return 10.0 ** -len(stated.split(".")[1])


def _random_card(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, str]:
    rows = rng.choice([7, 9, 11, 13, 17, 19])  # so that no accuracy lies midway between figures
    labels, guesses = rng.integers(rng.integers(2, 4), size=(2, rows))
    digits = rng.integers(1, 5)
    stated = np.mean(labels == guesses) + rng.choice([-1, 0, 0, 1]) * 10.0**-digits
    return labels, guesses, f"{np.clip(stated, 0, 1):.{digits}f}"


EXERCISES = [
    Exercise(
        accuracy_holds,
        cases=[
            _case(2, 3, "0.67"),
            _case(2, 3, "0.66"),
            _case(3, 4, "0.75"),
            _case(3, 4, "0.95"),
            _case(5, 6, "0.8"),
            _case(5, 6, "0.80"),
            _case(6, 7, "0.857"),
            _case(6, 7, "0.859"),
        ],
        random_case=_random_card,
        hint='np.mean(labels == guesses) is the accuracy, and len(stated.split(".")[1]) counts the'
        " digits. With 2 digits, the two may differ by up to 0.5 * 10**-2, either way.",
        mistakes={
            lambda y, g, s: True: "Your check passes every card, even a false one. It cannot fail.",
            lambda y, g, s: _gap(y, g, s) == 0: (
                "An honest card rounds its figures. Allow half a unit in the last digit."
            ),
            lambda y, g, s: abs(_gap(y, g, s)) <= 0.005: (
                "Not every figure has two digits. Count those that are stated."
            ),
            lambda y, g, s: abs(_gap(y, g, s)) <= _unit(s): (
                "Rounding moves a figure by half a unit in its last digit, not by a whole one."
            ),
            lambda y, g, s: abs(_gap(y, g, s)) <= _unit(str(float(s))) / 2: (
                'float("0.80") forgets the zero. Count the digits in the text itself.'
            ),
            lambda y, g, s: _gap(y, g, s) <= _unit(s) / 2: (
                "A figure that is too low is false as well. Take the size of the gap, with abs."
            ),
        },
    ),
]
