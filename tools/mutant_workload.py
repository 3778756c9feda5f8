"""The answers that decide whether an edit changed anything. It shares no code with the audit.

It uses the bundled tables, and keeps every public output of the estimators, `train` and the steps.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import rfteach as rf
from rfteach import inputs, steps
from rfteach.analysis import counting
from rfteach.models.textbook_tree import grow_tree
from rfteach.steps import decisions, diversity, metrics

Answers = Iterator[tuple[str, Any]]


def load(name: str, rows: int = 400) -> tuple[pd.DataFrame, pd.Series]:
    data = rf.datasets.load(name)
    chosen = np.random.default_rng(5).permutation(len(data.X))[:rows]
    return data.X.iloc[chosen].reset_index(drop=True), data.y.iloc[chosen].reset_index(drop=True)


def with_mixes(X: pd.DataFrame) -> pd.DataFrame:
    """The concrete table, with a column of many levels and one with gaps."""
    mix = "mix " + (X.iloc[:, 0] // 9).astype(int).astype(str)
    return X.iloc[:, 1:].assign(
        mix=mix.mask(X.index % 13 == 0), wet=X.iloc[:, 3].mask(X.index % 5 == 0)
    )


def estimators() -> Answers:
    concrete, strength = load("concrete")
    classifier, regressor = rf.ForestClassifier, rf.ForestRegressor
    cases = {
        "penguins": (classifier(6, criterion="entropy", voting="hard"), *load("penguins")),
        "credit": (classifier(6, class_weight="balanced", max_depth=7), *load("german_credit")),
        "glass": (classifier(6, max_samples=0.8, min_samples_split=5), *load("glass")),
        "concrete": (regressor(6, min_samples_leaf=3), with_mixes(concrete), strength),
        "grades": (classifier(6, max_features=0.5), with_mixes(concrete), strength // 25),
        "default": (classifier(3, min_samples_leaf=40), *load("credit_default", 14_000)),
        "tree": (rf.TreeClassifier(), *load("breast_cancer")),
        "stumps": (regressor(3, max_depth=1, sort_columns=True), with_mixes(concrete), strength),
        "number tree": (rf.TreeRegressor(max_features="log2"), concrete, strength),
        "jungle": (rf.JungleClassifier(4, max_pairs=9, max_depth=4), *load("glass")),
    }
    for name, (model, X, y) in cases.items():
        old, new, y_old, y_new = X[60:], X[:60].mask(np.eye(60, X.shape[1]) > 0), y[60:], y[:60]
        yield f"{name} options", repr(type(model)().get_params())
        model.set_params(random_state=11)
        if is_forest := hasattr(model, "oob_score"):
            weights = 1 + y_old.index % 3 if name == "concrete" else None
            model.set_params(oob_score=True).fit(old, y_old, weights)
        else:
            model.fit(old, y_old)
        for method in "predict predict_proba apply tree_scores member_scores".split():  # noqa: SIM905
            if hasattr(model, method):
                yield f"{name} {method}", getattr(model, method)(new)
        for fact in "feature_importances_", "oob_score_", "oob_decision_function_", "marks_":
            yield f"{name} {fact}", getattr(model, fact, None)
        yield f"{name} explain", list(rf.explain(model, new))
        scoring = "roc_auc" if name in ("credit", "tree") else None
        yield f"{name} shuffles", rf.permutation_importance(model, new, y_new, scoring, repeats=1)
        if name == "jungle":
            yield "engineered", model.engineer(new)
            for strategy in 2, 3, 4, 5, "mean", "majority":
                model.set_params(strategy=strategy)
                yield f"vote {strategy}", [model.predict_proba(new), *rf.explain(model, new[:5])]
            continue
        tree = model.estimators_[1] if is_forest else model
        yield f"{name} rules", [tree.rules(), tree.get_depth(), tree.get_n_leaves()]
        yield f"{name} paths", tree.decision_path(new).indices
        if is_forest:
            yield f"{name} curve", rf.oob_curve(model, old, y_old)


def trainings() -> Answers:
    concrete, strength = load("concrete", 500)
    credit, bad = load("german_credit", 300)
    glass, kind = load("glass")
    rng, few = np.random.default_rng(8), {"tree_count": 10, "seed": 4}
    fixed = few | {"max_depth": 4, "min_leaf_size": 3, "feature_fraction": 0.4}
    sites = rng.integers(60, size=500)
    dated = concrete.assign(date=pd.date_range("2021-03-01", periods=500), site_id=sites)
    again = rng.integers(160, size=700)
    measured = credit.iloc[again].assign(reading=rng.random(700))
    cases = {
        "credit": (credit, bad, few),
        "rare": (*load("credit_default", 500), fixed | {"decision_threshold": 0.35}),
        "fraud": (*load("fraud_example"), fixed),
        "strong": (concrete, strength > 60, fixed | {"max_depth": None}),
        "glass": (glass, kind, few | {"task": "classification", "min_leaf_size": 2}),
        "penguins": (*load("penguins", 140), fixed | {"split": "random"}),
        "mixes": (with_mixes(concrete), strength, few | {"min_leaf_size": 2}),
        "drifting": (dated, strength + np.arange(500) / 6 + sites % 7, fixed),
        "by date": (dated, strength > 35, fixed | {"time": "date", "group": "site_id"}),
        "copies": (concrete.iloc[again], strength[again], fixed | {"max_depth": None}),
        "measured again": (measured, bad[again], fixed | {"max_depth": None}),
        "noise": (glass, pd.Series(rng.random(len(glass)) < 0.4), fixed | {"max_depth": None}),
    }
    cases["tiny"] = (*load("breast_cancer", 26), fixed)
    cases["leak"] = (concrete[:150].assign(psi=strength * 145), strength[:150], fixed)
    for name, (X, y, options) in cases.items():
        model = rf.train(X.assign(target=y.to_numpy()), "target", rf.TrainOptions(**options))
        yield f"train {name}", [json.loads(model.evidence.to_json()), list(model.splits)]
        if name in ("credit", "glass", "mixes"):
            with TemporaryDirectory() as folder:
                model.save(Path(folder, "model.rf"))
                yield f"saved {name}", rf.load(Path(folder, "model.rf")).predict(X[:40])


def lesson_steps() -> Answers:
    (X, y), (concrete, strength) = load("penguins", 40), load("concrete", 50)
    yield "impurity", [rf.gini(y), rf.entropy(y), rf.gini_game(y), rf.gini_gain(y, X.index < 9)]
    yield "candidates", rf.candidate_splits(X, y)
    yield "number candidates", rf.candidate_splits(concrete.iloc[:, -2:], strength, "squared_error")
    bands = concrete.iloc[:, -1:].assign(band=(strength // 9).map("band {}".format))
    for table, target, criterion in (X, y, "gini"), (bands, strength, "squared_error"):
        root = grow_tree(table, target, criterion, 3, n_features=2, seed=3)
        nodes = [[str(n.question), n.draws, n.value, n.gain] for n in root.walk()]
        yield (
            f"textbook {criterion}",
            [nodes, steps.growing.predict(root, inputs.as_table(table))],
        )
        yield f"path {criterion}", [n.draws for n in steps.growing.path(root, table.iloc[3])]
    for method in counting.METHODS:
        root, work = counting.counted_tree(concrete.iloc[:, -3:], strength > 35, method)
        yield method, [dict(work), [[str(n.question), n.value, n.gain] for n in root.walk()]]
    yield "sizes", [[rf.derive_seed(n, n), rf.features_per_split(0, n)] for n in range(1, 40)]

    X, y = load("ionosphere")
    forest = rf.ForestClassifier(10, random_state=2).fit(X[:200], y[:200])
    shares, happened = forest.tree_scores(X[200:]), y[200:] == forest.classes_[1]
    p = steps.voting.soft_vote(shares)[:, 1]
    yield "votes", [p, steps.voting.hard_vote(shares)]
    yield "diversity", diversity.measure(shares, y[200:], forest.classes_)
    yield "platt", asdict(rf.fit_platt(p, happened))
    for name in "roc_auc", "brier", "confusion":
        yield name, getattr(steps.metrics, name)(happened, p)
    yield "reliability", metrics.reliability(happened, p)
    yield "thresholds", decisions.threshold_table(happened, p)
    yield (
        "costs",
        [steps.decisions.expected_cost(happened, p, 0.2, 5, 3), steps.decisions.break_even(5, 3)],
    )


def flat(answer: Any) -> Iterator[Any]:
    """Every number and word in an answer."""
    if isinstance(answer, pd.DataFrame):
        answer = [list(answer), answer.index.tolist(), answer.to_numpy()]
    if isinstance(answer, dict):
        answer = list(answer.items())
    if isinstance(answer, np.ndarray | pd.Series):
        yield from np.ravel(answer).tolist()
    elif isinstance(answer, list | tuple):
        for part in answer:
            yield from flat(part)
    else:
        yield answer


def answers() -> dict[str, list[Any]]:
    """All the answers, by name."""
    return {
        name: list(flat(a)) for part in (estimators, trainings, lesson_steps) for name, a in part()
    }
