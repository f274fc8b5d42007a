import numpy as np
import pytest
from numpy.testing import assert_equal

from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.run import start
from nn_playground.training.sprint import sprint
from nnlib import OPTIMIZERS, train_step


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    "changes",
    [
        {"points": 25, "batch": 10, "l1": 0.01, "l2": 0.1, "cut": "2-8-8-1:0,30"},
        {"dataset": "houses", "batch": "full", "activation": "gelu"},
        {"dataset": "blobs", "classes": 3, "hidden": "", "batch": 1},
    ],
)
def test_it_is_train_step_bit_for_bit_and_leaves_its_start_alone(optimizer, changes):
    run = start(DEFAULTS.changed({"optimizer": optimizer, **changes}))
    before, slow = np.copy(run.network.parameters), run.state
    for _, quick in zip(range(12), sprint(run.state, run.problem.train, run.recipe), strict=False):
        slow = train_step(slow, run.problem.train, run.recipe)
        assert_equal((quick.network.parameters, *quick[1:]), (slow.network.parameters, *slow[1:]))
    assert_equal(run.network.parameters, before)
