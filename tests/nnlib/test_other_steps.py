"""A stacked, a recorded and a chunked step each give what `train_step` gives."""

import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nn_playground.jobs import finish
from nnlib import ACTIVATIONS, HEADS, OPTIMIZERS, Options, Recipe, State, evaluate, forward, train, train_step
from nnlib.activations import Activation
from nnlib.core import Linear
from nnlib.extras.chunks import train_step_in_chunks
from nnlib.extras.recording import fast_step
from nnlib.formula import custom_activation
from nnlib.layers import PLAIN
from nnlib.stacks import stack_examples, stack_networks, unstack
from tests.nnlib.cases import COMBINATIONS, EVERY_OPTION, describe, random_examples, random_network

pytestmark = pytest.mark.filterwarnings("error")

SEEDS = (4, 9, 2)


def assert_same_state(one, other):
    def parts(state):
        network = state.network
        return network.parameters, network.statistics, *state.memory, state.step, state.epoch, state.waiting

    for ours, theirs in zip(parts(one), parts(other), strict=True):
        assert_array_equal(ours, theirs)


def assert_stack_is_its_seeds(head, recipe, options=PLAIN, squared=False, shared=False, step=train_step):
    networks = [random_network(head, (5, 5), "swish", 3, seed, options, squared) for seed in SEEDS]
    each = [random_examples(head, 21, seed=0 if shared else seed) for seed in SEEDS]
    state, data = State(stack_networks(networks)), each[0] if shared else stack_examples(each)
    for _ in range(8):
        state = step(state, data, recipe._replace(seed=SEEDS))
    losses = state.network.head.loss(forward(state.network, data.x).logits, data.y)
    for seed, network, own, stacked, loss in zip(SEEDS, networks, each, unstack(state), losses, strict=True):
        alone = train(State(network), own, recipe._replace(seed=seed), 8)
        assert_same_state(stacked, alone)
        assert loss == evaluate(alone.network, own).loss


@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_a_stack_gives_each_seeds_own_numbers_with_any_options(options):
    assert_stack_is_its_seeds("binary", Recipe(batch=10, l1=0.01, l2=0.01, decay=20), options)


@pytest.mark.parametrize("step", [train_step, fast_step])
@pytest.mark.parametrize(("batch", "shared"), [(1, False), (10, True), (None, False), (None, True)])
@pytest.mark.parametrize(("head", "optimizer"), list(zip(HEADS, OPTIMIZERS, strict=True)))
def test_a_stack_gives_each_seeds_own_numbers_with_any_head_and_batch(head, optimizer, batch, shared, step):
    for options, squared in [(PLAIN, False), (EVERY_OPTION, True)]:
        assert_stack_is_its_seeds(head, Recipe(optimizer, 0.003, batch), options, squared, shared, step)


def test_a_seed_that_diverges_leaves_the_others_alone():
    good, data = random_network("binary", (4,), "tanh", options=EVERY_OPTION), random_examples("binary")
    stack = stack_networks([good.with_parameters(good.parameters * np.nan), good])
    _, survivor = unstack(train(State(stack), data, Recipe(batch=5, seed=(1, 2)), 4))
    assert_same_state(survivor, train(State(good), data, Recipe(batch=5, seed=2), 4))


def test_a_stack_refuses_unlike_networks_and_a_single_score():
    one, other = (random_network("binary", (4,), name) for name in ("tanh", "relu"))
    with pytest.raises(ValueError, match="can be stacked"):
        stack_networks([one, other])
    with pytest.raises(ValueError, match="unstack"):
        evaluate(stack_networks([one, one]), random_examples("binary"))


def assert_fast_step_is_train_step(network, head):
    data, recipe, state = random_examples(head), Recipe(rate=0.001, batch=5, l2=0.01), State(network)
    states = [state := fast_step(state, data, recipe) for _ in range(7)]
    for steps in (1, 7):  # later steps must not have written over earlier results
        assert_same_state(states[steps - 1], train(State(network), data, recipe, steps))


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_recorded_step_is_the_same_bit_for_bit(activation, head):
    assert_fast_step_is_train_step(random_network(head, (4, 1, 3), activation), head)


@pytest.mark.parametrize("activation", ["tanh", custom_activation("sqrt(relu(z))")], ids=["tanh", "formula"])
@pytest.mark.parametrize("head", HEADS)
def test_a_recorded_step_is_the_same_with_squared_loss(head, activation):
    assert_fast_step_is_train_step(random_network(head, (4,), activation, squared=True), head)


def test_a_large_network_takes_the_ordinary_step():
    assert_fast_step_is_train_step(random_network("binary", (400, 400), "tanh"), "binary")


@pytest.mark.parametrize("value", [np.asarray, lambda z: z if z.max() > 0 else -z])
def test_what_cannot_be_recorded_takes_the_ordinary_step(value):
    activation = Activation("odd", "Odd", "", value, np.ones_like, None, "he")
    assert_fast_step_is_train_step(random_network("binary", (4,), activation), "binary")


@pytest.mark.parametrize(
    "noisy",
    [lambda z, rng: z + rng.normal(size=z.shape), lambda z, rng: z * rng.uniform(0.5, 1)],
    ids=["an array", "one number"],
)
def test_an_activation_that_draws_random_numbers_draws_them_at_every_step(noisy):
    def trained(step):
        value = partial(noisy, rng=np.random.default_rng(1))
        state = State(random_network("binary", (4,), replace(ACTIVATIONS["identity"], value=value)))
        for _ in range(5):
            state = step(state, random_examples("binary"), Recipe())
        return state

    assert_same_state(trained(fast_step), trained(train_step))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_small_plain_network_is_really_replayed(activation, monkeypatch):
    data = random_examples("binary")
    state = fast_step(State(random_network("binary", (4,), activation)), data, Recipe())
    monkeypatch.delattr(Linear, "forward")
    assert fast_step(state, data, Recipe()).step == 2


@pytest.mark.parametrize("size", [1, 7, 11, 22])  # of 22 rows, 7 leaves a last chunk of one
@pytest.mark.parametrize("options", COMBINATIONS, ids=describe)
def test_a_step_in_chunks_is_the_same_up_to_rounding(options, size):
    data, recipe = random_examples("softmax", 30), Recipe("sgd", 0.1, 22, l2=0.1)
    state = State(random_network("softmax", (4, 4, 3), "tanh", options=options), step=3)
    chunked, whole = finish(train_step_in_chunks(state, data, recipe, size)), train_step(state, data, recipe)
    assert_allclose(chunked.network.parameters, whole.network.parameters, rtol=0, atol=1e-12)
    if options.norm == "batch":
        assert_allclose(chunked.network.statistics, whole.network.statistics, rtol=0, atol=1e-12)
    assert_array_equal(chunked.waiting, whole.waiting)


def test_batch_norm_in_chunks_keeps_its_digits_far_from_zero():
    data, recipe = random_examples("binary", 40), Recipe("sgd", 0.1, None)
    data = data._replace(x=data.x + 1e7)
    state = State(random_network("binary", (4,), "tanh", options=Options(norm="batch")))
    chunked, whole = finish(train_step_in_chunks(state, data, recipe, 6)), train_step(state, data, recipe)
    assert_allclose(chunked.network.statistics, whole.network.statistics, rtol=1e-7)


@pytest.mark.parametrize(("options", "passes"), [(PLAIN, 1), (EVERY_OPTION, 5)])
def test_a_step_in_chunks_yields_before_each_and_holds_only_one(options, passes):
    state, rows = State(random_network("binary", (64, 64), "tanh", options=options)), 10_000
    data = random_examples("binary", rows)
    tracemalloc.start()
    try:
        pauses = len(list(train_step_in_chunks(state, data, Recipe(batch=None), 100)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert pauses == passes * 100
    assert peak < rows * 64 * 8  # less than one layer's sums for the whole batch
