"""The numbers that lie over a drawn network, as HTML: they take the focus, a drag and an animation."""

from collections.abc import Iterator

from markupsafe import Markup

from nnlib.arrays import Array

from ....analysis.probe import Probe
from ....training.run import Run
from ....training.selection import BIAS, parameter_name, position
from ...toolkit.markup import joined, sentence, short, tag
from .labels import Box
from .number_layout import NumberLayout, Weight

_LARGE_TILE = 1.5  # ems that a value's box must be high, to be written large


def weight_numbers(
    layout: NumberLayout, run: Run, which: int, chosen: Weight | None, editable: bool
) -> Markup:
    """The Tab key stops at each, in the order in which they are computed with."""
    numbers = []
    for weight in sorted(layout.weights, key=lambda weight: (*weight[:2], weight[2] == BIAS)):
        index = position(run.network, *weight)
        value = run.network.parameters[index]
        if weight[2] == BIAS and run.settings.norm == "batch":  # only rounding errors move such a bias
            value = round(value, 4) + 0.0
        numbers.append(
            tag(
                "div",
                tag("small", "bias") if weight not in layout.lines else "",
                "cut" if run.cut[index] else short(value),
                id="-".join(map(str, ("weight", which, *weight))),
                cls="weight",
                style=layout.weights[weight].style,
                role="slider",
                tabindex=0,
                aria_label=sentence(parameter_name(run, *weight)),
                aria_valuenow=f"{value:.6g}",
                aria_valuemin=-1_000_000,
                aria_valuemax=1_000_000,
                aria_readonly=None if editable else "true",
                data_weight=" ".join(map(str, (which, *weight))),
                data_sign="+" if value > 0 else "-" if value < 0 else "0",
                data_chosen=weight == chosen,
            )
        )
    return joined(numbers)


def activation_name(run: Run, layer: int) -> str:
    network = run.network
    if layer == len(network.layers) - 1:
        return network.head.output.split()[0]
    return "formula" if run.settings.activation == "custom" else network.activation.label


def probe_numbers(layout: NumberLayout, probe: Probe, phase: str, changes: Array | None, em: float) -> Markup:
    """`changes` is what the next step does to each parameter, in the phase that shows it."""
    return joined([*_at_units(layout, probe, phase, em), *_along_lines(layout, probe, phase, changes)])


def _label(name: str, text: str, box: Box, cls: str, motion: str = "") -> Markup:
    return tag("span", text, id=name.replace(" ", ""), cls=cls, style=box.style + motion, aria_hidden="true")


def _at_units(layout: NumberLayout, probe: Probe, phase: str, em: float) -> Iterator[Markup]:
    last = len(probe.run.network.layers) - 1
    for (layer, unit), box in layout.values.items():
        cls = "output travels" if phase == "forward" and layer >= 0 else "output"
        cls += " large" * bool(box.height >= _LARGE_TILE * em)
        yield _label(
            f"value-{layer}-{unit}", short(probe.value(layer, unit)), box, cls, f";--turn:{layer + 0.8}"
        )
    for (layer, unit), box in layout.sums.items():
        name, total = activation_name(probe.run, layer), short(probe.trace.pre[layer][0, unit])
        # A softmax reads all the sums, and a gate or a skip changes what the activation gave.
        is_whole_story = name != "softmax" and not {"gate", "with skip"} & probe.trace.values[layer].keys()
        text = f"{name}({total})" if is_whole_story else f"sum {total}"
        yield _label(f"sum-{layer}-{unit}", text, box, "note")
    if phase == "forward":
        return
    for (_, unit), box in layout.targets.items():
        yield _label(f"target-{unit}", f"target {short(probe.y[0, unit])}", box, "note strong")
    for (layer, unit), box in layout.errors.items():
        if phase == "backward":
            text, turn = f"← {short(probe.errors[layer][unit])}", f";--turn:{last - layer - 0.2}"
            yield _label(f"error-{layer}-{unit}", text, box, "note back travels", turn)
        elif phase == "loss" and layer == last and len(probe.prediction) == 1:
            yield _label("loss-of-point", f"loss {short(probe.loss)}", box, "note strong")


def _along_lines(layout: NumberLayout, probe: Probe, phase: str, changes: Array | None) -> Iterator[Markup]:
    network = probe.run.network
    for (layer, unit, source), box in layout.notes.items():
        name, index = f"note-{layer}-{unit}-{source}", position(network, layer, unit, source)
        line = layout.lines[layer, unit, source]
        if phase == "forward":
            text = f"{short(probe.input(layer, source) * network.parameters[index])} →"
            yield _label(name, text, box, "note strong travels", _motion(line, box, layer))
        elif phase == "backward":
            motion = _motion(line[::-1], box, len(network.layers) - 1 - layer)
            yield _label(
                name, f"← {short(probe.gradient(layer, unit, source))}", box, "note back travels", motion
            )
        elif changes is not None:
            yield _label(name, "+" * bool(changes[index] > 0) + short(changes[index]), box, "note back")


def _motion(line: Array, box: Box, turn: int) -> str:
    """Where a number sets out from and what it passes, measured from where it comes to rest."""
    offsets = line - (box.x, box.y)
    nearest = int((offsets * offsets).sum(axis=1).argmin())
    (x0, y0), (x1, y1) = offsets[0], offsets[nearest // 2]
    return f";--from:{x0:.0f}px,{y0:.0f}px;--via:{x1:.0f}px,{y1:.0f}px;--turn:{turn}"
