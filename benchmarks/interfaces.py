"""The other ways in, each beside its nearest peer: python -m benchmarks.interfaces"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import inspection
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OrdinalEncoder

import rfteach as rf
from rfteach.cli.lab import compile_engine

from .cases import bundled, classes
from .timing import seconds, show

Work = Callable[[], object]
Race = tuple[str, Work, str, Work]  # the job, our way, the peer's name, its way


def encoded(**options: object) -> Pipeline:
    text = OrdinalEncoder(), make_column_selector(dtype_exclude="number")
    columns = make_column_transformer(text, remainder="passthrough")
    return make_pipeline(columns, RandomForestClassifier(random_state=0, **options))


def python(*arguments: str, **env: str) -> Work:
    command = [sys.executable, *arguments]
    return lambda: subprocess.run(command, check=True, capture_output=True, env=os.environ | env)


def tables() -> Iterator[Race]:
    data, peer = rf.datasets.load("german_credit"), "scikit-learn, OrdinalEncoder"
    ours, theirs, many = rf.ForestClassifier(random_state=0), encoded(), bundled(data.name)[2]
    yield (
        "fit, text columns",
        lambda: ours.fit(data.X, data.y),
        peer,
        lambda: theirs.fit(data.X, data.y),
    )
    for job, rows in {"predict 20,000 rows, text": many, "predict one row, text": many[:1]}.items():
        yield (
            job,
            lambda r=rows: ours.predict_proba(r),
            peer,
            lambda r=rows: theirs.predict_proba(r),
        )


def shuffles(X: np.ndarray, y: np.ndarray) -> Work:
    forest = rf.ForestClassifier(random_state=0).fit(X[::2], y[::2])
    return lambda: rf.permutation_importance(forest, X[1::2], y[1::2])


def arrays() -> Iterator[Race]:
    X, y, new, y_new = map(np.ascontiguousarray, classes(10_000, 20, 2))
    new, y_new, peer = new[:2000], y_new[:2000], "scikit-learn"
    ours = rf.ForestClassifier(oob_score=True, random_state=0)
    theirs = RandomForestClassifier(oob_score=True, random_state=0)
    yield "fit with OOB scores", lambda: ours.fit(X, y), peer, lambda: theirs.fit(X, y)
    yield (
        "predict one row",
        lambda: ours.predict_proba(X[:1]),
        peer,
        lambda: theirs.predict_proba(X[:1]),
    )
    yield (
        "permutation importance",
        lambda: rf.permutation_importance(ours, new, y_new),
        peer,
        lambda: inspection.permutation_importance(theirs, new, y_new),
    )
    few, labels = map(np.ascontiguousarray, classes(400, 3000, 2)[:2])
    wide, narrow = ((few[:, :columns], labels) for columns in (3000, 300))
    yield "importance of 3,000 columns", shuffles(*wide), "ours of 300", shuffles(*narrow)
    yield (
        "path contributions",
        lambda: rf.explain(ours, new),
        "scikit-learn's decision_path alone",
        lambda: theirs.decision_path(new),
    )
    alone, pair = (rf.ForestClassifier(n_jobs=n, random_state=0) for n in (1, 2))
    big = [np.ascontiguousarray(part) for part in classes(100_000, 20, 2)[:2]]
    yield "fit, two threads", lambda: pair.fit(*big), "one thread", lambda: alone.fit(*big)
    yield (
        "predict, two threads",
        lambda: pair.predict(big[0]),
        "one thread",
        lambda: alone.predict(big[0]),
    )


def jungle() -> Iterator[Race]:
    X, y = map(np.ascontiguousarray, classes(2000, 12, 2)[:2])
    left, right = (X[:, side] for side in np.triu_indices(X.shape[1], 1))

    def by_hand() -> None:
        for made in (left + right, left - right, left * right):
            RandomForestClassifier(oob_score=True).fit(np.c_[X, made], y)

    yield (
        "fit the jungle",
        lambda: rf.JungleClassifier().fit(X, y),
        "three of scikit-learn's forests",
        by_hand,
    )


def files(folder: Path) -> Iterator[Race]:
    data, ours, theirs = rf.datasets.load("credit_default"), folder / "model", folder / "pickle"
    model = rf.train(data.table, data.target, rf.TrainOptions(max_depth=None))
    rows = model.splits.train
    forest = encoded(min_samples_leaf=5).fit(data.X.iloc[rows], data.y.iloc[rows])
    yield (
        "save",
        lambda: model.save(ours),
        "pickle",
        lambda: theirs.write_bytes(pickle.dumps(forest)),
    )
    yield (
        "load",
        lambda: rf.load(ours),
        "pickle, unchecked",
        lambda: pickle.loads(theirs.read_bytes()),
    )


def starts(folder: Path) -> Iterator[Race]:
    peer, bare = "import sklearn.ensemble", python("-c", "import sklearn.ensemble")
    yield "import rfteach", python("-c", "import rfteach"), peer, bare
    yield "rfteach --help", python("-m", "rfteach", "--help"), peer, bare
    use = "().fit([[0], [1]], [0, 1]).predict([[0]])"
    ours = f"import rfteach; rfteach.ForestClassifier{use}"
    theirs = python("-c", f"import sklearn.ensemble as e; e.RandomForestClassifier{use}")
    fresh = python("-c", ours, NUMBA_CACHE_DIR=str(folder / "cache"))
    yield "start and fit, first time ever", fresh, "scikit-learn", theirs
    yield "start and fit, later", fresh, "scikit-learn", theirs


if __name__ == "__main__":
    compile_engine()
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        for races in (tables(), arrays(), jungle(), files(Path(scratch)), starts(Path(scratch))):
            for job, our_way, peer, its_way in races:
                mine, other = seconds(our_way), seconds(its_way)
                results[job] = peer, mine * 1e3, other * 1e3, other / mine
    names = ["peer", "ours ms", "peer ms", "times as fast"]
    show(pd.DataFrame.from_dict(results, orient="index", columns=names))
