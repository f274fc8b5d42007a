"""Small pictures as SVG: the datasets' thumbnails, an activation with its slope, tiny charts."""

import numpy as np
from markupsafe import Markup

from nnlib import make_dataset
from nnlib.activations import Activation
from nnlib.arrays import Array, Flags
from nnlib.formula import SlopeCheck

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


def activation_curve(
    activation: Activation, scale: tuple[float, float] | None = None, check: SlopeCheck | None = None
) -> Markup:
    """`scale` is the lowest and the highest value to show, for curves that are to be compared."""
    z = np.linspace(-3, 3, 120)
    value, slope = activation.value(z), activation.slope(z)
    low, high = scale or (min(value.min(), slope.min(), 0), max(value.max(), slope.max()))

    def down(heights: Array) -> Array:
        return np.asarray(46 - 44 * (heights - low) / (high - low or 1))

    def line(heights: Array, style: str) -> Markup:
        points = " ".join(
            f"{a:.1f},{d:.1f}" for a, d in zip(np.linspace(0, 220, len(z)), down(heights), strict=True)
        )
        return tag("polyline", points=points, cls=style)

    axes = tag("path", d=f"M0 {down(np.zeros(1))[0]:.1f}H220M110 0V48", cls="axis")
    lines = [axes, line(slope, "slope"), line(value, "value")]
    if check:
        typed = np.clip(np.interp(z, check.z, check.typed), low, high)
        lines.append(line(typed, "typed wrong" if check.ranges else "typed"))
    return tag(
        "svg",
        *lines,
        viewBox="0 0 220 48",
        cls="activation-curve",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"{activation.label} and its slope, for z from −3 to 3",
    )


def _strokes(width: int, height: int, *paths: tuple[list[str], str]) -> Markup:
    """Paths, each with the name of its colour, stretched over whatever room there is."""
    drawn = "".join(f'<path d="{"".join(path)}" stroke="var(--{colour})"/>' for path, colour in paths)
    frame = f'viewBox="0 0 {width} {height}" preserveAspectRatio="none" stroke-width=".78"'
    return Markup(f'<svg {frame} aria-hidden="true">{drawn}</svg>')


def bars_among(values: Array, chosen: int) -> Markup:
    """A bar for each value, with the chosen one dark."""
    heights = np.maximum(100 * values / (values.max() or 1), 3).astype(int).tolist()
    bars = [f"M{index}.5 100v-{height}" for index, height in enumerate(heights)]
    return _strokes(max(len(bars), 4), 100, (bars, "line"), ([bars[chosen]], "ink"))


def spans_of(flags: Flags, steps: list[int], chosen: int) -> Markup:
    """A row for each column of `flags` that is ever true, filled over the steps for which it is."""
    columns = np.flatnonzero(flags.any(axis=0))
    flips = np.diff(flags[:, columns].T.astype(np.int8), axis=1, prepend=0, append=0)
    (rows, starts), (_, ends) = np.nonzero(flips == 1), np.nonzero(flips == -1)
    spans = [
        f"M{steps[start]} {row}.5H{steps[end]}" for row, start, end in zip(rows, starts, ends, strict=True)
    ]
    own = [span for span, column in zip(spans, columns[rows], strict=True) if column == chosen]
    return _strokes(steps[-1], max(len(columns), 3), (spans, "faint"), (own, "trouble"))
