"""Rows from text: CSV, TSV and the like."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import chardet

from ...refusal import Refusal
from .cells import without_controls
from .limits import MAX_COLUMNS, MAX_ROW_LENGTH
from .numerals import is_number
from .reading import OPTIONS, Found, Reading, Unreadable
from .sheet import BETWEEN
from .source import Row, Source

# A table has too few letters to tell one-byte encodings apart: offered any other besides
# Windows-1252, the detector turns “m²” into “m˛” or “café” into “cafй”. The preview offers them.
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LEGACY = ("cp1252", "cp932", "gb18030", "cp949")

# How readily each is believed. Commas and spaces also occur inside values.
SEPARATORS = {"\t": 1.0, ";": 0.99, "|": 0.98, ",": 0.97, " ": 0.4}
_ANY_SEPARATOR = re.compile(r"[\t;|,]")
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table))', re.IGNORECASE)
_NUMBERS_IN_A_ROW = re.compile(r"(?=.*  |.*\..* .* )[-+.\deE?]+( +[-+.\deE?]+)+")
_ARFF = re.compile(r"^\s*@relation\b.*^\s*@attribute\b", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def open_text(data: bytes, reading: Reading) -> Generator[float, None, Source]:
    encoding = reading.encoding or _detect(data)
    yield 0.0
    raw = io.BytesIO(data)
    text = io.TextIOWrapper(raw, encoding, errors="replace", newline="")
    start = text.read(100_000)
    text.seek(0)
    if _MARKUP.match(start):
        raise Refusal("This looks like JSON, XML or a web page. Load a CSV file, or paste the table's cells.")
    script = OPTIONS["encoding"].get(encoding) or (
        "UTF-8" if encoding == "ascii" else encoding.upper()[:6].rstrip("-")
    )
    note = f"Read as {script} text. If letters look wrong, choose another encoding."
    notes = (note,) if encoding in LEGACY and not reading.encoding else ()

    def progress() -> float:
        return raw.tell() / len(data)

    if not reading.first_rules and start.lstrip()[:1] in "%@" and _ARFF.search(start[:30_000]):
        rows = _arff_rows(text, progress)
        names = next(rows)
        found = Found({"encoding": script, "separator": "ARFF"})
        return Source(chain([names], rows), ",", notes, found, str(names.number))
    scores = {}
    for separator, belief in SEPARATORS.items():
        scores[separator] = belief * _fit(start, separator, reading.first_rules)
        yield 0.0
    separator = reading.separator or max(scores, key=scores.__getitem__)
    found = Found({"encoding": script, "separator": OPTIONS["separator"][separator]})
    return Source(_rows(text, separator, progress), separator, notes, found)


def _detect(data: bytes) -> str:
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=[*UNICODE, *LEGACY], compat_names=False
    )
    if found["encoding"] is None:
        reason = "This file is neither text nor a workbook. Load a CSV or .xlsx file, or choose its encoding."
        raise Unreadable(reason, Found())
    return found["encoding"]


def _arff_rows(text: io.TextIOWrapper, progress: Callable[[], float]) -> Iterator[Row]:
    """Weka's format: a line for each column's name, then `@data`, then values with commas between."""
    names: list[str] = []
    lines = enumerate((_cleaned(line).strip() for line in iter(lambda: text.readline(MAX_ROW_LENGTH), "")), 1)
    for number, line in lines:
        names += ["".join(found.groups("")) for found in [_ATTRIBUTE.match(line)] if found]
        if line.lower().startswith("@data"):
            yield Row(number, names, 0.0)
            break
    else:
        raise Refusal("This ARFF file has no @data line. Paste its rows of values instead.")
    for number, line in lines:
        if line.startswith("{") or len(line) > csv.field_size_limit():
            raise Refusal(f"Row {number} of this ARFF file is sparse or too long. Load the table as CSV.")
        if not line.startswith("%"):
            quote = '"' if '"' in line and "'" not in line.partition('"')[0] else "'"
            [cells] = csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True)
            yield Row(number, list(map(str.strip, cells)), progress())


def _cleaned(line: str) -> str:
    return without_controls(line).replace(BETWEEN, "").replace("\ufeff", "")  # joined files have several BOMs


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(start: str, separator: str, first_rules: bool) -> float:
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
    if separator == "\t" and not first_rules:  # numbers lined up with spaces, and a tab before a name
        count -= min(count, sum(bool(_NUMBERS_IN_A_ROW.fullmatch(cell.strip()[:200])) for cell in cells))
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
            lines.append(_cleaned(line))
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
            f"{csv.field_size_limit():,} characters. Paste the cells from a spreadsheet instead."
        ) from None


def _across_lines(lines: list[str], separator: str) -> Iterable[list[str]]:
    """A quoted cell may hold line breaks, but a stray quotation mark must not swallow the rows below."""
    if separator == "\t" and len({line.count("\t") for line in lines if line.strip()}) == 1:
        return csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)  # many TSV files never quote
    return _split(lines, separator, strict=True)
