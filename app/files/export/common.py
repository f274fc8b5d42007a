"""What the scripts for both libraries share: the data, and how they become the network's inputs.

Names from a user's file enter a script only through `listing`, as string literals.
"""

import math
import zlib
from base64 import encodebytes
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from nnlib import Examples
from nnlib.arrays import Array
from nnlib.features import FEATURES
from nnlib.heads import REGRESSION, SOFTMAX
from nnlib.layout import is_matrix
from nnlib.scaling import Scaling

from ...data import mnist
from ...data.problem import Problem
from ...grammar import plural
from ...settings.datasets import is_image_set
from ...settings.value_types import spell
from ...training.run import Run
from .script import Cell, Long

_STEPS = 1000  # about how long a script trains
_WIDTH = 100
_IMAGES_AT_ONCE = 100
_BYTES_IN_A_LINE = 57  # of base64
_FEATURE_CODE = {
    "x1": "x1",
    "x2": "x2",
    "x1-squared": "x1**2",
    "x2-squared": "x2**2",
    "product": "x1 * x2",
    "sin-x1": "{library}.sin(5 * x1)",
    "sin-x2": "{library}.sin(5 * x2)",
}


def docstring(run: Run) -> str:
    shape = "-".join(map(str, run.network.sizes))
    return f'"""From Neural Network Playground: a {shape} network, {run.network.head.loss_name}."""'


def batch_size(run: Run) -> int | None:
    """None for the whole training set."""
    batch = run.recipe.batch
    return batch if batch and batch < len(run.problem.train.x) else None


def steps_per_epoch(run: Run) -> int:
    batch = batch_size(run)
    return math.ceil(len(run.problem.train.x) / batch) if batch else 1


def epochs(run: Run) -> int:
    return int(float(f"{max(3, _STEPS / steps_per_epoch(run)):.1g}"))


def listing(name: str, values: Sequence[object], noun: str) -> list[str | Long]:
    line = f"{name} = {list(values)!r}"
    if len(line) <= _WIDTH:
        return [line]
    return [
        f"{name} = [",
        Long(plural(len(values), noun), lambda: (f"    {item!r}," for item in values)),
        "]",
    ]


def array_lines(key: str, name: str, array: Array, indent: str) -> list[str]:
    """One entry of a dictionary. An array that is no matrix has a single row."""
    if not is_matrix(name):
        return [f'{indent}"{key}": {array[0].tolist()!r},']
    return [f'{indent}"{key}": [', *(f"{indent}    {row!r}," for row in array.tolist()), f"{indent}],"]


def data_cell(run: Run, library: str) -> Cell:
    """Defines `x_train`, `y_train` and, if there are test points, `x_test` and `y_test`."""
    if is_image_set(run.settings):
        return _images_cell(run, library)
    problem, real, head = run.problem, run.problem.real, run.problem.head
    target = "the number of the class" if len(real.outputs) > 1 else "the target"
    if head.name == "multi-label":
        target = "0 or 1 for each label"
    lines: list[str | Long] = [f"# Each row holds the inputs, then {target}."]
    lines += listing("INPUTS", real.inputs, "name")
    lines += listing("TARGETS" if head is REGRESSION else "CLASSES", real.outputs, "name")
    splits = {name: rows for name, rows in (("train", real.train), ("test", real.test)) if len(rows.x)}
    for name, examples in splits.items():
        lines += [f'{name.upper()} = """', _rows(examples, head is SOFTMAX), '"""']
    scalings = {"x": problem.input_scaling, "y": problem.target_scaling}
    scalings = {name: scaling for name, scaling in scalings.items() if _acts(scaling)}
    lines += ["# Measured on the training rows alone."] if scalings else []
    for name, scaling in scalings.items():
        lines += listing(f"{name.upper()}_MEAN", scaling.mean.tolist(), "number")
        if np.isinf(scaling.spread).any():
            lines += ['inf = float("inf")  # turns a column that is constant in the training rows into 0']
        lines += listing(f"{name.upper()}_STD", scaling.spread.tolist(), "number")
    lines += [
        "",
        "",
        "def load(text):",
        *(f"    {line}" for line in _loader(problem, library, list(scalings))),
    ]
    lines += ["", "", *(f"x_{name}, y_{name} = load({name.upper()})" for name in splits)]
    return Cell("The data", lines)


def _images_cell(run: Run, library: str) -> Cell:
    problem, width = run.problem, mnist.PIXELS + 1
    if library == "torch":
        rows, targets = "torch.frombuffer(bytearray(data), dtype=torch.uint8)", "rows[:, -1].long()"
    else:
        rows, targets = "np.frombuffer(data, np.uint8)", "np.eye(len(CLASSES))[rows[:, -1]]"
    lines: list[str | Long] = ["import base64", "import zlib", "", f"# {mnist.CREDITS[run.settings.dataset]}"]
    lines += [
        f"# Packed rows, each with a byte for each of {mnist.PIXELS} pixels and then one for the class."
    ]
    lines += listing("CLASSES", problem.real.outputs, "name")
    for name, examples in (("TRAIN", problem.train), ("TEST", problem.test)):
        lines += [f'{name} = """', Long(plural(len(examples.x), "image"), partial(_packed, examples)), '"""']
    lines += [
        "",
        "",
        "def load(text):",
        "    data = zlib.decompress(base64.b64decode(text))",
        f"    rows = {rows}.reshape(-1, {width})",
        f"    return rows[:, :-1] / 255, {targets}",
        "",
        "",
        "x_train, y_train = load(TRAIN)",
        "x_test, y_test = load(TEST)",
    ]
    return Cell("The data", lines)


def _packed(examples: Examples) -> Iterator[str]:
    """A few lines at a time, so that writing can pause."""
    ink, packer, pending = mnist.ink_of(examples), zlib.compressobj(4), b""
    assert ink is not None
    for first in range(0, len(ink), _IMAGES_AT_ONCE):
        rows = slice(first, first + _IMAGES_AT_ONCE)
        labels = examples.y[rows].argmax(axis=1).astype(np.uint8)
        pending += packer.compress(np.column_stack([ink[rows], labels]).tobytes())
        if whole := len(pending) - len(pending) % _BYTES_IN_A_LINE:
            yield encodebytes(pending[:whole]).decode().rstrip()
            pending = pending[whole:]
    yield encodebytes(pending + packer.flush()).decode().rstrip()


def _acts(scaling: Scaling) -> bool:
    return bool(scaling.mean.any() or (scaling.spread != 1).any())


def _rows(examples: Examples, by_number: bool) -> Long:
    def lines() -> Iterator[str]:
        targets = examples.y.argmax(axis=1)[:, None] if by_number else examples.y
        for x, y in zip(examples.x, targets, strict=True):
            yield ",".join(map(spell, x.tolist() + y.tolist()))

    return Long(plural(len(examples.x), "row"), lines)


def _loader(problem: Problem, library: str, scaled: list[str]) -> Iterator[str]:
    array = "torch.tensor" if library == "torch" else "np.array"
    columns = len(problem.real.inputs)
    yield f'rows = {array}([[float(cell) for cell in row.split(",")] for row in text.split()])'
    if problem.head is not SOFTMAX:
        targets = f"rows[:, {columns}:]"
    elif library == "torch":
        targets = "rows[:, -1].long()"
    else:
        targets = "np.eye(len(CLASSES))[rows[:, -1].astype(int)]"
    yield f"x, y = rows[:, :{columns}], {targets}"
    for name in scaled:
        yield f"{name} = ({name} - {array}({name.upper()}_MEAN)) / {array}({name.upper()}_STD)"
    if problem.features not in ((), ("x1", "x2")):
        yield "x1, x2 = x.T"
        features = ", ".join(_feature(name, problem.scale, library) for name in problem.features)
        yield f"x = {library}.column_stack([{features}])"
    elif problem.features and problem.scale != 1:
        yield f"x = {spell(problem.scale)} * x"
    yield "return x, y"


def _feature(name: str, scale: float, library: str) -> str:
    code = _FEATURE_CODE[name].format(library=library)
    factor = scale ** FEATURES[name].degree
    return (
        code if factor == 1 else f"{spell(factor)} * ({code})" if "*" in code else f"{spell(factor)} * {code}"
    )
