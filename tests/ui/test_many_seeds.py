import statistics

import numpy as np
import pytest

from nn_playground.session.commands.settings import choose_dataset
from nn_playground.settings.schema import SWEEPS, TRAINING_KEYS
from nnlib import Recipe, State, evaluate, make_dataset, make_network, predict, train
from tests.driver import Driver, numbers
from tests.samples import experiment_on


def sweep(link):
    driver = Driver(link)
    driver.reveal("seeds", "sweep-plot", "sweep-values-plot", "sweep-fits")
    driver.click("sweep-run")
    driver.settle()
    return driver


def test_every_setting_of_training_can_be_varied_unless_it_is_the_task_the_seed_or_free_text():
    by_compare = {"hidden", "formula", "versus"}  # and as width, depth, or A against B
    others = {"dataset", "target", "drawn", "seed", "weight-seed", "weights", "cut"}
    assert set(TRAINING_KEYS) - set(SWEEPS) == by_compare | others


def test_the_usual_values_of_every_setting_give_different_runs():
    driver = Driver("points=20")
    driver.send("run", lambda: driver.session.do(choose_dataset, "drawn"))
    start = {"hidden": [3, 3], "compare": True, "versus": "lr:0.1", "sweep-seeds": 2, "sweep-steps": 2}
    driver.call("set", start)
    driver.reveal("seeds", "sweep-plot", "sweep-values-plot")
    for key in SWEEPS:
        data = {"standardize": "houses", "test-share": "drawn"}.get(key, "blobs")
        driver.call("set", {"dataset": data, "sweep": key})
        driver.click("sweep-run")
        driver.settle()
        done = driver.state.work.sweep
        assert (done.settings.sweep, done.done) == (key, done.total)
        assert len({row.label for row in done.rows}) == len(done.rows)
        assert len({row.outcomes[0].losses[-1] for row in done.rows}) > 1, key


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


def test_bias_variance_and_the_curve_of_errors_match_runs_made_one_by_one():
    link = "dataset=sine&noise=0.3&activation=tanh"
    driver = sweep(f"{link}&hidden=3,3&points=20&sweep=l2&sweep-values=0.1,0&sweep-seeds=3&sweep-steps=40")
    benches = [experiment_on(f"{link}&hidden=3,3&points=20&l2=0.1&seed={seed}") for seed in (1, 2, 3)]
    x = np.linspace(-1, 1, 2001)[:, None]
    for bench in benches:
        bench.advance(40)
    fits = np.array([predict(bench.runs[0].network, x) for bench in benches])
    parts = np.mean((fits.mean(axis=0) - np.sin(np.pi * x)) ** 2), fits.var(axis=0).mean()
    for each in (driver, driver.reloaded()):
        each.reveal("seeds", "sweep-values-plot", "sweep-fits")
        assert numbers(each.text("sweep-parts"))[-2:] == pytest.approx(parts, rel=0.05)
        medians = [line.data["y"][1] for _, line, _ in each.view("sweep-values-plot")._splits]
        assert medians == pytest.approx(np.median([bench.metrics[0].losses for bench in benches], axis=0))
