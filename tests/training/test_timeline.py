import tracemalloc

import numpy as np
import pytest

from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.run import start
from nn_playground.training.timeline import MAX_MOMENTS, Moment, Timeline
from nnlib import State
from nnlib.optimizers import Memory

SMALL = start(DEFAULTS)
LARGEST = start(DEFAULTS.changed({"hidden": [64] * 8}))


def moment(step, change="", runs=(SMALL,)):
    """With arrays of its own, as after a step of Adam."""

    def at_step(run):
        theta, m, v = (run.network.parameters.copy() for _ in range(3))
        return run.at(State(run.network.with_parameters(theta), Memory(m, v, step), step))

    return Moment(tuple(map(at_step, runs)), change)


def filled(steps, changes=(), runs=(SMALL,)):
    timeline = Timeline.of(moment(0, runs=runs))
    for step in range(1, steps + 1):
        timeline = timeline.recorded(moment(step, runs=runs))
        if step in changes:
            timeline = timeline.branched(moment(step, "rate", runs))
    return timeline


def steps_of(moments):
    return [moment.step for moment in moments]


def test_a_short_run_keeps_every_step_once():
    timeline = filled(50)
    timeline = timeline.recorded(moment(20))
    assert steps_of(timeline.moments) == list(range(51))
    assert [timeline.nearest(step).step for step in (-5, 7.4, 7.6, 999)] == [0, 7, 8, 50]


def test_a_long_run_is_thinned_evenly_and_keeps_its_ends_and_changes():
    timeline = filled(9999, changes={333, 334, 7001})
    steps = steps_of(timeline.moments)
    assert MAX_MOMENTS / 4 < len(steps) <= MAX_MOMENTS
    assert {0, 333, 334, 7001, 9999} <= set(steps)
    assert 0 < np.diff(steps).min() <= np.diff(steps).max() <= 9999 / 200
    assert [timeline.next_change(step).step for step in (0, 333, 334)] == [333, 334, 7001]
    assert timeline.next_change(7001) is None


@pytest.mark.parametrize("changes", [(), range(300)], ids=["training", "a change at every step"])
def test_two_of_the_largest_networks_stay_within_32_mb(changes):
    tracemalloc.start()
    try:
        timeline = filled(300, changes, runs=(LARGEST, LARGEST))
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 10e6 < held <= timeline.bytes <= 32e6
    assert timeline.moments[-1].step == 300
    # Whatever can be rewound to can be replayed.
    assert steps_of(timeline.changes) == [step for step in changes if step >= timeline.moments[0].step]


def test_a_change_in_the_past_drops_the_future():
    timeline = filled(30, changes={10, 20})
    timeline = timeline.branched(moment(15, "batch"))
    assert steps_of(timeline.moments) == list(range(16))
    assert [(change.step, change.change) for change in timeline.changes] == [(10, "rate"), (15, "batch")]


def test_going_back_to_the_start_of_a_long_run_keeps_every_step_again():
    timeline = filled(5000)
    timeline = timeline.branched(moment(0, "rate"))
    for step in range(1, 20):
        timeline = timeline.recorded(moment(step))
    assert steps_of(timeline.moments) == list(range(20))
