"""Changing a network by hand: killing and reviving units, resizing layers, multiplying them out."""

import numpy as np

from .arrays import Array
from .network import Layer, Network, flatten, forward, unflatten


def shift_bias(network: Network, layer: int, unit: int, amount: float) -> Network:
    changed = network.with_parameters(network.parameters.copy())
    changed.layers[layer].biases[unit] += amount
    return changed


def kill(network: Network, x: Array, layer: int, unit: int) -> Network:
    """Lower a unit's bias until its pre-activation is at most −1 on all the examples `x`."""
    pre = forward(network, x).pre[layer][:, unit]
    return shift_bias(network, layer, unit, min(0, -pre.max() - 1))


def waking_shift(pre: Array) -> Array:
    """What to add to each column of `pre` to put about half of it above 0 (all, if it is constant)."""
    spread = np.ptp(pre, axis=0)
    middle = np.sort(pre, axis=0)[len(pre) // 2]
    return np.asarray(np.where(spread > 0, 0.01 * spread, 0.1) - middle)


def revive(network: Network, x: Array, layer: int, unit: int) -> Network:
    """Move a unit's bias until it is active on about half of the examples `x`."""
    pre = forward(network, x).pre[layer][:, unit]
    return shift_bias(network, layer, unit, float(waking_shift(pre)))


def transplant(vector: Array, sizes: tuple[int, ...], into: Array, new_sizes: tuple[int, ...]) -> Array:
    """A copy of `into` in which every unit that both shapes have takes its numbers from `vector`.

    Such a unit gives weight 0 to the units that only the new shape has.
    """
    result = into.copy()
    for old, new in zip(unflatten(vector, sizes), unflatten(result, new_sizes), strict=True):
        rows, columns = np.minimum(old.weights.shape, new.weights.shape)
        new.weights[:rows] = 0
        new.weights[:rows, :columns] = old.weights[:rows, :columns]
        new.biases[:rows] = old.biases[:rows]
    return result


def resize(network: Network, fresh: Network, x: Array) -> Network:
    """Give a trained network the widths of `fresh`, an untrained one of the same depth.

    Widening leaves the function as it was, because no old unit listens to a new one yet. The new
    units have random weights and are active on part of `x`, so they soon get a gradient.
    Narrowing drops the last units.
    """
    parameters = transplant(network.parameters, network.sizes, fresh.parameters, fresh.sizes)
    resized = fresh.with_parameters(parameters)
    for index, old_width in enumerate(network.sizes[1:-1]):
        pre = forward(resized, x).pre[index]
        resized.layers[index].biases[old_width:] += waking_shift(pre)[old_width:]
    return resized


def collapse(network: Network) -> Network:
    """The single layer that the layers multiply out to, if there is no activation between them.

    W₂(W₁x + b₁) + b₂ = (W₂W₁)x + (W₂b₁ + b₂), and so on.
    """
    total, *rest = network.layers
    for layer in rest:
        total = Layer(layer.weights @ total.weights, layer.weights @ total.biases + layer.biases)
    return Network((network.sizes[0], network.sizes[-1]), flatten([total]), network.activation, network.head)
