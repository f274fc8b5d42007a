"""Free text as inputs: for each frequent word, whether a row has it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from nnlib.arrays import Array, Flags

from .cells import is_missing
from .progress import Steps
from .sheet import BETWEEN

MAX_COUNTED = 30_000  # different words. One first met after so many others is not among the most frequent.

_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"  # Chinese and Japanese have no spaces: a character is a word
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])"  # \w lacks the vowel signs of Indian scripts
_WORD = re.compile(rf"{_LETTER}+(?:'{_LETTER}+)*|[{_UNSPACED}$€£]")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*|\$")  # the same on ASCII, and much quicker


def _words_by_row(pieces: tuple[str, ...], keep: Flags) -> Iterator[list[set[str]]]:
    start = 0
    for piece in pieces:
        cells = unicodedata.normalize("NFC", piece).lower().replace("’", "'").split(BETWEEN)
        kept = keep[start : start + len(cells)].tolist()
        start += len(cells)
        yield [
            set() if is_missing(cell) else set((_ASCII_WORD if cell.isascii() else _WORD).findall(cell))
            for cell, wanted in zip(cells, kept, strict=True)
            if wanted
        ]


def frequent_words(pieces: tuple[str, ...], keep: Flags, most: int) -> Steps[list[str]]:
    """Those in the most rows. A word in one row only, or in all, can teach nothing."""
    counts: Counter[str] = Counter()
    total = 0
    for done, rows in enumerate(_words_by_row(pieces, keep)):
        for words in rows:
            counts.update(words if len(counts) < MAX_COUNTED else counts.keys() & words)
        total += len(rows)
        yield done / len(pieces)
    useful = sorted(word for word, count in counts.items() if 1 < count < total)
    yield 1.0
    return sorted(useful, key=counts.__getitem__, reverse=True)[:most]


def mark_words(pieces: tuple[str, ...], keep: Flags, words: list[str], x: Array) -> Steps[None]:
    """Set to 1 the entries of `x`, (kept rows, words), whose row has the word."""
    position = {word: index for index, word in enumerate(words)}
    start = 0
    for done, rows in enumerate(_words_by_row(pieces, keep)):
        found = [[position[word] for word in position.keys() & row] for row in rows]
        row_of_each = [start + offset for offset, indices in enumerate(found) for _ in indices]
        x[row_of_each, [index for indices in found for index in indices]] = 1
        start += len(rows)
        yield done / len(pieces)
