"""A CSV file as its cells were written, so that some can be changed and all other bytes stay."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...refusal import Refusal

MAX_BYTES = 5_000_000
_MOST_CELLS = 500_000
_SEPARATORS = "\t;,"
_MARKS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Cells(NamedTuple):
    encoding: str
    start: str  # a byte order mark, if there is one
    separator: str
    written: list[list[str]]  # with their quotes
    endings: list[str]  # of the lines

    @property
    def rows(self) -> list[list[str]]:
        return [list(map(_plain, row)) for row in self.written]

    def changed(self, column: int, texts: Mapping[int, str], is_new: bool) -> bytes:
        """With these texts, by row, in a column. A new one is put in at that place."""
        lines = []
        for index, row in enumerate(self.written):
            if index in texts or (is_new and len(row) >= max(column, 2)):
                row = row + [""] * max(0, column - len(row))
                old = [] if is_new else row[column : column + 1]
                is_quoted = all(cell.startswith('"') for cell in old or row)
                cell = self._written(texts.get(index, ""), is_quoted)
                row = [*row[:column], cell, *row[column + len(old) :]]
            lines.append(self.separator.join(row) + self.endings[index])
        return (self.start + "".join(lines)).encode(self.encoding, _errors(self.encoding))

    def _written(self, text: str, is_quoted: bool) -> str:
        text = text.encode(self.encoding, "replace").decode(self.encoding)
        needs_quotes = is_quoted or self.separator in text or '"' in text
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def read_cells(data: bytes) -> Cells:
    if len(data) > MAX_BYTES:
        raise Refusal("This file is larger than 5 MB. Export fewer columns.")
    if data.startswith(_WORKBOOKS):
        raise Refusal("This is a workbook. Export the gradebook as CSV, and give that.")
    encoding, text = _decoded(data)
    start = "\ufeff" if text.startswith("\ufeff") else ""
    if sum(map(text.count, _SEPARATORS + "\r\n")) > _MOST_CELLS:
        raise Refusal("This file has too many cells. Export fewer columns.")
    separator = max(_SEPARATORS, key=lambda each: _fit(_split(text[len(start) : 30_000], each)[0]))
    return Cells(encoding, start, separator, *_split(text[len(start) :], separator))


def _decoded(data: bytes) -> tuple[str, str]:
    """Windows-1252 stands for every old encoding: it may show wrong letters, but gives the bytes back."""
    for encoding in (_MARKS.get(data[:2]) or json.detect_encoding(data).removesuffix("-sig"), "cp1252"):
        try:
            text = data.decode(encoding, "strict" if encoding == "utf-8" else _errors(encoding))
        except UnicodeError:
            continue
        if "\0" not in text:
            return encoding, text
    raise Refusal("This file is damaged, or is not text. Export the gradebook as CSV, and give that.")


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding == "cp1252" else "surrogatepass"


def _split(text: str, separator: str) -> tuple[list[list[str]], list[str]]:
    rows: list[list[str]] = [[]]
    endings = []
    for match in re.finditer(rf'((?: *"(?:[^"]|"")*+")?[^{separator}\r\n]*)({separator}|\r\n?|\n|\Z)', text):
        rows[-1].append(match[1])
        if match[2] != separator:
            endings.append(match[2])
            if not match[2]:
                break
            rows.append([])
    return rows, endings


def _fit(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """With the right separator, the most rows have one width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _plain(cell: str) -> str:
    cell = cell.strip().encode(errors="replace").decode()
    return cell[1:-1].replace('""', '"').strip() if cell.startswith('"') and cell.endswith('"') else cell
