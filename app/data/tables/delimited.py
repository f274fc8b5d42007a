"""Rows from text: CSV, TSV and the like."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ...refusal import Refusal
from .cells import without_controls
from .limits import MAX_COLUMNS, MAX_ROW_LENGTH
from .numerals import is_number
from .reading import OPTIONS, Found, Reading, Unreadable
from .sheet import BETWEEN
from .source import Block, Source

# How readily each is believed. Commas and spaces also occur inside values.
SEPARATORS = {"\t": 1.0, ";": 0.99, "|": 0.98, ",": 0.97, " ": 0.4}
_ANY_SEPARATOR = re.compile(r"[\t;|,]")
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table))', re.IGNORECASE)
_NUMBERS_IN_A_ROW = re.compile(r"(?=.*  |.*\..* .* )[-+.\deE?]+( +[-+.\deE?]+)+")
_ARFF = re.compile(r"^\s*@relation\b.*^\s*@attribute\b", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{?)""", re.IGNORECASE)
_RULER = re.compile(r"(?=.*\|) *\|?( *:?-+:? *\|)* *:?-+:? *\|?\s*")  # under a Markdown table's names
_PLAIN_ASCII = bytes([*b"\t\n\r", *range(32, 127)])
# A table has too few letters to tell one-byte encodings apart: offered any other besides
# Windows-1252, the detector turns “m²” into “m˛” or “café” into “cafй”. The preview offers them.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_DETECTED = (*_UNICODE, "cp1252", "cp932", "gb18030", "cp949")
BLOCK = 30_000  # characters, which are split within a frame
Progress = Callable[[], float]  # how much of the file has been read
Lines = Iterator[tuple[int, str]]  # each with its number


def open_text(data: bytes, reading: Reading) -> Generator[float, None, Source]:
    encoding = reading.encoding or "ascii"
    if not reading.encoding and data.translate(None, _PLAIN_ASCII):
        import chardet  # it takes longer to start than most files take to read

        guess = chardet.detect(data, max_bytes=len(data), include_encodings=_DETECTED, compat_names=False)
        encoding = guess["encoding"] or ""
    if not encoding:
        reason = "This file is neither text nor a workbook. Load a CSV or .xlsx file, or choose its encoding."
        raise Unreadable(reason, Found())
    yield 0.0
    raw = io.BytesIO(data)
    text = io.TextIOWrapper(raw, encoding, errors="replace", newline="")
    start = text.read(100_000)
    text.seek(0)
    if _MARKUP.match(start):
        raise Refusal("This looks like JSON, XML or a web page. Load a CSV file, or paste the table's cells.")
    family = "UTF-8" if encoding == "ascii" else encoding.upper()[:6].rstrip("-")
    script = OPTIONS["encoding"].get(encoding, family)
    note = f"Read as {script} text. If letters look wrong, choose another encoding."
    notes = (note,) if not (reading.encoding or script.startswith("UTF")) else ()

    def done() -> float:
        return raw.tell() / len(data)

    separator = reading.separator
    if not separator and start.lstrip()[:1] in "%@" and _ARFF.search(start[:30_000]):
        return _open_arff(_lines(text), done, notes, Found({"encoding": script, "separator": "ARFF"}))
    first_lines = list(islice(io.StringIO(start, newline=""), 100))
    ruler = next((index for index, line in enumerate(first_lines) if _RULER.fullmatch(line)), 0)
    if not separator and ruler:
        found = Found({"encoding": script, "separator": "Markdown"})
        return Source(_markdown_rows(_lines(text), ruler, done), "|", notes, found, str(ruler))
    scores = {}
    for each, belief in SEPARATORS.items():
        scores[each] = belief * _fit(start, each)
        yield 0.0
    separator = separator or max(scores, key=scores.__getitem__)
    found = Found({"encoding": script, "separator": OPTIONS["separator"][separator]})
    # Between commas, a number too many is more likely half of a decimal, unless it is in R's quotes.
    numbers_rows = separator != "," or first_lines[-1].startswith('"')
    return Source(_blocks(text, separator, done), separator, notes, found, numbers_rows=numbers_rows)


def _lines(text: io.TextIOWrapper) -> Lines:
    return enumerate((_cleaned(line).strip() for line in iter(lambda: text.readline(MAX_ROW_LENGTH), "")), 1)


def _markdown_rows(lines: Lines, header: int, done: Progress) -> Iterator[Block]:
    for number, line in lines:
        cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
        if number != header + 1:
            yield Block(number, [[cell.replace("\\|", "|").strip().strip("*`") for cell in cells]], done())


def _open_arff(lines: Lines, done: Progress, notes: tuple[str, ...], found: Found) -> Source:
    """Weka's format: a line for each column, then `@data`, then values with commas between."""
    columns: list[tuple[str, str]] = []
    target = ""
    for number, line in lines:
        columns += _ATTRIBUTE.findall(line) if line.startswith("@") else []
        if line.lower().startswith("@output"):
            target = line.split()[-1]
        if line.lower().startswith("@data"):
            names = Block(number, [[name.strip("'\"") for name, _ in columns]], 0.0)
            blocks = chain([names], _arff_rows(lines, done))
            categories = frozenset(index for index, (_, brace) in enumerate(columns) if brace)
            return Source(blocks, ",", notes, found, str(number), target, categories)
    raise Refusal("This ARFF file has no @data line. Paste its rows of values instead.")


def _arff_rows(lines: Lines, done: Progress) -> Iterator[Block]:
    for number, line in lines:
        if line.startswith("{") or len(line) > csv.field_size_limit():
            raise Refusal(f"Row {number} of this ARFF file is sparse or too long. Load the table as CSV.")
        if not line.startswith("%"):
            quote = '"' if '"' in line and "'" not in line.partition('"')[0] else "'"
            [cells] = csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True)
            yield Block(number, [list(map(str.strip, cells))], done())


def _cleaned(line: str) -> str:
    return without_controls(line).replace(BETWEEN, "").replace("\ufeff", "")  # joined files have several BOMs


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ") for line in lines)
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
    if separator == "\t":  # numbers lined up with spaces, and a tab before a name
        count -= min(count, sum(bool(_NUMBERS_IN_A_ROW.fullmatch(cell.strip()[:200])) for cell in cells))
    return count * (1 + whole) / (1 + len(cells))


def _blocks(text: io.TextIOWrapper, separator: str, done: Progress) -> Iterator[Block]:
    number = 1
    while chunk := text.read(BLOCK) + text.readline(MAX_ROW_LENGTH + 1):
        lines, rows = io.StringIO(_cleaned(chunk), newline="").readlines() or [""], []
        with suppress(csv.Error):
            rows = list(_split([*lines, "\n"], separator))[:-1]  # an open quotation swallows the extra line
        if len(rows) != len(lines) or len(lines[-1]) > MAX_ROW_LENGTH:
            rows = _row_by_row(lines, text, separator, number)
        if not chunk.isascii() or any(space in chunk for space in {*' "\t\v\f'} - {separator}):
            rows = [list(map(str.strip, cells)) for cells in rows]
        yield Block(number, rows, done())
        number += len(rows)


def _row_by_row(first: list[str], text: io.TextIOWrapper, separator: str, number: int) -> list[list[str]]:
    """The rows that begin in the `first` lines. The last of them may go on in `text`."""
    rows: list[list[str]] = []
    lines: list[str] = []  # those of the row being read

    def feed() -> Iterator[str]:
        length = 0
        for line in chain(first, iter(lambda: text.readline(MAX_ROW_LENGTH + 1) if lines else "", "")):
            length = len(line) + (length if lines else 0)
            if length > MAX_ROW_LENGTH:
                raise Refusal(
                    f"Row {number + len(rows)} is too long. A row can have {MAX_COLUMNS:,} columns "
                    f"and {MAX_ROW_LENGTH:,} characters."
                )
            lines.append(_cleaned(line))
            yield lines[-1]

    try:
        for record in _split(feed(), separator):
            rows.extend([record] if len(lines) == 1 else _across_lines(lines, separator))
            lines.clear()
    except csv.Error:
        raise Refusal(
            f'Row {number + len(rows)} has a quotation mark (") that is not closed, or a cell of more than '
            f"{csv.field_size_limit():,} characters. Paste the cells from a spreadsheet instead."
        ) from None
    return rows


def _across_lines(lines: list[str], separator: str) -> Iterable[list[str]]:
    """A quoted cell may hold line breaks, but a stray quotation mark must not swallow the rows below."""
    if separator == "\t" and len({line.count("\t") for line in lines if line.strip()}) == 1:
        return csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)  # many TSV files never quote
    return _split(lines, separator, strict=True)
