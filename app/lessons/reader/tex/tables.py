"""Matrices and aligned equations. MathML Core leaves their alignment and their lines to prose.css."""

import re
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from .markup import element


class Row(NamedTuple):
    cells: list[str]  # none after a last \\
    ruled: bool = False  # whether a line runs above it


def table(rows: Sequence[Row], columns: str, look: str, **attributes: str) -> str:
    """`columns` is spelled as for an array, such as `cc|c`."""
    looks = [
        " ".join([align] + ["rule-left"] * bool(left) + ["rule-right"] * bool(right))
        for left, align, right in re.findall(r"(\|*)([lcr])(\|*)", columns)
    ]
    lines = [
        element(
            "mtr",
            *(element("mtd", cell, data_tex=name) for cell, name in zip(cells, cycle(looks))),
            data_tex="rule-above" if ruled else "",
        )
        for cells, ruled in rows
        if cells
    ]
    closed = rows[-1].ruled and not rows[-1].cells
    return element("mtable", *lines, data_tex=look + " rule-below" * closed, **attributes)
