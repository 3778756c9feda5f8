"""The warnings that the evidence should hold: by code, words that the message should have."""

import numpy as np

from .. import figures
from ..refit import estimator
from . import intervals, trials
from .case import Case
from .splits import Parts


def about_rows(case: Case, parts: Parts) -> dict[str, str]:
    """A small test set, missing cells, and test rows that repeat training rows."""
    found, test = {}, parts["test"]
    rarest = min([np.sum(case.labels[test] == label) for label in case.classes], default=len(test))
    if len(test) < 30:
        found["TinyTestSet"] = f"only {len(test)} of the rows"
    elif rarest < 5:
        found["TinyTestSet"] = f"only {rarest} of the rarest class"
    gaps = {name: len(case.X) - case.X[name].count() for name in sorted(case.X)}
    if listed := ", ".join(f"{name} ({count:,})" for name, count in gaps.items() if count):
        found["MissingValues"] = f"in {listed}."
    if case.options.split == "random":
        whole = case.X.assign(y=case.y)
        alike = whole.groupby(list(whole), dropna=False).ngroup().to_numpy()
        if (copies := np.isin(alike[test], alike[parts["train"]]).sum()) > len(test) / 100:
            found["DuplicateRows"] = f"{copies:,} of the {len(test):,} test rows"
    return found


def about_signal(case: Case, parts: Parts, raw: np.ndarray, p: np.ndarray) -> dict[str, str]:
    """An interval that reaches down to guessing, on the test rows or on all held-out rows."""
    held = np.r_[parts["validation"], parts["test"]]
    for rows, scores, words in (parts["test"], p, "not clearly better"), (held, raw, "may be luck"):
        y, clusters = case.y[rows], case.clusters(rows)
        if not case.classes:
            weak = intervals.interval(intervals.unexplained(y, scores[rows, 0]), clusters)[1] >= 1
        elif auc := intervals.auc(y, scores[rows], case.events):
            weak = intervals.interval(auc, clusters)[0] <= 0.5
        else:
            break
        if weak:
            return {"NoSignal": words}
    return {}


def about_leaks(case: Case, parts: Parts, ranked: list[str]) -> dict[str, str]:
    """One of the three most important columns, from which alone a tree scores 0.98."""
    train, held = trials.some(parts["train"]), np.r_[parts["validation"], parts["test"]]
    y = case.y[held]
    for name in ranked[:3] if len(held) >= 20 and len(ranked) > 1 else []:
        tree = estimator(len(case.classes), 0, None).fit(case.X[[name]].iloc[train], case.y[train])
        guess = tree.predict(case.X[[name]].iloc[held])
        recalls = [np.mean(guess[y == k] == k) for k in set(y)] if case.classes else []
        if (np.mean(recalls) if recalls else figures.errors(y, guess)["r2"] or 0) >= 0.98:
            return {"TargetLeak": f"{name!r} alone"}
    return {}


def about_depth(case: Case, parts: Parts, settings: trials.Settings) -> dict[str, str]:
    """A depth limit that was asked for, where a trial with none does clearly better."""
    if case.options.max_depth in (None, "auto") or len(parts["validation"]) < 30:
        return {}
    deep = settings._replace(max_depth=None)
    better = trials.wins(case, parts, settings, [deep])
    return {"DepthLimit": better[deep][1]} if better else {}
