"""A look inside a workbook before calamine reads it: for its size, and for what calamine does not tell."""

import io
import re
import zipfile
from collections.abc import Generator
from dataclasses import dataclass, field

from ...refusal import Refusal
from .archives import METHODS, ZIP
from .limits import MAX_BYTES, MAX_CELLS, MAX_OTHER_PART, MAX_SHARED_TEXT, MAX_UNPACKED, MEGABYTE

MAX_PARTS = 2_000
MAX_SHRINKAGE = 100  # real sheets pack to between a third and a thirtieth

REMEDY = "Copy the table's cells in a spreadsheet, and paste them here."
TOO_LARGE = f"This workbook unpacks to more than can be read here. {REMEDY}"
DAMAGED = f"This file is damaged, or is not a workbook. {REMEDY}"
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_FORMULA = re.compile(rb'c r="([A-Z]{1,3})\d+"[^>/]*><f[^>]*(?:/>|>[^<]*</f>)(<v>(?!0<)[^<])?')
_HIDDEN = re.compile(rb'row r="(\d{1,7})"[^<>]* hidden="(?:1|true)"')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[ />])([^<>]*)")
_ODS_COUNT = re.compile(rb'number-(\w+-\w+)="(\d{1,7})"')
_XLS_SHEET = re.compile(rb"\x09\x08\x10\0\0\x06[\x10\x20\x40]\0")
_XLS_ROW = re.compile(rb"\x08\x02\x10\0(..).{10}(.)\x01", re.DOTALL)

Range = tuple[tuple[int, int], tuple[int, int]]  # the row and the column of two corners, counted from 0


@dataclass
class Extras:
    hidden: set[range] = field(default_factory=set)  # rows, counted from 0
    merged: list[Range] | None = None  # only for .ods, where calamine cannot read them
    formulas: set[tuple[int, bool]] = field(default_factory=set)  # a column, and whether a value is not 0


def _limit(part: zipfile.ZipInfo) -> int:
    name = part.filename.lower()
    if "sharedstrings" in name:
        return MAX_SHARED_TEXT
    return MAX_OTHER_PART if name.endswith((".rels", "styles.xml", "workbook.xml")) else MAX_UNPACKED


def survey(data: bytes) -> Generator[float, None, list[Extras]]:
    """Refuses what would not fit in memory. Returns the extras of each sheet, in order."""
    if not data.startswith(ZIP):
        return [*map(_survey_xls, _XLS_SHEET.split(data)[1:])]
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    allowed = min(MAX_UNPACKED, max(MAX_BYTES // 5, MAX_SHRINKAGE * len(data)))
    size = sum(part.file_size for part in parts)
    if len(parts) > MAX_PARTS or size > allowed or any(part.file_size > _limit(part) for part in parts):
        raise Refusal(TOO_LARGE)
    if any(part.compress_type not in METHODS for part in parts):
        raise Refusal(DAMAGED)
    extras: dict[str, Extras] = {}
    for part in parts:
        # The sizes are only the file's own claim. Asking for a byte more shows up a false one.
        left, width, height = part.file_size, 0, 0
        part.file_size += 1
        own, rest = extras.setdefault(part.filename.rpartition("/")[2], Extras()), b""
        with archive.open(part) as content:
            while chunk := content.read(MEGABYTE // 4):
                left -= len(chunk)
                chunk, rest = rest + chunk, chunk[-2000:]  # so that no tag is cut in two
                if cells := _FILLED_CELL.findall(chunk):
                    width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                    height = max(height, int(cells[-1][1]))
                formulas = _FORMULA.findall(chunk[: chunk.rfind(b"</c>")]) if b"<f" in chunk else []
                own.formulas |= {(_column_number(letters) - 1, bool(value)) for letters, value in {*formulas}}
                own.hidden |= {range(int(row) - 1, int(row)) for row in _HIDDEN.findall(chunk)}
                yield 0.0
        if left:
            raise Refusal(DAMAGED)
        if width * height > MAX_CELLS:  # calamine holds every cell up to the farthest one
            raise Refusal(TOO_LARGE)
    if "content.xml" in extras:
        return (yield from _survey_ods(archive.read("content.xml")))
    if "workbook.xml" not in extras:
        return []
    links = re.findall(rb"<Relationship [^<>]*", archive.read("xl/_rels/workbook.xml.rels"))
    files = {_attribute(link, b"Id"): _attribute(link, b"Target").rpartition("/")[2] for link in links}
    sheets = re.findall(rb"<(?:\w+:)?sheet [^<>]*", archive.read("xl/workbook.xml"))
    return [extras.get(files.get(_attribute(sheet, b":id"), ""), Extras()) for sheet in sheets]


def _attribute(tag: bytes, name: bytes) -> str:
    return tag.partition(name + b'="')[2].partition(b'"')[0].decode()


def _survey_ods(content: bytes) -> Generator[float, None, list[Extras]]:
    sheets: list[Extras] = []
    merged: list[Range] = []
    row = column = below = 0
    for tag in _ODS_TAG.finditer(content):
        counts = {name: int(count) for name, count in _ODS_COUNT.findall(tag[2])}
        if not tag[1]:
            below, merged = 0, []
            sheets.append(Extras(merged=merged))
        elif tag[1] == b"-row":
            row, column, below = below, 0, below + counts.get(b"rows-repeated", 1)
            if re.search(b'visibility="(collapse|filter)', tag[2]):
                sheets[-1].hidden.add(range(row, below))
            yield 0.0
        else:
            end = row + counts.get(b"rows-spanned", 1) - 1, column + counts.get(b"columns-spanned", 1) - 1
            if end != (row, column):
                merged.append(((row, column), end))
            if b":formula=" in tag[2]:
                sheets[-1].formulas.add((column, bool(re.search(rb'value="(?!0?")', tag[2]))))
            column += counts.get(b"columns-repeated", 1)
    return sheets


def _survey_xls(sheet: bytes) -> Extras:
    rows = {int.from_bytes(row, "little") for row, flags in _XLS_ROW.findall(sheet) if flags[0] & 0x20}
    return Extras({range(row, row + 1) for row in rows})


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(reversed(letters)))
