"""From a control's change to the finished image, beside the usual way.

python -m benchmarks.explorers

The usual way refits scikit-learn's 100 trees on 300 rows, predicts a 100 by 100 grid and draws
a fresh two-panel figure. Each explorer is new, so no answer is waiting in a cache.
"""

import io
import time
from statistics import median

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier

import rfteach as rf
from rfteach.cli.lab import compile_engine
from tools.controls import values

from .timing import seconds, show


def usual_way() -> None:
    X, y = make_moons(300, noise=0.3, random_state=0)
    forest = RandomForestClassifier(100, random_state=0).fit(X, y)
    across, up = np.meshgrid(np.linspace(-2, 3, 100), np.linspace(-1.5, 2, 100))
    scores = forest.predict_proba(np.c_[across.ravel(), up.ravel()])[:, 1]
    figure = Figure(figsize=(10, 4), dpi=100)
    left, right = figure.subplots(1, 2)
    left.pcolormesh(across, up, scores.reshape(across.shape))
    left.scatter(*X.T, c=y)
    right.bar(["x0", "x1"], forest.feature_importances_)
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")  # as a notebook does


def moves(name: str) -> list[float]:
    """The time of each move, over up to eight values of every control."""
    times = []
    for control in getattr(rf.explore, name)().controls.values():
        start = control.value
        for value in values(control, most=8):
            if value != start:
                began = time.perf_counter()
                control.value = value
                times.append(time.perf_counter() - began)
        control.value = start
    return times


if __name__ == "__main__":
    compile_engine()
    usual = median(seconds(usual_way, most=1) for _ in range(9))
    timed = {name: moves(name) for name in rf.explore.__all__}
    table = pd.DataFrame(
        {name: (median(t) * 1e3, max(t) * 1e3, usual / median(t)) for name, t in timed.items()},
        index=["median ms", "slowest ms", "times as fast"],
    ).T
    show(table.sort_values("times as fast"))
    ratios = table["times as fast"]
    print(f"The usual way: {usual * 1e3:.0f} ms. {len(table)} explorers.")
    print(f"Median explorer: {ratios.median():.1f} times as fast; slowest: {ratios.min():.1f}.")
