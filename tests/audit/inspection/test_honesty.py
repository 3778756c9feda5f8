"""Is the test honest? Planted leaks are found, and honest tables raise no alarm."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

import rfteach as rf
from rfteach.audit import inspect


@pytest.fixture
def check(fit):
    def check(train, test=None, unused=()):
        if test is None:
            train, test = train_test_split(train, random_state=0)
        kind = rf.ForestRegressor if train.y.dtype == float else rf.ForestClassifier
        model = fit(kind(10, random_state=0), train.drop(columns=list(unused)))
        return inspect(model, train, "y", test)

    return check


def bundled(name):
    data = rf.datasets.load(name)
    return data.table.rename(columns={data.target: "y"})


def test_three_copied_rows_are_found_and_named_under_new_ids(make, check):
    train = make().assign(id=range(300))
    test = pd.concat([make(100, 1), make()[:3]], ignore_index=True).assign(id=range(500, 603))
    report = check(train, test)
    assert report.failures == ["M11"]
    assert "3 of the 103 test rows" in report["M11"].observed
    assert "rows 100, 101, 102" in report["M11"].observed


def test_a_class_oversampled_before_the_split_is_found(make, check):
    table = make()
    assert check(pd.concat([table, table[table.y == "yes"]])).failures == ["M11"]


def test_copies_among_rows_of_few_values_are_told_from_coincidence(check):
    rows = np.random.default_rng(0).integers(2, size=(600, 11))
    table = pd.DataFrame(rows, columns=[*"abcdefghij", "y"])
    assert check(table[:400], table[400:])["M11"].verdict == "inconclusive"
    assert check(table[:400], table[300:500]).failures == ["M11"]


def test_people_who_share_only_their_towns_figures_are_no_copies(make, check):
    rng, towns = np.random.default_rng(0), make(100)
    people = towns.iloc[rng.integers(100, size=700)]
    assert not check(people.assign(y=people.a + rng.normal(size=700) > 0)).failures


@pytest.mark.parametrize("name", ["breast_cancer", "concrete", "fraud_example", "penguins"])
def test_natural_repeats_and_easy_problems_fail_nothing(check, name):
    report = check(bundled(name))
    assert not report.failures
    if name == "fraud_example":
        assert report["M13"].verdict == "inconclusive"
        assert "'amount' alone gives a balanced accuracy of 1.000" in report["M13"].observed


def test_groups_in_both_tables_are_found_though_the_model_never_saw_the_identifier(make, check):
    table = make().assign(customer_id=np.arange(300) // 5)
    assert check(table[:200], table[200:], ["customer_id"])["M12"].verdict == "holds"
    report = check(table[:202], table[202:], ["customer_id"])
    assert report.failures == ["M12"]
    assert report["M12"].observed.startswith("3 of the 98 test rows")


def test_categories_row_numbers_and_crossing_groups_are_no_alarm(make, check):
    train, test = (
        make(100, seed).assign(id=range(100), store_id=[*range(10)] * 10) for seed in (0, 1)
    )
    assert check(train, test)["M12"].verdict == "not-checkable"
    table = make().assign(customer_id=np.arange(300) // 5, shop_id=np.arange(300) % 40)
    assert check(table[:200], table[200:])["M12"].verdict == "caveat"


LEAKS = {
    "a copy": lambda event, noise: np.where(event, "closed", "open"),
    "a blurred copy": lambda event, noise: event + noise / 20,
    "a refund": lambda event, noise: event * np.exp(noise),
    "a gap": lambda event, noise: noise.where(event),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_column_that_restates_the_target_is_found(make, check, name):
    table = make()
    report = check(table.assign(c=LEAKS[name](table.y == "yes", table.c)))
    assert report.failures == ["M13"]
    assert report["M13"].observed.startswith("'c' alone")


def test_a_number_in_other_units_is_a_leak_and_a_strong_cause_is_not(make, check):
    table = make(task="numbers")
    assert check(table.assign(c=1.2 * table.y + 3)).failures == ["M13"]
    assert check(table.assign(y=table.a + table.b / 10))["M13"].verdict == "inconclusive"
    assert check(table.assign(y=table.a > 0))["M13"].verdict == "inconclusive"


def test_a_leak_is_found_with_no_test_table_unless_the_model_drops_it(make, fit):
    table = make().assign(c=lambda table: table.y == "yes")
    forest = RandomForestClassifier(10, random_state=0)
    assert inspect(fit(forest, table), table, "y").failures == ["M13"]
    dropping = make_pipeline(make_column_transformer(("passthrough", ["a", "b"])), forest)
    assert not inspect(fit(dropping, table), table, "y").failures
