"""Making small files and loading them."""

import io
import zipfile
from dataclasses import replace

import openpyxl
import pytest

from nn_playground.data.tables.choices import default_choices, make_table
from nn_playground.data.tables.reader import read_sheet
from nn_playground.data.tables.reading import Reading
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal


def sheet_of(content, **reading):
    data = content.encode() if isinstance(content, str) else content
    return finish(read_sheet("test", data, Reading(**reading)))


def table_of(content, target=None, **reading):
    sheet = sheet_of(content, **reading)
    return finish(make_table(sheet, default_choices(sheet, target)))


def table_with(content, **choices):
    sheet = sheet_of(content)
    return finish(make_table(sheet, replace(default_choices(sheet, choices.get("target")), **choices)))


def refusal_of(content, target=None, **reading):
    with pytest.raises(Refusal) as refusal:
        table_of(content, target, **reading)
    return str(refusal.value)


def columns_of(**columns):
    """A file with these columns."""
    return text_of([columns, *zip(*columns.values(), strict=True)])


def text_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def labelled(cells, separator=",", name="x"):
    """A file of one input with these cells, and two classes."""
    return text_of([[name, "y"], *([cell, "ab"[row % 2]] for row, cell in enumerate(cells))], separator)


def workbook_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def repacked(workbook, change, part="xl/worksheets/sheet1.xml"):
    """With `change` applied to the parts whose names start with `part`."""
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as old,
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.startswith(part) else old.read(name))
    return saved.getvalue()


def noted(table, words):
    return any(words in note for note in table.notes)
