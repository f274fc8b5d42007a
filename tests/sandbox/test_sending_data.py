"""Large data reach the sandbox in several parts, and the jobs that send them come and go."""

import gc
import tracemalloc

import numpy as np
import pytest

from nn_playground.jobs import finish
from nn_playground.sandbox import wire
from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.remote import Remote, call
from nn_playground.training.run import start
from nnlib import Examples, evaluate
from tests.sandbox.programs import RELU
from tests.stand_in import sandbox


@pytest.mark.parametrize("later_code", [RELU, RELU + "# changed"], ids=["same", "changed"])
def test_a_job_finds_all_the_rows_after_another_was_dropped_half_way(later_code):
    first, later = (
        start(DEFAULTS.changed({"dataset": "mnist", "hidden": [], "code": code}))
        for code in (RELU, later_code)
    )
    remote, network = Remote(sandbox(), "training"), first.network
    dropped = remote.ask(first, [])
    for _ in range(2):
        next(dropped)
    read = call("read", network.sizes, network.parameters, "train x", "train y", 10_000, ["loss"])
    [result] = finish(remote.ask(later, [read]))
    x, y = first.problem.train
    np.testing.assert_allclose(result.value["loss"], evaluate(network, Examples(x[:], y)).loss)


def test_a_message_leaves_nothing_for_the_garbage_collector():
    """It seldom runs in the sandbox, and each answer for MNIST is megabytes."""
    gc.disable()
    tracemalloc.start()
    try:
        wire.read(wire.write([np.ones(100_000)]))
        assert tracemalloc.get_traced_memory()[0] < 100_000
    finally:
        tracemalloc.stop()
        gc.enable()
