"""Deciding whether a column's decimal mark is the point or the comma."""

from collections import Counter
from collections.abc import Generator
from typing import NamedTuple

from ...refusal import quoted
from .numerals import COMMA, EITHER_WAY, POINT, proofs
from .sheet import BETWEEN

ENOUGH_PROOFS = 50


class Notation(NamedTuple):
    mark: str
    doubt: str = ""  # to follow the place of the cell in question
    row: int = 0  # of that cell, counted from 0
    settled: bool = True  # whether the doubt is small enough to go on


def proven_mark(pieces: list[str]) -> Generator[None, None, str]:
    """The mark that the column's own cells show, or nothing. Cells with the other will be strays."""
    votes: Counter[str] = Counter()
    for piece in pieces:
        votes.update({mark: proofs(piece, mark) for mark in (POINT, COMMA)})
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
            return _settle(found[0], found[1], row, proven, separator)
        row += piece.count(BETWEEN) + 1
        yield
    return Notation(POINT)


def _settle(text: str, mark: str, row: int, proven: set[str], separator: str) -> Notation:
    whole, fraction = text.split(mark)
    as_thousands = f"{quoted(text)} was read as {whole}{fraction}, not as a decimal."
    if len(proven) == 1:
        return Notation(mark) if mark in proven else Notation(next(iter(proven)), as_thousands, row)
    if separator == "," and mark == POINT:
        return Notation(POINT)
    if separator in (",", "") and mark == COMMA:
        return Notation(POINT, as_thousands, row)
    if separator != ";" and mark == POINT:
        return Notation(POINT, f"{quoted(text)} was read as a decimal, not as {whole}{fraction}.", row)
    doubt = (
        f"{quoted(text)} could be a decimal or {whole}{fraction}, and nothing else in the file tells which. "
        f"Write it as {text}0 or as {whole}{fraction}, and the others like it."
    )
    return Notation(POINT, doubt, row, settled=False)
