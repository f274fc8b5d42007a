import re
from math import inf

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nn_playground.refusal import Refusal
from nn_playground.settings.links import read_link
from nn_playground.training.run import start
from nnlib import evaluate, train_step
from tests.bench import Bench

pytestmark = pytest.mark.filterwarnings("error")

CASES = [
    ("dataset=sine&optimizer=sgd&lr=10&batch=1", "learning rate, 10, is too high"),
    ("dataset=plane&optimizer=sgd&lr=100&batch=1&activation=identity&hidden=8,8,8,8", "too high"),
    ("dataset=plane&optimizer=sgd&lr=1.03&batch=full&hidden=", "too high"),  # slowly
    ("dataset=bump&optimizer=sgd&lr=0.9&batch=1&hidden=", "too high"),  # in bursts
    ("dataset=bumps&optimizer=momentum&lr=0.5&batch=1&activation=tanh", "too high"),
    ("optimizer=sgd&lr=1&l2=2.1", "learning rate × L2 penalty is 2.1"),
    ("dataset=houses&optimizer=sgd&standardize=0&seed=2", "not standardised"),
    ("dataset=plane&optimizer=sgd&init=large&activation=identity", "starting weights"),
]


def diverged(link, stride=1000, deadline=inf):
    experiment = Bench(read_link(link).settings)
    while experiment.step < 3000 and not experiment.failure:
        experiment.advance(stride, deadline)
    return experiment, experiment.failure


def first_bad_step(link):
    """By measuring the loss after every single step."""
    run = start(read_link(link).settings)
    state, data = run.state, run.problem.train
    limit = 1e6 * evaluate(state.network, data).loss
    with np.errstate(all="ignore"):
        while evaluate(state.network, data).loss <= limit and state.step < 3000:
            state = train_step(state, data, run.recipe)
    return state.step


@pytest.mark.parametrize(("link", "cause"), CASES)
def test_it_names_the_step_and_the_cause_and_keeps_a_finite_picture(link, cause):
    experiment, message = diverged(link)
    step = int(re.search(r"diverged at step (\d+)", message)[1])
    assert step == experiment.step + 1 == first_bad_step(link)
    assert cause in message
    assert np.isfinite(experiment.metrics[0].trace.logits).all()
    assert np.isfinite(experiment.records[0].losses).all()
    assert experiment.records[0].last_step == experiment.records[0].dead.step == experiment.step


@pytest.mark.parametrize(("link", "cause"), CASES)
def test_the_step_is_the_same_whatever_the_stride_or_deadline(link, cause):
    first, message = diverged(link, 1)
    for stride, deadline in [(7, inf), (10_000, inf), (100, -inf)]:
        other, other_message = diverged(link, stride, deadline)
        assert other_message == message
        assert_array_equal(other.runs[0].network.parameters, first.runs[0].network.parameters)


def test_playing_again_stops_again_until_the_cause_is_gone():
    experiment, message = diverged("dataset=plane&optimizer=sgd&lr=1.2&batch=full&hidden=")
    experiment.advance(5)
    assert experiment.failure == message
    experiment.change(**{"lr": 0.1})
    experiment.advance(300)
    assert experiment.metrics[0].train.loss < 0.01


def test_the_network_at_fault_is_named():
    experiment, message = diverged("dataset=plane&optimizer=sgd&compare=1&versus=lr:50")
    assert "network B" in message
    assert "50" in message
    assert experiment.runs[0].state.step == experiment.runs[1].state.step


def test_starting_from_a_perfect_fit_is_not_mistaken_for_divergence():
    experiment = Bench(read_link("dataset=plane&noise=0&hidden=&weights=2-1:0.5,0.5,0&l2=0.1").settings)
    experiment.advance(100)
    assert experiment.records[0].losses[0, 1] < 1e-20 < experiment.metrics[0].train.loss


def test_weights_too_large_to_compute_with_are_refused():
    with pytest.raises(Refusal, match="too large"):
        Bench(read_link("dataset=sine&hidden=1&weights=1-1-1:" + ",".join(["1e100"] * 4)).settings)
