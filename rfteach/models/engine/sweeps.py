"""Move a feature's slots left one by one, and keep the question of greatest gain.

A score is a gain times n_left * n_right, so that only a winner needs a division.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from .compiler import part
from .records import NO_ROW, Scratch, Summary, Table


class Form(NamedTuple):
    """The kind of question that a sweep tries."""

    is_level: bool  # "is it this level?", so that each slot goes left alone
    missing_left: bool  # slot 0 then starts on the left, and alone asks "is it missing?"
    min_left: float  # the fewest draws allowed on each side
    min_right: float


class Kept(NamedTuple):
    """The best question so far. Its slot is -1 until one beats the earlier features' gain."""

    gain: float
    slot: int
    n_left: float


@part
def keep_better(
    kept: Kept, score: float, slot: int, n_left: float, node: Summary, form: Form
) -> Kept:
    """The question kept so far, or this slot's if it is allowed and gains more."""
    n_right = node.draws - n_left
    gains_more = score > (kept.gain + node.tolerance) * (n_left * n_right)
    if gains_more and n_left >= form.min_left and n_right >= form.min_right:
        return Kept(score / (n_left * n_right), int64(slot), n_left)
    return kept


@part
def sweep(table: Table, n_slots: int, node: Summary, form: Form, best: float) -> Kept:
    """For regression: gain = (sum of the residuals on the left)² / (n_left * n_right)."""
    kept, n_left, left_sum = Kept(best, -1, 0.0), 0.0, 0.0
    for slot in range(uint64(not form.missing_left), uint64(n_slots)):
        before = n_left, left_sum
        n_left += table.sums[slot].draws
        left_sum += table.sums[slot].residual
        kept = keep_better(kept, left_sum**2, slot, n_left, node, form)
        if form.is_level and slot > 0:  # it goes back, so that the next level is alone
            n_left, left_sum = before
    return kept


@part
def sweep_two_classes(table: Table, n_slots: int, node: Summary, form: Form, best: float) -> Kept:
    """The same from whole numbers, which add up sooner. Gini is twice the labels' variance."""
    kept, n_left, ones = Kept(best, -1, 0.0), 0, 0
    for slot in range(uint64(not form.missing_left), uint64(n_slots)):
        before, cell = (n_left, ones), uint64(2) * slot
        n_left += int64(table.counts[cell] + table.counts[cell + uint64(1)])
        ones += int64(table.counts[cell + uint64(1)])
        left_sum = ones - node.mean * n_left
        kept = keep_better(kept, 2 * left_sum**2, slot, float(n_left), node, form)
        if form.is_level and slot > 0:
            n_left, ones = before
    return kept


@part
def gini_score(n_left: float, left_sum: float, right_sum: float, node: Summary) -> float:
    """The score, from each side's sum of squared class counts."""
    n_right = node.draws - n_left
    purity = (1 - node.impurity) * node.draws
    return (left_sum * n_right + (right_sum - purity * n_right) * n_left) * (1 / node.draws)


@part
def sweep_classes(
    table: Table, n_slots: int, node: Summary, form: Form, best: float, s: Scratch
) -> Kept:
    """For Gini with more classes, which needs a running count of each."""
    n_classes, kept = uint64(node.n_classes), Kept(best, -1, 0.0)
    for c in range(n_classes):
        s.lefts[c] = 0
    for slot in range(uint64(not form.missing_left), uint64(n_slots)):
        stays_left = not form.is_level or slot == 0
        n_left, left_sum, right_sum = 0, 0, 0
        for c in range(n_classes):
            left = int64(s.lefts[c] + table.counts[slot * n_classes + c])
            n_left += left
            left_sum += left**2
            right_sum += (int64(s.totals[c]) - left) ** 2
            if stays_left:
                s.lefts[c] = left
        score = gini_score(float(n_left), float(left_sum), float(right_sum), node)
        kept = keep_better(kept, score, slot, float(n_left), node, form)
    return kept


@part
def class_term(count: int, entropy: bool) -> float:
    """What a class of n draws adds to the sum behind impurity: n log n, or for Gini n²."""
    return count * np.log2(max(count, 1)) if entropy else float(count * count)


@part
def sweep_rows(
    entries: np.ndarray,
    n_slots: int,
    node: Summary,
    form: Form,
    entropy: bool,
    best: float,
    s: Scratch,
) -> Kept:
    """For entropy, or too many classes for a table: move each slot's rows left one by one.

    A row changes one class's counts, so the sums over the classes need one update.
    """
    n, node_sum, kept = int64(node.draws), 0.0, Kept(best, -1, 0.0)
    for c in range(node.n_classes):
        s.lefts[c] = 0
        node_sum += class_term(int64(s.totals[c]), entropy)
    n_left, left_sum, right_sum = 0, 0.0, node_sum
    for slot in range(uint64(not form.missing_left), uint64(n_slots)):
        before, i = (n_left, left_sum, right_sum), s.first_in[slot]
        while i != NO_ROW:
            c, draws = entries[i].label, int64(entries[i].draws)
            left, right = int64(s.lefts[c]), int64(s.totals[c]) - int64(s.lefts[c])
            left_sum += class_term(left + draws, entropy) - class_term(left, entropy)
            right_sum += class_term(right - draws, entropy) - class_term(right, entropy)
            s.lefts[c], n_left, i = left + draws, n_left + draws, s.next_in_slot[i]
        if entropy:
            sizes = class_term(n, True) - class_term(n_left, True) - class_term(n - n_left, True)
            score = (left_sum + right_sum - node_sum + sizes) * n_left * (n - n_left) / n
        else:
            score = gini_score(float(n_left), left_sum, right_sum, node)
        kept = keep_better(kept, score, slot, float(n_left), node, form)
        if form.is_level and slot > 0:  # its rows go back, so that the next level is alone
            (n_left, left_sum, right_sum), i = before, s.first_in[slot]
            while i != NO_ROW:
                s.lefts[entries[i].label] -= entries[i].draws
                i = s.next_in_slot[i]
    return kept
