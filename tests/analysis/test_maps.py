import numpy as np
import pytest

from nn_playground.analysis.maps import maps_of
from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.run import start
from nnlib import forward
from tests import by_hand


@pytest.mark.parametrize(("dataset", "hidden"), [("moons", "5,3,4"), ("blobs", ""), ("sine", "6")])
def test_the_maps_match_a_calculation_by_hand(dataset, hidden):
    run = start(DEFAULTS.changed({"dataset": dataset, "hidden": hidden, "init": "pytorch"}))
    maps = maps_of(run, (1, 2), paused=False, at_rest=False)
    layers = [
        {"weights": each.weights.tolist(), "biases": each.biases.tolist()} for each in run.network.layers
    ]
    for row in (0, 60, -1):
        expected = by_hand.sums(layers, "relu", maps.grid.inputs[row].tolist())
        np.testing.assert_allclose(maps.logits[row], expected[-1], atol=1e-12)


def test_maps_sharpen_at_rest_and_then_stay_sharp():
    run = start(DEFAULTS)
    sides = [maps_of(run, (1, 2), paused, rest).grid.side for paused, rest in [(1, 0), (1, 1), (0, 0)]]
    assert sides[0] < sides[1] == sides[2]


@pytest.mark.parametrize("norm", ["none", "batch", "layer"])
def test_layer_by_layer_they_are_the_engines_forward_pass(norm):
    run = start(DEFAULTS.changed({"norm": norm, "gated": 1, "residual": 1, "dropout": 0.5}))
    maps = maps_of(run, (1, 2), paused=False, at_rest=False)
    trace = forward(run.network, maps.grid.inputs)
    np.testing.assert_equal(maps.outputs, [*trace.inputs, trace.logits])
    np.testing.assert_equal([maps.inside(layer).values[0] for layer in range(3)], trace.values)
