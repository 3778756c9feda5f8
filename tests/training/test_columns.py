"""Which columns are used, and that new rows are read as the training rows were."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf


def csv(table, **options):
    return table.to_csv(index=False, **options).encode()


def levels(model, name):
    return next(feature.levels for feature in model.features if feature.name == name)


def test_identifiers_free_text_and_rows_without_a_target_are_left_out(train, table):
    table = table.assign(
        row=range(5, 205),
        CustomerID=np.arange(200) * 7 % 200,
        code=[f"C{n}" for n in range(200)],
        note=[f"Rang about bill {n}" for n in range(200)],
        joined=pd.date_range("2024-01-01", periods=200),
        born="31/01/1990",
        order_date=45_000 + np.arange(200) % 9,
        blank=None,
        paid=np.arange(200) * 7 % 200,  # all different, and it ends in "id"
        left=table.left.mask(table.index < 2),
    )
    for source in table, csv(table):
        model = train(source)
        assert model.evidence.left_out == {
            **dict.fromkeys(["row", "CustomerID", "code"], "identifier"),
            "born": "date",  # the same in every row
            "note": "free text",
            "blank": "empty",
        }
        assert "2 rows with no target" in " ".join(repr(model).split())
        assert sorted(np.concatenate(model.splits)) == list(range(2, 200))
    kept = train(table, keep=["ROW", "joined"], drop="visits")
    parts = {"joined (weekday)", "joined (month)", "order_date (weekday)"}
    assert set(kept.evidence.importances) == {"income", "city", "paid", "row", "joined", *parts}
    assert kept.predict(csv(table)).equals(kept.predict(table))


GAPS = 1000 + np.arange(200) ** 2 // 50 + np.arange(200)
ROLES = {
    "identifier": {
        **dict.fromkeys(
            ["customerid", "order_number", "customer_no", "index", "Invoice Nr."], GAPS
        ),
        "reference": range(5001, 5201),
        "line": range(200),
    },
    "number": {
        **dict.fromkeys(["amountpaid", "uric_acid", "heat_index", "week_number", "bid"], GAPS),
        **dict.fromkeys(["age", "Year", "dose_mg"], range(18, 218)),
        **dict.fromkeys(["sales_to_date", "salesToDate", "update"], 20_000 + 20 * GAPS),
    },
    "level": {"store_id": np.arange(200) % 8 + 1, "version": ["1.2.10", "2.0.12"] * 100},
    "weekday": {
        **dict.fromkeys(["OrderDate", "created_at"], 45_000 + GAPS),
        "date": 20240101 + np.arange(200) % 28,
        "timestamp": 1_700_000_000 + 9000 * GAPS,
    },
}


@pytest.mark.parametrize(("role", "name"), [(role, name) for role in ROLES for name in ROLES[role]])
def test_identifiers_amounts_and_dates_are_told_apart(train, table, role, name):
    table = table[["left", "income"]].assign(**{name: ROLES[role][name]})
    model = train(table, tree_count=1, split="random")
    kinds = [feature.kind for feature in model.features if feature.column == name]
    assert (kinds or [model.evidence.left_out[name]])[0] == role


@pytest.fixture
def weekends():
    rng = np.random.default_rng(0)
    day = pd.to_datetime(19_000 + rng.integers(700, size=500), unit="D") + pd.Timedelta(hours=23)
    return pd.DataFrame({"day": day, "y": 5.0 * (day.day_of_week > 4) + rng.normal(size=500)})


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y %H:%M", "%d.%m.%Y", "%d-%b-%Y", "%A, %B %d, %Y", "%Y/%m/%d",
     "%Y-%m-%dT%H:%M:%S-08:00", "%m/%d/%Y %I:%M %p"],
)  # fmt: skip
def test_the_weekday_is_learnt_however_the_date_is_spelt(train, weekends, form):
    clean, spelt = train(weekends, "y"), weekends.assign(day=weekends.day.dt.strftime(form))
    model = train(csv(spelt), "y")
    assert clean.evidence.test.r2 > 0.75 and model.evidence.data_hash == clean.evidence.data_hash
    unsure = weekends.day.dt.day <= 12  # read by the order that training showed
    assert model.predict(spelt[unsure]).equals(clean.predict(weekends[unsure]))


def test_a_date_in_doubt_is_never_guessed(train, weekends):
    table = weekends[weekends.day.dt.day <= 12].reset_index(drop=True)
    spelt = table.assign(day=table.day.dt.strftime("%m/%d/%Y"))
    with pytest.raises(ValueError, match=r"'day', row 0.*date_order"):
        train(spelt, "y")
    assert train(spelt, "y", date_order="mdy").evidence.test == train(table, "y").evidence.test
    for bad in "soon", "31/31/2024", "02/30/2024":
        with pytest.raises(ValueError, match=f"row 0: '{bad}' is not a date"):
            train(spelt.assign(day=[bad, *spelt.day[1:]]), "y", date_order="mdy")


@pytest.mark.parametrize(
    ("change", "target", "message"),
    [
        ({}, "lefft", r"Did you mean 'left'\?"),
        ({"left": "no"}, "left", "only one class"),
        ({"left": "2024-01-31"}, "left", "holds dates"),
        ({"left": None}, "left", "No row has a value"),
        ({"left": ["NA", "a", "b", "a"] * 50}, "left", "row 0: 'NA' .*na_label"),
        ({"city": ["AA", "Aa", "aa", "b"] * 50}, "left", r"'AA', 'Aa', 'aa'.*letter_case"),
        ({"visits": [1, np.inf] * 100}, "left", "'visits', row 1"),
    ],
)
def test_a_bad_table_is_explained(train, table, change, target, message):
    with pytest.raises(ValueError, match=message):
        train(table.assign(**change), target)


def test_too_many_classes_are_refused(train):
    with pytest.raises(ValueError, match="limit is 256"):
        train(pd.DataFrame({"x": 0.5, "y": [f"c{n}" for n in range(257)]}), "y")


def test_words_for_missing_are_levels_among_words_and_missing_among_numbers(train, table):
    table = table.assign(
        region=["NA", "EU"] * 100,
        visits=["?", "NA", *table.visits[2:]],
        left=["None", "Mild"] * 100,
    )
    for source in csv(table), rf.read_table(csv(table)):
        model = train(source)
        assert (levels(model, "region"), levels(model, "visits")) == (["EU", "NA"], [])
        assert model.evidence.classes == ["Mild", "None"]
        assert "visits (2)" in model.evidence.warnings[-1].message


def test_options_settle_na_labels_and_letter_case(train, table):
    table = table.assign(left=["NA", "a", "b", "a"] * 50, city=["Poor", "poor", "Poor", "x"] * 50)
    kept = train(table, na_label="keep", letter_case="keep")
    assert (kept.evidence.classes, levels(kept, "city")) == (
        ["NA", "a", "b"],
        ["Poor", "poor", "x"],
    )
    merged = train(table.iloc[::-1], na_label="drop", letter_case="merge")
    assert merged.evidence.rows_without_target == 50
    assert len(levels(merged, "city")) == 2


def test_yes_and_no_always_merge(train, table):
    model = train(table.assign(left=["yes", "yes", "YES", "Y", "no", "no", "No", "false"] * 25))
    assert model.evidence.classes == ["no", "yes"]


def test_one_row_scores_as_it_does_in_a_batch(train, table):
    rng = np.random.default_rng(0)
    codes = rng.choice(["007", "1.50", "NA", "A", "B", "C", "D", "TRUE"], 200)
    table = table.assign(code=codes, share=rng.uniform(1, 9, 200).round(3))
    table["left"] = np.where(np.isin(codes, ["007", "NA"]) ^ (table.share > 7), "yes", "no")
    european = {"sep": ";", "decimal": ","}
    model = train(csv(table, **european))
    batch = model.predict(table)
    for row in table.drop_duplicates("code").index:
        one = table.loc[[row]].assign(income=1234)
        expected = model.predict(pd.concat([one, table])).iloc[0].tolist()
        for source in csv(one), csv(one, **european), rf.read_table(csv(one)):
            assert model.predict(source).iloc[0].tolist() == expected
    assert model.predict(csv(table, **european)).equals(batch)


def test_a_number_is_refused_where_the_file_and_training_disagree_on_its_mark(train, table):
    model = train(csv(table, sep=";", decimal=","))
    with pytest.raises(ValueError, match=r"'1\.234' is ambiguous"):
        model.predict(b"income;visits;city;version\n1.234;5;New York;2.1\n")


def test_columns_match_by_name_and_levels_in_any_case(train, table):
    model = train(table)
    other = table.assign(extra=1, city=" " + table.city.str.upper()).iloc[::-1, ::-1]
    result = model.predict(other.rename(columns=lambda name: f"{name.upper()} "))
    assert result.equals(model.predict(table).iloc[::-1])
    with pytest.raises(ValueError, match="no column 'city'"):
        model.predict(table.drop(columns="city"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"city": "Oslo"}, "never met: 'Oslo'"),
        ({"city": None}, "'city' is empty"),
        ({"visits": None}, "'visits' is empty"),
        ({"visits": "#REF!"}, "read as missing"),
    ],
)
def test_whatever_changes_a_prediction_is_reported(train, table, change, message):
    with pytest.warns(UserWarning, match=message):
        train(table).predict(csv(table.assign(**change)))


def test_percentages_are_refused_where_training_had_plain_numbers(train, table):
    with pytest.raises(ValueError, match="'visits', line 2: '5%'"):
        train(table).predict(csv(table.assign(visits="5%")))


def test_a_level_that_became_a_missing_number_is_not_scored_silently(train, table):
    model = train(table.assign(city=["NA", "1", "a", "b"] * 50))
    with pytest.warns(UserWarning, match="not the level 'NA'"):
        model.predict(rf.read_table(csv(table.assign(city=["NA", "1"] * 100))))


@pytest.mark.parametrize("least_size", [0, 10**9], ids=["large file", "small file"])
@pytest.mark.parametrize(
    "labels", [["01", "02"], ["10%", "5%"], ["$10", "$5"], ["+1", "-1"], [2.5, 10.5], [-1, 1]]
)
def test_labels_come_out_as_they_went_in(train, table, labels, least_size, monkeypatch):
    monkeypatch.setattr("rfteach.tables.quick.LEAST_SIZE", least_size)
    table["left"] = np.where(table.left == "yes", *labels)
    for source in table, csv(table):
        model = train(source)
        assert model.evidence.classes == labels
        assert (model.predict(source).prediction == table.left).mean() > 0.8


def test_two_spellings_of_a_number_are_one_class(train, table):
    assert train(csv(table.assign(left=["1", "01", "0", "0.0"] * 50))).evidence.classes == [0, 1]


def test_a_column_is_called_an_identifier_only_if_it_is_one(train, table):
    table = table.assign(has_id=[0, 1] * 100, mass=[f"{n / 10} kg" for n in range(200)])
    assert train(table.sample(150, random_state=0).to_csv().encode()).evidence.left_out == {
        "Unnamed: 0": "identifier",
        "mass": "numbers with a unit; remove it to use them",
    }


def test_several_stray_words_do_not_turn_numbers_into_levels(train, table):
    ages = ["tbc", "unknown", "refused", "pending"] * 10 + [*range(20, 60)] * 4
    with pytest.raises(ValueError, match="'age', line 2: 'tbc' is not a number"):
        train(csv(table.assign(age=ages)))


@pytest.mark.parametrize("at", range(3))
@pytest.mark.parametrize("empty", [",,", "-,-,-"])
def test_a_row_of_empty_cells_keeps_its_place(train, table, at, empty):
    model, rows = train(table), ["1,2,Zürich", "9000,4,New York"]
    expected = model.predict("\n".join(["income,visits,city", *rows]).encode())
    rows.insert(at, empty)
    with pytest.warns(UserWarning) as notices:
        answers = model.predict("\n".join(["income,visits,city", *rows]).encode())
    assert f"line {at + 2}" in str(notices[-1].message)
    assert answers.drop(at).reset_index(drop=True).equals(expected)


@pytest.mark.parametrize(
    ("at", "line"),
    [(0, "Title"), (1, ""), (1, "---,--,---"), (1, "(€),(n),-"), (2, "income,visits,city"),
     (3, "Total,6,")],
)  # fmt: skip
def test_a_line_that_is_no_row_is_always_reported(train, table, at, line):
    lines = ["income,visits,city", "1,2,Zürich", "3,4,Zürich"]
    lines.insert(at, line)
    with pytest.warns(UserWarning, match=f"No prediction .* line {at + 1}$"):
        assert len(train(table).predict("\n".join(lines).encode())) == 2


@pytest.mark.parametrize(("old", "new"), [("{}%", "{}"), ("${}", "¥{}"), ("{}%", "${}")])
def test_another_unit_than_training_met_is_refused(train, table, old, new):
    file = csv(table.assign(visits=table.visits.map(old.format)))
    model = train(file)
    assert model.predict(rf.read_table(file)).equals(model.predict(file))
    other = csv(table.assign(visits=table.visits.map(new.format)))
    for source in [other, rf.read_table(other)] if new == "{}" else [other]:
        with pytest.raises(ValueError, match="Column 'visits'"):
            model.predict(source)


@pytest.mark.parametrize("form", ["{}k", "{} m2", "{} m²"])
def test_amounts_with_a_unit_do_not_become_levels_in_silence(train, table, form):
    amounts = (table.visits % 40).map(form.format)
    for column in amounts, amounts.where(table.index % 2 == 0, table.visits.astype(str)):
        with pytest.raises(ValueError, match=r"'visits', row 0: .* has a unit"):
            train(table.assign(visits=column))


@pytest.mark.parametrize("form", ["{}", "{}k"])
def test_a_category_is_always_levels(train, table, form):
    codes = (table.visits % 40).map(form.format).astype("category")
    assert len(levels(train(table.assign(visits=codes)), "visits")) > 20


def test_names_that_differ_only_in_case_are_two_columns(train, table):
    table = table.rename(columns={"income": "T", "visits": "t"})
    model = train(csv(table))
    assert model.predict(table.iloc[:, ::-1]).equals(model.predict(csv(table)))
    with pytest.raises(ValueError, match="needs both 'T' and 't'"):
        model.predict(table.drop(columns="t"))


def test_new_rows_fall_back_on_the_encoding_that_training_was_told(train, table):
    table = table.replace({"Zürich": "Łódź", "São Paulo": "Kraków"})
    file = table.to_csv(index=False).encode("cp1250")
    model = train(file, encoding="cp1250")
    assert "cp1250" in repr(model) and model.predict(file).equals(model.predict(csv(table)))
