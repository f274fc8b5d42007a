"""Training several seeds at once.

A small network spends its time in calling NumPy, not in arithmetic. So we stack the seeds' arrays
along a new first axis, and the usual `train_step` trains them all with the same calls. Give it a
`Recipe` whose `seed` is a tuple. Each seed ends with the very numbers that it would have alone.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .datasets import Examples
from .network import Network
from .optimizers import Memory
from .training import State


def stack_networks(networks: Sequence[Network]) -> Network:
    """One network that holds them all. They may differ only in their parameters and statistics."""
    if len({(n.sizes, n.activation, n.head, n.options, n.statistics is None) for n in networks}) != 1:
        raise ValueError("Only networks of one shape, activation, head and set of options can be stacked.")
    running = [network.statistics for network in networks if network.statistics is not None]
    parameters = np.stack([network.parameters for network in networks])
    return replace(networks[0], parameters=parameters, statistics=np.stack(running) if running else None)


def stack_examples(each: Sequence[Examples]) -> Examples:
    """Each seed's own examples, equally many. Seeds that share their examples need no stack."""
    return Examples(np.stack([data.x for data in each]), np.stack([data.y for data in each]))


def unstack(state: State) -> list[State]:
    """Each seed's own state, from which it can go on alone."""
    network, (m, v, t), waiting = state.network, state.memory, state.waiting

    def one(seed: int) -> State:
        own_m, own_v = (each[seed] if isinstance(each, np.ndarray) else each for each in (m, v))
        statistics = None if network.statistics is None else network.statistics[seed]
        return state._replace(
            network=replace(network, parameters=network.parameters[seed], statistics=statistics),
            memory=Memory(own_m, own_v, t),
            waiting=waiting[seed] if waiting.ndim == 2 else waiting,
        )

    return [one(seed) for seed in range(len(network.parameters))]
