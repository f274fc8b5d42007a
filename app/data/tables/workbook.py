"""Rows from a workbook: .xlsx, .xls or .ods."""

import io
import re
import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...refusal import Refusal, quoted
from .cells import tidied, without_controls
from .limits import MAX_BYTES, MAX_CELLS, MAX_OTHER_PART, MAX_SHARED_TEXT, MAX_UNPACKED, MEGABYTE
from .numerals import EITHER_WAY
from .reading import Found, Reading
from .sheet import BETWEEN
from .source import Row, Source

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_PARTS = 2_000
MAX_SHRINKAGE = 100  # real sheets pack to between a third and a thirtieth
ENOUGH_ROWS = 10  # more than a cover sheet has

_REMEDY = "Copy the table's cells in a spreadsheet, and paste them here."
TOO_LARGE = f"This workbook unpacks to more than can be read here. {_REMEDY}"
DAMAGED = f"This file is damaged, or is not a workbook. {_REMEDY}"
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_UNSAVED_FORMULA = re.compile(rb'c r="([A-Z]{1,3})\d+"[^>/]*><f[^>]*(?:/>|>[^<]*</f>)(?!<v>[^<])')


def open_workbook(data: bytes, reading: Reading) -> Generator[float, None, Source]:
    formulas: frozenset[int] = frozenset()
    with _damage_refused():
        if data.startswith(ZIP):
            formulas = yield from _survey(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    titles = {
        tidied(sheet.name): sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    }
    if not titles:
        raise Refusal(f"This workbook has no visible sheet. {_REMEDY}")
    most = -1
    for title in [reading.worksheet] if reading.worksheet in titles else titles:
        yield 0.0
        with _damage_refused():
            sheet = book.get_sheet_by_name(titles[title], load_merged_cells=False)
        table_rows = sum(row.filled > 1 for row in islice(_rows(sheet), 100))
        if table_rows > most:
            most, chosen, name = table_rows, sheet, title
        if most >= ENOUGH_ROWS:
            break
    notes = (f"Read the sheet {quoted(name)}, one of {len(titles)}.",) if len(titles) > 1 else ()
    return Source(_rows(chosen), "", notes, Found({"worksheet": name}, tuple(titles)), formulas=formulas)


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (Refusal, GeneratorExit, KeyboardInterrupt):
        raise
    except PasswordError:
        raise Refusal(f"This workbook has a password. {_REMEDY}") from None
    except BaseException as error:  # damage surfaces as nearly anything, and Rust's panic is no Exception
        raise Refusal(DAMAGED) from error


def _limit(part: zipfile.ZipInfo) -> int:
    name = part.filename.lower()
    if "sharedstrings" in name:
        return MAX_SHARED_TEXT
    return MAX_OTHER_PART if name.endswith((".rels", "styles.xml", "workbook.xml")) else MAX_UNPACKED


def _survey(data: bytes) -> Generator[float, None, frozenset[int]]:
    """Refuses what would not fit in memory. Returns the columns that hold formulas without values."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    allowed = min(MAX_UNPACKED, max(MAX_BYTES // 5, MAX_SHRINKAGE * len(data)))
    if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > allowed:
        raise Refusal(TOO_LARGE)
    if any(part.file_size > _limit(part) for part in parts):
        raise Refusal(TOO_LARGE)
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise Refusal(DAMAGED)
    formulas: set[bytes] = set()
    for part in parts:
        # The sizes are only the file's own claim. Asking for a byte more shows up a false one.
        left, width, height = part.file_size, 0, 0
        part.file_size += 1
        with archive.open(part) as content:
            while chunk := content.read(MEGABYTE // 4):
                left -= len(chunk)
                if cells := _FILLED_CELL.findall(chunk):
                    width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                    height = max(height, int(cells[-1][1]))
                if b"<f" in chunk:
                    formulas.update(_UNSAVED_FORMULA.findall(chunk[: chunk.rfind(b"</c>")]))
                yield 0.0
        if left:
            raise Refusal(DAMAGED)
        if width * height > MAX_CELLS:  # calamine holds every cell up to the farthest one
            raise Refusal(TOO_LARGE)
    return frozenset(_column_number(letters) - 1 for letters in formulas)


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(reversed(letters)))


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None or sheet.end is None:
        return
    margin, height = [""] * sheet.start[1], sheet.end[0] + 1
    with _damage_refused():
        for number, values in enumerate(sheet.iter_rows(), 1):
            row = Row(number, [*margin, *map(_text, values)], number / height)
            del row.cells[row.extent :]
            yield row


def _text(value: object) -> str:
    if not isinstance(value, float):
        return without_controls(str(value)).replace(BETWEEN, "").strip()
    text = str(value).removesuffix(".0")
    # A stored 1.234 is beyond doubt, unlike the same text. One more digit keeps it so.
    return text + "0" if EITHER_WAY.search(text) and "e" not in text else text
