import numpy as np
import pytest

from nn_playground.analysis.maps import Maps, grid_for
from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.run import start
from nnlib import ACTIVATIONS, forward


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("dataset", "hidden"), [("moons", "5,3,4"), ("blobs", ""), ("sine", "6")])
def test_the_maps_are_the_engines_forward_pass(activation, dataset, hidden):
    changes = {"dataset": dataset, "hidden": hidden, "activation": activation, "init": "pytorch"}
    run = start(DEFAULTS.changed(changes))
    maps = Maps(run, grid_for(run, (1, 2), sharp=False))
    trace = forward(run.network, maps.grid.inputs)
    for ours, engines in zip([*maps.inputs, maps.logits], [*trace.inputs, trace.logits], strict=True):
        np.testing.assert_array_equal(ours, engines)
    for layer, pre in enumerate(trace.pre):
        last = pre.shape[1] - 1
        np.testing.assert_allclose(maps.unit_pre(layer, last), pre[:, [last]], rtol=0, atol=1e-12)
