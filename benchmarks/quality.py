"""Default `rf.train` beside scikit-learn's forest and R's ranger, on real tables.

    python -m benchmarks.quality [TABLE ...] [--seeds N] [--same-rows]

All three grow 100 trees and are scored on the test rows that `train` held out. `train` is told
only the seed and the task. It grows its trees on its training rows; the peers learn from those
and from its validation rows too, since they need none. `--same-rows` gives them the training
rows alone.

The peers keep their defaults, but for text: scikit-learn gets a TargetEncoder, and ranger
respect.unordered.factors="order". For ranger, a gap is a level or the learning rows' median.

It needs R with ranger, mlbench, mlmRev and modeldata. On Debian:

    apt-get install r-cran-ranger r-cran-mlbench r-cran-mlmrev r-cran-modeldata
"""

import argparse
import shutil
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import datasets
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder

import rfteach as rf
from rfteach.audit.comparison import corrected_error

from .r_tables import r_table, run_r

DEFAULTS = rf.TrainOptions()
MOST_ROWS = 3000  # a larger table is sampled, so that the whole run takes minutes
PEERS = ["scikit-learn", "ranger"]


class Source(NamedTuple):
    package: str
    target: str
    task: str = "classification"
    drop: tuple[str, ...] = ()  # row labels, which would handicap only the peers


# Chosen for their kinds of column, before any was scored. Do not tune `train` to them.
TABLES = {
    # Two classes
    "attrition": Source("modeldata", "Attrition"),
    "Contraception": Source("mlmRev", "use", drop=("woman",)),  # 60 districts
    "credit_data": Source("modeldata", "Status"),  # gaps
    "lending_club": Source("modeldata", "Class"),  # 50 states, and a rare event
    "mlc_churn": Source("modeldata", "churn"),  # 51 states
    "PimaIndiansDiabetes2": Source("mlbench", "diabetes"),  # gaps
    # Many classes
    "digits": Source("sklearn", "target"),
    "hpc_data": Source("modeldata", "class"),
    "Satellite": Source("mlbench", "classes"),
    "Soybean": Source("mlbench", "Class"),  # 19 classes, all text, gaps
    "Vehicle": Source("mlbench", "Class"),
    # Regression
    "ames": Source("modeldata", "Sale_Price", "regression"),  # 40 text columns
    "diabetes": Source("sklearn", "target", "regression"),
    "Hsb82": Source("mlmRev", "mAch", "regression"),  # 160 schools
    "Ozone": Source("mlbench", "V4", "regression"),  # gaps
    "Sacramento": Source("modeldata", "price", "regression"),  # 68 postcodes
}


class Split(NamedTuple):
    """The rows that the peers learn from, and those that all are scored on."""

    learn: np.ndarray
    test: np.ndarray


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The columns, with text as categories, and the target, named y."""
    source = TABLES[name]
    if source.package == "sklearn":
        table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    else:
        table = r_table(source.package, name)
    table = table.dropna(subset=source.target).drop(columns=list(source.drop))
    table = table.sample(min(len(table), MOST_ROWS), random_state=0)
    table = table.sort_index().reset_index(drop=True)
    y = table.pop(source.target).rename("y")
    if source.task == "regression":
        return table, y.astype(float)
    # Plain names, which no library respells, and which R cannot take for numbers.
    return table, pd.Series([f"class{code}" for code in pd.factorize(y, sort=True)[0]], name="y")


def is_regression(y: pd.Series) -> bool:
    return y.dtype == float


# Each library's scores for the test rows are a DataFrame: a column for each class, or just one.


def rfteach_scores(model: Any, X_test: pd.DataFrame) -> pd.DataFrame:
    answers = model.predict(X_test)
    chances = answers.filter(like="probability_")
    if chances.empty:
        return answers[["prediction"]]
    return chances.rename(columns=lambda name: name.removeprefix("probability_"))


def sklearn_scores(X: pd.DataFrame, y: pd.Series, split: Split, seed: int) -> pd.DataFrame:
    regression = is_regression(y)
    kind = RandomForestRegressor if regression else RandomForestClassifier
    encoder = TargetEncoder(
        target_type="continuous" if regression else "auto",
        cv=KFold(5, shuffle=True, random_state=seed),
    )
    text = list(X.select_dtypes("category"))
    pipeline = make_pipeline(
        make_column_transformer((encoder, text), remainder="passthrough"),
        kind(DEFAULTS.tree_count, random_state=seed),
    ).fit(X.iloc[split.learn], y.iloc[split.learn])
    if regression:
        return pd.DataFrame(pipeline.predict(X.iloc[split.test]))
    return pd.DataFrame(pipeline.predict_proba(X.iloc[split.test]), columns=pipeline.classes_)


def ranger_scores(
    X: pd.DataFrame, y: pd.Series, splits: list[Split], folder: Path
) -> list[pd.DataFrame]:
    """For all the splits at once, since R is slow to start."""
    as_words = {
        name: "level" + X[name].cat.codes.astype(str) for name in X.select_dtypes("category")
    }
    X.assign(**as_words, y=y).to_csv(folder / "table.csv", index=False)
    parts = pd.DataFrame("unused", X.index, [f"split{i}" for i in range(len(splits))])
    for name, split in zip(parts, splits, strict=True):
        parts.loc[split.learn, name], parts.loc[split.test, name] = "learn", "test"
    parts.to_csv(folder / "parts.csv", index=False)
    run_r("ranger", folder, DEFAULTS.tree_count)
    return [pd.read_csv(folder / f"{name}.csv") for name in parts]


def measure(truth: pd.Series, scores: pd.DataFrame) -> dict[str, float]:
    """R², or ROC AUC. Many classes get its mean, each against the rest, and accuracy too."""
    if is_regression(truth):
        return {"R²": r2_score(truth, scores)}
    auc = np.mean([roc_auc_score(truth == label, scores[label]) for label in truth.unique()])
    if scores.shape[1] == 2:
        return {"ROC AUC": auc}
    return {"ROC AUC": auc, "accuracy": accuracy_score(truth, scores.idxmax(axis=1))}


def compare(by_seed: pd.DataFrame) -> dict[str, Any]:
    """Our paired difference from the peer with the best mean, given seeds by libraries."""
    best = by_seed[PEERS].mean().idxmax()
    differences = by_seed["rfteach"] - by_seed[best]
    # The seeds' splits share rows, so the plain standard error would be too small.
    error = corrected_error(differences, n_folds=round(1 / DEFAULTS.test_fraction))
    difference, noise = differences.mean(), stats.t.ppf(0.975, len(differences) - 1) * error
    clear_verdict = "better" if difference > 0 else "worse"
    verdict = "within noise" if abs(difference) <= noise else clear_verdict
    return {**by_seed.mean(), "difference": difference, "SE": error, "verdict": verdict}


def describe(forests: list[Any]) -> str:
    """Depth/leaf size/features tried, and for how many seeds."""
    names = "max_depth", "min_samples_leaf", "max_features"
    counts = Counter("/".join(str(f.get_params()[name]) for name in names) for f in forests)
    return ", ".join(f"{settings} x{count}" for settings, count in counts.most_common())


def benchmark(name: str, seeds: range, same_rows: bool, folder: Path) -> Iterator[dict[str, Any]]:
    """A line of the report for each metric of one table."""
    X, y = load(name)
    splits, forests, ours, sklearns = [], [], [], []
    for seed in seeds:
        options = rf.TrainOptions(seed=seed, task=TABLES[name].task)
        try:
            model = rf.train(X.assign(y=y), "y", options)
        except ValueError as refusal:  # a result too, and no reason to lose the other tables
            print(f"  train refused it: {refusal}", file=sys.stderr)
            yield {"table": name, "verdict": "refused"}
            return
        train, validation, test = model.splits.train, model.splits.validation, model.splits.test
        split = Split(train if same_rows else np.union1d(train, validation), np.sort(test))
        splits.append(split)
        forests.append(model.forest)
        ours.append(rfteach_scores(model, X.iloc[split.test]))
        sklearns.append(sklearn_scores(X, y, split, seed))
    rangers = ranger_scores(X, y, splits, folder)

    results = {}
    for library, all_scores in zip(["rfteach", *PEERS], [ours, sklearns, rangers], strict=True):
        pairs = zip(splits, all_scores, strict=True)
        results[library] = pd.DataFrame([measure(y.iloc[s.test], scores) for s, scores in pairs])
    for metric in results["rfteach"]:
        by_seed = pd.DataFrame({library: found[metric] for library, found in results.items()})
        about = {"table": name, "rows": len(X), "columns": X.shape[1], "metric": metric}
        yield about | compare(by_seed) | {"forest": describe(forests)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--seeds", type=int, default=5, help="how many splits of each table")
    parser.add_argument("--same-rows", action="store_true", help="no validation rows for peers")
    args = parser.parse_args()
    if unknown := [name for name in args.tables if name not in TABLES]:
        parser.error(f"no table {unknown[0]!r}; choose from {', '.join(TABLES)}")
    if args.seeds < 2:
        parser.error("a standard error needs at least 2 seeds")
    if not shutil.which("Rscript"):
        parser.error("R is not installed; --help lists what is needed")

    warnings.filterwarnings("ignore", ".*levels that the trees never met")  # as test rows will
    lines = []
    with TemporaryDirectory() as folder:
        for name in args.tables or TABLES:
            print(name, file=sys.stderr)
            lines += benchmark(name, range(1, args.seeds + 1), args.same_rows, Path(folder))
    report = pd.DataFrame(lines)
    peer_rows = "the same" if args.same_rows else "those and its validation rows"
    print(
        f"Means over {args.seeds} seeds, on the test rows that `train` held out.\n"
        f"rfteach's trees learn from its training rows, and the peers from {peer_rows}.\n"
        "difference: rfteach less the better peer. It is within noise if its 95% interval,\n"
        "  from Student's t and Nadeau and Bengio's corrected SE, holds 0.\n"
        "forest: the depth/leaf size/features tried that `train` chose, x seeds.\n"
    )
    print(report.to_string(index=False, float_format="{:z.3f}".format), end="\n\n")
    print(", ".join(f"{n} {verdict}" for verdict, n in report.verdict.value_counts().items()))


if __name__ == "__main__":
    main()
