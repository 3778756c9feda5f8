"""Files as people save them give the clean file's values, or a message with the place."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import rfteach as rf
from rfteach.tables import layout
from rfteach.tables.options import OptionNeeded, ReadOptions
from rfteach.tables.table import open_table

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


def workbook(hidden=None, merged=(), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        sheet.sheet_state = "hidden" if name == hidden else "visible"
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


def test_no_encoding_is_guessed_and_the_one_used_is_recorded():
    polish = "a,b\nŁódź,1\n".encode("cp1250")
    assert rf.read_table(polish).a[0] == "Łódź".encode("cp1250").decode("cp1252")
    assert open_table(polish, ReadOptions()).record.encoding == "cp1252"
    for encoding, stray in ("utf-8", b"\xe9"), ("cp1252", b"\x81"):
        with pytest.raises(OptionNeeded, match=f"Line 4 holds a byte.*not {encoding}"):
            rf.read_table(CLEAN.encode(encoding).replace(b"York", b"York" + stray))


@pytest.mark.parametrize("form", ["JPEG", "GIF", "PDF", "PNG"])
def test_a_picture_is_not_a_table(form):
    Image.new("RGB", (40, 40), "red").save(file := io.BytesIO(), form)
    with pytest.raises(ValueError, match="not a table"):
        rf.read_table(file.getvalue())


def test_a_hidden_sheet_or_notes_are_never_taken_and_between_two_tables_it_asks():
    old, new = ([["a", "price"], [n, 2], [3, 4]] for n in (0, 1))
    notes = [["Field", "Meaning"], ["a", "area"], ["price", "in euros"]]
    data = workbook(hidden="old", old=old, notes=notes, new=new)
    for wanted in [], ["price"]:
        assert open_table(data, ReadOptions(wanted=wanted)).record.sheet == "new"
    assert rf.read_table(data, sheet="old").a[0] == 0
    with pytest.raises(OptionNeeded, match="sheet='old' or 'new'"):
        rf.read_table(workbook(old=old, new=new))


def test_merged_cells_give_each_row_the_value_that_the_sheet_shows():
    rows = [["Title"], ["region", "n"], ["north", 1], [None, 2], [None, 3], ["south", 4]]
    table = rf.read_table(workbook(merged=["A1:B1", "A3:A5", "A6:A9"], sales=rows))
    assert table.to_dict("list") == {"region": ["north"] * 3 + ["south"], "n": [1, 2, 3, 4]}


@pytest.mark.parametrize("place", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded(place):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["A2"] = "a", 1
    book.active[place].number_format = "0.0"  # formatting alone does no harm
    book.save(file)
    assert rf.read_table(file.getvalue()).a.tolist() == [1]
    book.active[place] = " "
    book.save(file := io.BytesIO())
    with pytest.raises(ValueError, match=place):
        rf.read_table(file.getvalue())


@pytest.mark.parametrize(
    "text",
    [
        '"x" "town"\n"1" 1.5 "New York"\n"2" 3 "Ulm"\n',
        "x\ttown\n1\t1.5\tNew York\n2\t3\tUlm\n",
        '"x","town"\n"Mazda RX4",1.5,"New York"\n"Fiat",3,"Ulm"\n',
    ],
)
def test_the_row_names_of_rs_write_table_are_left_out(text):
    expected = pd.DataFrame({"x": [1.5, 3], "town": ["New York", "Ulm"]})
    pd.testing.assert_frame_equal(read(text), expected)


@pytest.mark.parametrize(
    "names", ["0,1,2", "2019,2020,2021", "400.5,401,y", "T,t,y", "x,2019,2020"]
)
def test_numbers_and_letter_cases_can_be_names(names):
    assert list(read(f"{names}\n5,3,1\n9,2,0\n4,4,1\n")) == names.split(",")


def test_an_exact_name_wins():
    table = open_table(b"Temp,temp,y\n1,2,3\n", ReadOptions())
    assert (table["temp"].name, table["Y"].name) == ("temp", "y")
    with pytest.raises(ValueError, match="Did you mean 'Temp' or 'temp'"):
        table["TEMP"]


def test_quoted_and_long_text_is_kept_whole():
    long = "x" * 200_000
    table = read(f'a,b\n"say ""hi"" , then" ,{long}\n')
    assert table.iloc[0].tolist() == ['say "hi" , then', long]


def test_numbers_stay_numbers_however_many_rows_say_unknown():
    incomes = read("a,b\n" + "".join(f"{n},x\nunknown,x\nUnknown,x\n" for n in range(30))).a
    assert incomes.dropna().tolist() == list(range(30))
    with pytest.raises(ValueError, match="'refused' is not a number"):
        read("a,b\n" + "".join(f"{n},x\nrefused,x\nrefused,x\n" for n in range(30)))


def test_a_workbook_with_notes_a_title_and_numbers_as_text():
    rows = [["Title"], [], [None, "a", "b"], [None, 1.234, "x"], [None, " 2.5", "y"]]
    data = workbook(notes=[["Read me"], ["first"]], table=rows)
    assert rf.read_table(data).to_dict("list") == {"a": [1.234, 2.5], "b": ["x", "y"]}
    with pytest.raises(ValueError, match="damaged workbook"):
        rf.read_table(data[:500])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n\n3\n4,5\n", "Line 4 has 1 cells"),
        ('a,b\n"x\ny",2\n3,4,5\n6,7\n', "Line 4 has 3 cells"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2 .* quotation mark"),
        ("a,a \n1,2\n", "Two columns"),
        ("tenure,churn\n24,yes,plus\n31,no,pro\n24,no,pro\n", "header on line 1 has 2"),
        ("id,churn\n1,yes,plus\n2,no,pro\n3,no,pro\n", "header on line 1 has 2"),
        ("24,yes,3.5\n31,no,1\n45,no,2\n", "no header: line 1"),
        ("red,yes\nblue,no\nred,no\nblue,yes\n", "no header: line 1"),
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
    monkeypatch.setattr(layout, "MOST_BYTES", 10)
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


def test_a_gap_among_words_stays_a_gap():
    cities = read("city,visits\nOslo,1\n,2\n").city
    assert cities.isna().tolist() == [False, True]
    assert cities.dtype == pd.Series(["Oslo"]).dtype
