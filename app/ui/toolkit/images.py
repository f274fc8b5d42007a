"""Images of a few pixels, as tiles."""

from math import isqrt

import numpy as np

from nnlib.arrays import Array

from ...analysis.images import unit_images
from ...training.metrics import Metrics
from .palette import Palette, Pixels


def as_tiles(pixels: Pixels, zoom: int) -> Pixels:
    """Tiles start at the bottom and are smoothed, so each pixel is repeated to keep it square."""
    side = isqrt(pixels.shape[-1])
    return pixels.reshape(-1, side, side)[:, ::-1].repeat(zoom, axis=1).repeat(zoom, axis=2)


def ink_pixels(palette: Palette, images: Array) -> Pixels:
    return palette.grey_pixels(np.clip(images, 0, 1), "ink")


def unit_tiles(
    palette: Palette, metrics: Metrics, layer: int, zoom: int, units: slice = slice(None), pool: int = 1
) -> Pixels:
    images = unit_images(metrics, layer, units, pool)
    return as_tiles(ink_pixels(palette, images) if layer else palette.signed_pixels(images), zoom)
