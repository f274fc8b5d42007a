"""Files that are too large, damaged or not tables at all are refused, and long work comes in steps."""

import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nn_playground.data.tables import grid
from nn_playground.data.tables.choices import default_choices, make_table
from nn_playground.data.tables.limits import MAX_BYTES
from nn_playground.data.tables.reader import read_sheet
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal
from tests.data.tables import files
from tests.data.tables.files import labelled, refusal_of, sheet_of, table_of, text_of, workbook_of

WORKBOOK = workbook_of(data=[["x", "y"], [1.5, "a"], [2.5, "b"], [4, "a"]])
SHEET = "xl/worksheets/sheet1.xml"


def repacked(change, part=SHEET):
    return files.repacked(WORKBOOK, change, part)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n  \n", "every row is empty"),
        (b"x,y\n", "at least two rows"),
        (b"x\n1\n2\n", "Only one column"),
        (b'[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]', "looks like JSON"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither text nor a workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "damaged"),
        (WORKBOOK[:-100], "damaged"),
        (repacked(lambda xml: xml[:-200]), "damaged"),
        (b"1," * 1000 + b"1\n", "has 1,001 columns"),
        (b"1," * 300_000, "Row 1 is too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, message):
    assert message in refusal_of(content)


def test_too_many_bytes_are_refused_before_any_work():
    with pytest.raises(Refusal, match="25 MB"):
        next(read_sheet("large", bytes(MAX_BYTES + 1)))


def test_the_row_limit_is_exact(monkeypatch):
    monkeypatch.setattr(grid, "MAX_ROWS", 200)
    assert sheet_of(labelled(range(200))).row_count == 200
    assert "more than 200 rows" in refusal_of(labelled(range(201)))


def test_a_thousand_columns_are_read():
    values = np.random.default_rng(1).random((4, 1000))
    assert (table_of(text_of(values)).x == values[:, :-1]).all()


def test_short_rows_cannot_be_padded_without_bound(monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 10_000)
    header = text_of([[f"x{index}" for index in range(100)]])
    assert "Written out in full" in refusal_of(header + "1,2\n" * 200)


def test_a_workbook_that_unpacks_to_far_more_is_refused_before_any_work():
    with pytest.raises(Refusal, match="unpacks to more"):
        next(read_sheet("large", repacked(lambda xml: xml + b" " * 8_000_000)))


def test_a_workbook_that_understates_its_size_is_refused():
    data = bytearray(repacked(lambda xml: xml + b" " * 8_000_000, "xl/styles.xml"))
    entry = data.rindex(b"xl/styles.xml") - 46  # in the directory at the end of the zip file
    struct.pack_into("<I", data, entry + 24, 3000)
    assert "damaged" in refusal_of(bytes(data))


def test_a_workbook_with_nested_entities_does_not_expand_them():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    prologue = f'<!DOCTYPE worksheet [<!ENTITY e0 "{"1" * 100}">{entities}]>'.encode()
    table = table_of(repacked(lambda xml: prologue + xml.replace(b">1.5<", b">&e9;<")))
    assert np.array_equal(table.x[:, 0], [np.nan, 2.5, 4], equal_nan=True)


def test_a_workbook_with_a_cell_far_from_the_others_is_refused():
    assert "unpacks to more" in refusal_of(repacked(lambda xml: xml.replace(b'r="B4"', b'r="AZ900000"')))


def test_a_workbook_that_understates_its_extent_is_read_in_full():
    data = repacked(lambda xml: xml.replace(b'ref="A1:B4"', b'ref="A1:A1"'))
    assert table_of(data).x[:, 0].tolist() == [1.5, 2.5, 4]


def test_progress_only_rises_and_comes_in_many_steps():
    rows = [[row / 7, f"word{row % 9} and then {row}", "ab"[row % 2]] for row in range(6000)]
    data = text_of([["x", "text", "y"], *rows]).encode()
    sheet = sheet_of(data)
    for job in (read_sheet("long", data), make_table(sheet, default_choices(sheet))):
        progress = np.array(list(job))
        assert len(set(progress)) > 10 and progress.min() >= 0 and progress.max() <= 1
        assert np.diff(progress).min() > -1e-9


def loads_or_refuses(data):
    try:
        sheet = sheet_of(data)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
        return
    for target in [None, *range(len(sheet.columns))]:
        chosen = default_choices(sheet, target)
        try:
            table = finish(make_table(sheet, chosen))
        except Refusal as refusal:
            assert str(refusal).endswith(".")
            continue
        assert np.isfinite(table.split(0.5, 1).train.x.std(axis=0)).all() and np.isfinite(table.y).all()
        assert table.x.shape == (len(table.y), len(table.inputs))
        assert len(table.split(0.5, 1).test.x) > 0


AWKWARD = [
    "",
    " ",
    "0",
    "1",
    "2",
    "1.5",
    "1,5",
    "1.234",
    "1,234",
    "-",
    "NA",
    "1e999",
    "٣",
    "²",
    "5%",
    "$3",
    "(2)",
]
AWKWARD += [
    "a",
    "A",
    "b",
    "a;b",
    "id",
    "kg",
    "Total",
    "# x",
    "x:",
    '"',
    '"a\nb"',
    "2024-01-02",
    "one two three",
]
CELLS = st.sampled_from(AWKWARD) | st.integers(-3, 3).map(str) | st.text(max_size=4)
FUZZ = settings(max_examples=120, derandomize=True, deadline=None, database=None)


@st.composite
def untidy_rows(draw):
    """Columns that mostly keep to a few values each, so that many of the files get past the header."""
    palettes = draw(st.lists(st.lists(CELLS, min_size=1, max_size=4), min_size=2, max_size=4))
    regular = st.tuples(*map(st.sampled_from, palettes))
    return draw(st.lists(st.one_of(regular, regular, regular, st.lists(CELLS, max_size=5)), max_size=14))


@FUZZ
@given(untidy_rows(), st.sampled_from(",;\t "), st.sampled_from(["utf-8", "utf-16", "cp1252"]))
def test_fuzzed_text_loads_or_is_refused(rows, separator, encoding):
    loads_or_refuses(text_of(rows, separator).encode(encoding, "replace"))


@FUZZ
@given(st.binary(max_size=200))
def test_fuzzed_bytes_load_or_are_refused(data):
    loads_or_refuses(data)


@settings(FUZZ, max_examples=40)
@given(st.sampled_from([SHEET, "xl/workbook.xml"]), st.integers(0, 900), st.text('019AZ<>"-', max_size=3))
def test_fuzzed_workbooks_load_or_are_refused(part, at, text):
    loads_or_refuses(repacked(lambda xml: xml[:at] + text.encode() + xml[at + 1 :], part))
