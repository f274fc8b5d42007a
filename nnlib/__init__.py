"""A multilayer perceptron in plain NumPy, written to be read.

Read the files in this order; each uses only those before it.

1. `mlp`           a plain network, whole, in functions that you could have written
2. `core`          the same two passes for any layer that is made of pieces
3. `layout`        where each parameter lies in one flat vector
4. `activations`   what a hidden unit does to its weighted sum
5. `heads`         what the outputs mean, and the loss that goes with them
6. `layers`        more pieces: skips, gates, dropout and norms
7. `network`       all of these as one value
8. `backprop`      the gradient of its loss
9. `initializers`  where the weights start
10. `optimizers`   how a gradient becomes an update
11. `datasets`     small problems to learn
12. `dropout`      which units a step drops
13. `training`     batches, epochs and the loop that ties it together
14. `diagnostics`  which units are active, dead or saturated

The other files can wait until you need them. The folders `formula` and `extras` serve the page.

Three conventions hold throughout. Examples are rows. A weight matrix is (out, in), as in
PyTorch. Nothing is changed in place: a training step returns a new state.
"""

import sys

from .activations import ACTIVATIONS
from .backprop import backprop, backward, layer_errors
from .core import Parameter, Piece
from .datasets import DATASETS, Dataset, Examples, make_dataset
from .diagnostics import diagnose
from .extras import chunks, recording, surgery
from .heads import HEADS, with_squared_loss
from .initializers import INITIALIZERS, make_network
from .layers import Options
from .network import Layer, Network, forward, predict
from .optimizers import OPTIMIZERS
from .training import Recipe, State, evaluate, train, train_step

# The extras answer to short names too, as in `from nnlib.surgery import kill`.
sys.modules |= {"nnlib.chunks": chunks, "nnlib.recording": recording, "nnlib.surgery": surgery}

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
