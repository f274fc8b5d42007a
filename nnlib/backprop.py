"""The gradient of a network's loss. The head starts it, and `core.backward_pass` carries it back."""

from .arrays import Array
from .core import Values, backward_pass
from .network import Layer, Network, Trace, as_layers


def backward(network: Network, trace: Trace, y: Array) -> list[Values]:
    """The gradient of every parameter and of every piece's result, under its name in `trace.values`."""
    return backward_pass(trace.pieces, trace.values, network.head.error(trace.logits, y))


def backprop(network: Network, trace: Trace, y: Array) -> list[Layer]:
    """Only the gradients of the weights and the biases, in the shapes of `network.layers`."""
    return as_layers(backward(network, trace, y))


def layer_errors(network: Network, trace: Trace, y: Array) -> list[Array]:
    """Only each layer's *error*: the gradient of its weighted sums, of shape (examples, units)."""
    return [grads["sum"] for grads in backward(network, trace, y)]
