"""Attempts to refute what the glossary and the tooltips say about training."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.glossary import TERMS
from nn_playground.settings.schema import DECLARATIONS, DEFAULTS
from nnlib import ACTIVATIONS, backprop, diagnose
from tests.seeds import INITS, dead, losses, refuted_by, runs, trace

pytestmark = pytest.mark.full


def gradients(run):
    return backprop(run.network, trace(run), run.problem.train.y)


@pytest.mark.parametrize(("key", "push"), [("l1", np.sign), ("l2", np.positive)])
def test_how_hard_each_penalty_pushes(key, push):
    assert "equally hard" in TERMS["L1 penalty"] and "the harder it is pushed" in TERMS["L2 penalty"]
    scene = DEFAULTS.changed({"optimizer": "sgd", "lr": 1})
    for free, pushed in zip(runs(scene, 1), runs(scene, 1, **{key: 0.01}), strict=True):
        assert free.network.parameters - pushed.network.parameters == approx(0.01 * push(free.origin))


def test_no_gradient_passes_through_a_dead_unit():
    assert "No gradient then passes through it" in TERMS["dead"]
    ends = runs(DEFAULTS, 300, hidden=[8], lr=1)
    assert any(dead(run).any() for run in ends)
    assert not any(gradients(run)[0].weights[dead(run)].any() for run in ends)


@pytest.mark.parametrize("name", ["sigmoid", "tanh", "hard-tanh"])
def test_a_saturated_unit_has_almost_no_slope(name):
    assert "slope is nearly 0" in TERMS["saturated"]
    slopes = [
        ACTIVATIONS[name].slope(trace(run).pre[0][:, diagnose(run.network, trace(run))[0].saturated])
        for run in runs(DEFAULTS, hidden=[64], activation=name, init="large", scale=10)
    ]
    assert np.median(np.hstack(slopes), axis=0).max() < 0.05


def test_no_training_beats_the_noise_floor_on_average():
    def claim(scene, steps):
        return losses(scene, steps).mean() > 0.97 * scene.noise**2  # 4,000 test points vary by 2%.

    assert "On average" in TERMS["noise floor"]
    assert not refuted_by(claim, DEFAULTS.changed({"dataset": "line", "noise": 0.3}), 300)


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
def test_larger_inputs_give_larger_gradients(activation):
    assert "larger inputs give larger gradients" in DECLARATIONS["scale"].help
    for init in INITS:
        starts = (runs(DEFAULTS, scale=scale, activation=activation, init=init) for scale in (0.1, 1, 10))
        sizes = [np.median([np.abs(gradients(run)[0].weights).mean() for run in each]) for each in starts]
        assert sizes == sorted(sizes)
