"""A multilayer perceptron in plain NumPy, written to be read.

Read the files in this order; each uses only those before it.

1. `activations`   what a hidden unit does to its weighted sum
2. `heads`         what the outputs mean, and the loss that goes with them
3. `network`       the parameters and the forward pass
4. `backprop`      the gradient of the loss, by the chain rule
5. `initializers`  where the weights start
6. `optimizers`    how a gradient becomes an update
7. `datasets`      small problems to learn
8. `training`      batches, epochs and the loop that ties it together
9. `diagnostics`   which units are active, dead or saturated

`features`, `scaling` and `surgery` are extras, to be read when you need them.

Three conventions hold throughout. Examples are rows. A weight matrix is (out, in), as in
PyTorch. Nothing is changed in place: a training step returns a new state.
"""

from .activations import ACTIVATIONS
from .backprop import backprop, layer_errors
from .datasets import DATASETS, Dataset, Examples, make_dataset
from .diagnostics import diagnose
from .heads import HEADS
from .initializers import INITIALIZERS, make_network
from .network import Layer, Network, forward, predict
from .optimizers import OPTIMIZERS
from .training import Recipe, State, evaluate, train, train_step

__all__ = [
    "ACTIVATIONS",
    "DATASETS",
    "HEADS",
    "INITIALIZERS",
    "OPTIMIZERS",
    "Dataset",
    "Examples",
    "Layer",
    "Network",
    "Recipe",
    "State",
    "backprop",
    "diagnose",
    "evaluate",
    "forward",
    "layer_errors",
    "make_dataset",
    "make_network",
    "predict",
    "train",
    "train_step",
]
