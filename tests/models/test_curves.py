"""The out-of-bag curve, against the whole table of trees by rows worked through slowly."""

import numpy as np
import pytest

import rfteach as rf


def slow_scores(shares, in_bag):
    """The covered rows, and the mean of each one's out-of-bag trees."""
    rows = np.flatnonzero((in_bag == 0).any(axis=0))
    return rows, np.array([shares[in_bag[:, row] == 0, row].mean(axis=0) for row in rows])


@pytest.mark.parametrize("voting", ["soft", "hard"])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_each_point_is_the_error_of_the_first_trees(voting, class_weight):
    data = rf.datasets.load("penguins")
    options = {"voting": voting, "class_weight": class_weight, "max_depth": 2, "oob_score": True}
    forest = rf.ForestClassifier(8, random_state=0, **options).fit(data.X, data.y)
    shares, curve = forest.tree_scores(data.X), rf.oob_curve(forest, data.X, data.y)
    if voting == "hard":
        shares = np.eye(3)[shares.argmax(axis=2)]
    assert list(curve.index) == list(range(1, 9))
    for k in curve.index:
        rows, scores = slow_scores(shares[:k], forest.in_bag_[:k])
        wrong = forest.classes_[scores.round(12).argmax(axis=1)] != data.y.to_numpy()[rows]
        error = wrong.mean()
        if class_weight:  # each class's error, by its share of all the rows
            labels = data.y.to_numpy()
            error = sum(wrong[labels[rows] == c].mean() * np.mean(labels == c) for c in set(labels))
        assert curve.loc[k].tolist() == pytest.approx([error, len(rows)])
    assert curve.error[8] == pytest.approx(1 - forest.oob_score_)


def test_a_regressors_error_is_the_mean_squared_error():
    X = np.random.default_rng(0).random((40, 2))
    y = 10 * X[:, 0]
    forest = rf.ForestRegressor(6, random_state=0).fit(X, y)
    curve = rf.oob_curve(forest, X, y)
    for k in curve.index:
        rows, scores = slow_scores(forest.tree_scores(X)[:k], forest.in_bag_[:k])
        assert curve.error[k] == pytest.approx(np.mean((scores[:, 0] - y[rows]) ** 2))


def test_with_no_row_covered_there_is_no_error():
    curve = rf.oob_curve(rf.ForestRegressor(2).fit([[1]], [1]), [[1]], [1])
    assert curve.error.isna().all()
    assert curve.covered.tolist() == [0, 0]


def test_other_rows_labels_or_models_are_refused():
    X, y = [[1], [2], [3]], ["a", "b", "a"]
    forest = rf.ForestClassifier(2).fit(X, y)
    with pytest.raises(ValueError, match="the 3 training rows"):
        rf.oob_curve(forest, X[:2], y[:2])
    with pytest.raises(ValueError, match="y holds 'c'"):
        rf.oob_curve(forest, X, ["a", "c", "a"])
    with pytest.raises(ValueError, match="not a TreeClassifier"):
        rf.oob_curve(rf.TreeClassifier().fit(X, y), X, y)
    with pytest.raises(ValueError, match="not fitted"):
        rf.oob_curve(rf.ForestClassifier(), X, y)
