"""Large trees of many classes keep only the shares that are not 0, and answer as dense ones do."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance

import rfteach as rf
from rfteach.models.engine.storage import from_arrays, to_arrays


def table(n_classes, n_rows=700):
    rng = np.random.default_rng(n_classes)
    y = np.arange(n_rows) % n_classes
    X = pd.DataFrame(rng.normal(size=(n_rows, 3)) + y[:, None] / 3, columns=list("abc"))
    return X.assign(town=[f"T{t}" for t in (y + rng.integers(2, size=n_rows)) % 9]), y


@pytest.mark.parametrize("options", [{}, {"min_samples_leaf": 2, "voting": "hard"}])
@pytest.mark.parametrize("n_classes", [5, 300])
def test_sparse_shares_give_every_answer_that_dense_ones_give(monkeypatch, n_classes, options):
    X, y = table(n_classes)
    monkeypatch.setattr("rfteach.models.engine.batches.BATCH_WORK", 5000)  # several batches
    sparse = rf.ForestClassifier(7, random_state=0, **options).fit(X, y)
    monkeypatch.setattr("rfteach.models.engine.batches.DENSE_CLASSES", 1000)
    dense = rf.ForestClassifier(7, random_state=0, **options).fit(X, y)
    np.testing.assert_array_equal(sparse.trees_.values.toarray(), dense.trees_.values)
    for answer in (
        lambda forest: forest.predict_proba(X),
        lambda forest: forest.tree_scores(X),
        lambda forest: rf.explain(forest, X[:20]).contributions,
        lambda forest: [node.value for node in forest.estimators_[3].root_.walk()],
    ):
        np.testing.assert_array_equal(answer(sparse), answer(dense))


def test_memory_does_not_grow_with_the_classes_that_a_node_lacks():
    trees = rf.ForestClassifier(3, random_state=0).fit(*table(200, 4000)).trees_
    assert trees.nbytes / len(trees.nodes) < 200  # 200 shares alone would take 1,600


def test_a_saved_model_of_many_classes_predicts_as_it_did(tmp_path):
    X, y = table(6, 1500)
    options = rf.TrainOptions(max_depth=None, min_leaf_size=1, tree_count=5)
    model = rf.train(X.assign(kind=[f"k{label}" for label in y]), "kind", options)
    model.save(tmp_path / "model.rf")
    assert "shares" in np.load(io.BytesIO((tmp_path / "model.rf").read_bytes()))
    pd.testing.assert_frame_equal(rf.load(tmp_path / "model.rf").predict(X), model.predict(X))


@pytest.mark.parametrize(
    ("name", "at", "value"),
    [("share_classes", 3, 5), ("share_classes", 3, -1), ("share_starts", 3, 10**7)],
)
def test_shares_that_point_outside_their_arrays_are_refused(name, at, value):
    arrays = to_arrays(rf.TreeClassifier().fit(*table(5)).trees_)
    arrays[name][at] = value
    with pytest.raises(ValueError, match="ind"):
        from_arrays(arrays, 4)


def test_permutation_importance_of_a_wide_table_is_scikit_learns_within_its_noise():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 40))
    y = X[:, 7] + X[:, 31] / 2
    forest = rf.ForestRegressor(6, max_depth=2, max_features=10, random_state=0).fit(X, y)
    ours = rf.permutation_importance(forest, X, y, repeats=10).mean().to_numpy()
    theirs = permutation_importance(forest, X, y, n_repeats=10, random_state=0).importances_mean
    np.testing.assert_allclose(ours, theirs, rtol=0.1, atol=0.003)
    assert (ours[forest.feature_importances_ == 0] == 0).all()
