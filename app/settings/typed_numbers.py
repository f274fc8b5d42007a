"""Numbers and matrices as people type and paste them."""

import re
from collections.abc import Collection

import numpy as np

from nnlib.arrays import Array

from ..grammar import plural
from ..refusal import Refusal, quoted
from .value_types import Number

TYPED_NUMBER = Number(-1_000_000, 1_000_000)
_MOST_CHARACTERS = 6_000_000  # 256 × 784 numbers with all their digits
_DASHES = str.maketrans("−–‐‑", "----")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(e[-+]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")

Cells = list[list[str]]


def parse_number(typed: object) -> float:
    """A number, with a decimal point or comma, or a fraction such as 1/4."""
    above, is_fraction, below = str(typed).translate(_DASHES).strip().partition("/")
    if not is_fraction:
        return float(TYPED_NUMBER.parse(above.replace(",", ".") if _has_decimal_comma(above) else above))
    if "/" in below or not (divisor := parse_number(below)):
        raise Refusal(f"{quoted(typed)} is not a fraction such as 1/4")
    return float(TYPED_NUMBER.parse(parse_number(above) / divisor))


def parse_matrix(text: str, shapes: Collection[tuple[int, int]] = ()) -> Array:
    """As NumPy or PyTorch prints it, as lists, or as the cells of a spreadsheet. A flat list is one row.

    “1,5” alone can be one number or two. It is one, unless only two would give one of the `shapes`.
    """
    if len(text) > _MOST_CHARACTERS:
        raise Refusal("This text is too long to be a matrix of this network.")
    if "..." in text or "…" in text:
        raise Refusal(
            "Some numbers were left out, where “...” stands. Print all of them with print(matrix.tolist())."
        )
    text = text.translate(_DASHES).strip()
    readings = [_in_brackets(text)] if "[" in text or "]" in text else _in_lines(text)
    rows = next((each for each in readings if each and (len(each), len(each[0])) in shapes), readings[0])
    if not any(rows):
        raise Refusal("There are no numbers here.")
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise Refusal(f"Row {index + 1} has {plural(len(row), 'number')}, but row 1 has {len(rows[0])}.")
    has_commas = any(_has_decimal_comma(cell) for row in rows for cell in row)  # Then 1,234 has one too.
    return np.array(
        [[_cell(cell, has_commas, down, at) for at, cell in enumerate(row)] for down, row in enumerate(rows)]
    )


def _has_decimal_comma(text: str) -> bool:
    return bool(_DECIMAL_COMMA.fullmatch(text)) and not _MAYBE_THOUSANDS.fullmatch(text)


def _cell(text: str, has_commas: bool, row: int, column: int) -> float:
    try:
        return parse_number(text.replace(",", ".") if has_commas else text)
    except Refusal as reason:
        problem = reason if text else "the cell is empty"
        raise Refusal(f"In row {row + 1}, column {column + 1}, {problem}.") from None


def _in_brackets(text: str) -> Cells:
    """What stands around the brackets, such as `W = np.array(` and `dtype=float32)`, is passed over."""
    start, end = text.find("["), text.rfind("]") + 1
    inside = re.sub(r"\b(np\.)?(array|tensor|float\d+|int\d+)\(|[()]", " ", text[start:end])
    if re.fullmatch(r"\[[^][]*\]", inside):
        rows = inside[1:-1].split(";")
    elif re.fullmatch(r"\[\s*(\[[^][]*\][\s,]*)+\]|(\[[^][]*\][\s,]*)+", inside):
        rows = re.findall(r"\[([^][]*)\]", inside)
    else:
        raise Refusal("The brackets are not those of one matrix, such as [[1, 2], [3, 4]].")
    if re.search(r"\)\s*(\.T\b|\.reshape|[-+*/])|^\s*[-+*/]", text[end:]) or re.search(
        r"[-+*/]\s*[\w.(]*$", text[:start][-80:]
    ):
        raise Refusal("Paste the numbers themselves. Code that works on them is not run.")
    return [row.replace(",", " ").split() for row in rows]


def _in_lines(text: str) -> list[Cells]:
    """The ways in which it can be read, the likeliest first."""
    lines = [line for line in text.splitlines() if line.strip()]
    if "\t" in text:
        return [[[cell.strip() for cell in line.split("\t")] for line in lines]]
    if len(lines) == 1:
        lines = text.removesuffix(";").split(";")
    spaced = [line.replace(";", " ").split() for line in lines]
    listed = [re.sub("[,;]", " ", line).split() for line in lines]
    can_be_decimal = all(_DECIMAL_COMMA.fullmatch(cell) for row in spaced for cell in row if "," in cell)
    return [spaced, listed] if can_be_decimal else [listed]
