"""A loaded table inside a run file, or in the browser. As JSON numbers, it could take gigabytes."""

import math
import zlib
from base64 import b64decode, b64encode
from collections.abc import Generator

import numpy as np

from nnlib import HEADS
from nnlib.arrays import Array
from nnlib.heads import BINARY, MULTI_LABEL, REGRESSION, SOFTMAX

from ..data.tables.cells import without_controls
from ..data.tables.limits import MAX_CLASSES, MAX_INPUTS, MAX_ROWS, MAX_VALUES
from ..data.tables.table import Table
from .json_reader import JsonValue

BLOCK = 16_384  # numbers
_FLOAT = np.dtype("<f8")
_LARGEST = 1e150  # standardising squares the values
# The fewest and the most names that each head's outputs can have.
_OUTPUTS = {REGRESSION: (1, 1), BINARY: (2, 2), SOFTMAX: (3, MAX_CLASSES), MULTI_LABEL: (2, MAX_CLASSES)}


def write_table(table: Table) -> Generator[None, None, dict[str, object]]:
    return {
        "name": table.name,
        "head": table.head.name,
        "target": table.target,
        "inputs": table.inputs,
        "outputs": table.outputs,
        "indicators": table.indicators.tolist(),
        "notes": table.notes,
        "side": table.side,
        "rows": len(table.x),
        "x": (yield from _packed(table.x)),
        "y": (yield from _packed(table.y)),
        "test": None if table.is_test is None else (yield from _packed(table.is_test.astype(float))),
    }


def read_table(saved: JsonValue) -> Generator[None, None, Table]:
    head = HEADS.get(saved["head"].text())
    if head is None:
        raise saved["head"].damaged("one of " + ", ".join(HEADS))
    inputs = tuple(map(_text, saved["inputs"].items(1, MAX_INPUTS)))
    outputs = tuple(map(_text, saved["outputs"].items(*_OUTPUTS[head])))
    indicators = np.array(
        [flag.of_type(bool, "true or false") for flag in saved["indicators"].items(len(inputs))]
    )
    notes = tuple(_text(note, 20_000) for note in saved["notes"].items(0, MAX_INPUTS + 100))
    rows = saved["rows"].whole(2, min(MAX_ROWS, MAX_VALUES // len(inputs)))
    x = yield from _unpacked(saved["x"], rows, len(inputs), gaps=True)
    y = yield from _unpacked(saved["y"], rows, 1 if head is BINARY else len(outputs))
    if head is not REGRESSION and (
        ((y != 0) & (y != 1)).any() or (head is SOFTMAX and (y.sum(1) != 1).any())
    ):
        raise saved["y"].damaged("classes, marked by 0 and 1")
    is_test = None
    if saved["test"].value is not None:
        is_test = (yield from _unpacked(saved["test"], rows, 1))[:, 0] != 0
        if is_test.all() or not is_test.any():
            raise saved["test"].damaged("1 for the test rows and 0 for the training rows")
    name, target = _text(saved["name"]), _text(saved["target"])
    side = saved["side"].value or 0
    if side and not (side == math.isqrt(len(inputs)) == math.sqrt(len(inputs)) and head in (BINARY, SOFTMAX)):
        raise saved["side"].damaged("the side of the pictures that the inputs make")
    return Table(name, x, y, head, inputs, outputs, target, indicators, notes, is_test, int(side))


def _text(saved: JsonValue, longest: int = 2000) -> str:
    return without_controls(saved.text(longest))


def _packed(matrix: Array) -> Generator[None, None, list[str]]:
    numbers, blocks = matrix.ravel(), []
    for first in range(0, len(numbers), BLOCK):
        raw = numbers[first : first + BLOCK].astype(_FLOAT).tobytes()
        blocks.append(b64encode(zlib.compress(raw, 1)).decode())
        yield
    return blocks


def _unpacked(saved: JsonValue, rows: int, columns: int, gaps: bool = False) -> Generator[None, None, Array]:
    blocks = saved.items(math.ceil(rows * columns / BLOCK))
    numbers = np.zeros(rows * columns)
    for index, block in enumerate(blocks):
        place = numbers[index * BLOCK : (index + 1) * BLOCK]
        wanted = f"{len(place):,} finite numbers, packed"
        inflater = zlib.decompressobj()
        try:
            raw = inflater.decompress(b64decode(block.text(16 * BLOCK)), place.nbytes + 1)
        except (ValueError, zlib.error):
            raise block.damaged(wanted) from None
        if len(raw) != place.nbytes or not inflater.eof:
            raise block.damaged(wanted)
        place[:] = np.frombuffer(raw, _FLOAT)
        if not ((np.abs(place) <= _LARGEST) | (gaps & np.isnan(place))).all():
            raise block.damaged(wanted)
        yield
    return numbers.reshape(rows, columns)
