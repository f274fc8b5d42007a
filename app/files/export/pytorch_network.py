"""A network as PyTorch classes, and the names that those give to its arrays."""

from collections.abc import Iterator

from nnlib import Network, Piece
from nnlib.activations import Activation
from nnlib.formula import parse
from nnlib.layers import Plan

from ...training.pieces import Kind, kind_of

# The activations for which PyTorch has no module: a class name, and what its `forward` returns.
_OWN_MODULES = {
    "step": ("Step", "z.sign().clamp(min=0)  # flat on both sides, so its gradient is zero"),
    "abs": ("Abs", "z.abs()"),
}


def array_name(network: Network, layer: int, name: str) -> str:
    """Its key in the model's `state_dict`."""
    plan = network.plans[layer]
    kind = kind_of(plan.reader(name))
    if network.is_plain:  # which lists its activations too
        return f"layers.{2 * layer}.{kind.arrays[name]}"
    part = f"{kind.part}." if plan.activation else ""
    return f"layers.{layer}.{part}{kind.arrays.get(name, name)}"


def _kinds(plan: Plan) -> list[Kind]:
    """The entry of each of a layer's pieces, with its module spelt out."""
    return [_spelt(piece, plan.activation) for piece in plan.pieces]


def _spelt(piece: Piece, activation: Activation | None) -> Kind:
    kind = kind_of(piece)
    if activation is None or kind.part != "activation":
        return kind._replace(module=kind.module.format(piece))
    if activation.torch:
        return kind._replace(module=activation.torch)
    name, result = _OWN_MODULES.get(activation.name) or ("Formula", parse(activation.formula).source("torch"))
    definition = f"class {name}(nn.Module):\n    def forward(self, z):\n        return {result}"
    return kind._replace(module=f"{name}()", definition=definition)


def network_classes(network: Network) -> Iterator[str]:
    for definition in dict.fromkeys(kind.definition for plan in network.plans for kind in _kinds(plan)):
        yield from [*definition.splitlines(), "", ""] if definition else []
    modules, classes = [], dict[tuple[str, ...], str]()  # layers that are made alike share a class
    for plan in network.plans:
        if network.is_plain or not plan.activation:
            modules += [
                f"nn.Linear({plan.inputs}, {plan.width})",
                *(kind.module for kind in _kinds(plan)[1:]),
            ]
        else:
            name = classes.setdefault(tuple(_class_body(_kinds(plan))), f"Hidden{len(classes) + 1}")
            modules.append(f"{name}({plan.inputs}, {plan.width})")
    for body, name in classes.items():
        yield from [f"class {name}(nn.Module):", *body, "", ""]
    yield from ["class Net(nn.Module):", "    def __init__(self):", "        super().__init__()"]
    yield "        self.layers = nn.Sequential("
    yield from (f"            {module}," for module in modules)
    yield from ["        )", "", "    def forward(self, x):"]
    output = network.head.output.removesuffix(" per label")
    remark = f"  # logits: the loss applies the {output} itself" if output != "identity" else ""
    yield f"        return self.layers(x){remark}"


def _class_body(kinds: list[Kind]) -> Iterator[str]:
    yield from ["    def __init__(self, inputs, units):", "        super().__init__()"]
    yield from (f"        self.{kind.part} = {kind.module}" for kind in kinds if kind.module)
    yield from ["", "    def forward(self, x):"]
    for kind in kinds:
        if kind.line or kind.module:
            yield f"        {kind.line or f'h = self.{kind.part}(h)'}"
    yield "        return h"
