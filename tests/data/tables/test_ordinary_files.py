"""Amounts, Markdown, R, archives and workbooks, as other programs write them."""

import gzip
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

from nn_playground.data.tables.delimited import BLOCK
from nn_playground.data.tables.limits import MAX_BYTES
from tests.data.tables.files import columns_of, labelled, noted, refusal_of, repacked, table_of, text_of

HERE = Path(__file__).parent
SMALL = labelled([4, 7, 2])


def zipped(**files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize(
    "cells",
    [
        [" $ 1,250.50 ", " $ (3,628.00)", " $ -   "],
        ["$1,250.50", "$(3,628.00)", "$-"],
        ["1.250,50 €", "(3.628,00) €", "- €"],
    ],
)
def test_accounting_amounts(cells):
    assert table_of(labelled(cells, "\t")).x[:, 0].tolist() == [1250.5, -3628, 0]


def test_also_missing_compares_numbers_in_one_column_and_counts_them():
    content = text_of(
        [["a", "b", "y"], ["-999,00", 0, 0], ["1,5", -999, 1], [-999, 3, 0], [2, "0,0", 1]], ";"
    )
    table = table_of(content, also_missing=((0, "−999"), (1, "0")))
    assert np.isnan(table.x).T.tolist() == [[True, False, True, False], [True, False, False, True]]
    assert noted(table, "In “a”, “−999” matched 2 cells") and table.y[:, 0].tolist() == [0, 1, 0, 1]
    assert noted(table_of(content, also_missing=((0, "7"),)), "matched 0 cells")


@pytest.mark.parametrize(
    "text",
    [
        "| size | label |\n|---|---|\n| 4 | a\\|b |\n| 7.5 | c |\n",
        "Some words, first.\n\n**size** | **label**\n---: | :-:\n4 | a\\|b\n7.5 | c\r\n\n",
    ],
)
def test_a_markdown_table(text):
    table = table_of(text)
    assert (table.inputs, table.outputs, table.x.tolist()) == (("size",), ("a|b", "c"), [[4], [7.5]])


@pytest.mark.parametrize("separator", " \t,")
def test_row_names_with_gaps(separator):
    rows = [[f'"{name}"', name / 2, f'"{"ab"[name % 2]}"'] for name in (9, 2, 4, 13)]
    table = table_of(text_of([['"x"', '"y"'], *rows], separator))
    assert (table.inputs, table.x[:, 0].tolist()) == (("x",), [4.5, 1, 2, 6.5])


def test_decimal_commas_are_not_taken_for_row_names():
    assert "3 values where 2" in refusal_of("x,y\n9,5,a\n2,25,b\n4,5,a\n")


def test_declared_categories():
    table = table_of("@relation r\n@attribute 'a b' {1,2,3}\n@attribute class {p,q}\n@data\n1,p\n3,q\n2,p\n")
    assert table.inputs == ("a b = 1", "a b = 2", "a b = 3")


def test_an_archive_with_one_table():
    beside = {"__MACOSX/._t.csv": "x", "README.txt": "Words", "folder/": ""}
    for data in (gzip.compress(SMALL.encode()), zipped(**beside, **{"folder/t.csv": SMALL})):
        assert table_of(data).x.tolist() == [[4], [7], [2]]
    assert len(table_of(zipped(book=(HERE / "pots.xlsx").read_bytes())).x) == 12


def test_other_archives_are_refused():
    assert "just one table" in refusal_of(zipped(a=SMALL, b=SMALL))
    assert "damaged" in refusal_of(gzip.compress(SMALL.encode())[:-12])
    assert "larger than 25 MB" in refusal_of(gzip.compress(bytes(MAX_BYTES + 9), 1))


@pytest.mark.parametrize("ending", ["xlsx", "ods", "xls"])
def test_merged_cells_and_hidden_rows_as_libreoffice_writes_them(ending):
    """The first sheet has a hidden row too, and the table has a merged title."""
    table = table_of((HERE / f"pots.{ending}").read_bytes())
    assert [table.outputs[index] for index in table.y.argmax(axis=1)] == [
        name for name in ("mint", "sage", "dill") for _ in range(4)
    ]
    assert (
        table.inputs == ("depth", "width", "area") and (table.x[:, 0] * table.x[:, 1] == table.x[:, 2]).all()
    )
    assert noted(table, "has 3 hidden rows") and not noted(table, "never calculated")


@pytest.mark.parametrize(
    ("ending", "part", "value"),
    [("xlsx", "xl/worksheets", rb"(</f><v>)\d+"), ("ods", "content.xml", rb'(:formula=[^>]*:value=")\d+')],
)
def test_formulas_that_were_saved_as_zero(ending, part, value):
    book = repacked((HERE / f"pots.{ending}").read_bytes(), lambda xml: re.sub(value, rb"\g<1>0", xml), part)
    assert noted(table_of(book), "Left out “area”: formulas that were never calculated")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_rows_are_whole_wherever_a_block_ends(newline):
    count = BLOCK // 4
    classes = ['"p\nq"' if row % 3 and row < count / 2 else "r" for row in range(count)]
    lines = columns_of(x=np.arange(count) / 2, y=classes).replace("\n3000.0,", "\n# A remark\nx,y\n3000.0,")
    table = table_of(lines.replace("\n", newline))
    assert table.x[:, 0].tolist() == (np.arange(count) / 2).tolist() and table.outputs == ("p q", "r")
    assert noted(table, "Skipped row 6002: a remark") and noted(table, "row 6003, where the header")
