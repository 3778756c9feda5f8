"""`rfteach train` beside a pandas and scikit-learn script: python -m benchmarks.train_command

Each is a whole process on one thread, from start-up to a saved model. Needs Linux, for memory.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from rfteach import datasets

from .timing import show

# The same split, forest, out-of-bag score, calibration, metrics and importances, but none of
# rfteach's checks of the table.
PEER = """
import json, sys
import joblib
import pandas as pd
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

table = pd.read_csv(sys.argv[1])
y, X = table.pop("default"), pd.get_dummies(table)
rest, test = train_test_split(X.index, test_size=0.2, stratify=y, random_state=1)
train, validation = train_test_split(rest, test_size=0.25, stratify=y[rest], random_state=1)
forest = RandomForestClassifier(max_depth=6, min_samples_leaf=5, oob_score=True, random_state=1)
raw = forest.fit(X.loc[train], y[train]).predict_proba(X)[:, 1:]
platt = LogisticRegression(C=1e9).fit(raw[validation], y[validation])
p = platt.predict_proba(raw)[:, 1]
evidence = {"oob_roc_auc": metrics.roc_auc_score(y[train], forest.oob_decision_function_[:, 1])}
evidence["importances"] = forest.feature_importances_.tolist()
for name, rows in {"train": train, "validation": validation, "test": test}.items():
    evidence[name] = {
        "roc_auc": metrics.roc_auc_score(y[rows], p[rows]),
        "brier": metrics.brier_score_loss(y[rows], p[rows]),
        "confusion": metrics.confusion_matrix(y[rows], p[rows] >= 0.5).tolist(),
    }
joblib.dump((forest, platt), sys.argv[2])
print(json.dumps(evidence))
"""


def write_table(path: Path, rows: int) -> None:
    """Credit accounts drawn again, with jittered amounts and one column of text."""
    rng = np.random.default_rng(0)
    table = datasets.load("credit_default").table.sample(rows, replace=True, random_state=0)
    amounts = table.filter(like="_AMT").columns
    table[amounts] = (table[amounts] * rng.normal(1, 0.05, (rows, len(amounts)))).round(2)
    table["EDUCATION"] = "level " + table["EDUCATION"].astype(str)
    table.to_csv(path, index=False)


def measure(folder: str, *arguments: object) -> dict[str, float]:
    env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Both import from bytecode, as after an ordinary install.
    env |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    start, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        output, usage = process.stdout.read(), os.wait4(process.pid, 0)[2]
    return {
        "seconds": time.perf_counter() - start,
        "CPU seconds": usage.ru_utime + usage.ru_stime,
        "peak MB": usage.ru_maxrss / 1024,
        "test ROC AUC": json.loads(output)["test"]["roc_auc"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300_000)
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        # In another process, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            list(pool.map(write_table, [small, large], [1000, parser.parse_args().rows]))
        ours = "-m", "rfteach", "train", "--target=default", "--format=json", "--jobs=1"
        measure(folder, *ours, small)  # compiles the engine, as happens once after installing
        measure(folder, "-c", PEER, small, Path(folder, "model.joblib"))
        results = {
            "rfteach": measure(folder, *ours, large, "--out", Path(folder, "model.rf")),
            "script": measure(folder, "-c", PEER, large, Path(folder, "model.joblib")),
        }
    table = pd.DataFrame(results).T
    show(table)
    ratio = table.loc["script"] / table.loc["rfteach"]
    print(f"Speed: {ratio['seconds']:.2f} times the script's ({ratio['CPU seconds']:.2f} by CPU)")
    print(f"Peak memory: {1 / ratio['peak MB']:.2f} times the script's")


if __name__ == "__main__":
    main()
