"""Files as people save them give the clean file's values, or a message with the place."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rfteach as rf
from rfteach.training import files, quick

CLEAN = "city,amount,visits\nZürich,1234.5,2000\nSão Paulo,-0.25,7\nNew York,,12\n"
VALUES = {
    "city": ["Zürich", "São Paulo", "New York"],
    "amount": [1234.5, -0.25, np.nan],
    "visits": [2000, 7, 12],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1234", "1.234").replace("2000", "2.000"),
    "thousands spaces": EUROPEAN.replace("1234", "1\u00a0234"),
    "thousands commas": CLEAN.replace("1234.5", '"$1,234.50"').replace("2000", '"2,000"'),
    "spaces": CLEAN.replace(",", " , ").replace("New York", ' "New\u00a0York"'),
    "accents apart": CLEAN.replace("ü", "u\u0308"),
    "padding NUL": CLEAN.replace("York", "York\0"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title": "Report, first quarter\n\n" + CLEAN,
    "padded details": "Exported;Monday;\nBy;Sales;\n;;\n" + EUROPEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "totals": CLEAN + "Total,1234.25,2019\n",
    "units": CLEAN.replace("visits\n", "visits\n-,(EUR),[n]\n"),
    "header again": CLEAN.replace("New", "city,amount,visits\nNew"),
    "brackets": CLEAN.replace("-0.25", "(0.25)"),
    "minus sign": CLEAN.replace("-0.25", "−2.5E-1"),
    "trailing minus": CLEAN.replace("-0.25", "0.25-"),
    "missing word": CLEAN.replace(",,", ",#N/A,"),
}


def read(text, **options):
    return rf.read_table(text.encode(), **options)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_values(way):
    pd.testing.assert_frame_equal(read(SAVED[way]), pd.DataFrame(VALUES))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_usual_encodings_need_no_option(encoding):
    assert rf.read_table(CLEAN.encode(encoding)).city.tolist() == VALUES["city"]


def test_utf8_is_never_taken_for_something_else_and_other_encodings_can_be_named():
    assert read("a,b\n€ ✅,Москва\n").iloc[0].tolist() == ["€ ✅", "Москва"]
    assert rf.read_table("a,b\nŁódź,1\n".encode("cp1250"), encoding="cp1250").a[0] == "Łódź"
    with pytest.raises(ValueError, match="encoding 'klingon'"):
        read(CLEAN, encoding="klingon")


def test_a_workbook_with_notes_a_title_and_numbers_as_text():
    rows = [["Title"], [], [None, "a", "b"], [None, 1.234, "x"], [None, " 2.5", "y"]]
    data = workbook(notes=[["Read me"], ["first"]], table=rows, other=[["c", "d"], [1, 2]])
    assert rf.read_table(data).to_dict("list") == {"a": [1.234, 2.5], "b": ["x", "y"]}
    assert list(rf.read_table(data, sheet="other")) == ["c", "d"]
    with pytest.raises(ValueError, match="not a workbook"):
        rf.read_table(data[:500])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n\n3\n4,5\n", "Line 4 has 1 cells"),
        ('a,b\n"x\ny",2\n3,4,5\n6,7\n', "Line 4 has 3 cells"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2 .* quotation mark"),
        ("a,A \n1,2\n", "Two columns"),
        ("a,b\n1,x\n2,x\n12o,x\n", "Column 'a', line 4: '12o'"),
        ("a,b\n1,x\ninf,x\n", "Column 'a', line 3: 'inf' is infinite"),
        ("a;b\n7;x\n1.234;x\n", "line 3: '1.234' is ambiguous.*decimal="),
        ('a,b\n"1,234",x\n', "line 2: '1,234' is ambiguous"),
        ("a;b\n1,5;x\n2,5;x\n3.5;x\n", "line 4: '3.5' .* decimal comma"),
        ("a,b\n5%,x\n7,x\n", "line 3: '7' lacks the %"),
        (",".join(map(str, range(10_001))), "limit is 10,000"),
    ],
    ids=lambda text: text[:25],
)
def test_a_bad_file_gets_the_cause_and_the_place(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_an_ambiguous_number_is_settled_by_the_option():
    assert [read("a;b\n1.234;x\n", decimal=d).a[0] for d in ("point", "comma")] == [1.234, 1234]


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 10)
    (tmp_path / "big.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(ValueError, match="limit"):
        rf.read_table(tmp_path / "big.csv")


def test_a_missing_value_in_a_lone_column_keeps_its_row():
    assert read('a\n1\n""\n\n2\n').a.isna().tolist() == [False, True, False]


def test_a_firm_called_total_is_a_row():
    assert len(read("firm,sales\nShell,4\nBP,5\nTotal,6\n")) == 3


def test_a_first_row_of_data_is_taken_for_neither_units_nor_header():
    assert len(read("a,b\n-,-\n1,2\n")) == 2
    assert read("a,,,d\n1,2,3,4\n5,6,7,8\n").a.tolist() == [1, 5]
    with pytest.raises(ValueError, match="Line 2 has 2 cells"):
        read("a\n1,5\n2,5\n")


def test_long_codes_keep_every_digit():
    codes = ["12345678901234567891", "12345678901234567892"]
    assert read("\n".join(["account", *codes])).account.tolist() == codes


CELLS = ["1", "007", "2.5", "1.234", "3,5", "", " ", "NA", "x", "TRUE", '"a,b"', '"p\nq"', "b"]


@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3), max_size=3),
    st.sampled_from([",", ";"]),
    st.sampled_from(["4", "4.5", "4,5", "w"]),
)
def test_the_short_cut_for_large_files_changes_nothing(rows, delimiter, usual):
    lines = [["a", "b"], *[[usual, "9"]] * 120, *rows]
    text = "".join(delimiter.join(line) + "\n" for line in lines)

    def outcome(least_size):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(quick, "LEAST_SIZE", least_size)
            try:
                return read(text).to_csv()
            except ValueError as error:
                return re.split(": '", str(error))[0]

    assert outcome(0) == outcome(10**9)


def test_the_short_cut_is_taken_for_a_regular_file(monkeypatch):
    monkeypatch.setattr(quick, "LEAST_SIZE", 0)
    grid = files.read_grid(EUROPEAN.encode(), [], rf.TrainOptions())
    assert grid.cells.amount.tolist()[:2] == [1234.5, -0.25]
