"""nnlib against PyTorch in float64. The twin is built from each record's own `torch` text."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from nnlib import ACTIVATIONS, HEADS, OPTIMIZERS, Recipe, State, evaluate, forward, train_step
from nnlib.training import gradient, next_batch
from tests.nnlib.cases import random_examples, random_network

TOLERANCE = {"rtol": 0, "atol": 1e-6}
WITHOUT_A_MODULE = {"abs": torch.abs, "step": lambda z: (z > 0) + 0 * z}


class Twin(nn.Module):
    def __init__(self, network):
        super().__init__()
        shapes = [layer.weights.shape[::-1] for layer in network.layers]
        self.layers = nn.ModuleList(nn.Linear(*shape, dtype=torch.float64) for shape in shapes)
        self.activation = their_activation(network.activation.name)
        self.criterion = eval(network.head.torch)
        vector_to_parameters(torch.tensor(network.parameters), self.parameters())

    def forward(self, x):
        for layer in self.layers[:-1]:
            x = self.activation(layer(x))
        return self.layers[-1](x)

    def loss(self, x, y):
        return self.criterion(self(torch.tensor(x)), torch.tensor(y))


def their_activation(name):
    return WITHOUT_A_MODULE.get(name) or eval(ACTIVATIONS[name].torch)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_values_and_slopes_kinks_included(name):
    z = np.concatenate([np.linspace(-30, 30, 1001), [-1000, -1, 0, 1, 1000]])
    theirs = torch.tensor(z, requires_grad=True)
    value = their_activation(name)(theirs)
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


@pytest.mark.parametrize("hidden", [(), (5,), (4, 3, 5)], ids=len)
@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_logits_losses_and_gradients(activation, head, hidden):
    network, data = random_network(head, hidden, activation), random_examples(head)
    twin = Twin(network)
    loss = twin.loss(*data)
    loss.backward()
    theirs = parameters_to_vector(parameter.grad for parameter in twin.parameters())
    assert_allclose(forward(network, data.x).logits, twin(torch.tensor(data.x)).detach(), **TOLERANCE)
    assert_allclose(evaluate(network, data).loss, loss.item(), **TOLERANCE)
    assert_allclose(gradient(network, *data, Recipe()), theirs, **TOLERANCE)


def assert_same_path(activation, head, recipe):
    state, data = State(random_network(head, (6, 5), activation)), random_examples(head, n=25)
    twin = Twin(state.network)
    arguments = f"twin.parameters(), lr={recipe.rate}, weight_decay={recipe.l2}"
    optimizer = eval(OPTIMIZERS[recipe.optimizer].torch.format(arguments))
    for _ in range(50):
        rows, _ = next_batch(state, 25, recipe)
        optimizer.zero_grad()
        penalty = recipe.l1 * parameters_to_vector(twin.parameters()).abs().sum()
        (twin.loss(data.x[rows], data.y[rows]) + penalty).backward()
        optimizer.step()
        state = train_step(state, data, recipe)
        assert_allclose(
            state.network.parameters, parameters_to_vector(twin.parameters()).detach(), **TOLERANCE
        )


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
