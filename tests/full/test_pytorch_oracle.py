"""nnlib against PyTorch in float64. The twin is built from each record's own `torch` text."""

from itertools import pairwise
from operator import attrgetter

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn

from nn_playground.jobs import finish
from nnlib import ACTIVATIONS, HEADS, OPTIMIZERS, Recipe, State, backward, evaluate, forward, train_step
from nnlib.dropout import dropout_masks
from nnlib.extras.chunks import train_step_in_chunks
from nnlib.formula import custom_activation, parse
from nnlib.layers import PLAIN
from nnlib.training import gradient, next_batch
from tests.nnlib.cases import COMBINATIONS, EVERY_OPTION, describe, random_examples, random_network
from tests.nnlib.formulas import FORMULAS, random_formula

TOLERANCE = {"rtol": 0, "atol": 1e-6}
WITHOUT_A_MODULE = {"abs": torch.abs, "step": lambda z: (z > 0) + 0 * z}
THEIR_NORMS = {"none": nn.Identity, "batch": nn.BatchNorm1d, "layer": nn.LayerNorm}
THEIR_NAMES = {
    "weights": "linear.weight",
    "biases": "linear.bias",
    "gate weights": "gate.weight",
    "gate biases": "gate.bias",
    "gain": "norm.weight",
    "shift": "norm.bias",
    "mean": "norm.running_mean",
    "variance": "norm.running_var",
}


class Twin(nn.Module):
    def __init__(self, network):
        super().__init__()
        self.options, self.layout, head = network.options, network.layout, network.head
        self.layers = nn.ModuleList()
        for fan_in, fan_out in pairwise(network.sizes):
            layer = nn.ModuleDict({"linear": nn.Linear(fan_in, fan_out)})
            if len(self.layers) < len(network.sizes) - 2:
                layer["norm"] = THEIR_NORMS[self.options.norm](fan_out)
                if self.options.gated:
                    layer["gate"] = nn.Linear(fan_in, fan_out)
            self.layers.append(layer)
        self.double().eval()
        self.activation = their_activation(network.activation)
        self.output, self.criterion = eval(head.torch_output or "nn.Identity()"), eval(head.torch)
        for index, values in enumerate(network.named()):
            for name, array in values.items():
                self.find(index, name).data.view(-1)[:] = torch.tensor(array.ravel())
        assert sum(each.numel() for each in self.parameters()) == len(network.parameters)

    def find(self, layer, name):
        return attrgetter(THEIR_NAMES[name])(self.layers[layer])

    def forward(self, x, masks=()):
        for index, layer in enumerate(self.layers[:-1]):
            out = self.activation(layer.norm(layer.linear(x)))
            if self.options.gated:
                out = out * layer.gate(x)
            if masks:
                out = out * torch.tensor(masks[index]) / (1 - self.options.dropout)
            x = out + x if self.options.residual and index and out.shape == x.shape else out
        return self.layers[-1].linear(x)

    def loss(self, x, y, masks=()):
        return self.criterion(self.output(self(torch.tensor(x), masks)), torch.tensor(y))

    def gradient(self, x, y, masks=()):
        self.zero_grad()
        self.loss(x, y, masks).backward()
        return torch.cat([self.find(place.layer, place.name).grad.ravel() for place in self.layout.places])

    def assert_equals(self, network):
        ours = {
            (index, name): a for index, values in enumerate(network.named()) for name, a in values.items()
        }
        theirs = torch.cat([self.find(*key).detach().ravel() for key in ours])
        assert_allclose(np.concatenate([*ours.values()], axis=None), theirs.numpy(), **TOLERANCE)


def their_activation(activation):
    if activation.name == "custom":
        return eval("lambda z: " + parse(activation.formula).source("torch"))
    return WITHOUT_A_MODULE.get(activation.name) or eval(activation.torch)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_values_and_slopes_kinks_included(name):
    z = np.concatenate([np.linspace(-30, 30, 1001), [-1000, -1, 0, 1, 1000]])
    theirs = torch.tensor(z, requires_grad=True)
    value = their_activation(ACTIVATIONS[name])(theirs)
    value.sum().backward()
    assert_allclose(ACTIVATIONS[name].value(z), value.detach(), **TOLERANCE)
    assert_allclose(ACTIVATIONS[name].slope(z), theirs.grad, **TOLERANCE)


@pytest.mark.parametrize("head", HEADS)
def test_losses_and_errors_at_huge_logits(head):
    y = random_examples(head).y
    logits = np.random.default_rng(1).choice([-1000.0, 1000.0], y.shape)
    theirs = torch.tensor(logits, requires_grad=True)
    loss = eval(HEADS[head].torch)(theirs, torch.tensor(y))
    loss.backward()
    assert_allclose(HEADS[head].loss(logits, y), loss.item(), **TOLERANCE)
    assert_allclose(HEADS[head].error(logits, y), theirs.grad, **TOLERANCE)


def assert_same_values_and_gradients(network, data):
    twin, trace = Twin(network), forward(network, data.x)
    assert_allclose(trace.logits, twin(torch.tensor(data.x)).detach(), **TOLERANCE)
    assert_allclose(evaluate(network, data).loss, twin.loss(*data).item(), **TOLERANCE)
    assert_allclose(network.layout.join(backward(network, trace, data.y)), twin.gradient(*data), **TOLERANCE)
    masks = dropout_masks(network, 1, 0, len(data.x))
    assert_allclose(
        gradient(network, *data, Recipe(), masks), twin.train().gradient(*data, masks), **TOLERANCE
    )


@pytest.mark.parametrize("hidden", [(), (5,), (4, 3, 5)], ids=len)
@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_logits_losses_and_gradients(activation, head, hidden):
    assert_same_values_and_gradients(random_network(head, hidden, activation), random_examples(head))


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_logits_losses_and_gradients_with_options_in_both_modes(options, head, squared):
    network = random_network(head, (3, 3, 5, 5), "swish", options=options, squared=squared)
    assert_same_values_and_gradients(network, random_examples(head))


def assert_same_path(activation, head, recipe, options=PLAIN, squared=False, take_step=train_step):
    hidden = (6, 5) if options == PLAIN else (6, 5, 5)
    state = State(random_network(head, hidden, activation, options=options, squared=squared))
    data, twin = random_examples(head, n=25), Twin(state.network)
    arguments = f"twin.parameters(), lr={recipe.rate}, weight_decay={recipe.l2}"
    optimizer = eval(OPTIMIZERS[recipe.optimizer].torch.format(arguments))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0 if recipe.decay else 1, recipe.decay or 1)
    for step in range(50):
        rows, _ = next_batch(state, 25, recipe)
        masks = dropout_masks(state.network, recipe.seed, step, len(rows))
        optimizer.zero_grad()
        twin.train(len(rows) > 1)  # in training mode, PyTorch's batch norm refuses a batch of one
        penalty = recipe.l1 * sum(each.abs().sum() for each in twin.parameters())
        (twin.loss(data.x[rows], data.y[rows], masks) + penalty).backward()
        optimizer.step()
        schedule.step()
        state = take_step(state, data, recipe)
        twin.assert_equals(state.network)


@pytest.mark.parametrize("batch", [1, 10, None])
@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (0.01, 0), (0, 0.1), (0.01, 0.1)])
@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_fifty_steps_with_penalties_and_minibatches(optimizer, head, l1, l2, batch):
    assert_same_path("tanh", head, Recipe(optimizer, 0.01, batch, l1, l2))


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_fifty_steps_with_each_activation(optimizer, activation):
    assert_same_path(activation, "binary", Recipe(optimizer, 0.01, 10))


@pytest.mark.parametrize(
    ("head", "recipe", "squared"),
    [
        ("binary", Recipe("adam", 0.01, 8), False),  # each epoch ends with a batch of one
        ("softmax", Recipe("momentum", 0.01, 10, l2=0.01, decay=40), True),
    ],
    ids=["adam", "momentum, decay and squared loss"],
)
@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_fifty_steps_with_each_combination_of_options(options, head, recipe, squared):
    assert_same_path("swish", head, recipe, options, squared)


@pytest.mark.parametrize("batch", [1, 12, None])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_fifty_steps_with_everything_at_once(optimizer, batch):
    recipe = Recipe(optimizer, 0.003, batch, 0.001, 0.01, decay=60)
    assert_same_path(custom_activation("z * sin(z)"), "multi-label", recipe, EVERY_OPTION, squared=True)


@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_fifty_steps_in_chunks(options):
    def in_chunks(*arguments):
        return finish(train_step_in_chunks(*arguments, 8))

    assert_same_path("swish", "softmax", Recipe("adam", 0.01, None, l2=0.01), options, take_step=in_chunks)


def their_value_and_slope(formula, z):
    theirs = torch.tensor(z, requires_grad=True)
    value = eval(formula.source("torch"), {"torch": torch, "z": theirs})
    value.sum().backward()
    return value.detach().numpy(), theirs.grad.numpy()


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_has_pytorchs_values_and_slopes_kinks_included(text):
    formula, z = parse(text), np.arange(-40, 41) / 8
    assert_allclose([formula.value(z), formula.slope(z)], their_value_and_slope(formula, z), **TOLERANCE)


def test_random_formulas_have_pytorchs_values_and_slopes():
    rng, compared = np.random.default_rng(1), 0
    for _ in range(1000):
        formula = random_formula(rng)
        if formula and "sign" not in formula.text:  # PyTorch's sign turns a NaN into 0
            z = rng.uniform(-2, 2, 20)
            ours, theirs = (
                np.array([formula.value(z), formula.slope(z)]),
                np.array(their_value_and_slope(formula, z)),
            )
            tame = (np.abs(ours) < 1e4).all(axis=0) & np.isfinite(theirs).all(axis=0)
            assert_allclose(ours[:, tame], theirs[:, tame], rtol=1e-6, atol=1e-6, err_msg=formula.text)
            compared += tame.sum()
    assert compared > 10_000
