"""Which units are doing something, and which are stuck.

Always judge on the whole training set. A unit that is silent on one batch may well be needed for
the next, and one that fires only where there are no data learns nothing.
"""

from typing import NamedTuple

import numpy as np

from .activations import Activation
from .arrays import Array, Flags
from .network import Network, Trace

NEAR_A_BOUND = 0.02  # of the activation's range; there, tanh and sigmoid keep under 8% of their slope
NEARLY_ALL = 0.95  # of the examples


class Health(NamedTuple):
    """One entry for each unit of a hidden layer."""

    active: Array  # the share of examples on which its pre-activation is above 0
    dead: Flags  # a ReLU that is active on none: its output and its gradient are exactly 0
    saturated: Flags  # on a flat end of a bounded activation nearly always, where its slope is almost 0
    flat: Array  # the share of examples on which it is on such an end


def layer_health(activation: Activation, pre: Array, post: Array) -> Health:
    active = (pre > 0).mean(axis=0)
    # Not `active == 0`: a NaN is not above 0 either, but such a unit is broken, not dead.
    dead = (pre.max(axis=0) <= 0) & activation.can_die
    flat = np.zeros_like(active)
    if activation.bounds:
        low, high = activation.bounds
        margin = NEAR_A_BOUND * (high - low)
        flat = ((post <= low + margin) | (post >= high - margin)).mean(axis=0)
    return Health(active, dead, flat >= NEARLY_ALL, flat)


def diagnose(network: Network, trace: Trace) -> list[Health]:
    """The health of each hidden layer, given a forward pass over the whole training set.

    A unit is judged on what enters its activation. A gate or a skip comes later, and does not count.
    """
    return [
        layer_health(plan.activation, pre, values["activation"])
        for plan, pre, values in zip(network.plans, trace.pre, trace.values, strict=True)
        if plan.activation
    ]
