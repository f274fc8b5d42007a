"""The standard normal distribution, which GELU needs and NumPy lacks. Skip this on a first reading."""

import math
from functools import singledispatch

import numpy as np

from .arrays import Array

# `math.erf` takes one number at a time, which is too slow for whole layers. So we call it once
# for a table, and reach the values in between with a Taylor series.
_LIMIT = 9
_ENTRIES_PER_UNIT = 256
_KNOTS = np.linspace(-_LIMIT, _LIMIT, 2 * _LIMIT * _ENTRIES_PER_UNIT + 1)
_CDF = np.array([(1 + math.erf(knot / math.sqrt(2))) / 2 for knot in _KNOTS.tolist()])


def normal_pdf(z: Array) -> Array:
    """φ(z), the bell curve."""
    return np.exp(-z * z / 2) / math.sqrt(2 * math.pi)


_PDF = normal_pdf(_KNOTS)


@singledispatch  # so that recording.py can note it as one call
def normal_cdf(z: Array) -> Array:
    """Φ(z) = (1 + erf(z / √2)) / 2, the area under the bell curve up to z, to within 1e-12."""
    z = np.clip(z, -_LIMIT, _LIMIT)
    knot = np.rint(z * _ENTRIES_PER_UNIT) / _ENTRIES_PER_UNIT
    entry = ((knot + _LIMIT) * _ENTRIES_PER_UNIT).astype(np.intp)
    gap = z - knot
    series = gap * (1 - gap * (knot / 2 - gap * (knot * knot - 1) / 6))
    # A NaN has no entry. Clipping picks some entry for it, and the series keeps the result NaN.
    cdf: Array = _CDF.take(entry, mode="clip") + _PDF.take(entry, mode="clip") * series
    return cdf
