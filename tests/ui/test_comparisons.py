"""Compare and Many seeds."""

import statistics

import pytest

from nnlib import Recipe, State, evaluate, make_dataset, make_network, train
from tests.driver import Driver, numbers


def test_each_compared_network_trains_as_it_would_alone_from_the_same_weights():
    driver = Driver("seed=5")
    driver.send("transport:compare")
    driver.reveal("network-b", "prediction-b", "compare")
    assert (driver.text("network-name"), driver.text("network-b-name")) == ("A: ReLU", "B: Tanh")
    assert "same data, batches, starting weights" in driver.text("second-note")
    reopened = Driver(driver.call("link"))
    for each in (driver, reopened):
        each.call("step", 40)
    for index, link in enumerate(["seed=5", "seed=5&activation=tanh&init=he"]):
        alone = Driver(link)
        alone.call("step", 40)
        for each in (driver, reopened):
            assert (
                each.state.experiment.runs[index].network.parameters.tolist()
                == alone.metrics.run.network.parameters.tolist()
            )
    assert driver.text("train-loss-b") == alone.text("train-loss")


def test_match_parameters_sizes_wide_against_deep():
    driver = Driver("hidden=8,8,8&compare=1")
    driver.reveal("compare")
    driver.click("second-match")
    assert driver.state.settings.second.hidden == (44,)
    assert driver.text("second-summary") == "177 parameters; A has 177"
    assert "starting weights" not in driver.text("second-note")


def test_an_edit_to_one_network_leaves_the_other_alone():
    driver = Driver("compare=1&versus=lr:0.1&hidden=2")
    driver.reveal("parameters")
    first, second = (run.network.parameters[0] for run in driver.state.experiment.runs)
    for which, expected in [(0, [7, second]), (1, [7, 7])]:
        driver.select(which=which)
        driver.send("parameters:choose", "0", "0", "0")
        driver.enter("parameter-value", "7")
        for each in (driver, Driver(driver.call("link"))):
            assert [run.network.parameters[0] for run in each.state.experiment.runs] == expected
    assert first == second


def sweep(link):
    driver = Driver(link)
    driver.reveal("seeds", "sweep-plot")
    driver.click("sweep-run")
    driver.settle()
    return driver


def test_the_table_matches_runs_of_nnlib_and_a_row_opens_its_middle_run():
    driver = sweep("dataset=xor&hidden=4&sweep=width&sweep-values=1,8&sweep-seeds=3&sweep-steps=200&seed=4")
    accuracies, solved_at, losses = [], [], []
    for seed in (4, 5, 6):
        data = make_dataset("xor", seed=seed)
        state, scores = State(make_network([2, 8, 1], data.head, seed=seed)), {}
        for _ in range(20):
            state = train(state, data.train, Recipe(seed=seed), 10)
            scores[state.step] = evaluate(state.network, data.test)
        accuracies.append(100 * scores[200].accuracy)
        losses.append(scores[200].loss)
        solved_at += [step for step, score in scores.items() if score.accuracy >= 0.95][:1]
    narrow, wide = driver.text("sweep-table").split("8 units")
    assert "1 unit 0 of 3" in narrow
    seed = 4 + sorted(range(3), key=lambda run: (accuracies[run], -losses[run]))[1]
    expected = [
        len(solved_at),
        3,
        statistics.median(solved_at),
        statistics.median(accuracies),
        seed,
        min(accuracies),
        max(accuracies),
    ]
    assert numbers(wide)[:7] == pytest.approx(expected, abs=0.06)
    assert driver.view("seeds")._medians[1].data["y"][-1] == pytest.approx(statistics.median(losses))
    driver.send("seeds:replay", "1", str(seed))
    driver.settle()
    state = driver.call("state")
    assert (state["step"], state["testLoss"]) == (200, pytest.approx(losses[seed - 4]))
    driver.send("seeds:csv")
    *_, text = next(command for command in driver.commands if command[0] == "download")
    assert f"8 units,3,{len(solved_at)}," in text


@pytest.mark.parametrize("key", ["activation", "width", "depth", "init", "optimizer", "lr", "batch"])
def test_every_setting_can_be_swept(key):
    driver = sweep(f"sweep={key}&sweep-seeds=1&sweep-steps=3&dataset=houses&points=20")
    rows = driver.state.work.sweep.rows
    assert len({row.outcomes[0].losses[-1] for row in rows}) >= 3
    assert "test R²" in driver.text("sweep-table")


def test_runs_that_diverge_are_counted_and_leave_no_nan():
    driver = sweep(
        "dataset=plane&optimizer=sgd&batch=1&activation=identity&sweep=lr&sweep-values=0.01,10&sweep-seeds=2&sweep-steps=100"
    )
    assert "rate 10 0 of 2 2 diverged – diverged seed 1 – –" in driver.text("sweep-table")


def test_a_sweep_can_be_cancelled_and_leaves_the_run_on_screen():
    driver = Driver("sweep-seeds=100&sweep-steps=20")
    driver.call("step", 9)
    driver.reveal("seeds")
    driver.click("sweep-run")
    while not driver.state.work.sweep.done:
        driver.tick()
    driver.click("sweep-run")
    assert driver.frame(tick=True) != "soon"
    assert "Stopped after" in driver.text("sweep-note")
    assert driver.state.experiment.step == 9


def test_bad_sweep_values_are_refused_in_place():
    driver = Driver()
    driver.reveal("seeds")
    driver.enter("sweep-values", "relu,rellu")
    assert "“rellu” is not one of" in driver.text("sweep-values-error")
    assert driver.state.settings.sweep_values == ""


@pytest.mark.parametrize(
    ("control", "refused", "allowed"), [("depth", "8,8,8", (4, 8)), ("width", "4,8", (8, 8, 8))]
)
def test_a_lock_holds_against_every_other_way_to_the_setting(control, refused, allowed):
    driver = Driver(f"lock={control},activation&sweep-seeds=1&sweep-steps=2")
    driver.send("sidebar:more")
    driver.enter("hidden", refused)
    assert f"needs {control.capitalize()}, which this page keeps fixed" in driver.text("hidden-error")
    driver.enter("hidden", ",".join(map(str, allowed)))
    driver.reveal("seeds", "compare")
    driver.click("sweep-run")
    driver.settle()
    driver.send("seeds:replay", "0", "1")
    assert "Replaying that run needs Activation" in driver.text("notices")
    driver.send("transport:compare")
    assert driver.widget("second-match").disabled
    assert [(run.settings.hidden, run.settings.activation) for run in driver.state.experiment.runs] == [
        (allowed, "relu")
    ] * 2


@pytest.mark.parametrize(("tab", "afterwards"), [("parameters", "parameters"), ("compare", "none")])
def test_ending_a_comparison_keeps_any_tab_that_remains(tab, afterwards):
    driver = Driver(f"compare=1&tab={tab}")
    driver.send("transport:compare")
    assert (driver.state.settings.compare, driver.state.settings.tab) == (False, afterwards)
