"""An explorer of a rule written by hand, against one learned from the rows."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from ... import datasets
from ...inputs import as_examples, as_mask
from ...models.tree import TreeClassifier
from ...plots.style import panels
from ...steps.metrics import accuracy
from ..explorer import Explorer, choice, slider
from .plots import event_rates, rule_scores

__all__ = ["your_rule"]

CUTS = 10


def your_rule(X: Any = None, y: Any = None) -> Explorer:
    """Flag rows by a cut-off on a column of `X`. `y` is 1 for an event; a fifth is held out."""
    if X is None and y is None:
        credit = datasets.load("credit_default")
        X, y = credit.X[["LIMIT_BAL", "AGE", "BILL_AMT1", "PAY_AMT1", "PAY_0"]], credit.y
    table, y = as_examples(X, y)
    X, y = pd.DataFrame(table).select_dtypes("number"), as_mask(y, len(y), "y")
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
    columns = [name for name in X if X_train[name].nunique() > 1]
    if not columns or not y_test.any():
        raise ValueError("X needs a numeric column that varies, and y an event among held-out rows")
    left, right = panels()

    def accuracy_and_recall(flagged: np.ndarray) -> tuple[float, float]:
        return accuracy(y_test, flagged), flagged[y_test].mean()

    learned = accuracy_and_recall(
        TreeClassifier(max_depth=1, random_state=0).fit(X_train, y_train).predict(X_test)
    )
    baseline = accuracy_and_recall(np.full(len(y_test), y_train.mean() > 0.5))

    @cache
    def bands(column: str) -> tuple[np.ndarray, pd.Series]:
        """The top value of each band of the column, and its event rate in the training rows."""
        known = X_train[column].notna().to_numpy()
        values = X_train[column].to_numpy()[known]
        tops = np.unique(values)
        if len(tops) > CUTS + 1:
            deciles = np.quantile(values, np.arange(1, CUTS + 1) / (CUTS + 1), method="lower")
            tops = np.unique([*np.minimum(deciles, tops[-2]), tops[-1]])
        rates = pd.Series(y_train[known]).groupby(np.searchsorted(tops, values)).mean()
        rates.index = pd.Index([f"{top:,.7g}" for top in tops], name=f"{column}, up to")
        return tops, rates.rename("Share with the event")

    def draw(column: str, above: bool, step: int) -> str:
        tops, rates = bands(column)
        at, values = (step - 1) * (len(tops) - 1) // CUTS, X_test[column].to_numpy()
        yours = accuracy_and_recall(values > tops[at] if above else values <= tops[at])
        rule = f"{column} {'>' if above else '≤'} {rates.index[at]}"
        event_rates(rates, (tops > tops[at]) == above, left).set_title(f"Flag {rule}")
        scores = {"Baseline": baseline, "Your rule": yours, "Learned": learned}
        rule_scores(scores, right).set_title("On held-out rows")
        return (
            f"Flagging {rule} is right on {yours[0]:.1%} of {len(y_test):,} held-out rows and "
            f"catches {yours[1]:.1%} of the events. The learned rule is right on {learned[0]:.1%} "
            f"and catches {learned[1]:.1%}."
        )

    return Explorer(
        [left, right],
        draw,
        column=choice("Column", columns[0], columns),
        above=choice("Flag", False, [("low values", False), ("high values", True)]),
        step=slider("Cut-off, low to high", 3, 1, CUTS),
    )
