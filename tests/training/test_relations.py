"""No score rests on recognising a row. Labels here are coin flips, so the truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rfteach as rf
from rfteach.training.splitting import Relation, split_rows


def customers(seed=0, count=150, visits=10):
    rng = np.random.default_rng(seed)
    people = pd.DataFrame(rng.random((count, 4)), columns=list("abcd"))
    people = people.assign(customer_id=rng.permutation(count) * 3, y=rng.integers(2, size=count))
    table = people.loc[rng.permutation(np.repeat(people.index, visits))].reset_index(drop=True)
    return table.assign(amount=rng.random(len(table)))


def walks(seed=0, rows=800):
    steps = np.random.default_rng(seed).normal(size=(rows, 4))
    table = pd.DataFrame(steps.cumsum(axis=0), columns=["a", "b", "c", "y"])
    return table.assign(date=pd.date_range("2020-01-01", periods=rows))


def unrelated(seed=0, rows=600):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.random((rows, 3)), columns=list("abc"))
    return table.assign(y=table.a + rng.normal(0, 0.3, rows))


def shared(model, column):
    train, validation, test = (set(column.iloc[rows]) for rows in model.splits)
    return train & test | train & validation | validation & test


@pytest.mark.parametrize("name", ["customer_id", "CustomerID", "customerid", "patient", "order_no"])
def test_customers_are_held_out_whole(train, name):
    table = customers().rename(columns={"customer_id": name})
    model = train(table, "y")
    e = model.evidence
    assert not shared(model, table[name]) and e.split.groups == [name]
    assert e.intervals["roc_auc"][0] < 0.5 < e.intervals["roc_auc"][1]
    assert (e.oob_roc_auc, e.oob_error) == (None, None)
    assert "not clearly better" in repr(e) and f"Whole groups by {name!r}" in repr(e)


def test_a_random_split_can_be_asked_for_and_flatters(train):
    assert train(customers(), "y", split="random").evidence.test.roc_auc > 0.95
    with pytest.raises(ValueError, match="give one"):
        rf.TrainOptions(split="random", group="customer_id")


def test_any_column_can_be_named_as_the_group(train):
    table = customers(count=8, visits=50).rename(columns={"customer_id": "site"})
    model = train(table, "y", group="SITE")
    assert not shared(model, table.site) and len(model.splits.test)
    assert "site" not in model.evidence.importances
    for bad, message in [("y", "is the target"), ("sight", "no column"), ("one", "too few")]:
        with pytest.raises(ValueError, match=message):
            train(table.assign(one=1), "y", group=bad)


def test_of_identifiers_that_cross_the_one_that_tells_the_target_is_held_out(train):
    table = customers().assign(branch_id=np.random.default_rng(1).integers(60, size=1500))
    model = train(table, "y")
    assert not shared(model, table.customer_id)
    assert model.evidence.split.groups_shared == ["branch_id"]


def test_identifiers_that_nest_are_held_out_together(train):
    table = customers().assign(household_id=lambda t: t.customer_id // 9)
    assert not shared(train(table, "y"), table.household_id)


def test_rows_with_no_identifier_or_a_catch_all_one_are_still_tested(train):
    table = customers()
    for filler in np.nan, -1:
        ids = table.customer_id.where(table.customer_id < 150, filler)
        assert 200 < len(train(table.assign(customer_id=ids), "y").splits.test) < 400


def test_copies_stay_in_one_part(train):
    table = customers(count=400, visits=3).drop(columns=["customer_id", "amount"])
    model = train(table.assign(row=range(1200)), "y")
    assert not shared(model, table.a) and model.evidence.split.copies == 800
    assert "NoSignal" in model.evidence.warning_codes


def test_near_copies_stay_in_one_part(train):
    rng = np.random.default_rng(0)
    cases = pd.DataFrame(rng.integers(8, size=(300, 6)), columns=list("abcdef"))
    cases = cases.assign(amount=rng.random(300), y=rng.integers(2, size=300))
    table = cases.sample(2400, replace=True, random_state=0)
    model = train(table.assign(amount=table.amount + rng.normal(0, 0.05, 2400)), "y")
    assert not shared(model, table.index.to_series()) and model.evidence.split.near_copies
    assert "NoSignal" in model.evidence.warning_codes


def test_a_rare_class_that_was_oversampled_is_found(train):
    table = unrelated(rows=4000).assign(y=lambda t: t.index < 10)
    table = pd.concat([table, *[table.head(10)] * 3], ignore_index=True)
    assert not shared(train(table, "y"), table.a)


def test_a_few_copies_leave_an_honest_out_of_bag_score(train):
    table = unrelated()
    model = train(pd.concat([table, table.head(60)], ignore_index=True), "y", tree_count=60)
    alone = (model.splits.train >= 60) & (model.splits.train < 600)
    assert model.evidence.oob_rows == alone.sum()
    misses = table.y[model.splits.train[alone]] - model.forest.oob_prediction_[alone]
    assert model.evidence.oob_mae == pytest.approx(misses.abs().mean())


@pytest.mark.parametrize("noise", [0, 0.3])
def test_rows_that_match_for_lack_of_values_are_no_copies(train, noise):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(4, size=(2000, 3)), columns=list("abc"))
    table["y"] = (table.a > table.b) ^ (rng.random(2000) < noise)
    assert not train(table, "y").evidence.split.related


def test_a_price_list_read_many_times_is_no_table_of_copies(train):
    item = np.arange(600) % 40
    table = pd.DataFrame({"item": [f"i{n}" for n in item], "y": np.sin(item)})
    assert not train(table, "y").evidence.split.related


def test_related_rows_need_no_held_out_part(train):
    model = train(customers(), "y", test_fraction=0, validation_fraction=0)
    assert len(model.splits.train) == 1500 and "no telling" in repr(model)


def test_nested_categories_with_differing_outcomes_are_no_copies(train):
    rng = np.random.default_rng(0)
    town = rng.integers(100, size=2000)
    table = pd.DataFrame({"town": town, "county": town // 4, "state": town // 20}).map("p{}".format)
    table["y"] = rng.random(2000) < rng.random(100)[town]
    for more in (
        {},
        {"x": rng.random(2000)},
        {"x": rng.random(2000), "k": rng.integers(6, size=2000)},
    ):
        assert not train(table.assign(**more), "y").evidence.split.related


@pytest.mark.parametrize("seed", range(3))
def test_random_walks_are_tested_on_their_latest_rows(train, seed):
    table = walks(seed).sample(frac=1, random_state=0, ignore_index=True)
    model = train(table, "y")
    early, middle, late = (table.date[rows] for rows in model.splits)
    assert early.max() < middle.min() and middle.max() < late.min() and len(late) == 160
    assert "NoSignal" in model.evidence.warning_codes and model.evidence.oob_r2 is None


@pytest.mark.parametrize("name", ["date_of_birth", "joined"])
@pytest.mark.parametrize("seed", range(3))
def test_a_harmless_date_changes_no_split(train, name, seed):
    table = unrelated(seed)
    dates = pd.to_datetime(np.random.default_rng(seed).integers(9000, size=600), unit="D")
    dated, plain = train(table.assign(**{name: dates}), "y"), train(table, "y")
    assert all(map(np.array_equal, dated.splits, plain.splits))


def test_a_dropped_date_or_identifier_still_relates_the_rows(train):
    assert train(walks(), "y", drop="date").evidence.split.time == "date"
    assert train(customers(), "y", drop="customer_id").evidence.split.groups == ["customer_id"]


def test_a_date_of_birth_is_no_time_even_where_age_matters(train):
    table = unrelated().assign(dob=lambda t: pd.to_datetime(t.a * 9000, unit="D"))
    assert not train(table.assign(y=table.a), "y").evidence.split.related


def test_time_may_be_any_number_and_a_class_may_come_late(train):
    table = unrelated().assign(year=np.arange(600) // 60)
    table["y"] = np.select([table.year == 9, table.a > 0.5], ["a", "b"], "c")
    model = train(table, "y", time="year")
    assert set(table.year[model.splits.test]) == {8, 9}
    assert (model.predict(table).probability_a == 0).all()
    assert model.evidence.test.confusion[0][0] == 0 and model.evidence.train.accuracy > 0.95


def test_group_and_time_together_keep_both_promises(train):
    table = customers().assign(day=np.arange(1500) // 10)
    model = train(table, "y", group="customer_id", time="day")
    assert not shared(model, table.customer_id)
    assert table.day[model.splits.train].max() < table.day[model.splits.test].min()
    assert model.evidence.split.set_aside == 1500 - sum(map(len, model.splits)) > 0


def test_a_text_column_of_many_levels_is_also_scored_on_new_ones(train):
    table = customers(count=300).assign(shop=lambda t: t.pop("customer_id").map("s{}".format))
    e = train(table[["shop", "amount", "y"]], "y").evidence
    assert e.test.roc_auc > 0.9 and abs(e.new_levels["shop"].roc_auc - 0.5) < 0.15
    assert "never seen" in repr(e).split("Task")[0]


@pytest.mark.parametrize("make", [unrelated, walks, lambda: customers().assign(y=lambda t: t.a)])
def test_the_test_rows_take_no_part_in_any_choice(train, make):
    table = make().astype({"y": float})
    first = train(table, "y", task="regression")
    table.loc[first.splits.test, "y"] = np.random.default_rng(0).normal(size=len(first.splits.test))
    second = train(table, "y", task="regression")
    assert (second.evidence.split, second.evidence.forest_reason) == (
        first.evidence.split,
        first.evidence.forest_reason,
    )
    assert second.predict(table).equals(first.predict(table))


@given(st.lists(st.integers(0, 3), min_size=1, max_size=60), st.integers(0, 99), st.booleans())
def test_unrelated_rows_are_dealt_class_by_class(labels, seed, no_validation):
    y, share = np.array(labels), 0.2 * (not no_validation)
    options = rf.TrainOptions(seed=seed, validation_fraction=share)
    order, splits = np.random.default_rng(seed).permutation(len(y)), split_rows(y, options)
    for label in set(labels):
        rows = order[y[order] == label]
        test = min(round(0.2 * len(rows)), len(rows) - 1)
        held = min(test + round(share * len(rows)), len(rows) - 1)
        for part, expected in zip(splits, (rows[held:], rows[test:held], rows[:test]), strict=True):
            assert set(part[y[part] == label]) == set(expected)


@given(st.integers(0, 10**6), st.integers(1, 40), st.booleans())
def test_no_block_is_ever_in_two_parts(seed, count, timed):
    rng = np.random.default_rng(seed)
    blocks, times = pd.factorize(rng.integers(count, size=80))[0], rng.integers(20, size=80)
    relation = Relation(blocks, times if timed else None)
    splits = split_rows(rng.integers(2, size=80), rf.TrainOptions(seed=seed), relation)
    assert len(splits.train)
    assert sum(len(set(blocks[rows])) for rows in splits) == len(set(blocks))
