"""Making small files and loading them."""

import io

import openpyxl
import pytest

from nn_playground.data.tables.choices import default_choices, make_table
from nn_playground.data.tables.reader import read_sheet
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal


def sheet_of(content):
    return finish(read_sheet("test", content.encode() if isinstance(content, str) else content))


def table_of(content, target=None):
    sheet = sheet_of(content)
    return finish(make_table(sheet, default_choices(sheet, target)))


def refusal_of(content, target=None):
    with pytest.raises(Refusal) as refusal:
        table_of(content, target)
    return str(refusal.value)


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


def noted(table, words):
    return any(words in note for note in table.notes)
