"""Rows from a workbook: .xlsx, .xls or .ods."""

import io
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...grammar import plural
from ...refusal import Refusal, quoted
from .cells import tidied, without_controls
from .limits import MAX_COLUMNS
from .numerals import EITHER_WAY
from .reading import Found, Reading
from .sheet import BETWEEN
from .source import Block, Row, Source
from .survey import DAMAGED, REMEDY, Extras, Range, survey

ENOUGH_ROWS = 10  # more than a cover sheet has


def open_workbook(data: bytes, reading: Reading, merges: bool = True) -> Generator[float, None, Source]:
    with _damage_refused():
        extras = yield from survey(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    titles = {
        tidied(sheet.name): sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    }
    if not titles:
        raise Refusal(f"This workbook has no visible sheet. {REMEDY}")
    most, asks_calamine = -1, merges and any(each.merged is None for each in extras)
    for title in [reading.worksheet] if reading.worksheet in titles else titles:
        yield 0.0
        with _damage_refused():
            sheet = book.get_sheet_by_name(titles[title], load_merged_cells=asks_calamine)
        table_rows = sum(row.filled > 1 for row in islice(_rows(sheet), 100))
        if table_rows > most:
            most, chosen, name = table_rows, sheet, title
        if most >= ENOUGH_ROWS:
            break
    notes = [f"Read the sheet {quoted(name)}, one of {len(titles)}."] if len(titles) > 1 else []
    own = dict(zip(book.sheet_names, extras, strict=False)).get(titles[name], Extras())
    height = chosen.end[0] + 1 if chosen.end else 0
    if hidden := sum(len(range(rows.start, min(rows.stop, height))) for rows in own.hidden):
        notes.append(f"The sheet has {plural(hidden, 'hidden row')}. Hidden rows are used like the others.")
    # A program that writes formulas without calculating them saves no value, or 0.
    formulas = frozenset(column for column, _ in own.formulas if (column, True) not in own.formulas)
    merged = chosen.merged_cell_ranges if asks_calamine else own.merged if merges else None
    rows = _filled_in(_rows(chosen), merged or [])
    blocks = (Block(row.number, [row.cells], row.number / height) for row in rows)
    return Source(blocks, "", tuple(notes), Found({"worksheet": name}, tuple(titles)), formulas=formulas)


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (Refusal, GeneratorExit, KeyboardInterrupt):
        raise
    except PasswordError:
        raise Refusal(f"This workbook has a password. {REMEDY}") from None
    except BaseException as error:  # damage surfaces as nearly anything, and Rust's panic is no Exception
        raise Refusal(DAMAGED) from error


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]
    with _damage_refused():
        for number, values in enumerate(sheet.iter_rows(), 1):
            row = Row(number, [*margin, *map(_text, values)])
            del row.cells[row.extent :]
            yield row


def _filled_in(rows: Iterator[Row], merged: list[Range]) -> Iterator[Row]:
    """A merged cell fills its range, unless it is a title or a remark, which is alone in its row."""
    waiting = sorted(merged, reverse=True)
    repeated: dict[int, tuple[str, int]] = {}  # for a column: a text, and the last row that has it
    for row in rows:
        while waiting and waiting[-1][0][0] < row.number:
            (_, left), (bottom, right) = waiting.pop()
            if row.cell(left) and row.filled > 1:
                columns = range(left, min(right + 1, MAX_COLUMNS))
                repeated |= dict.fromkeys(columns, (row.cell(left), bottom + 1))
        repeated = {column: each for column, each in repeated.items() if each[1] >= row.number}
        for column, (text, _) in repeated.items() if row.filled else ():
            row.cells.extend([""] * (column + 1 - len(row.cells)))
            row.cells[column] = text
        yield row


def _text(value: object) -> str:
    if not isinstance(value, float):
        return without_controls(str(value)).replace(BETWEEN, "").strip()
    text = str(value).removesuffix(".0")
    # A stored 1.234 is beyond doubt, unlike the same text. One more digit keeps it so.
    return text + "0" if text[-4:-3] == "." and EITHER_WAY.search(text) and "e" not in text else text
