from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nn_playground.data.drawing import with_points
from nn_playground.refusal import Refusal
from nn_playground.session.commands import training
from nn_playground.settings.links import read_link, write_link
from nn_playground.settings.schema import DEFAULTS
from nnlib import train
from tests.bench import Bench
from tests.nnlib.cases import QUICK


def begun(steps=0, **values):
    experiment = Bench(DEFAULTS.changed(values))
    experiment.advance(steps)
    return experiment


def weights(experiment):
    return [run.network.parameters.tolist() for run in experiment.runs]


@pytest.mark.parametrize(("stride", "deadline"), [(1, inf), (8, inf), (200, inf), (200, -inf)])
def test_weights_at_a_step_do_not_depend_on_stride_or_deadline(stride, deadline):
    experiment = begun()
    (run,) = experiment.runs
    while experiment.step < 200:
        experiment.advance(stride, deadline)
    assert weights(experiment) == [
        train(run.state, run.problem.train, run.recipe, 200).network.parameters.tolist()
    ]


def test_reset_and_the_link_repeat_the_run_and_a_new_seed_does_not():
    experiment = begun(40, dataset="circles")
    expected = weights(experiment)
    experiment.do(training.reset)
    reopened = Bench(read_link(write_link(experiment.settings).fragment).settings)
    for again in (experiment, reopened):
        again.advance(40)
        assert weights(again) == expected
    assert weights(begun(40, dataset="circles", seed=2)) != expected


def test_display_settings_leave_training_alone():
    experiment = begun(20)
    curve = experiment.records[0].losses.copy()
    assert not experiment.change(theme="dark", threshold=1, speed="max", tab="code", hide="lr", keep=1)
    assert_array_equal(experiment.records[0].losses, curve)
    assert experiment.timeline.changes == ()
    experiment.advance(20)
    assert weights(experiment) == weights(begun(40))


@pytest.mark.parametrize(
    "values", [{"lr": 0.01}, {"batch": 5}, {"optimizer": "sgd"}, {"l1": 0.1}, {"l2": 0.1}], ids=str
)
def test_a_live_change_takes_effect_without_a_restart(values):
    experiment = begun(20)
    assert not experiment.change(**values)
    assert weights(experiment) == weights(begun(20))
    experiment.advance(1)
    assert experiment.step == 21
    assert weights(experiment) != weights(begun(21))


def test_a_new_architecture_restarts_and_leaves_the_old_curve():
    experiment = begun(50)
    assert experiment.change(hidden="4")
    assert weights(experiment) == weights(begun(hidden="4"))
    experiment.advance(2)
    experiment.change(hidden="5")  # as while a slider is dragged
    assert (experiment.previous.phases[0].words["hidden"], experiment.previous.losses[-1, 0]) == ("2 × 8", 50)
    experiment.change(dataset="xor")
    assert experiment.previous is None


CHANGES = [
    *({"lr": 0.01}, {"lr": 0.05}, {"batch": 7}, {"batch": "full"}, {"l2": 0.01}),
    *({"optimizer": "momentum"}, {"optimizer": "adam"}, {"activation": "tanh"}),
    *({"hidden": "5,9"}, {"hidden": "8,8"}, {"cut": "2-8-8-1:0,30"}, {"cut": ""}, {"versus": "lr:0.002"}),
]


@QUICK
@given(
    st.lists(st.tuples(st.sampled_from(CHANGES), st.integers(0, 25)), min_size=1, max_size=5),
    st.floats(0, 1),
    st.integers(1, 50),
    st.booleans(),
)
def test_rewinding_and_playing_repeats_the_run_bit_for_bit_changes_included(script, back_to, stride, compare):
    experiment = begun(10, keep=1, points=40, compare=compare)
    for values, steps in script:
        assert not experiment.change(**values)
        experiment.advance(steps)
    end, expected, settings = experiment.step, weights(experiment), experiment.settings
    curve = experiment.records[0].losses.copy()
    experiment.rewind(back_to * end)
    while experiment.step < end:
        experiment.advance(min(stride, end - experiment.step))
    assert weights(experiment) == expected
    assert experiment.settings.differences(settings) in ([], [] if compare else ["versus"])
    assert_array_equal(experiment.records[0].losses, curve)


def test_rewinding_shows_the_settings_of_that_time_and_a_change_there_drops_the_future():
    experiment = begun(10)
    experiment.change(lr=0.001, theme="dark")
    experiment.advance(10)
    experiment.rewind(5)
    assert (experiment.settings.lr, experiment.settings.theme) == (0.03, "dark")
    assert weights(experiment) == weights(begun(5))
    experiment.change(batch=3)
    assert experiment.records[0].last_step == 5
    experiment.advance(20)
    assert (experiment.settings.lr, experiment.settings.batch) == (0.03, 3)


def test_keeping_weights_through_a_new_width_or_activation():
    experiment = begun(30, keep=1)
    losses = experiment.metrics[0].losses
    assert not experiment.change(hidden="12,10")
    assert_allclose(experiment.metrics[0].losses, losses)
    before = weights(experiment)
    assert not experiment.change(activation="tanh")
    assert (experiment.step, weights(experiment)) == (30, before)
    assert experiment.metrics[0].losses[0] != pytest.approx(losses[0])


def test_cuts_stay_zero_through_training_and_edits():
    experiment = begun(cut="2-8-8-1:0,40,104", l1=0.001)
    for act in (
        lambda: experiment.advance(30),
        lambda: experiment.overwrite(np.full(105, 0.1)),
        lambda: experiment.advance(5),
    ):
        act()
        assert np.flatnonzero(experiment.runs[0].network.parameters == 0).tolist() == [0, 40, 104]


def test_an_edit_shows_at_once_and_an_impossible_one_changes_nothing():
    experiment = begun(20)
    experiment.overwrite(np.zeros(105))
    assert experiment.records[0].losses[-1].tolist() == pytest.approx([20, np.log(2), np.log(2)])
    assert experiment.records[0].dead.dead.all()
    with pytest.raises(Refusal):
        experiment.overwrite(np.full(105, 1e200))
    assert weights(experiment) == [[0] * 105]


def test_compared_networks_start_from_equal_weights_and_each_trains_as_if_alone():
    experiment = begun(compare=1, versus="activation:tanh;batch:5")
    first, second = weights(experiment)
    assert first == second
    experiment.advance(40)
    assert weights(experiment) == weights(begun(40)) + weights(
        begun(40, activation="tanh", batch=5, init="he")
    )


def test_points_can_be_drawn_and_erased_while_training():
    experiment = Bench(DEFAULTS.changed({"dataset": "drawn", "batch": 2}))
    experiment.advance(1)
    assert "Draw some points" in experiment.failure
    one = with_points("", np.array([[0.5, 0.5]]), 1)
    three = with_points(one, np.array([[-0.5, 0], [0, -0.5]]), 0)
    for drawn, steps in [(with_points(three, np.zeros((20, 2)), 0), 1), (three, 100)]:
        assert not experiment.change(drawn=drawn)
        experiment.advance(steps)
    assert experiment.metrics[0].train.accuracy == 1
    assert experiment.metrics[0].test is None


@pytest.mark.parametrize("compare", [0, 1])
def test_cuts_and_a_switched_off_unit_outlast_a_change_of_width(compare):
    # In 2-2-2-1, position 1 is from x2 to unit 1; positions 6 and 8 are all that leave unit 1.
    experiment = begun(5, keep=1, hidden=[2, 2], activation="tanh", cut="2-2-2-1:1,6,8", compare=compare)
    before = experiment.metrics[0].trace.logits
    assert not experiment.change(hidden=[3, 3])
    assert_allclose(experiment.metrics[0].trace.logits, before, atol=1e-12)
    experiment.advance(20)
    for run in experiment.runs:
        first, second, _ = run.network.layers
        assert np.argwhere(first.weights == 0).tolist() == [[0, 1]]
        assert np.argwhere(second.weights == 0).tolist() == [[0, 0], [1, 0], [2, 0]]
    assert not experiment.change(hidden=[1, 1])
    assert experiment.settings.text("cut") == "2-1-1-1:1,3"
