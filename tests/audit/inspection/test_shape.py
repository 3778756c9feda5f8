"""What is it? The cards are true or false by how each forest was fitted."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import rfteach as rf
from rfteach.audit import inspect

TRUE = {"n_estimators": 40, "max_depth": 3, "min_samples_leaf": 4, "max_features": 3}
TRUE |= {"bootstrap": True}
both = pytest.mark.parametrize("kind", [RandomForestClassifier, rf.ForestClassifier])


@both
@pytest.mark.parametrize(
    ("key", "lie", "id"),
    [
        ("n_estimators", 41, "M01"),
        ("max_depth", 2, "M02"),
        ("max_depth", 9, "M02"),
        ("max_depth", None, "M02"),
        ("min_samples_leaf", 5, "M03"),
        ("max_features", "sqrt", "M04"),
        ("bootstrap", False, "M05"),
    ],
)
def test_a_lie_is_found_though_the_parameters_repeat_it(make, fit, kind, key, lie, id):
    table = make(400)
    model = fit(kind(**TRUE, random_state=0), table).set_params(**{key: lie})
    assert inspect(model, table, "y", card=TRUE | {key: lie}).failures == [id]


@both
def test_a_leaf_size_above_the_cards_shows_in_deep_trees(make, fit, kind):
    model = fit(kind(20, min_samples_leaf=4, random_state=0), make())
    assert inspect(model, make(), "y", card={"min_samples_leaf": 1}).failures == ["M03"]


@both
def test_a_true_card_holds_and_no_card_gives_what_was_measured(make, fit, kind):
    table = make(400)
    model = fit(kind(**TRUE, random_state=0), table)
    report = inspect(model, table, "y", card=TRUE | {"training_rows": 400})
    assert {report[f"M0{n}"].verdict for n in range(1, 10)} == {"holds"}
    bare = inspect(model, table, "y")
    assert (bare["M01"].verdict, bare["M01"].observed) == ("measured", "It has 40 trees.")
    assert "3 of 4 columns" in bare["M04"].observed
    assert inspect(model, table, "y", card={"training_rows": 500}).failures == ["M07"]


@pytest.mark.parametrize(("kind", "tried"), [(RandomForestClassifier, 2), (rf.ForestClassifier, 3)])
def test_a_fraction_of_the_columns_is_rounded_as_its_library_does(make, fit, kind, tried):
    model = fit(kind(3, max_features=0.6, random_state=0), make())  # 2.4 columns
    for stated in 0.6, tried:
        assert inspect(model, make(), "y", card={"max_features": stated})["M04"].verdict == "holds"


def test_trees_that_end_together_for_another_reason_have_no_depth_limit(make, fit):
    rng = np.random.default_rng(0)
    two_switches = pd.DataFrame(rng.integers(2, size=(400, 3)), columns=["a", "b", "y"])
    step = make().assign(y=lambda table: 5.0 * (table.a > 0))
    for model, table in [
        (RandomForestClassifier(40), two_switches),
        (RandomForestRegressor(40), step),
        (RandomForestClassifier(40, max_leaf_nodes=2), make()),
    ]:
        fit(model.set_params(random_state=0), table)
        card = {"max_depth": None, "min_samples_leaf": 1}
        assert inspect(model, table, "y", card=card).only("differs").verdicts.keys() <= {"M13"}


def test_a_forest_padded_with_copies_of_its_trees_is_found(make, fit):
    model = fit(RandomForestClassifier(5, random_state=0), make())
    model.estimators_ *= 4
    report = inspect(model, make(), "y", card={"n_estimators": 20})
    assert report.failures == ["M05"]
    assert "only 5 different bags" in report["M05"].observed


def test_a_forest_that_ignores_its_trees_is_found(make, fit):
    class Ignoring(RandomForestClassifier):
        def predict_proba(self, X):
            return np.random.default_rng(0).dirichlet([1, 1], len(X))

    assert inspect(fit(Ignoring(5), make()), make(), "y").failures == ["M06"]
