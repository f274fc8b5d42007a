"""A student's code trains the network on screen. The guest runs in this process."""

import json

import numpy as np
import pytest

from nn_playground.code.program import program_text
from nn_playground.files.run_file import read_run, write_run
from nn_playground.jobs import finish
from nn_playground.session import coding
from nn_playground.session.commands import code, files, training
from nn_playground.settings.links import read_link, write_link
from nn_playground.settings.schema import DEFAULTS, TABS
from tests.driver import Driver
from tests.samples import flowers, upload
from tests.sandbox.programs import BACKWARD_AND_UPDATE, RELU, START, TANH

ALL = BACKWARD_AND_UPDATE + RELU + START


def using(source, link=""):
    driver = Driver(link)
    driver.call("code", source)
    return driver


def after(driver, steps):
    driver.call("step", steps)
    return driver.call("state")


def assert_same(state, other):
    for key in ("step", "epoch", "dead", "trainAccuracy", "testAccuracy"):
        assert state[key] == other[key]
    for key in ("trainLoss", "testLoss"):
        assert state[key] == pytest.approx(other[key], abs=1e-9, rel=0)


def blank(driver, slot):
    return driver.shown.get((slot, "data-blank"), False)


def ran(driver):
    return [order for order in driver.pool.orders if "run" in order]


@pytest.mark.parametrize("source", [BACKWARD_AND_UPDATE, ALL], ids=["step", "all"])
def test_right_code_gives_the_built_in_losses_and_curve(source):
    own, built_in = using(source, "lr=0.1"), Driver("lr=0.1")
    assert_same(after(own, 300), after(built_in, 300))
    curves = [{row[0]: row[1] for row in each.state.experiment.records[0].losses} for each in (own, built_in)]
    shared = curves[0].keys() & curves[1].keys()
    assert len(shared) > 90
    assert all(abs(curves[0][step] - curves[1][step]) < 1e-9 for step in shared)


@pytest.mark.parametrize(
    "link",
    [
        "shapes=columns&dataset=spirals&classes=3&hidden=5,7&optimizer=momentum&validation=20",
        "shapes=inputs-first&dataset=curve&activation=tanh&batch=full&l1=0.001&l2=0.01&decay=50",
        "hidden=3&cut=2-3-1:0,7&loss=squared&optimizer=rmsprop&batch=7",
        "dataset=digits&hidden=9",
        "hidden=&dataset=xor",
    ],
)
def test_the_whole_program_as_ones_own_changes_nothing(link):
    built_in = Driver(link)
    own = using(program_text(built_in.state.settings, built_in.state.run.problem.head), link)
    assert_same(own.call("state"), built_in.call("state"))
    assert_same(after(own, 40), after(built_in, 40))
    for tab in TABS:
        own.call("set", {"tab": tab})
        own.reveal(tab, "digit", "table-answers" if "digits" in link else "loss")
        own.settle()
    assert not any(blank(own, f"{card}-card") for card in ("network", "prediction", "loss"))


def test_maps_flags_and_gradients_come_from_the_code():
    own, built_in = (
        using(TANH, "init=large&tab=gradients"),
        Driver("activation=tanh&init=large&tab=gradients"),
    )
    for each in (own, built_in):
        each.reveal("gradients")
        after(each, 20)
        each.frame(rested=True)
        each.settle()
    maps, expected = (each.state.maps(each.state.run) for each in (own, built_in))
    for found, wanted in zip(maps.outputs, expected.outputs, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-6)
    assert own.text("gradients-ratio") == built_in.text("gradients-ratio") != ""
    assert own.shown["update-ratios", "aria-label"] == built_in.shown["update-ratios", "aria-label"]
    silenced = using("def activation(z):\n    return z * (np.arange(z.shape[1]) != 2)")
    assert [list(place) for place in silenced.call("state")["dead"]] == [[0, 2], [1, 2]]


def test_an_invented_loss_is_the_one_shown():
    driver = using("def loss(logits, y):\n    return np.abs(logits - y).mean() - 5")
    expected = np.abs(driver.metrics.trace.logits - driver.metrics.examples.y).mean() - 5
    assert driver.call("state")["trainLoss"] == pytest.approx(expected)
    assert driver.state.experiment.records[0].losses[0, 1] == pytest.approx(expected)


def test_what_cannot_come_from_the_code_is_blank_or_refused():
    driver = using(RELU, "norm=batch&dropout=0.2")
    assert "“Norm” and “Dropout”" in driver.call("state")["notices"][0]
    assert all("stays blank" in blank(driver, f"{tab}-panel") for tab in ("backprop", "landscape", "seeds"))
    assert not blank(driver, "histogram-panel")
    for values in ({"norm": "layer"}, {"phase": "forward"}):
        with pytest.raises(RuntimeError, match="only with the built-in functions"):
            driver.call("set", values)
    assert driver.call("code", "") == {"checks": []}
    assert not blank(driver, "backprop-panel")


def test_the_race_is_against_the_built_in_functions():
    driver = using("def update(parameter, gradient, memory, rate):\n    return parameter - rate * gradient")
    driver.call("set", {"compare": True, "versus": "code:"})
    after(driver, 60)
    for found, link in zip(driver.state.experiment.metrics, ("optimizer=sgd", ""), strict=True):
        assert found.train.loss == pytest.approx(after(Driver(link), 60)["trainLoss"], abs=1e-9)


def test_rewind_undo_reload_and_run_files_go_on_exactly():
    driver = using(
        ALL + "\ndef linear(x, w, b):\n    return x @ w.T + b + 1e-3 * np.random.rand() * (len(x) == 32)"
    )
    after(driver, 30)
    driver.call("set", {"lr": 0.01})
    after(driver, 10)
    text, again = finish(write_run(driver.state.experiment, driver.state.settings)), driver.reloaded()
    opened = Driver()
    opened.send(
        "run", lambda: opened.session.do(files.open_run, finish(read_run(text.encode())), "", "run.json")
    )
    assert json.loads(text)["networks"][0]["memory"][0]["t"] == 40
    expected = after(driver, 25)
    for other in (again, opened):
        other.settle()
        assert not ran(other) and "press Play" in blank(other, "prediction-card")
        assert other.state.work.code_text == driver.state.settings.code
        assert after(other, 25)["layers"] == expected["layers"]
    driver.send("run", lambda: driver.session.do(training.rewind, 12))
    assert after(driver, 53)["layers"] == expected["layers"]
    driver.call("code", "")
    driver.call("undo")
    assert driver.call("state")["trainLoss"] == expected["trainLoss"]


@pytest.mark.parametrize("source", [ALL, BACKWARD_AND_UPDATE], ids=["all", "step"])
def test_code_in_a_link_waits_for_play(source):
    driver = Driver(write_link(DEFAULTS.changed({"code": source, "play": True, "stop": 5})).fragment)
    driver.settle()
    assert (driver.pool.orders, driver.state.experiment.step) == ([], 0)
    assert "has not been run here" in driver.text("notices")
    driver.click("play")
    driver.settle()
    assert_same(driver.call("state"), after(Driver(), 5))


def test_links_carry_code_where_it_fits():
    settings = DEFAULTS.changed(
        {"code": "~x; é:\n", "compare": True} | {"code": ALL, "versus": {"code": "a=1; b:2"}}
    )
    assert read_link(write_link(settings).fragment) == (settings, [])
    long = DEFAULTS.changed({"code": f"# {np.random.default_rng(0).bytes(9000).hex()}"})
    assert write_link(long).left_out == ["code"]
    assert "code:" in read_link("code=~AAAA").notices[0]


def failing(body, step=77):
    return (
        "def update(parameter, gradient, memory, rate):\n"
        "    memory['t'] = memory.get('t', 0) + 1\n"
        f"    if memory['t'] == {step}:\n        {body}\n"
        "    return parameter - rate * gradient"
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("1 / 0", "Line 4: ZeroDivisionError"),
        ("return parameter * np.nan", "update() gave NaN"),
        (
            "return parameter[None]",
            "update() gave the shape (1, 8, 2), but it must give an array of shape (8, 2)",
        ),
        ("return", "update() gave nothing"),
        ("return parameter + 1e4", "a mistake in your code"),
    ],
)
@pytest.mark.parametrize("step", [1, 177])
def test_training_stops_at_the_very_step_that_goes_wrong(body, words, step):
    driver = using(failing(body, step), "hidden=8,8,8")
    state = after(driver, 1000)
    assert state["step"] == step - 1 and words in state["notices"][0]
    assert np.isfinite(state["trainLoss"]) and not driver.state.running


def test_memory_holds_only_numbers_and_arrays():
    state = after(using(failing("memory['all'] = [gradient]", 1)), 5)
    assert state["step"] == 0 and "memory can hold" in state["notices"][0]


def test_code_that_cannot_draw_says_so_once_and_the_work_survives():
    driver = using("def activation(z):\n    print('seen')\n    return np.log(z)")
    driver.settle()
    assert "NaN" in blank(driver, "prediction-card") and driver.state.coding.printed == "seen\n" * 2
    count = len(ran(driver))
    assert driver.call("state")["trainLoss"] is None and len(ran(driver)) == count
    assert driver.reloaded().state.settings.code == driver.state.settings.code
    driver.call("code", RELU)
    assert after(driver, 1)["trainLoss"] and not blank(driver, "prediction-card")


def test_a_function_cannot_be_replaced_unseen():
    state = after(using("if True:\n    def activation(z): return z"), 1)
    assert state["step"] == 0 and "Define activation() with a def" in state["notices"][0]


def test_check_puts_code_in_use_only_if_it_loads():
    driver = Driver()
    for source in (RELU, "def f(:"):
        driver.send("run", lambda source=source: driver.session.do(code.edit, source))
        driver.send("run", lambda source=source: coding.check(driver.session, source))
        driver.settle()
        assert (driver.state.settings.code, driver.state.coding.status) == (RELU, "idle")
    assert driver.reloaded().state.work.code_text == "def f(:"
    with pytest.raises(RuntimeError, match="Line 1: SyntaxError"):
        driver.call("code", "def f(:")
    checks = driver.call("code", RELU.replace("* 1.0", "* 2.0"))["checks"]
    assert [(each["function"], each["passed"]) for each in checks] == [
        ("activation", True),
        ("activation_slope", False),
    ]


@pytest.mark.parametrize("speed", [0.5, 1, 5, "max"])
def test_play_gives_the_same_at_any_speed(speed):
    driver = using(ALL, f"speed={speed}")
    driver.call("reset")
    driver.call("play")
    while driver.state.experiment.step < 20:
        assert driver.state.playing
        driver.tick()
        assert coding.is_up_to_date(driver.state) or not driver.state.experiment.step
    driver.call("pause")
    assert_same(driver.call("state"), after(Driver(), driver.state.experiment.step))


def test_the_pointer_reads_the_answer_of_the_code():
    driver = using("def linear(x, weights, biases):\n    return x[:, :1] + 0 * biases")
    driver.settle()
    row, prediction = driver.state.maps(driver.state.run).prediction_at(np.array([0.5, -0.3]))
    assert row == pytest.approx([0.5, -0.3], abs=0.03)
    assert prediction == pytest.approx(1 / (1 + np.exp(-row[0])))


def test_a_large_table_is_added_up_by_the_code():
    own, built_in = (
        using(TANH, "hidden=3&validation=10"),
        Driver("hidden=3&validation=10&activation=tanh&init=he"),
    )
    for each in (own, built_in):
        each.call("load", upload(flowers(3000)), None)
        assert each.state.run.problem.sampled
    assert_same(after(own, 10), after(built_in, 10))
    assert not own.state.figures(own.state.run).is_estimate


def test_a_host_runs_no_code_on_a_visitors_table_and_learns_nothing_from_its_own():
    driver = Driver()
    driver.send("environment", {"framed": True})
    driver.call("code", RELU, from_host=True)
    after(driver, 1)
    before = ran(driver)[-1]["run"]
    driver.call("load", upload(flowers()), None)
    for call in (("code", TANH), ("code", ""), ("set", {"code": TANH}), ("set", {"versus": {"code": TANH}})):
        with pytest.raises(RuntimeError, match="cannot run code on it"):
            driver.call(*call, from_host=True)
    after(driver, 1)
    on_the_table = ran(driver)[-1]["run"]
    driver.call("set", {"dataset": "xor"}, from_host=True)
    after(driver, 1)
    assert before != on_the_table and on_the_table not in driver.pool.guests
