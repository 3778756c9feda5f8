"""Explorers of whom to flag."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...plots.metrics import confusion_grid, reliability_curve, roc_curve
from ...plots.style import INK, ORANGE, panels
from ...steps.calibration import fit_platt
from ...steps.decisions import break_even, threshold_table
from ...steps.metrics import brier, reliability, roc_auc
from ..explorer import Explorer, slider, stops, switch
from ..held_out import SHALLOW, examples, scored, validation_and_test
from .plots import cost_curve, precision_recall_curve

__all__ = ["cost_of_errors", "moving_threshold", "rebalancing"]


def _grid(at: pd.Series, ax: Axes) -> None:
    counts = [[at.true_negatives, at.false_positives], [at.false_negatives, at.true_positives]]
    confusion_grid(np.array(counts, dtype=int), ["Passed", "Flagged"], ax)
    ax.set_yticks([0.5, 1.5], ["No event", "Event"], rotation=90, va="center")
    ax.set(xlabel="Decision", ylabel="Truth", title=f"Threshold {at.name:.2f}")


def _diamond(x: float, y: float, ax: Axes) -> None:
    ax.plot(x, y, "D", color=ORANGE, markersize=11, markeredgecolor=INK, clip_on=False)


def moving_threshold(labels: Any = None, probabilities: Any = None) -> Explorer:
    """Move a threshold along the ROC and precision-recall curves, and make the event rare.

    `labels` is true, or 1, for the event, and `probabilities` are its predicted chances.
    """
    labels, probabilities = scored(labels, probabilities)
    events, tables = np.random.default_rng(0).permutation(np.flatnonzero(labels)), {}
    for one_in in (1, 3, 10, 30):
        rows = np.concatenate([events[::one_in], np.flatnonzero(~labels)])
        kept = labels[rows], probabilities[rows]
        tables[one_in] = threshold_table(*kept), kept[0].mean(), roc_auc(*kept)
    left, middle, right = panels(3, (10, 3.7))

    def draw(threshold: float, one_in: int) -> str:
        table, share, auc = tables[one_in]
        at = table.iloc[round(threshold * 100)]
        _grid(at, left)
        roc_curve(table.false_positive_rate, table.recall, middle).set_title(f"ROC: AUC {auc:.3f}")
        precision_recall_curve(table.recall, table.precision, right).set_title("Precision-recall")
        _diamond(at.false_positive_rate, at.recall, middle)
        _diamond(at.recall, at.precision, right)
        for ax in (middle, right):
            ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        flags = (
            "Nobody is flagged" if np.isnan(at.precision) else f"Precision is {at.precision:.1%}"
        )
        return (
            f"Events are {share:.1%} of the rows. {flags}, recall is {at.recall:.1%} "
            f"and the false positive rate is {at.false_positive_rate:.1%}."
        )

    return Explorer(
        [left, middle, right],
        draw,
        threshold=slider("Threshold", 0.5, 0.0, 1.0, 0.01),
        one_in=stops("Times rarer", 1, tables),
    )


def cost_of_errors(labels: Any = None, probabilities: Any = None) -> Explorer:
    """Set the cost of a miss, counted in false alarms, and look for the cheapest threshold.

    `labels` is true, or 1, for the event, and `probabilities` are its predicted chances.
    """
    labels, probabilities = scored(labels, probabilities)
    table = threshold_table(labels, probabilities).iloc[:-1]
    left, right = panels(widths=(1.5, 1))

    def draw(threshold: float, miss_cost: float) -> str:
        costs = (miss_cost * table.false_negatives + table.false_positives) / len(labels)
        at, theory = table.iloc[round(threshold * 100)], break_even(miss_cost, 1)
        cost_curve(costs, theory, left).set_title(f"A miss costs {miss_cost:g}, a false alarm 1")
        _diamond(at.name, costs[at.name], left)
        _grid(at, right)
        return (
            f"At {at.name:.2f} the cost is {costs[at.name]:.3f} per row. The lowest is "
            f"{costs.min():.3f}, at {costs.idxmin():.2f}. Break-even is {theory:.2f}."
        )

    return Explorer(
        [left, right],
        draw,
        threshold=slider("Threshold", 0.5, 0.0, 1.0, 0.01),
        miss_cost=stops("Cost of a miss", 5, [0.5, 1, 2, 3, 5, 10, 20]),
    )


def rebalancing(X: Any = None, y: Any = None) -> Explorer:
    """Draw the events among the rows `X` into the bags more often. `y` is true, or 1, for those."""
    X, y = examples(X, y)
    results, weights = {}, (1, 2, 4, 10)
    for weight in weights:
        validation, (labels, raw) = validation_and_test(
            X, y, class_weight={False: 1, True: weight}, **SHALLOW
        )
        platt = fit_platt(validation.scores, validation.labels)
        for mend, scores in ((False, raw), (True, platt(raw))):
            results[weight, mend] = scores, threshold_table(labels, scores), roc_auc(labels, scores)
    left, right = panels(size=(10, 4.3), widths=(1.25, 1))

    def draw(weight: int, mend: bool) -> str:
        scores, table, auc = results[weight, mend]
        reliability_curve(reliability(labels, scores), left)
        left.set_title(f"Brier {brier(labels, scores):.4f}")
        roc_curve(table.false_positive_rate, table.recall, right)
        right.set_title(f"AUC {auc:.3f}; ◆ is threshold 0.5")
        _diamond(table.false_positive_rate[0.5], table.recall[0.5], right)
        return (
            f"The mean score is {scores.mean():.3f}, and {labels.mean():.1%} of the rows are "
            f"events. The AUC is {auc:.3f}, and recall at 0.5 is {table.recall[0.5]:.1%}."
        )

    weight = stops("Weight of an event", 4, weights)
    return Explorer([left, right], draw, weight=weight, mend=switch("Platt scaling"))
