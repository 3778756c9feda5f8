"""Fit and predict beside scikit-learn, oneDAL, YDF and ranger: python -m benchmarks.forests

Each library runs each case in a process of its own, on one thread, timed by the processor.
Needs Linux, for memory,
and R's tables: apt-get install r-cran-{ranger,mlbench,kernlab,modeldata,lme4}
"""

import argparse
import ctypes
import math
import multiprocessing
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np
import pandas as pd

from . import peers
from .cases import CASES, Tables
from .timing import megabytes, seconds, show, spread


class Measured(NamedTuple):
    fit: float
    predict: float
    memory: float
    nodes: float
    scores: np.ndarray


def in_python(library: peers.Library, X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> Measured:
    library.predict(library.fit(X[:200], y[:200]), X_new[:10])  # load and compile, untimed
    ctypes.CDLL(None).malloc_trim(0)  # or memory that was freed earlier would come for nothing
    Path("/proc/self/clear_refs").write_text("5")  # start the peak afresh
    before, start = megabytes("VmRSS"), process_time()
    model = library.fit(X, y)
    fit = process_time() - start
    scores = library.predict(model, X_new)
    memory = megabytes("VmHWM") - before
    if fit < 2:
        fit = min(fit, seconds(lambda: library.fit(X, y), 0.5, clock=process_time))
    predict = seconds(lambda: library.predict(model, X_new), 0.3, clock=process_time)
    return Measured(fit, predict, memory, library.nodes(model), scores)


def in_r(s: peers.Settings, X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        for name, array in {"X": X, "y": y, "X_new": X_new}.items():
            array.astype(float).tofile(Path(folder, name))
        options = X.shape[1], s.trees, s.depth or 0, s.tried, int(s.regression)
        command = ["Rscript", Path(__file__).with_name("ranger.R"), folder, *map(str, options)]
        figures = map(float, subprocess.check_output(command).split())
        return Measured(*figures, np.fromfile(Path(folder, "scores")))


def run(library: str, s: peers.Settings, X: np.ndarray, y: np.ndarray, new: np.ndarray) -> Measured:
    if library == "ranger":
        return in_r(s, X, y, new)
    return in_python(peers.IN_PYTHON[library](s), X, y, new)


def features_tried(library: str, asked: int = 3, columns: int = 10) -> float:
    """How many features a library's nodes really try, judging by its stumps.

    Each column in turn gives the class away. A stump asks about it whenever it is among those
    tried, and then changes its answer when that column alone changes.
    """
    X, stumps = (
        np.random.default_rng(0).random((300, columns)),
        peers.Settings(300, 1, asked, False),
    )
    tried = 0.0
    for column in range(columns):
        y, probes = (X[:, column] > 0.5).astype(int), X[[0, 0]]
        probes[:, column] = 0, 1
        low, high = run(library, stumps, X, y, probes).scores.reshape(2, -1)[:, -1]
        tried += high - low
    return tried


def measure(name: str, tables: Tables, depth: int | None, library: str) -> dict[str, object]:
    case, (X, y, X_new, y_new) = CASES[name], tables
    tried = max(1, X.shape[1] // 3 if case.regression else math.isqrt(X.shape[1]))
    settings = peers.Settings(case.trees, depth, tried, case.regression)
    X, X_new = peers.as_input(library, X, X_new)
    fit, predict, memory, nodes, scores = run(library, settings, X, y, X_new)
    scores = scores.reshape(len(X_new), -1)[: len(y_new)]
    if case.regression:
        error = np.mean((scores[:, 0] - y_new) ** 2) / np.var(y_new)
    else:
        picked = scores.argmax(axis=1) if scores.shape[1] > 1 else scores[:, 0] > 0.5
        error = np.mean(picked != y_new)
    key = {"case": name, "depth": str(depth or "full"), "library": library}
    return key | {
        "fit ms": fit * 1e3,
        "predict ms": predict * 1e3,
        "peak MB": memory,
        "nodes a tree": nodes / case.trees,
        "error": error,
    }


def summarise(results: pd.DataFrame) -> None:
    wide = results.pivot_table(index=["case", "depth"], columns="library", sort=False)
    ratios = {}
    for job in ("fit", "predict"):
        times = wide[f"{job} ms"]
        ours, others = times["rfteach"], times.drop(columns="rfteach")
        for peer in others:
            print(f"{job}, times as fast as {peer}: {spread(others[peer] / ours)}")
        print(f"{job}, times as fast as the fastest peer: {spread(others.min(axis=1) / ours)}")
        ratios[f"{job} vs scikit-learn"] = others["scikit-learn"] / ours
        ratios[f"{job} vs fastest"] = others.min(axis=1) / ours
        ratios[f"fastest {job}"] = others.idxmin(axis=1)
    print()
    show(pd.DataFrame(ratios))
    nodes, memory = wide["nodes a tree"], wide["peak MB"]
    for peer in nodes.drop(columns="rfteach"):
        print(f"{peer}'s nodes over ours: {spread(nodes[peer] / nodes['rfteach'])}")
    print(
        "peak memory over scikit-learn's:",
        spread(memory["rfteach"] / memory["scikit-learn"]),
    )
    print(
        "held-out error over scikit-learn's:",
        spread(wide["error"]["rfteach"] / wide["error"]["scikit-learn"]),
    )
    if "300,000 x 20" in wide.index and "30,000 x 20" in wide.index:
        print("\ntime for ten times the rows:")
        show(wide["fit ms"].loc["300,000 x 20"] / wide["fit ms"].loc["30,000 x 20"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="six of the smaller tables")
    parser.add_argument("--peers", nargs="+", choices=peers.NAMES[2:], default=peers.NAMES[2:])
    parser.add_argument("--out", type=Path, help="also write every figure to this CSV file")
    options = parser.parse_args()
    libraries = peers.NAMES[:2]
    for name in options.peers:
        if peers.installed(name):
            libraries.append(name)
        else:
            print(f"{name} is missing, so it is left out.")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    names = [name for name, case in CASES.items() if case.quick or not options.quick]
    rows, context = [], multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.cases"])
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for library in libraries:
            tried = pool.submit(features_tried, library).result()
            print(f"Asked for 3 features a node, {library} tries {tried:.1f}.")
        for name in names:
            print(name, file=sys.stderr)
            tables = CASES[name].make()
            jobs = [(name, tables, depth, library) for depth in (6, None) for library in libraries]
            rows += [pool.submit(measure, *job).result() for job in jobs]
    results = pd.DataFrame(rows)
    if options.out:
        results.to_csv(options.out, index=False, float_format="%.4g")
    show(results.set_index(["case", "depth", "library"]))
    summarise(results)


if __name__ == "__main__":
    main()
