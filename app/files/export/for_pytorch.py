"""A run as a PyTorch script."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from nnlib import OPTIMIZERS
from nnlib.heads import BINARY, MULTI_LABEL, SOFTMAX
from nnlib.network import unflatten

from ...grammar import plural
from ...settings.value_types import spell
from ...training.run import Run
from .common import batch_size, data_cell, docstring, epochs, listing, matrix_lines
from .script import Cell, Long, Script

# The activations for which PyTorch has no module: a class name, and what its `forward` returns.
_OWN_MODULES = {
    "step": ("Step", "z.sign().clamp(min=0)  # flat on both sides, so its gradient is zero"),
    "abs": ("Abs", "z.abs()"),
}
_RIGHT = {
    BINARY.name: "logits.sign() == 2 * y - 1",
    MULTI_LABEL.name: "(logits.sign() == 2 * y - 1).all(dim=1)",
    SOFTMAX.name: "(logits >= logits.gather(1, y[:, None])).sum(dim=1) == 1",
}


def pytorch_script(run: Run, trained: bool) -> Script:
    imports: list[str | Long] = [
        docstring(run),
        "",
        "import torch",
        "from torch import nn",
        "from torch.utils.data import DataLoader, TensorDataset",
        "",
        "torch.set_default_dtype(torch.float64)  # as in the playground",
        f"torch.manual_seed({run.settings.seed})",
    ]
    return [
        Cell("Imports", imports),
        Cell("The network", [*_network(run)]),
        Cell("Training and testing", [*_training(run), "", "", *_report(run)]),
        data_cell(run.problem, "torch"),
        Cell("The weights", [*_weights(run, trained)]),
        Cell("Run it", [*_main(run)]),
    ]


def _network(run: Run) -> Iterator[str]:
    activation, sizes = run.network.activation, run.network.sizes
    module = activation.torch
    if module is None and len(sizes) > 2:
        name, result = _OWN_MODULES[activation.name]
        module = f"{name}()"
        yield from [
            f"class {name}(nn.Module):",
            "    def forward(self, z):",
            f"        return {result}",
            "",
            "",
        ]
    yield "class Net(nn.Module):"
    yield "    def __init__(self):"
    yield "        super().__init__()"
    yield "        self.layers = nn.Sequential("
    for index, (fan_in, fan_out) in enumerate(pairwise(sizes)):
        yield from [f"            {module},"] * (index > 0)
        yield f"            nn.Linear({fan_in}, {fan_out}),"
    yield "        )"
    yield ""
    yield "    def forward(self, x):"
    output = run.problem.head.output.removesuffix(" per label")
    remark = f"  # logits: the loss applies the {output} itself" if output != "identity" else ""
    yield f"        return self.layers(x){remark}"


def _training(run: Run) -> Iterator[str]:
    settings, batch = run.settings, batch_size(run)
    arguments = f"model.parameters(), lr={spell(settings.lr)}"
    arguments += f", weight_decay={spell(settings.l2)}" if settings.l2 else ""
    batches = f"batch_size={batch}, shuffle=True" if batch else "batch_size=len(x)"
    yield f"loss_fn = {run.problem.head.torch}"
    yield from ["", "", "def train(model, x, y, epochs):"]
    yield f"    optimizer = {OPTIMIZERS[settings.optimizer].torch.format(arguments)}"
    yield f"    loader = DataLoader(TensorDataset(x, y), {batches})"
    yield "    for _ in range(epochs):"
    yield "        for inputs, targets in loader:"
    yield "            loss = loss_fn(model(inputs), targets)"
    if settings.l1:
        yield "            penalty = sum(p.abs().sum() for p in model.parameters())"
        yield f"            loss = loss + {spell(settings.l1)} * penalty  # L1"
    yield "            optimizer.zero_grad()"
    yield "            loss.backward()"
    yield "            optimizer.step()"
    if run.cut.any():
        yield "            with torch.no_grad():"
        yield "                for name, place in CUTS:"
        yield "                    model.get_parameter(name)[place] = 0"


def _report(run: Run) -> Iterator[str]:
    yield from ["@torch.no_grad()", "def report(name, model, x, y):", "    logits = model(x)"]
    right = _RIGHT.get(run.problem.head.name)
    if right:
        yield f"    accuracy = ({right}).double().mean()"
    accuracy = ", accuracy {accuracy:.1%}" if right else ""
    yield f'    print(f"{{name}}: loss {{loss_fn(logits, y):.6f}}{accuracy}")'


def _weights(run: Run, trained: bool) -> Iterator[str | Long]:
    def lines() -> Iterator[str]:
        for index, layer in enumerate(run.network.layers):
            yield f'    "layers.{2 * index}.weight": ['
            yield from matrix_lines(layer.weights, " " * 8)
            yield from ["    ],", f'    "layers.{2 * index}.bias": {layer.biases.tolist()!r},']

    yield "# As trained in the playground." if trained else "# As at step 0 in the playground."
    yield "WEIGHTS = {"
    yield Long(plural(len(run.network.parameters), "number"), lines)
    yield "}"
    if run.cut.any():
        cuts = [
            (f"layers.{2 * index}.{kind}", tuple(place))
            for index, layer in enumerate(unflatten(run.cut.astype(float), run.network.sizes))
            for kind, flags in zip(("weight", "bias"), layer, strict=True)
            for place in np.argwhere(flags).tolist()
        ]
        yield "# These connections are cut, and stay 0."
        yield from listing("CUTS", cuts, "cut")


def _main(run: Run) -> Iterator[str]:
    yield "model = Net()"
    yield "model.load_state_dict({name: torch.tensor(values) for name, values in WEIGHTS.items()})"
    yield 'report("train, before", model, x_train, y_train)'
    yield f"train(model, x_train, y_train, epochs={epochs(run)})"
    yield 'report("train", model, x_train, y_train)'
    if len(run.problem.test.x):
        yield 'report("test", model, x_test, y_test)'
