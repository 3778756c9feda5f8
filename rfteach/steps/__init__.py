"""The method, one idea a file, in plain NumPy. Read the files in the order of `__all__`."""

from . import (
    calibration,
    growing,
    importance,
    impurity,
    metrics,
    oob,
    questions,
    sampling,
    splits,
    voting,
)

__all__ = [  # noqa: RUF022
    "impurity",
    "questions",
    "splits",
    "growing",
    "sampling",
    "voting",
    "oob",
    "calibration",
    "metrics",
    "importance",
]
