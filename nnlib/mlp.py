"""A whole neural network: ReLU units, squared error and gradient descent. Start here.

Each example is a row, so `x` is (examples, inputs). A layer is a pair: its weights, which are
(units, inputs), and its biases, which are (units,). The *gradient* of an array says how the loss
changes with each number in it, so it has that array's shape.
"""

from typing import Any

import numpy as np

from .arrays import Array

Pairs = list[tuple[Array, Array]]  # the weights and the biases of each layer, or their gradients


def activation(z: Array) -> Array:
    return np.maximum(z, 0.0)


def activation_slope(z: Array) -> Array:
    return np.heaviside(z, 0.0)  # 1 if z > 0, else 0


def linear(x: Array, weights: Array, biases: Array) -> Array:
    return x @ weights.T + biases


def linear_backward(grad: Array, x: Array, weights: Array) -> tuple[Array, Array, Array]:
    # From the gradient of the sums, those of x, of the weights and of the biases.
    return grad @ weights, grad.T @ x, grad.sum(axis=0)


def loss(logits: Array, y: Array) -> Any:
    return np.mean((logits - y) ** 2)


def loss_gradient(logits: Array, y: Array) -> Array:
    return 2 * (logits - y) / y.size


def forward(layers: Pairs, x: Array) -> list[Array]:
    sums: list[Array] = []  # of each layer. The last layer's are the logits.
    for weights, biases in layers:
        inputs = activation(sums[-1]) if sums else x
        sums.append(linear(inputs, weights, biases))
    return sums


def backward(layers: Pairs, x: Array, sums: list[Array], grad: Array) -> Pairs:
    gradients: Pairs = []
    for i in reversed(range(len(layers))):  # grad is the gradient of sums[i]
        inputs = activation(sums[i - 1]) if i > 0 else x
        grad, of_weights, of_biases = linear_backward(grad, inputs, layers[i][0])
        gradients.insert(0, (of_weights, of_biases))
        if i > 0:
            grad = grad * activation_slope(sums[i - 1])
    return gradients


def start_weights(inputs: int, units: int, rng: np.random.Generator) -> tuple[Array, Array]:
    return rng.normal(0, np.sqrt(2 / inputs), (units, inputs)), np.zeros(units)


def update(parameter: Array, gradient: Array, memory: dict[str, Any], rate: float) -> Array:
    return parameter - rate * gradient  # other optimizers keep something in `memory`


def train_step(layers: Pairs, memories: list[Any], x: Array, y: Array, rate: float) -> Pairs:
    # `memories` has a pair of dicts for each layer, which are empty at first.
    sums = forward(layers, x)
    gradients = backward(layers, x, sums, loss_gradient(sums[-1], y))
    return [
        (update(w, of_w, memory_w, rate), update(b, of_b, memory_b, rate))
        for (w, b), (of_w, of_b), (memory_w, memory_b) in zip(layers, gradients, memories, strict=True)
    ]
