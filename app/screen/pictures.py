"""Small pictures as SVG: the datasets' thumbnails, and an activation with its slope."""

import numpy as np
from markupsafe import Markup

from nnlib import ACTIVATIONS, make_dataset
from nnlib.arrays import Array

from .markup import tag


def dataset_thumbnail(name: str) -> Markup:
    x, y = make_dataset(name, points=140).train
    across, down = 25 + 20 * x[:, 0], 25 - 20 * x[:, 1]  # SVG counts downwards
    paths = [
        tag(
            "path",
            d="".join(f"M{a:.0f} {d:.0f}h0" for a, d in zip(across[rows], down[rows], strict=True)),
            stroke=f"var(--class-{label})",
            stroke_linecap=cap,
        )
        for label, cap in enumerate(["round", "square"])
        for rows in [y[:, 0] == label]
    ]
    return tag("svg", *paths, viewBox="0 0 50 50", stroke_width=2.1, aria_hidden="true")


def activation_curve(name: str) -> Markup:
    activation = ACTIVATIONS[name]
    z = np.linspace(-3, 3, 120)
    value, slope = activation.value(z), activation.slope(z)
    low, high = min(value.min(), slope.min(), 0), max(value.max(), slope.max())

    def down(heights: Array) -> Array:
        return np.asarray(46 - 44 * (heights - low) / (high - low))

    def line(heights: Array, style: str) -> Markup:
        points = " ".join(
            f"{a:.1f},{d:.1f}" for a, d in zip(np.linspace(0, 220, len(z)), down(heights), strict=True)
        )
        return tag("polyline", points=points, cls=style)

    axes = tag("path", d=f"M0 {down(np.zeros(1))[0]:.1f}H220M110 0V48", cls="axis")
    return tag(
        "svg",
        axes,
        line(slope, "slope"),
        line(value, "value"),
        viewBox="0 0 220 48",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"{activation.label} and its slope, for z from −3 to 3",
    )
