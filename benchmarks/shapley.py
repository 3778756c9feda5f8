"""`rf.shapley_values` beside shap's explainers, on the same forests and backgrounds of 100 rows."""

import time
from functools import partial

import numpy as np
import pandas as pd
import shap
from sklearn.ensemble import RandomForestRegressor

import rfteach as rf

from .timing import show


def timed(work):
    """The second run's CPU seconds, since the first may compile; and its answer."""
    work()
    start = time.process_time()
    answer = work()
    return time.process_time() - start, answer


def compare(kind, n_columns, n_rows):
    rng = np.random.default_rng(0)
    X = rng.random((1000, n_columns))
    y = X[:, 0] * X[:, 1] + np.sin(3 * X[:, 2:]).sum(axis=1) + rng.normal(0, 0.1, len(X))
    forest = kind(100, min_samples_leaf=5, random_state=0).fit(X, y)
    rows, background = X[-n_rows:], X[:100]
    ours, (_, values) = timed(partial(rf.shapley_values, forest, rows, background))
    exact, theirs = timed(
        partial(shap.explainers.Exact(forest.predict, background), rows, silent=True)
    )
    np.testing.assert_allclose(values, theirs.values, atol=1e-9)
    times = {"ours": ours, "shap exact": exact}
    if kind is RandomForestRegressor:
        times["TreeSHAP"] = timed(partial(shap.TreeExplainer(forest, background), rows))[0]
    return {name: 1000 * time / n_rows for name, time in times.items()}


if __name__ == "__main__":
    print("CPU milliseconds for each row explained")
    cases = {
        (kind.__name__, n_columns): compare(kind, n_columns, n_rows)
        for kind in (rf.ForestRegressor, RandomForestRegressor)
        for n_columns, n_rows in [(4, 50), (8, 8), (12, 1)]
    }
    show(pd.DataFrame(cases).T)
