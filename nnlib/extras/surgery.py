"""Changing a network by hand: killing and reviving units, resizing layers, multiplying them out."""

from dataclasses import replace

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from ..core import Values
from ..layers import PLAIN, Add, LayerNorm, Multiply, Options, spread_of
from ..layout import is_matrix
from ..network import Layer, Network, flatten, forward, forward_in_training, parameter_layout


def _offsets(values: Values) -> Array:
    """What is added last before a layer's activation: the biases or, after a norm, the shifts."""
    return values.get("shift", values["biases"])[0, :]


def kill(network: Network, x: Array, layer: int, unit: int) -> Network:
    """Lower a unit's bias or shift until its pre-activation is at most −1 on all the examples `x`."""
    traces = [forward(network, x)]
    if network.options.norm == "batch":  # training normalizes otherwise, and would wake the unit
        traces.append(forward_in_training(replace(network, options=network.options._replace(dropout=0)), x))
    highest = max(trace.pre[layer][:, unit].max() for trace in traces)
    killed = network.copy()
    _offsets(killed.named()[layer])[unit] += min(0, -highest - 1)
    return killed


def waking_shift(pre: Array) -> Array:
    """What to add to each column of `pre` to put about half of it above 0 (all, if it is constant)."""
    spread = np.ptp(pre, axis=0)
    middle = np.sort(pre, axis=0)[len(pre) // 2]
    return np.asarray(np.where(spread > 0, 0.01 * spread, 0.1) - middle)


def revive(network: Network, x: Array, layer: int, unit: int) -> Network:
    """Move a unit's bias or shift until it is active on about half of the examples `x`."""
    return _wake(network, x, layer, slice(unit, unit + 1))


def _wake(network: Network, x: Array, layer: int, units: slice) -> Network:
    woken = network.copy()
    values = woken.named()[layer]
    if "mean" in values and len(x) > 1:
        # Training normalizes by the data's own statistics, and the units must be awake there too.
        sums = forward(woken, x).values[layer]["sum"][:, units]
        values["mean"][0, units], values["variance"][0, units] = sums.mean(axis=0), sums.var(axis=0, ddof=1)
    _offsets(values)[units] += waking_shift(forward(woken, x).pre[layer])[units]
    return woken


def transplant(
    vector: Array, sizes: tuple[int, ...], into: Array, new_sizes: tuple[int, ...], options: Options = PLAIN
) -> Array:
    """A copy of `into` in which every unit that both shapes have takes its numbers from `vector`.

    Such a unit gives weight 0 to the units that only the new shape has.
    """
    result = into.copy()
    _copy_shared(
        parameter_layout(sizes, options).split(vector), parameter_layout(new_sizes, options).split(result)
    )
    return result


def _copy_shared(source: list[Values], target: list[Values]) -> None:
    for old, new in zip(source, target, strict=True):
        for name in old.keys() & new.keys():
            rows, columns = np.minimum(old[name].shape, new[name].shape)
            if is_matrix(name):
                new[name][:rows] = 0
            new[name][:rows, :columns] = old[name][:rows, :columns]


def resize(network: Network, fresh: Network, x: Array) -> Network:
    """Give a trained network the widths and options of `fresh`, an untrained one of the same depth.

    Widening leaves the function as it was, because no old unit listens to a new one yet. There are two
    exceptions: layer norm averages over the new units too, and a skip comes or goes with equal widths.
    The new units have random weights and are active on part of `x`, so they soon get a gradient.
    Narrowing drops the last units.
    """
    resized = fresh.copy()
    _copy_shared(network.named(), resized.named())
    for index, old_width in enumerate(network.sizes[1:-1]):
        resized = _wake(resized, x, index, slice(old_width, None))
    return resized


def can_collapse(network: Network) -> bool:
    """Layer norm and a gate bend the function even without an activation, as a piece of your own may."""
    return not network.has(LayerNorm, Multiply, *map(type, network.options.extra))


def collapse(network: Network) -> Network:
    """The single layer that the layers multiply out to, if there is no activation between them.

    W₂(W₁x + b₁) + b₂ = (W₂W₁)x + (W₂b₁ + b₂), and so on.
    """
    if not can_collapse(network):
        raise ValueError("With layer norm, a gate or extra pieces, the layers do not multiply out to one.")
    total, *rest = [_as_one_product(network, index) for index in range(len(network.layers))]
    for layer in rest:
        total = Layer(layer.weights @ total.weights, layer.weights @ total.biases + layer.biases)
    return Network(
        (network.sizes[0], network.sizes[-1]), flatten([total]), ACTIVATIONS["identity"], network.head
    )


def _as_one_product(network: Network, index: int) -> Layer:
    """In evaluation, batch norm only scales and shifts each unit, and a skip adds the identity matrix."""
    (weights, biases), values = network.layers[index], network.named()[index]
    if "mean" in values:
        scale = values["gain"] / spread_of(values["variance"])
        weights, biases = weights * scale.T, ((biases - values["mean"]) * scale + values["shift"])[0]
    if network.plans[index].has(Add):
        weights = weights + np.eye(len(weights))
    return Layer(weights, biases)
