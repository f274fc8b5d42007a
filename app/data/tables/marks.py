"""Deciding whether a column's decimal mark is the point or the comma."""

import re
from collections import Counter
from collections.abc import Generator
from typing import NamedTuple

from ...refusal import quoted
from .numerals import COMMA, EITHER_WAY, POINT, PROOF
from .sheet import BETWEEN

ENOUGH_PROOFS = 50
ENOUGH_GROUPS = 5  # of so many true decimals, one would have under three places, or all would have three
_BARE_HUNDREDS = re.compile(rf"(?:^|{BETWEEN})[^\d{BETWEEN}]*\d{{3}}[^\d{BETWEEN}]*(?:{BETWEEN}|$)")
_DOLLAR_THOUSANDS = re.compile(r"[$£¥₹]\s?\d+,\d{3}")


class Notation(NamedTuple):
    mark: str
    doubt: str = ""  # to follow the place of the cell in question
    row: int = 0  # of that cell, counted from 0
    settled: bool = True  # whether the doubt is small enough to go on


def proven_mark(pieces: list[str]) -> Generator[None, None, str]:
    """The mark that the column's own cells show, or nothing. Cells with the other will be strays."""
    votes: Counter[str] = Counter()
    for piece in pieces:
        if POINT in piece or COMMA in piece:
            votes.update({mark: len(proof.findall(piece)) for mark, proof in PROOF.items()})
        yield
        if votes.total() >= ENOUGH_PROOFS:
            break
    return votes.most_common(1)[0][0] if votes.total() else ""


def unproven_notation(pieces: list[str], proven: set[str], separator: str) -> Generator[None, None, Notation]:
    """For a column of whole numbers, or of numbers such as 1.234, given the marks proven by others."""
    if not separator:
        proven = proven - {POINT}  # a workbook's stored numbers have points in every country
    row = 0
    for piece in pieces:
        if found := (POINT in piece or COMMA in piece) and EITHER_WAY.search(piece):
            row += piece.count(BETWEEN, 0, found.start())
            break
        row += piece.count(BETWEEN) + 1
        yield
    else:
        return Notation(POINT)
    text, mark = found[0], found[1]
    whole, fraction = text.split(mark)
    as_thousands = f"{quoted(text)} was read as {whole}{fraction}, not as a decimal."
    if len(proven) == 1:
        return Notation(mark) if mark in proven else Notation(next(iter(proven)), as_thousands, row)
    if separator == "," and mark == POINT:
        return Notation(POINT)
    # As in `$176,000`, or in `831` among `2,078` and `3,343`.
    many = len(EITHER_WAY.findall(piece)) >= ENOUGH_GROUPS
    grouped = _DOLLAR_THOUSANDS.search(piece) or (many and _BARE_HUNDREDS.search(piece))
    if grouped or (separator in (",", "") and mark == COMMA):
        return Notation(POINT if mark == COMMA else COMMA, as_thousands, row)
    if separator != ";" and mark == POINT:
        return Notation(POINT, f"{quoted(text)} was read as a decimal, not as {whole}{fraction}.", row)
    doubt = f"{quoted(text)} could be a decimal or {whole}{fraction}"
    return Notation(POINT, doubt, row, settled=False)
