"""Small inputs that have broken other forests."""

import os
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.models.engine.grower import grow
from rfteach.models.engine.storage import from_arrays, to_arrays
from rfteach.models.textbook_tree import grow_tree
from rfteach.steps import growing
from rfteach.steps.voting import hard_vote, soft_vote


def column(*values):
    return np.array(values, dtype=float)[:, None]


CLOSE_OR_HUGE = [
    (1 + 2**-52, 1 + 2**-51),
    (1.2e308, 1.6e308),
    (-1.6e308, 1.6e308),
    (1e-9, 3e-9),
    (1700000000, 1700000001),
    (2e-6, 4e-6),
    (1000.01, 1000.02),
    (0.3, 0.1 + 0.2),
    (5e-324, 1e-323),
    (-1e-323, -5e-324),
]


@pytest.mark.parametrize(("lower", "upper"), CLOSE_OR_HUGE)
def test_any_two_numbers_split_and_the_printed_rule_divides_them_too(lower, upper):
    X = column(lower, upper)
    tree = rf.TreeClassifier().fit(X, [0, 1])
    assert tree.predict(X).tolist() == [0, 1]
    for question in (tree.root_.question, grow_tree(X, [0, 1]).question):
        assert lower <= question.value < upper
        assert lower <= float(str(question).split("<=")[1]) < upper


def test_a_value_equal_to_the_threshold_goes_left_in_prediction_and_path():
    tree = rf.TreeClassifier().fit(column(1, 2), ["low", "high"])
    assert tree.predict(column(1.5, np.nextafter(1.5, 2))).tolist() == ["low", "high"]
    root = tree.root_
    assert growing.path(root, {"x0": 1.5})[-1] is root.children[0]


@pytest.mark.parametrize(("unit", "offset"), [(1e-200, 0), (1e-9, 0), (1e200, 0), (1, 1e12)])
def test_the_targets_unit_and_offset_change_no_question(unit, offset):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)), rng.integers(1000, size=200)
    forest = rf.ForestRegressor(3, oob_score=True, random_state=0)
    plain = forest.fit(X, y).trees_.nodes.tolist(), forest.feature_importances_, forest.oob_score_
    assert forest.fit(X, y * unit + offset).trees_.nodes.tolist() == plain[0]
    np.testing.assert_allclose(forest.feature_importances_, plain[1])
    assert forest.oob_score_ == pytest.approx(plain[2], abs=1e-5)


def test_targets_whose_sum_would_overflow_are_refused():
    with pytest.raises(ValueError, match="y holds a number beyond"):
        rf.ForestRegressor().fit(column(1, 2), [1e308, 1.5e308])


def test_one_outlier_leaves_the_other_rows_fitted():
    X = np.arange(1000.0)[:, None]
    y = np.where(X[:, 0] == 500, 999999999, 10 * X[:, 0])
    np.testing.assert_array_equal(rf.TreeRegressor().fit(X, y).predict(X), y)


def test_in_bag_rows_of_a_one_tree_forest_have_no_oob_score():
    X, y = np.arange(20.0)[:, None], np.arange(20) % 2
    forest = rf.ForestClassifier(1, oob_score=True, random_state=0).fit(X, y)
    drawn = np.isin(np.arange(20), forest.estimators_samples_[0])
    assert np.isnan(forest.oob_decision_function_).all(axis=1).tolist() == drawn.tolist()
    assert forest.oob_score_ == np.mean(forest.predict(X[~drawn]) == y[~drawn])


@pytest.mark.parametrize("voting", ["soft", "hard"])
@pytest.mark.parametrize("name", ["german_credit", "glass"])
def test_votes_and_oob_scores_are_plain_means_over_the_trees(name, voting):
    data = rf.datasets.load(name)
    forest = rf.ForestClassifier(30, max_depth=5, voting=voting, oob_score=True, random_state=0)
    shares = forest.fit(data.X, data.y).tree_scores(data.X)
    vote = soft_vote if voting == "soft" else hard_vote
    np.testing.assert_allclose(forest.predict_proba(data.X), vote(shares))
    unseen = forest.in_bag_ == 0
    expected = [vote(shares[unseen[:, row], row, None])[0] for row in range(len(data.y))]
    np.testing.assert_allclose(forest.oob_decision_function_, expected)


def test_oob_accuracy_on_noise_is_a_coin_flip():
    rng = np.random.default_rng(0)
    forest = rf.ForestClassifier(oob_score=True, random_state=0)
    forest.fit(rng.normal(size=(600, 5)), rng.integers(2, size=600))
    assert forest.oob_score_ == pytest.approx(0.5, abs=0.08)


def test_a_tiny_sample_fraction_draws_one_row():
    forest = rf.ForestClassifier(5, max_samples=0.01).fit(np.eye(20), np.arange(20) % 2)
    assert [len(bag) for bag in forest.estimators_samples_] == [1] * 5


def test_two_seeds_share_no_bag_and_a_larger_forest_starts_with_the_smaller():
    X, y = np.eye(30), np.arange(30) % 2
    forests = [rf.ForestClassifier(8, random_state=seed).fit(X, y) for seed in (0, 1)]
    assert len({tuple(bag) for forest in forests for bag in forest.in_bag_}) == 16
    larger = rf.ForestClassifier(20, random_state=0).fit(X, y)
    assert larger.trees_[:8].nodes.tolist() == forests[0].trees_.nodes.tolist()


def test_trees_of_very_different_sizes_survive_being_joined(monkeypatch):
    X, y = np.arange(40.0)[:, None], np.isin(np.arange(40), [10, 20])
    forests = [rf.ForestClassifier(12, max_samples=0.5, random_state=seed) for seed in range(20)]
    whole = [forest.fit(X, y).trees_ for forest in forests]
    monkeypatch.setattr("rfteach.models.engine.batches.BATCH_WORK", 1)  # a tree a batch
    for forest, expected in zip(forests, whole, strict=True):
        assert forest.fit(X, y).trees_.nodes.tolist() == expected.nodes.tolist()
        np.testing.assert_array_equal(forest.trees_.values, expected.values)


def test_the_leaf_size_moves_the_threshold():
    tree = rf.TreeClassifier(min_samples_leaf=3).fit(column(*range(1, 11)), [1] + [0] * 9)
    assert tree.root_.question.value == 3.5
    assert tree.predict_proba([[1]])[0, 1] == pytest.approx(1 / 3)


def test_a_tree_learns_xor_and_its_first_question_earns_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    tree = rf.TreeClassifier().fit(X, y)
    assert tree.predict(X).tolist() == y
    assert sorted(tree.feature_importances_) == [0, 1]


def test_a_forest_learns_a_and_b_and_c_exactly():
    X = np.random.default_rng(0).integers(2, size=(1500, 3))
    forest = rf.ForestClassifier(random_state=0).fit(X, X.all(axis=1))
    assert forest.score(X, X.all(axis=1)) == 1
    assert forest.predict_proba([[1, 1, 1]])[0, 1] == 1


def test_a_class_missing_from_a_bag_keeps_its_column():
    X = np.arange(10.0)[:, None]
    forest = rf.ForestClassifier(20, random_state=0).fit(X, list("aaaaabcccc"))
    assert (forest.in_bag_[:, 5] == 0).any()
    assert {tree.predict_proba(X).shape for tree in forest.estimators_} == {(10, 3)}


def test_more_classes_than_a_byte_holds():
    X, y = np.arange(600.0)[:, None], np.arange(600) // 2
    np.testing.assert_array_equal(rf.TreeClassifier().fit(X, y).predict_proba(X), np.eye(300)[y])


def test_a_tied_leaf_goes_to_the_first_class():
    tree = rf.TreeClassifier().fit([[1], [1]], ["b", "a"])
    assert tree.predict_proba([[1]]).tolist() == [[0.5, 0.5]]
    assert tree.predict([[1]]).tolist() == ["a"]


def test_importances_sum_to_one_or_are_all_zero():
    forest, y = rf.ForestClassifier(50, random_state=0), [0] * 5 + [1]
    assert forest.fit(column(*range(6)), y).feature_importances_.tolist() == [1]
    assert forest.fit(np.zeros((6, 1)), y).feature_importances_.tolist() == [0]


def test_a_row_alone_scores_as_in_a_batch_and_an_unseen_level_answers_no():
    X = pd.DataFrame({"colour": ["blue", "green", "red", None] * 20})
    tree = rf.TreeClassifier().fit(X, X.colour == "red")
    for i, expected in enumerate([False, False, True, False]):
        assert tree.predict(X[i : i + 1])[0] == tree.predict(X)[i] == expected
    assert not tree.predict(pd.DataFrame({"colour": ["pink", "Red"]})).any()
    assert tree.predict(X.astype("category")).tolist() == tree.predict(X).tolist()


def test_being_missing_is_a_question_and_new_gaps_follow_the_larger_child():
    X = column(7, 7, np.nan, np.nan)
    assert rf.TreeClassifier().fit(X, [0, 0, 1, 1]).predict(X).tolist() == [0, 0, 1, 1]
    for y in ([0, 1, 1], [1, 1, 0]):
        assert rf.TreeClassifier().fit(column(1, 2, 3), y).predict([[np.nan]]) == 1


def test_weights_set_the_chance_of_being_drawn():
    X, y = np.arange(100.0)[:, None], np.arange(100) < 10
    for options in ({"class_weight": "balanced"}, {"class_weight": {True: 9, False: 1}}):
        drawn = rf.ForestClassifier(random_state=0, **options).fit(X, y).in_bag_
        assert drawn[:, y].sum() / drawn.sum() == pytest.approx(0.5, abs=0.02)
    assert not rf.ForestClassifier().fit(X, y, sample_weight=~y).in_bag_[:, y].any()


TABLE = pd.DataFrame({"age": [1.0, 2, 3], "town": ["a", "b", "a"]})


@pytest.mark.parametrize(
    ("X", "named"),
    [
        (TABLE[["town", "age"]], "town, age"),
        (TABLE[["age"]], "town"),
        (TABLE.assign(age=[1, np.inf, 2]), "'age' holds infinity"),
        (TABLE.assign(age=["1", "12o", "3"]), "'age'"),
        (TABLE.assign(age=pd.date_range("2020", periods=3)), "'age'"),
        (TABLE.assign(town=[1, 2, 3]), "'town'"),
        (TABLE[:0], "at least one row"),
    ],
)
def test_a_bad_table_at_prediction_is_named(X, named):
    forest = rf.ForestClassifier(2).fit(TABLE, [0, 1, 0])
    with pytest.raises(ValueError, match=named):
        forest.predict(X)


def test_swapped_columns_are_noticed_when_their_names_are_numbers():
    X = pd.DataFrame(np.eye(3))
    with pytest.raises(ValueError, match="x1, x0"):
        rf.TreeClassifier().fit(X, [0, 1, 0]).predict(X[[1, 0, 2]])


def test_dates_are_no_target():
    with pytest.raises(ValueError, match="'y' must hold numbers, not dates"):
        rf.TreeRegressor().fit(TABLE, pd.date_range("2020", periods=3))


@pytest.mark.parametrize(
    ("X", "y", "named"),
    [
        (TABLE.assign(age=[1, -np.inf, 2]), [0, 1, 0], "'age' holds infinity"),
        (TABLE.assign(age=[1, "12o", 2]), [0, 1, 0], "'age'"),
        (TABLE.assign(age=pd.date_range("2020", periods=3)), [0, 1, 0], "'age'"),
        (TABLE.set_axis(["a", "a"], axis=1), [0, 1, 0], "'a'"),
        (TABLE, [0, 1], "3 rows but y has 2"),
        (TABLE, ["a", np.nan, "b"], "y has a missing value"),
        (TABLE, pd.Series(["a", 1, "b"]), "y mixes"),
        (TABLE, [0.5, 1.25, 3], "continuous"),
        (np.zeros((3, 70_000)), [0, 1, 0], "70,000 columns"),
    ],
)
def test_a_bad_training_table_is_named(X, y, named):
    with pytest.raises(ValueError, match=named):
        rf.ForestClassifier(2).fit(X, y)


@pytest.mark.parametrize(
    ("option", "values"),
    {
        "n_estimators": [0, 2.5, "9", True],
        "criterion": ["squared_error", None],
        "max_depth": [0, -1, 1.5],
        "min_samples_leaf": [0, None],
        "min_samples_split": [1, 0.0, 1.5, None, True],
        "bootstrap": ["no"],
        "max_features": [0, 3, 1.5, -0.1, "all", np.nan],
        "max_samples": [0, 0.0, 1.5, 2**40],
        "oob_score": ["yes"],
        "voting": ["majority"],
        "class_weight": ["even", {0: -1, 1: 1}, {7: 1}],
        "n_jobs": [0, "2"],
        "random_state": ["a", 0.5],
        "verbose": [-1],
    }.items(),
)
def test_a_bad_option_is_named(option, values):
    for value in values:
        with pytest.raises(ValueError, match=option):
            rf.ForestClassifier(**{option: value}).fit(TABLE, [0, 1, 0])


@pytest.mark.parametrize(
    ("name", "value"),
    [("left", 0), ("left", 10**6), ("feature", 2), ("threshold", np.nan), ("starts", 1)],
)
def test_inconsistent_arrays_never_reach_compiled_code(name, value):
    trees = rf.ForestClassifier(9, random_state=0).fit(TABLE, [0, 1, 0]).trees_
    arrays = {key: array.copy() for key, array in to_arrays(trees).items()}
    assert from_arrays(arrays, 2).nodes.tolist() == trees.nodes.tolist()
    arrays[name][:] = value
    with pytest.raises(ValueError, match="inconsistent"):
        from_arrays(arrays, 2)


@pytest.mark.parametrize(
    ("backend", "n_jobs"),
    [("threading", 2), ("threading", 7), ("threading", -1), ("loky", 2)],
)
def test_results_are_identical_for_any_workers(backend, n_jobs):
    data = rf.datasets.load("german_credit")
    X = pd.concat([data.X] * 21)  # enough rows for prediction to be shared out too
    alone = rf.ForestClassifier(oob_score=True, random_state=3).fit(data.X, data.y)
    with joblib.parallel_config(backend):
        shared = rf.ForestClassifier(oob_score=True, random_state=3, n_jobs=n_jobs)
        scores = shared.fit(data.X, data.y).predict_proba(X)
    np.testing.assert_array_equal(scores, alone.predict_proba(X))
    np.testing.assert_array_equal(shared.oob_decision_function_, alone.oob_decision_function_)


def test_the_multiprocessing_backend_grows_the_same_forest():
    # In a process of its own, since forking one that has threads may hang.
    script = """
import joblib, numpy as np, rfteach as rf
X = np.random.default_rng(0).random((50, 3))
alone = rf.ForestRegressor(9, random_state=0).fit(X, X[:, 0]).predict(X)
with joblib.parallel_config("multiprocessing"):
    shared = rf.ForestRegressor(9, random_state=0, n_jobs=2).fit(X, X[:, 0])
assert (shared.predict(X) == alone).all()"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_dask_cluster_grows_the_identical_forest_from_data_sent_once_a_worker(monkeypatch):
    distributed = pytest.importorskip("distributed")
    from rfteach.models.engine.batches import Job

    sent = []
    monkeypatch.setattr(Job, "__getstate__", lambda job: sent.append(1) or vars(job), raising=False)
    data = rf.datasets.load("credit_default")
    forest = rf.ForestClassifier(40, max_depth=4, random_state=0, n_jobs=-1)
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        with joblib.parallel_config("dask"):
            spread = forest.fit(data.X, data.y).trees_
        worked = client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert len(worked) == 2
        assert sum(worked.values()) > 2
    assert 1 <= len(sent) <= 2
    assert spread.nodes.tolist() == forest.fit(data.X, data.y).trees_.nodes.tolist()


def test_verbose_shows_progress_on_standard_error(capsys):
    rf.ForestClassifier(3, verbose=1).fit(TABLE, [0, 1, 0])
    shown = capsys.readouterr()
    assert "100%" in shown.err
    assert shown.out == ""


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_a_long_fit(n_jobs):
    script = f"""
import threading, numpy as np, rfteach as rf
X = np.random.default_rng(0).random((50_000, 20))
rf.ForestRegressor(1).fit(X[:9], X[:9, 0])
threading.Timer(1, lambda: print(flush=True)).start()
rf.ForestRegressor(100_000, max_depth=8, n_jobs={n_jobs}).fit(X, X[:, 0])"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120)[1].strip().endswith("KeyboardInterrupt")
        finally:
            process.kill()


def test_it_fits_where_no_cache_can_be_written(tmp_path):
    # A file where each cache folder would go stops even root from writing there.
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(rf.__file__).parent, tmp_path / "rfteach", ignore=ignore)
    for blocked in ("rfteach/models/engine/__pycache__", "home"):
        (tmp_path / blocked).touch()
    env = {k: v for k, v in os.environ.items() if k not in ("XDG_CACHE_HOME", "NUMBA_CACHE_DIR")}
    script = (
        "import rfteach as rf; print(rf.TreeClassifier().fit([[0], [1]], [7, 8]).predict([[1]]))"
    )
    env["HOME"] = str(tmp_path / "home")
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env, capture_output=True)
    assert run.stdout.strip() == b"[8]"
    assert run.stderr.count(b"compiling its engine") == 1
    assert not list(tmp_path.rglob("*.nbi"))


def test_an_edit_to_any_file_of_the_engine_renames_its_machine_code(tmp_path):
    def edition(folder):
        return runpy.run_path(str(folder / "compiler.py"))["_EDITION"]

    engine = Path(rf.__file__).parent / "models/engine"
    copy = shutil.copytree(engine, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    assert grow.py_func.__qualname__ == f"grow_{edition(copy)}"
    (copy / "nodes.py").write_text("MISSING = 8")
    assert edition(copy) not in grow.py_func.__qualname__


@pytest.mark.parametrize("scale", [1e-150, 1e-158, 1e-161])
def test_targets_whose_variance_underflows_still_get_thresholds_between_their_rows(scale):
    rng = np.random.default_rng(0)
    X, y = rng.integers(200, size=(300, 3)) // 7 * 1.0, scale * rng.random(300)
    X[0], y[0] = -5, 1
    tree = rf.TreeRegressor(random_state=0).fit(X, y)
    leaves = tree.trees_.is_leaf
    reached = np.bincount(tree.apply(X), minlength=len(leaves))
    assert reached[leaves].tolist() == tree.trees_.facts["rows"][leaves].tolist()
