"""The network on screen as one plain NumPy program: nnlib/mlp.py, with the parts that the settings choose.

Run the student's source after it in the same namespace. A function of theirs then replaces its namesake.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from nnlib import ACTIVATIONS, HEADS, INITIALIZERS, OPTIMIZERS, with_squared_loss
from nnlib.formula import parse
from nnlib.formula.functions import EVERYTHING
from nnlib.formula.parser import Node
from nnlib.heads import Head

from ..settings.schema import Settings
from .quoting import body_of, call_of, definitions, free_names, renamed
from .shapes import SHAPES, Shapes

FUNCTIONS = (
    "activation", "activation_slope", "linear", "linear_backward", "loss", "loss_gradient",
    "forward", "backward", "start_weights", "update",
)  # fmt: skip


class Design(NamedTuple):
    """All that a program depends on."""

    activation: str = "relu"
    formula: str = ""  # if the activation is "custom"
    head: str = "regression"
    is_squared: bool = False  # whether probabilities are scored by their squared error
    optimizer: str = "sgd"
    init: str = "he"
    shapes: str = "rows"


def design_of(settings: Settings, head: Head) -> Design:
    formula = settings.formula if settings.activation == "custom" else ""
    choices = (
        settings.loss == "squared",
        settings.optimizer,
        settings.resolved_init,
        settings.shapes,
    )
    return Design(settings.activation, formula, head.name, *choices)


def program_text(settings: Settings, head: Head) -> str:
    return program(design_of(settings, head))


@lru_cache(maxsize=32)
def program(design: Design, without: tuple[str, ...] = ()) -> str:
    parts = parts_of(design)
    names = _with_helpers(parts, [*FUNCTIONS, "train_step"])
    text = "\n\n\n".join(parts[name] for name in names if name not in without)
    imports = "import math\n\n" if re.search(r"\bmath\.\w+\(", text) else ""
    return f"{imports}import numpy as np\n\n\n{text}\n"


def excerpt(design: Design, names: Iterable[str]) -> str:
    """These functions, and the helpers that they call."""
    parts = parts_of(design)
    return "\n\n\n".join(parts[name] for name in _with_helpers(parts, list(names))) + "\n"


def _with_helpers(parts: Mapping[str, str], wanted: list[str]) -> list[str]:
    needed, offered = set(wanted), parts.keys() - set(FUNCTIONS)
    while more := offered & {name for each in needed for name in free_names(parts[each])} - needed:
        needed |= more
    return [*(name for name in parts if name in needed and name not in wanted), *wanted]


@lru_cache(maxsize=32)
def parts_of(design: Design) -> dict[str, str]:
    """The text of every function and constant that the program could use."""
    shapes = SHAPES[design.shapes]
    parts = definitions().copy()
    bodies = _activation(design) | _loss(design)
    bodies |= {"start_weights": _start_weights(design.init, shapes), "update": _update(design.optimizer)}
    for name, body in bodies.items():
        parts[name] = parts[name].partition("\n")[0] + "\n" + body
    for name, result in (("linear", shapes.linear), ("linear_backward", shapes.linear_backward)):
        if result:
            parts[name] = re.sub("return .*", f"return {result}", parts[name])
    return {name: _for_one_network(text, shapes) for name, text in parts.items()}


def _for_one_network(text: str, shapes: Shapes) -> str:
    """nnlib counts axes from the end, as it also trains stacks of networks."""
    changes = {
        ", axis=(-2, -1)": "",
        "), axis=-1)": "))",
        "(y.shape[-2] * y.shape[-1])": "y.size",
        "shape[-2]": f"shape[{shapes.example_axis}]",
        "axis=-1": f"axis={1 - shapes.example_axis}",
        "Each row of": "Each column of" if shapes.example_axis else "Each row of",
        "return Layer(": "return (",
    }
    for old, new in changes.items():
        text = text.replace(old, new)
    return renamed(text, {"fan_in": "inputs", "fan_out": "units"})


def _activation(design: Design) -> dict[str, str]:
    if design.activation == "custom":
        formula = parse(design.formula)
        value = [f"return np.zeros_like(z) + ({formula.source('numpy')})"]
        return {
            name: "\n        ".join(['    with np.errstate(all="ignore"):', *lines])
            for name, lines in (("activation", value), ("activation_slope", _chain_rule(formula.tree)))
        }
    chosen = ACTIVATIONS[design.activation]
    return {"activation": body_of(chosen.value, "z"), "activation_slope": body_of(chosen.slope, "z")}


def _chain_rule(tree: Node) -> list[str]:
    """The slope of a formula: the value and the slope of each of its parts in turn."""
    lines: list[str] = []

    def written(node: Node) -> tuple[str, str]:
        if not node.arguments:
            return ("z", "1.0") if node.name == "variable" else (f"np.float64({node.number!r})", "")
        function, (values, slopes) = EVERYTHING[node.name], zip(*map(written, node.arguments), strict=True)
        outer = [call_of(each, *values) for each in function.slopes]
        terms = [f"chained({a}, {b})" for a, b in zip(outer, slopes, strict=True) if b]
        part, slope = (f"{name}{len(lines) // 2 + 1}" for name in ("part", "slope"))
        lines.append(f"{part} = 1.0 * ({function.numpy.format(*values)})")
        lines.append(f"{slope} = {' + '.join(terms) or '0.0'}")
        return part, slope

    total = written(tree)[1] or "0.0"
    chained = [
        "def chained(outer, inner):  # where one is flat, the other does not count, even if it is infinite",
        "    return np.where((outer == 0) | (inner == 0), 0.0, outer * inner)",
    ]
    return [*chained, *lines, f"return np.zeros_like(z) + {total}"]


def _loss(design: Design) -> dict[str, str]:
    head = with_squared_loss(HEADS[design.head]) if design.is_squared else HEADS[design.head]
    prediction = call_of(head.predict, "logits")
    lines = [f"scale = {call_of(head.error_scale, 'y')}"]
    if head.output_backward:
        lines += [f"p = {prediction}", f"return {head.output_backward.__name__}((p - y) * scale, p)"]
    else:
        lines += [f"return ({prediction} - y) * scale"]
    return {
        "loss": body_of(head.loss, "logits", "y").replace("head.predict(logits)", prediction),
        "loss_gradient": "\n".join(f"    {line}" for line in lines),
    }


def _start_weights(init: str, shapes: Shapes) -> str:
    body = body_of(INITIALIZERS[init].draw, "rng", "inputs", "units")
    if not shapes.linear:
        return body
    laid_out = "weights.T, biases" if shapes.has_inputs_first else "weights, biases[:, None]"
    return re.sub(r"return (Layer)?", "weights, biases = ", body) + f"\n    return {laid_out}"


def _update(optimizer: str) -> str:
    """nnlib's rules return the change and a new memory. Here the memory is a dict that is written to."""
    body = body_of(OPTIMIZERS[optimizer].update, "gradient", "memory", "rate")
    start, _, last = re.sub(r"memory\.(\w)\b", r'memory.get("\1", 0)', body).rpartition("    return -")
    change, _, kept = last.partition(", ")
    stores = [f'    memory["{name}"] = {name}\n' for name in dict.fromkeys(re.findall(r"\b[mvt]\b", kept))]
    return f"{start}{''.join(stores)}    return parameter - {change}"
