"""A network as PyTorch classes, and the names that those give to its arrays."""

from collections.abc import Iterator
from itertools import pairwise

from nnlib import Network
from nnlib.formula import parse
from nnlib.layers import PLAIN, has_skip

from ...settings.value_types import spell

# The activations for which PyTorch has no module: a class name, and what its `forward` returns.
_OWN_MODULES = {
    "step": ("Step", "z.sign().clamp(min=0)  # flat on both sides, so its gradient is zero"),
    "abs": ("Abs", "z.abs()"),
}
_NAMES = {
    "weights": "linear.weight",
    "biases": "linear.bias",
    "gate weights": "gate.weight",
    "gate biases": "gate.bias",
    "gain": "norm.weight",
    "shift": "norm.bias",
    "mean": "norm.running_mean",
    "variance": "norm.running_var",
}


def array_name(network: Network, layer: int, name: str) -> str:
    """Its key in the model's `state_dict`."""
    if network.options == PLAIN or layer == len(network.sizes) - 2:
        index = 2 * layer if network.options == PLAIN else layer  # a plain network lists its activations too
        return f"layers.{index}.{_NAMES[name].removeprefix('linear.')}"
    return f"layers.{layer}.{_NAMES[name]}"


def network_classes(network: Network) -> Iterator[str]:
    activation, sizes, options = network.activation, network.sizes, network.options
    module, has_hidden = activation.torch, len(sizes) > 2
    if module is None and has_hidden:
        name, result = _OWN_MODULES.get(activation.name) or (
            "Formula",
            parse(activation.formula).source("torch"),
        )
        module = f"{name}()"
        yield from [
            f"class {name}(nn.Module):",
            "    def forward(self, z):",
            f"        return {result}",
            "",
            "",
        ]
    if options != PLAIN and has_hidden:
        yield from [*_hidden_layer(network, module), "", ""]
    yield from ["class Net(nn.Module):", "    def __init__(self):", "        super().__init__()"]
    yield "        self.layers = nn.Sequential("
    for index, (fan_in, fan_out) in enumerate(pairwise(sizes)):
        if options != PLAIN and index < len(sizes) - 2:
            yield f"            Hidden({fan_in}, {fan_out}{', skip=True' * has_skip(sizes, options, index)}),"
        else:
            yield from [f"            {module},"] * (index > 0 and options == PLAIN)
            yield f"            nn.Linear({fan_in}, {fan_out}),"
    yield from ["        )", "", "    def forward(self, x):"]
    output = network.head.output.removesuffix(" per label")
    remark = f"  # logits: the loss applies the {output} itself" if output != "identity" else ""
    yield f"        return self.layers(x){remark}"


def _hidden_layer(network: Network, activation: str | None) -> Iterator[str]:
    options = network.options
    norm = {"batch": "nn.BatchNorm1d(units)", "layer": "nn.LayerNorm(units)"}.get(options.norm)
    # Each part that is in use: its name, its module, and its line in `forward`.
    parts = [
        ("linear", "nn.Linear(inputs, units)", "h = self.linear(x)"),
        ("norm", norm, "h = self.norm(h)"),
        ("activation", activation, "h = self.activation(h)"),
        ("gate", "nn.Linear(inputs, units)" * options.gated, "h = h * self.gate(x)"),
        ("dropout", f"nn.Dropout({spell(options.dropout)})" * bool(options.dropout), "h = self.dropout(h)"),
        ("skip", "skip" * options.residual, "h = h + x if self.skip else h"),
    ]
    yield "class Hidden(nn.Module):"
    yield f"    def __init__(self, inputs, units{', skip=False' * options.residual}):"
    yield "        super().__init__()"
    yield from (f"        self.{name} = {module}" for name, module, _ in parts if module)
    yield from ["", "    def forward(self, x):"]
    yield from (f"        {line}" for _, module, line in parts if module)
    yield "        return h"
