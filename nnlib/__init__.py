"""A multilayer perceptron in plain NumPy, written to be read.

Read the files in this order; each uses only those before it.

1. `core`          a plain network, whole: its pieces, the forward pass and backpropagation
2. `layout`        where each parameter lies in one flat vector
3. `activations`   what a hidden unit does to its weighted sum
4. `heads`         what the outputs mean, and the loss that goes with them
5. `layers`        more pieces: skips, gates, dropout and norms
6. `network`       all of these as one value
7. `backprop`      the gradient of its loss
8. `initializers`  where the weights start
9. `optimizers`    how a gradient becomes an update
10. `datasets`     small problems to learn
11. `dropout`      which units a step drops
12. `training`     batches, epochs and the loop that ties it together
13. `diagnostics`  which units are active, dead or saturated

The other files are extras, to be read when you need them.

Three conventions hold throughout. Examples are rows. A weight matrix is (out, in), as in
PyTorch. Nothing is changed in place: a training step returns a new state.
"""

from .activations import ACTIVATIONS
from .backprop import backprop, backward, layer_errors
from .core import Parameter, Piece
from .datasets import DATASETS, Dataset, Examples, make_dataset
from .diagnostics import diagnose
from .heads import HEADS, with_squared_loss
from .initializers import INITIALIZERS, make_network
from .layers import Options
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
    "Options",
    "Parameter",
    "Piece",
    "Recipe",
    "State",
    "backprop",
    "backward",
    "diagnose",
    "evaluate",
    "forward",
    "layer_errors",
    "make_dataset",
    "make_network",
    "predict",
    "train",
    "train_step",
    "with_squared_loss",
]
