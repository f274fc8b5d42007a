"""Rows from text: CSV, TSV and the like."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import islice

import chardet

from ...refusal import Refusal
from .limits import MAX_COLUMNS, MAX_ROW_LENGTH
from .numerals import is_number
from .sheet import BETWEEN
from .source import Row, Source

# A table has too few letters to tell one-byte encodings apart: offered any other besides
# Windows-1252, the detector turns “m²” into “m˛” or “café” into “cafй”.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LEGACY = {"cp1252": "Western European", "cp932": "Japanese", "gb18030": "Chinese", "cp949": "Korean"}

# How readily each is believed. Commas and spaces also occur inside values.
SEPARATORS = {"\t": 1.0, ";": 0.99, "|": 0.98, ",": 0.97, " ": 0.4}
_ANY_SEPARATOR = re.compile(r"[\t;|,]")
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table))', re.IGNORECASE)


def open_text(data: bytes) -> Generator[float, None, Source]:
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=[*UNICODE, *LEGACY], compat_names=False
    )
    encoding = found["encoding"]
    if encoding is None:
        raise Refusal("This file is neither text nor a workbook. Save the table as CSV or as .xlsx.")
    yield 0.0
    raw = io.BytesIO(data)
    text = io.TextIOWrapper(raw, encoding, errors="replace", newline="")
    start = text.read(100_000)
    if _MARKUP.match(start):
        raise Refusal("This looks like JSON, XML or a web page. Save the table as CSV or as .xlsx.")
    scores = {}
    for separator, belief in SEPARATORS.items():
        scores[separator] = belief * _fit(start, separator)
        yield 0.0
    separator = max(scores, key=scores.__getitem__)
    notes = []
    if encoding in LEGACY:
        notes.append(f"Read as {LEGACY[encoding]} text. If letters look wrong, save the file as UTF-8.")
    text.seek(0)
    return Source(_rows(text, separator, lambda: raw.tell() / len(data)), separator, tuple(notes))


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(start: str, separator: str) -> float:
    """How well the first rows line up as a table. `csv.Sniffer` is misled by titles and decimal commas."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, _split(io.StringIO(start, newline=""), separator)), 100))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    [(width, count)] = widths.most_common(1)
    cells = [cell for row in rows if len(row) == width for cell in row[:20]]
    whole = sum(not _ANY_SEPARATOR.search(cell) or is_number(cell.strip()) for cell in cells)
    return count * (1 + whole) / (1 + len(cells))


def _rows(text: io.TextIOWrapper, separator: str, progress: Callable[[], float]) -> Iterator[Row]:
    lines: list[str] = []  # those of the row being read
    length = number = 0

    def feed() -> Iterator[str]:
        nonlocal length
        while line := text.readline(MAX_ROW_LENGTH + 1):
            length += len(line)
            if length > MAX_ROW_LENGTH:
                raise Refusal(
                    f"Row {number + 1} is too long. A row can have {MAX_COLUMNS:,} columns "
                    f"and {MAX_ROW_LENGTH:,} characters."
                )
            lines.append(line.replace(BETWEEN, "").replace("\ufeff", ""))  # joined files have several BOMs
            yield lines[-1]

    try:
        for record in _split(feed(), separator):
            for cells in [record] if len(lines) == 1 else _across_lines(lines, separator):
                number += 1
                yield Row(number, list(map(str.strip, cells)), progress())
            lines.clear()
            length = 0
    except csv.Error:
        raise Refusal(
            f'Row {number + 1} has a quotation mark (") that is not closed, or a cell of more than '
            f"{csv.field_size_limit():,} characters."
        ) from None


def _across_lines(lines: list[str], separator: str) -> Iterable[list[str]]:
    """A quoted cell may hold line breaks, but a stray quotation mark must not swallow the rows below."""
    if separator == "\t" and len({line.count("\t") for line in lines if line.strip()}) == 1:
        return csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)  # many TSV files never quote
    return _split(lines, separator, strict=True)
