from math import inf

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nn_playground.jobs import finish
from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.run import advance, must_restart, retune, start
from nnlib import Recipe, State, make_dataset, make_network, predict, train


def trained(run, steps):
    goal = run.state.step + steps
    while run.state.step < goal:
        (run,) = finish(advance((run,), goal - run.state.step))
    return run


def retuned(run, **values):
    return retune(run, run.settings.changed(values))


def test_a_run_is_what_nnlib_alone_would_do():
    values = {"dataset": "xor", "activation": "tanh", "optimizer": "momentum", "seed": 4}
    run = trained(start(DEFAULTS.changed(values | {"lr": 0.1, "batch": 7, "l1": 0.001, "l2": 0.01})), 70)
    data = make_dataset("xor", seed=4)
    state = State(make_network((2, 8, 8, 1), data.head, "tanh", seed=4))
    expected = train(state, data.train, Recipe("momentum", 0.1, 7, 0.001, 0.01, 4), 70)
    assert_array_equal(run.network.parameters, expected.network.parameters)
    assert_array_equal(run.origin, state.network.parameters)


def test_a_deadline_that_has_passed_still_allows_one_step():
    assert finish(advance((start(DEFAULTS),), 100, -inf))[0].state.step == 1


def test_hand_set_weights_apply_to_their_own_shape_only():
    settings = DEFAULTS.changed({"weights": "2-1:1,2,3"})
    assert start(settings.changed({"hidden": ""})).network.parameters.tolist() == [1, 2, 3]
    assert_array_equal(start(settings).network.parameters, start(DEFAULTS).network.parameters)


@pytest.mark.parametrize(
    ("values", "restarts"),
    [
        *((values, True) for values in [{"noise": 0}, {"seed": 2}, {"dataset": "xor"}, {"inputs": "x1"}]),
        *((values, True) for values in [{"hidden": "8,9"}, {"activation": "abs"}, {"init": "zero"}]),
        *((values, False) for values in [{"lr": 1}, {"batch": "full"}, {"optimizer": "sgd"}, {"l2": 1}]),
        ({"theme": "dark"}, False),
        ({"classes": 4}, False),  # moons have two regardless
        ({"keep": 1, "hidden": "8,9", "activation": "abs"}, False),
        ({"keep": 1, "hidden": "8"}, True),
        ({"keep": 1, "init": "zero"}, True),
        ({"keep": 1, "hidden": "8,9", "noise": 0}, True),
    ],
    ids=str,
)
def test_which_changes_restart(values, restarts):
    assert must_restart(DEFAULTS, DEFAULTS.changed(values)) == restarts


def test_only_a_new_optimizer_forgets_the_memory():
    run = trained(start(DEFAULTS), 5)
    assert retuned(run, lr=0.5).state.memory.t == 5
    assert retuned(run, optimizer="momentum").state.memory == (0, 0, 0)


def test_a_reconnected_weight_gets_its_old_value_back():
    run = trained(start(DEFAULTS), 5)
    cut = trained(retuned(run, cut="2-8-8-1:3"), 5)
    more = trained(retuned(cut, cut="2-8-8-1:3,4", lr=0.01), 5)
    assert more.network.parameters[3:5].tolist() == [0, 0]
    restored = retuned(more, cut="").network.parameters
    assert restored[3:5].tolist() == [run.network.parameters[3], cut.network.parameters[4]]


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "rmsprop", "adam"])
def test_a_widened_run_keeps_its_function_and_trains_on(optimizer):
    run = trained(start(DEFAULTS.changed({"optimizer": optimizer, "hidden": "3,3", "keep": 1})), 20)
    wide, x = retuned(run, hidden="6,5"), run.problem.train.x
    assert_allclose(predict(wide.network, x), predict(run.network, x))
    later = trained(wide, 20)
    assert later.state.step == 40
    assert np.abs(later.network.layers[-1].weights[0, 3:]).min() > 0
    assert trained(retuned(later, hidden="2,2"), 1).network.sizes == (2, 2, 2, 1)
