"""A run as a PyTorch script."""

from collections.abc import Iterator

import numpy as np

from nnlib import OPTIMIZERS
from nnlib.heads import BINARY, MULTI_LABEL, SOFTMAX
from nnlib.layers import BatchNorm

from ...grammar import plural
from ...settings.value_types import spell
from ...training.pieces import kind_of
from ...training.run import Run
from ...training.selection import address_at
from .common import array_lines, batch_size, data_cell, docstring, epochs, listing
from .pytorch_network import array_name, network_classes
from .script import Cell, Long, Script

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
        Cell("The network", [*network_classes(run.network)]),
        Cell("Training and testing", [*_training(run), "", "", *_report(run)]),
        data_cell(run, "torch"),
        Cell("The weights", [*_weights(run, trained)]),
        Cell("Run it", [*_main(run)]),
    ]


def _training(run: Run) -> Iterator[str]:
    settings, batch = run.settings, batch_size(run)
    arguments = f"model.parameters(), lr={spell(settings.lr)}"
    arguments += f", weight_decay={spell(settings.l2)}" if settings.l2 else ""
    batches = f"batch_size={batch}, shuffle=True" if batch else "batch_size=len(x)"
    head = run.network.head
    if head.torch_output:
        yield "def loss_fn(logits, y):"
        targets = "nn.functional.one_hot(y, len(CLASSES)).double()" if run.problem.head is SOFTMAX else "y"
        yield f"    return {head.torch}({head.torch_output}(logits), {targets})"
    else:
        yield f"loss_fn = {head.torch}"
    yield from ["", "", "def train(model, x, y, epochs):"]
    yield f"    optimizer = {OPTIMIZERS[settings.optimizer].torch.format(arguments)}"
    yield f"    loader = DataLoader(TensorDataset(x, y), {batches})"
    if settings.decay:
        share = f"lambda step: max(0, 1 - step / {settings.decay})"
        yield f"    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, {share})"
    if _has_modes(run):
        yield "    model.train()"
    yield "    for _ in range(epochs):"
    yield "        for inputs, targets in loader:"
    if run.network.has(BatchNorm):
        yield "            for layer in model.layers[:-1]:  # one example has no variance to normalise by"
        yield "                layer.norm.train(len(inputs) > 1)"
    yield "            loss = loss_fn(model(inputs), targets)"
    if settings.l1:
        yield "            penalty = sum(p.abs().sum() for p in model.parameters())"
        yield f"            loss = loss + {spell(settings.l1)} * penalty  # L1"
    yield "            optimizer.zero_grad()"
    if not all(plan.frozen for plan in run.network.plans):  # PyTorch refuses if nothing needs a gradient
        yield "            loss.backward()"
    yield "            optimizer.step()"
    if settings.decay:
        yield "            schedule.step()"
    if run.cut.any():
        yield "            with torch.no_grad():"
        yield "                for name, place in CUTS:"
        yield "                    model.get_parameter(name)[place] = 0"


def _has_modes(run: Run) -> bool:
    """Whether the network acts differently in training and in evaluation."""
    return any(kind_of(piece).caveat for plan in run.network.plans for piece in plan.pieces)


def _report(run: Run) -> Iterator[str]:
    yield from ["@torch.no_grad()", "def report(name, model, x, y):"]
    if _has_modes(run):
        yield "    model.eval()"
    yield "    logits = model(x)"
    right = _RIGHT.get(run.problem.head.name)
    if right:
        yield f"    accuracy = ({right}).double().mean()"
    accuracy = ", accuracy {accuracy:.1%}" if right else ""
    yield f'    print(f"{{name}}: loss {{loss_fn(logits, y):.6f}}{accuracy}")'


def _weights(run: Run, trained: bool) -> Iterator[str | Long]:
    network = run.network

    def lines() -> Iterator[str]:
        for layer, values in enumerate(network.named()):
            for name, array in values.items():
                yield from array_lines(array_name(network, layer, name), name, array, " " * 4)

    yield "# As trained in the playground." if trained else "# As at step 0 in the playground."
    yield "WEIGHTS = {"
    yield Long(plural(len(network.parameters), "number"), lines)
    yield "}"
    if run.cut.any():
        places = (address_at(network, index) for index in np.flatnonzero(run.cut).tolist())
        cuts = [
            (array_name(network, at.layer, at.array), at.cell if at.is_weight else (at.unit,))
            for at in places
        ]
        yield "# These connections are cut, and stay 0."
        yield from listing("CUTS", cuts, "cut")


def _main(run: Run) -> Iterator[str]:
    yield "model = Net()"
    yield "model.load_state_dict({name: torch.tensor(values) for name, values in WEIGHTS.items()})"
    for layer, plan in enumerate(run.network.plans):
        if plan.frozen:
            index = 2 * layer if run.network.is_plain else layer
            yield f"model.layers[{index}].requires_grad_(False)  # frozen"
    yield 'report("train, before", model, x_train, y_train)'
    yield f"train(model, x_train, y_train, epochs={epochs(run)})"
    yield 'report("train", model, x_train, y_train)'
    if len(run.problem.test.x):
        yield 'report("test", model, x_test, y_test)'
