"""The explorers, pictures and exercises of lesson 03."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import rfteach as rf
from rfteach.lessons.growing_a_tree import exercises as growing
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("seed", range(8))
def test_the_solutions_grow_and_walk_scikit_learns_tree(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 3))
    y = (X.sum(axis=1) + rng.normal(size=200) > 0).astype(int)
    tree = growing.grow(X, y, growing.find_question, 2, 10)
    peer = DecisionTreeClassifier(max_depth=2, min_samples_leaf=10, random_state=0).fit(X, y)
    shares = [growing.leaf_share(tree, row) for row in X]
    assert shares == pytest.approx(peer.predict_proba(X)[:, 1])


def test_the_tree_explorers_on_your_own_table():
    X = pd.DataFrame({"$a_$": np.tile([0, 1, 2, np.nan], 10), "b": 0.0})
    y = np.tile(list("pqrs"), 10)
    explorer = rf.explore.tree_limits(X, y)
    explorer.controls["depth"].value = 3
    assert explorer.sentence == (
        "A tree with 4 leaves is right on 100.0% of its 20 training rows "
        "and 100.0% of 20 held-out rows."
    )
    drive(explorer)
    explorer = rf.explore.tree_path(X, y)
    explorer.controls["row"].value = 20
    assert "led to s (100%" in explorer.sentence and explorer.sentence.endswith("truth is s.")
    drive(explorer)


def test_the_star_stays_on_the_map_at_both_ends():
    explorer = rf.explore.tree_path()
    ax, row = explorer.picture.axes[1], explorer.controls["row"]
    for end in (row.min, row.max):
        row.value = end
        low, high = ax.get_xlim()
        assert 0.04 < (ax.lines[-1].get_xdata()[0] - low) / (high - low) < 0.96


def test_the_outline_runs_where_the_class_changes_and_nowhere_else():
    X, y = np.array([[0, 0], [0, 10], [10, 0], [10, 10]]), list("pppq")
    ax = rf.plots.regions(DecisionTreeClassifier().fit(X, y), X, y, cells=2)
    sides = [side.tolist() for side in ax.collections[-1].get_segments()]
    assert sides == [[[5, 5], [5, 10.5]], [[5, 5], [10.5, 5]]]
    with pytest.raises(ValueError, match="reach must be rows of two"):
        rf.plots.regions(DecisionTreeClassifier().fit(X, y), X, y, reach=[1, 2, 3])


def test_the_lines_name_their_metric_and_a_peak():
    table = pd.DataFrame({"Held out": [0.6, 0.8, 0.7]}, pd.Index([1, 4, 9], name="Depth"))
    ax = rf.plots.accuracy_lines(table, metric="ROC AUC")
    assert ax.lines[0].get_xydata().tolist() == [[1, 0.6], [4, 0.8], [9, 0.7]]
    assert ax.get_ylabel() == "ROC AUC"
    assert ax.alt.endswith("from 0.600 to 0.700, and peaks at 0.800 at 4.")
