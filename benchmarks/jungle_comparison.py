"""The Random Jungle against its rivals on every small bundled table: the tables of docs/jungle.md.

Run it with `python benchmarks/jungle_comparison.py`. It takes a few minutes on one core.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import rfteach as rf
from rfteach.audit.comparison import EFFECTS, contenders, cross_validate, difference
from rfteach.audit.study import TABLES

SIZES = {"Full trees": {}, "Depth 6, leaves of 5": {"max_depth": 6, "min_samples_leaf": 5}}


def rivals():
    """scikit-learn's models, untuned. In a pipeline, all that they learn is from training rows."""
    numbers = make_column_selector(dtype_include="number")
    levels = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    filled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    scaled = make_column_transformer((filled, numbers), remainder=levels)
    as_given = make_column_transformer(("passthrough", numbers), remainder=levels)
    return {
        "logistic": make_pipeline(scaled, LogisticRegression(max_iter=1000)),
        "neighbours": make_pipeline(scaled, KNeighborsClassifier()),
        "boosting": make_pipeline(as_given, HistGradientBoostingClassifier()),
    }


def measure(name, repeats, n_estimators):
    """One table's scores at each size of tree. The seed, and so the folds, are the same for all."""
    print(name, file=sys.stderr)
    data = rf.datasets.load(name)
    others, scores = cross_validate(rivals(), data.X, data.y, repeats=repeats), {}
    for size, limits in SIZES.items():
        models = {"tree": rf.TreeClassifier(**limits), **contenders(n_estimators, **limits)}
        ours = cross_validate(models, data.X, data.y, repeats=repeats)
        scores[size] = ours.drop(columns=["add", "sub", "mul"]).join(others)  # whole models only
    return scores


def gain(scores, model, baseline):
    """A paired difference, in bold if its interval leaves out 0."""
    found = difference(scores, model, baseline)
    return f"**{found}**" if found.low > 0 or found.high < 0 else str(found)


def markdown(title, columns):
    """A table with a column for each data set."""
    table = pd.DataFrame(columns)
    rows = [[title, *table], ["---"] * (1 + table.shape[1]), *table.itertuples()]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def report(results):
    """For each size of tree: accuracies, the three effects, and the default jungle's lead."""
    leads = {
        f"over {name}": ("strategy 1", name) for name in ("majority", "forest", "tree", *rivals())
    }
    for size in SIZES:
        tables = {name: scores[size] for name, scores in results.items()}
        yield f"### {size}\n"
        means = {name: scores.mean().map("{:.1f}".format) for name, scores in tables.items()}
        yield markdown("Accuracy, %", means)
        for title, pairs in ("Effect", EFFECTS), ("Strategy 1", leads):
            gains = {
                name: {label: gain(scores, *pair) for label, pair in pairs.items()}
                for name, scores in tables.items()
            }
            yield markdown(title, gains)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10, help="repeats of the five folds")
    parser.add_argument("--trees", type=int, default=100, help="trees in each member")
    parser.add_argument("--scores", type=Path, help="also write every fold's scores to this CSV")
    options = parser.parse_args()
    results = {name: measure(name, options.repeats, options.trees) for name in TABLES}
    print(*report(results), sep="\n")
    if options.scores:
        by_table = {name: pd.concat(sizes, names=["size"]) for name, sizes in results.items()}
        pd.concat(by_table, names=["table"]).to_csv(options.scores)
