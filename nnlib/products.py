"""`a @ b`, made faster for the browser. There is no mathematics here: skip this on a first reading.

NumPy in a browser has no BLAS library, and on large matrices `einsum` has a quicker loop than `@`. Also, four
in five pixels of a handwritten digit are 0, so most products with them can be left out. Every sum still
takes its terms in the same order as `@` does there, so the results are the same, bit for bit.
"""

import sys

import numpy as np

from .arrays import Array

_HAS_BLAS = sys.platform != "emscripten"
_LARGE = 200_000  # multiplications. With fewer, `@` is as quick.
_NARROW = 16  # and so it is if any side is shorter than this
_LONG = 200  # numbers in a row. In a shorter one, looking for zeros costs more than it saves.


def matmul(a: Array, b: Array) -> Array:
    if _HAS_BLAS or not isinstance(a, np.ndarray) or a.ndim != 2 or b.ndim != 2:  # a recording, or a stack
        return a @ b
    is_large = a.size * b.shape[1] >= _LARGE and min(a.shape + b.shape) >= _NARROW
    return large_matmul(a, b) if is_large else a @ b


def large_matmul(a: Array, b: Array) -> Array:
    if a.shape[1] > _LONG and np.count_nonzero(a[:4]) < 0.35 * a[:4].size:
        return _row_by_row(a, b)
    if b.shape[1] > _LONG and len(used := np.flatnonzero(b.any(axis=0))) < 0.85 * b.shape[1]:
        product = np.zeros((len(a), b.shape[1]))
        product[:, used] = _dense(a, b[:, used])
        return product
    return _dense(a, b)


def _dense(a: Array, b: Array) -> Array:
    product: Array = np.einsum("ij,jk->ik", a, np.ascontiguousarray(b))
    return product


def _row_by_row(a: Array, b: Array) -> Array:
    """Each row of the product adds up only those rows of b that are not multiplied by 0."""
    b, product = np.ascontiguousarray(b), np.empty((len(a), b.shape[1]))
    for row, is_used, result in zip(a, a != 0, product, strict=True):
        [used] = is_used.nonzero()
        np.einsum("j,jk->k", row[used], b.take(used, axis=0), out=result)
    return product
