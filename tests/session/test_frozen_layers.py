"""Layers that training leaves alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nn_playground.files.export.code import script_for
from nn_playground.files.export.script import as_python
from nn_playground.files.run_file import read_run, write_run
from nn_playground.jobs import finish
from nn_playground.lessons.goals import parse_goal
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.reader.mistake import Mistake
from nn_playground.settings.links import read_link
from nn_playground.training.sweep import Sweep
from nn_playground.training.sweep_runs import train_seeds
from nnlib import OPTIMIZERS, evaluate
from nnlib.extras.chunks import train_step_in_chunks
from tests.driver import Driver
from tests.samples import experiment_on

SMALL = "hidden=3,3&activation=tanh&points=30"


def unmoved(before, after):
    """The layers, from 1, in which every parameter is exactly the same."""
    pairs = zip(*(each.layout.split(each.parameters) for each in (before, after)), strict=True)
    return [
        number
        for number, (old, new) in enumerate(pairs, 1)
        if all(np.array_equal(old[name], new[name]) for name in old)
    ]


@pytest.mark.parametrize("options", ["", "norm=batch&gated=1&residual=1&dropout=0.2"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_no_optimizer_penalty_or_stored_momentum_moves_a_frozen_layer(optimizer, options):
    bench = experiment_on(f"{SMALL}&optimizer={optimizer}&l1=0.01&l2=0.01&{options}")
    for frozen in ([], [2], [1, 3], [1, 2, 3], []):
        assert not bench.change(frozen=frozen)
        run = bench.runs[0]
        bench.advance(5)
        assert unmoved(run.network, bench.runs[0].network) == frozen
        chunked = finish(train_step_in_chunks(run.state, run.problem.train, run.recipe, 7))
        assert unmoved(run.network, chunked.network) == frozen


def test_the_gradient_passes_through_it_unchanged():
    free, frozen = (experiment_on(f"{SMALL}&optimizer=sgd&frozen={layers}") for layers in ("", "2,3"))
    for bench in (free, frozen):
        bench.advance(1)
    assert_array_equal(*(bench.runs[0].network.layers[0].weights for bench in (free, frozen)))


def test_the_output_layer_on_fixed_features_reaches_the_least_squares_fit():
    bench = experiment_on("dataset=sine&hidden=2&activation=tanh&init=large&frozen=1&batch=full&points=30")
    bench.change(optimizer="momentum", lr=0.5)
    (weights, biases), (x, y) = bench.runs[0].network.layers[0], bench.runs[0].problem.train
    features = np.column_stack([np.tanh(x @ weights.T + biases), np.ones(len(x))])
    bench.advance(4000)
    fit = np.concatenate(bench.runs[0].network.layers[1], axis=None)
    assert_allclose(fit, np.linalg.lstsq(features, y)[0].ravel(), atol=1e-4)


def test_the_page_shows_it():
    driver = Driver(f"{SMALL}&frozen=1,3")
    driver.reveal("backprop", "parameters")
    driver.select(layer=0, unit=0, array="weights")
    assert driver.html("network-shape").count('class="frozen"') == 2
    assert driver.text("more-in-use") == "In use: layers 1 and 3 frozen."
    assert "frozen, so no change" in driver.text("backprop") and driver.text("matrices").count("frozen") == 2
    driver.call("set", {"phase": "update"})
    assert "nothing, as it is frozen" in driver.text("phase-story")


def test_a_dead_unit_of_a_frozen_first_layer_cannot_wake():
    driver = Driver("hidden=1&weights=2-1-1:0,0,-1,1,0&frozen=1&l2=0.1")
    driver.reveal("unit")
    driver.select(layer=0, unit=0)
    driver.settle()
    assert "frozen and its inputs never change, so it cannot wake" in driver.text("unit-story")


def test_a_frozen_weight_can_be_typed_and_then_stays():
    driver = Driver(f"{SMALL}&frozen=1")
    driver.send("weights:type", "0 0 0 0", "7")
    driver.call("step", 5)
    assert driver.state.run.network.parameters[0] == 7


def test_the_same_layers_stay_frozen_as_others_come_and_go():
    driver = Driver("hidden=1,2,2&frozen=4,2&compare=1&versus=hidden:5")
    assert [each.frozen for each in driver.state.settings.per_network()] == [(2, 4), (2,)]
    driver.send("network:add-layer", "0")
    assert driver.state.settings.frozen == (2, 5)
    driver.send("network:resize", "0", "0", "-1")
    assert driver.state.settings.frozen == (1, 4)
    driver.call("set", {"hidden": []})
    assert driver.state.settings.frozen == (1,)


def test_a_layer_that_does_not_exist_is_refused():
    opened = read_link("hidden=3&frozen=1,3")
    assert opened.settings.frozen == () and "there is no layer 3" in opened.notices[0]
    with pytest.raises(RuntimeError, match="no layer 4"):
        Driver().call("set", {"frozen": [4]})


def test_a_lock_holds_it_but_lets_the_depth_change():
    driver = Driver(f"{SMALL}&frozen=3&lock=frozen&controls=frozen,depth")
    driver.enter("frozen", "1")
    assert driver.state.settings.frozen == (3,)
    driver.send("network:add-layer", "0")
    assert driver.state.settings.frozen == (4,)


def test_network_b_can_be_frozen_alone():
    driver = Driver(f"{SMALL}&compare=1&versus=frozen:1,2")
    before = driver.state.experiment.runs
    driver.call("step", 3)
    pairs = zip(before, driver.state.experiment.runs, strict=True)
    assert [unmoved(old.network, new.network) for old, new in pairs] == [[], [1, 2]]
    assert driver.text("network-name") == "A: no layer frozen"


def test_freezing_in_mid_run_is_replayed_saved_and_undone():
    driver = Driver(SMALL)
    driver.call("step", 4)
    driver.call("set", {"frozen": [2]})
    driver.call("step", 4)
    saved = finish(read_run(finish(write_run(driver.state.experiment, driver.state.settings)).encode()))
    reloaded = driver.reloaded().state.experiment
    assert saved.settings.frozen == reloaded.settings.frozen == (2,)
    assert reloaded.rewound(0).settings.frozen == ()
    assert parse_goal("frozen = 2")[0].holds_in(read_link(driver.call("link")).settings)
    driver.send("transport:shortcut", "undo")
    assert driver.state.settings.frozen == ()


def test_the_nnlib_script_trains_alike(capsys):
    bench, script = experiment_on(f"{SMALL}&frozen=2"), {}
    exec(
        finish(as_python(script_for(bench.runs[0], "nnlib", False))).replace("steps=1000", "steps=9"), script
    )
    bench.advance(9)
    assert_allclose(script["state"].network.parameters, bench.runs[0].network.parameters, rtol=1e-9)


def test_many_seeds_varies_it_and_each_seed_gives_what_it_gives_alone():
    rows = Sweep.plan(read_link(f"{SMALL}&sweep=frozen").settings).rows
    assert [row.label for row in rows] == ["no layer frozen", "layer 1 frozen", "layers 1 and 2 frozen"]
    benches = [experiment_on(f"{SMALL}&frozen=1&seed={seed}") for seed in (1, 2)]
    outcomes = finish(train_seeds([bench.runs[0] for bench in benches], [0, 20]))
    for bench, outcome in zip(benches, outcomes, strict=True):
        bench.advance(20)
        alone = evaluate(bench.runs[0].network, bench.runs[0].problem.test)
        assert outcome.losses[-1] == pytest.approx(alone.loss, rel=1e-9)


@pytest.mark.parametrize(
    ("settings", "words"), [("frozen=4", "no layer 4"), ("compare=1&versus=activations:tanh", "one entry")]
)
def test_a_lesson_whose_layers_do_not_fit_is_a_mistake(settings, words):
    with pytest.raises(Mistake, match=words):
        read_lesson(
            "", f"---\nformat: 3\ntitle: T\n---\n\n## S\n\n```scene\nsettings: {settings}\n```\n\nText.\n"
        )
