"""How a grown tree is laid out in memory. The engine writes this and the walker reads it."""

import numpy as np

# What a row needs on its way down, in 16 bytes so that many nodes fit in the processor's cache.
NODE = np.dtype(
    [
        ("threshold", "f8"),  # or a level's place; -inf asks "is it missing?"; +inf in a leaf
        ("left", "u4"),  # counted from the root; the right child comes next; a leaf's is itself
        ("feature", "u2"),
        ("goes_right", "u1"),  # which of the cases below answer no; an equal value never does
        ("only", "u1"),  # with sparse values, a pure leaf's class plus one (if it fits); else 0
    ],
    align=True,
)
MISSING, BELOW, ABOVE = 1, 2, 4

# What only a reader needs. `margin` runs from the threshold to the nearest training value.
FACT = np.dtype([("gain", "f8"), ("margin", "f8"), ("draws", "u4"), ("rows", "u4")], align=True)
