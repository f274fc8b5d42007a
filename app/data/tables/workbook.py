"""Rows from an .xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ...refusal import Refusal, quoted
from .limits import MAX_BYTES, MAX_OTHER_PART, MAX_SHARED_TEXT, MAX_UNPACKED, MEGABYTE
from .numerals import EITHER_WAY
from .source import Row, Source

MAX_PARTS = 2_000
MAX_SHRINKAGE = 100  # real sheets pack to between a third and a thirtieth
ENOUGH_ROWS = 10  # more than a cover sheet has

TOO_LARGE = "This workbook unpacks to more than can be read here. Save the table alone, as CSV."
DAMAGED = "This file is damaged, or is not an .xlsx workbook. Save the table again, as CSV or as .xlsx."


def open_workbook(data: bytes) -> Generator[float, None, Source]:
    with _damage_refused():
        yield from _check_size(data)
    # Slow to import, and most files are text.
    import openpyxl  # type: ignore[import-untyped]

    yield 0.0
    with _damage_refused():
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not used
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        heights = {sheet: sheet.max_row or 0 for sheet in sheets}
        table_rows = dict.fromkeys(sheets, 0)
    if not sheets:
        raise Refusal("This workbook has no visible sheet.")
    for sheet in sheets:
        for row in islice(_rows(sheet, 0), 100):
            table_rows[sheet] += row.filled > 1
            yield 0.0
        if table_rows[sheet] >= ENOUGH_ROWS:
            break
    chosen = max(sheets, key=table_rows.__getitem__)
    note = (
        f"Read the sheet {quoted(chosen.title)}, one of {len(sheets)}. To use another, move it to the front."
    )
    return Source(_rows(chosen, heights[chosen]), "", (note,) if len(sheets) > 1 else ())


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (Refusal, ImportError):
        raise
    except Exception as error:  # a damaged file surfaces as nearly any kind of exception
        raise Refusal(DAMAGED) from error


def _limit(part: zipfile.ZipInfo) -> int:
    name = part.filename.lower()
    if "sharedstrings" in name:
        return MAX_SHARED_TEXT
    read_whole = name.endswith((".rels", "styles.xml", "workbook.xml", "].xml")) or "theme" in name
    return MAX_OTHER_PART if read_whole else MAX_UNPACKED


def _check_size(data: bytes) -> Iterator[float]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    allowed = min(MAX_UNPACKED, max(MAX_BYTES // 5, MAX_SHRINKAGE * len(data)))
    if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > allowed:
        raise Refusal(TOO_LARGE)
    for part in parts:
        if part.file_size > _limit(part):
            raise Refusal(TOO_LARGE)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(DAMAGED)
    for part in parts:
        # The sizes are only the file's own claim. Asking for a byte more shows up a false one.
        left = part.file_size
        part.file_size += 1
        with archive.open(part) as content:
            while chunk := content.read(MEGABYTE):
                left -= len(chunk)
                yield 0.0
        if left:
            raise Refusal(DAMAGED)


def _rows(sheet: Any, height: int) -> Iterator[Row]:
    with _damage_refused():
        sheet.reset_dimensions()  # some programs state too small a size, which would cut the table off
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            progress = number / max(height, number) if height > 1 else number / (number + 20_000)
            yield Row(number, list(map(_text, values)), progress)


def _text(value: object) -> str:
    text = "" if value is None else str(value).strip()
    # A stored 1.234 is beyond doubt, unlike the same text. One more digit keeps it so.
    return text + "0" if isinstance(value, float) and EITHER_WAY.search(text) and "e" not in text else text
