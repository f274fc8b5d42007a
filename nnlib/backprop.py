"""The gradient of the loss: the chain rule, applied from the output back to the input.

A layer's *error* is ∂loss/∂pre: how the loss changes with each of its weighted sums. Like `pre`,
it has shape (examples, units). First we find the errors; the gradients follow from them.
"""

from .arrays import Array
from .network import Layer, Network, Trace


def layer_errors(network: Network, trace: Trace, y: Array) -> list[Array]:
    """The error of every layer, first layer first."""
    errors = [network.head.error(trace.logits, y)]
    for index in reversed(range(len(network.layers) - 1)):
        # A unit affects the loss through each unit that it feeds, by the weight between them...
        arriving = errors[0] @ network.layers[index + 1].weights
        # ...and its sum affects its own output by the slope of the activation.
        errors.insert(0, arriving * network.activation.slope(trace.pre[index]))
    return errors


def backprop(network: Network, trace: Trace, y: Array) -> list[Layer]:
    """∂loss/∂weights and ∂loss/∂biases for every layer, in the shapes of the layers themselves.

    A weight's gradient is its unit's error times the input that it multiplies, summed over the
    examples. A bias is a weight whose input is always 1.
    """
    errors = layer_errors(network, trace, y)
    return [
        Layer(weights=error.T @ inputs, biases=error.sum(axis=0))
        for error, inputs in zip(errors, trace.inputs, strict=True)
    ]
