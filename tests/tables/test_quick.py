"""A file's size never changes how it is read."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rfteach as rf
from rfteach.tables import quick
from rfteach.tables.options import ReadOptions
from rfteach.tables.table import open_table
from rfteach.training.examples import read_examples

KINDS = [
    ["1", "2", "30", "-4"],
    ["0.5", "12.25", "3", "-1e-3", "0.1234567890123456789"],
    ["0,5", "12,25", "3"],
    ["1.234", "2.500"],
    ["1e3", "2e3"],
    ["01", "02", "+1"],
    ["1.50", "2.0"],
    [str(12345678901234567 + n) for n in range(40)],
    ["TRUE", "FALSE"],
    ["a", '"b c"', "Zürich"],
    ["5%", "7%"],
    ["2024-01-31", "2023-06-01"],
    [""],
]
ODD = [
    "", " ", "NA", "nan", "inf", "007", " 5 ", "1.000", "x", '""', '"7"', '"a,b"', '"p\nq"', '"a"b',
    '5" pipe', "9" * 25, "1_000", "0x10", "1e999", "-", "Total", "\t", "\r", "-0",
]  # fmt: skip
LINES = ["", "{s}{s}", "{header}", "1{s}2", "1{s}2{s}3{s}4", "Total{s}{s}", "--{s}(kg){s}[m]"]


@st.composite
def files(draw):
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    separator, end = draw(st.sampled_from(",;\t")), draw(st.sampled_from(["\n", "\r\n"]))
    kinds = draw(st.lists(st.sampled_from(KINDS), min_size=3, max_size=3))
    rows = [[str(rng.choice(kind)) for kind in kinds] for _ in range(130)]
    row, column = st.sampled_from([0, 1, 110, 129]), st.integers(0, 2)
    for i, j, cell in draw(st.lists(st.tuples(row, column, st.sampled_from(ODD)), max_size=2)):
        rows[i][j] = cell
    header = separator.join([draw(st.sampled_from(["a", "customer_id"])), "b", "y"])
    lines = [separator.join(row) for row in rows]
    for i, line in draw(st.lists(st.tuples(row, st.sampled_from(LINES)), max_size=1)):
        lines.insert(i + (i == 129), line.format(s=separator, header=header))
    return end.join([*draw(st.sampled_from([[], ["Title", ""]])), header, *lines, ""]).encode()


def as_training_sees_it(file):
    data = read_examples(file, "y", rf.TrainOptions(task="classification"))
    groups = {name: codes.tolist() for name, codes in data.groups.items()}
    return data.digest(), data.features, data.left_out, data.decimals, data.source, groups


def as_written(file):
    table = open_table(file, ReadOptions(empty_rows=True))
    return [column.written.to_dict() for column in table]


@settings(max_examples=300)
@given(files())
def test_the_quick_path_reads_as_the_slow_one_does(file):
    def outcome(least_size, read):
        with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="error"):
            patch.setattr(quick, "LEAST_SIZE", least_size)
            try:
                return read(file)
            except ValueError as error:
                return str(error)

    for read in lambda file: rf.read_table(file).to_csv(), as_training_sees_it, as_written:
        assert outcome(0, read) == outcome(10**9, read)


def test_it_is_taken_for_a_regular_file_and_keeps_ids_and_labels():
    ids = [str(10**16 + n) for n in range(40_000)]
    lines = [f"{id if n else ''};{n},5;{1 + n % 2}e3" for n, id in enumerate(ids)]
    file = "\n".join(["Title", "account;x;y", *lines]).encode()
    assert open_table(file, ReadOptions())["x"].is_typed
    assert rf.read_table(file).account[1:].tolist() == ids[1:]
    assert read_examples(file, "y", rf.TrainOptions()).classes == ["1e3", "2e3"]
