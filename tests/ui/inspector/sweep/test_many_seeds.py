import statistics

import numpy as np
import pytest

from nn_playground.analysis.sweep import best_possible
from nn_playground.session.commands.settings import choose_dataset
from nn_playground.settings.schema import SWEEPS, TRAINING_KEYS
from nn_playground.training.sweep import parse_values
from nnlib import Recipe, State, evaluate, make_dataset, make_network, predict, train
from tests.driver import Driver, numbers
from tests.samples import experiment_on, upload


def sweep(link):
    driver = Driver(link)
    driver.reveal("seeds", "sweep-plot", "sweep-values-plot", "sweep-fits")
    driver.click("sweep-run")
    driver.settle()
    return driver


def test_every_setting_of_training_can_be_varied_unless_it_is_made_by_hand():
    assert set(TRAINING_KEYS) - set(SWEEPS) == {
        "drawn",
        "weights",
        "cut",
        "code",
        "shapes",
        "versus",
    }  # the last as A against B


def test_the_usual_values_of_every_setting_give_different_runs():
    driver = Driver("points=20")
    driver.send("run", lambda: driver.session.do(choose_dataset, "drawn"))
    start = {"hidden": [3, 3], "compare": True, "versus": "lr:0.1", "sweep-seeds": 2, "sweep-steps": 2}
    driver.call("set", start)
    driver.reveal("seeds", "sweep-plot", "sweep-values-plot")
    for key in SWEEPS:
        needed = {
            "standardize": {"dataset": "houses"},
            "test-share": {"dataset": "drawn"},
            "images": {"dataset": "mnist"},
            "target": {"dataset": "curve"},
            "formula": {"activation": "custom"},
            "patience": {"validation": 50, "noise": 0.5, "sweep-steps": 300},
            "stop-loss": {"sweep-steps": 30},
        }
        usual = {"dataset": "blobs", "activation": "relu", "validation": 0, "sweep-steps": 2, "sweep": key}
        driver.call("set", usual | needed.get(key, {}))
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
    assert driver.view("seeds")._plot.medians[1].data["y"][-1] == pytest.approx(statistics.median(losses))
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
        medians = [line.data["y"][1] for line in each.view("sweep-values-plot")._plot.medians]
        assert medians == pytest.approx(np.median([bench.metrics[0].losses for bench in benches], axis=0))


def replayed(driver, row, seed):
    driver.send("seeds:replay", str(row), str(seed))
    driver.settle()
    return driver.call("state")


def test_after_a_replay_the_next_sweep_trains_what_the_page_shows():
    driver = sweep("points=20&sweep=width&sweep-values=8,32&sweep-seeds=2&sweep-steps=5")
    replayed(driver, 1, 2)
    assert driver.text("sweep-stale") == ""
    driver.enter("sweep", "lr")
    driver.click("sweep-run")
    driver.settle()
    rows = driver.state.work.sweep.rows
    assert {(row.settings.hidden, row.outcomes[0].seed) for row in rows} == {((32, 32), 2)}


WILD = "dataset=plane&points=20&activation=identity&optimizer=sgd&compare=1&sweep-seeds=1&sweep-steps=60"


@pytest.mark.parametrize(
    ("link", "row"),
    [
        ("versus=lr:10&sweep=compare", 0),
        ("lr=10&versus=lr:0.03&sweep=compare", 1),
        ("versus=lr:10&sweep=batch&sweep-values=4", 0),
    ],
)
def test_a_replay_runs_to_its_end_although_the_other_network_diverges(link, row):
    driver = sweep(f"{WILD}&{link}")
    [outcome], state = driver.state.work.sweep.rows[row].outcomes, replayed(driver, row, 1)
    assert (state["step"], state["testLoss"]) == (60, pytest.approx(outcome.losses[-1]))
    assert "Compare is now off" in driver.text("notices")


def test_results_are_outdated_by_another_set_up_but_not_by_other_seeds():
    driver = sweep("points=20&sweep-values=relu&sweep-seeds=2&sweep-steps=5")
    driver.call("set", {"weight-seed": 2, "seed": 2})
    assert driver.text("sweep-stale") == ""
    driver.call("set", {"gated": True, "stop-loss": 0.5})
    assert driver.text("sweep-stale") == "These results are for runs set to “not gated, stop at loss 0”."


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize(
    "wish", ["validation=40&patience=20", "validation=40&patience=110", "stop-loss=0.2", "stop-loss=9"]
)
def test_each_run_ends_where_play_would_have_stopped_it(wish, seeds):
    link = f"points=30&noise=0.3&hidden=6&{wish}"
    driver = sweep(f"{link}&sweep-values=relu&sweep-seeds={seeds}&sweep-steps=400").reloaded()
    for outcome in driver.state.work.sweep.rows[0].outcomes:
        played = Driver(f"{link}&seed={outcome.seed}&speed=max&stop=400")
        played.call("play")
        played.settle()
        for state in (played.call("state"), replayed(driver, 0, outcome.seed)):
            assert state["step"] == outcome.step < 400
            assert (state["trainLoss"], state["testLoss"], state["testAccuracy"]) == pytest.approx(
                (outcome.train_loss, outcome.losses[-1], outcome.score)
            )


def test_datasets_of_every_kind_can_stand_side_by_side():
    link = "points=40&sweep-seeds=2&sweep-steps=20"
    driver = sweep(f"{link}&sweep=dataset&sweep-values=xor,sine,digits,houses").reloaded()
    driver.reveal("seeds", "sweep-plot", "sweep-fits")
    assert "test R² or test accuracy" in driver.text("sweep-table")
    assert list(driver.widget("sweep-row").options) == ["Sine wave"]
    for index, row in enumerate(driver.state.work.sweep.rows):
        alone = experiment_on(f"{link}&dataset={row.value}&seed=2")
        alone.advance(20)
        loss = pytest.approx(row.outcomes[1].losses[-1])
        assert alone.metrics[0].losses[1] == loss == replayed(driver, index, 2)["testLoss"]


@pytest.mark.parametrize(("name", "reason"), [("table", "first choose it"), ("drawn", "needs both")])
def test_a_dataset_that_is_not_at_hand_is_refused(name, reason):
    driver = sweep(f"sweep=dataset&sweep-values=xor,{name}")
    assert reason in driver.text("notices") and driver.state.work.sweep is None


def test_values_can_be_lists_and_formulas():
    assert parse_values("hidden", "4+4, 8, 2 3") == ((4, 4), (8,), (2, 3))
    assert parse_values("formula", "maximum(sin(z), 0), z + 1") == ("maximum(sin(z), 0)", "z + 1")


def test_a_goal_that_noise_puts_out_of_reach_is_not_counted_as_failed():
    driver = sweep("dataset=xor&hidden=1&sweep=noise&sweep-values=0.05,0.3&sweep-seeds=2&sweep-steps=5")
    clear, noisy = driver.text("sweep-table").split("noise 0.3")
    # By symmetry, nothing beats the quadrant in which a point has landed.
    x, y = make_dataset("xor", 100_000, noise=0.3).train
    best = 100 * np.mean((x.prod(axis=1) < 0) == y[:, 0])
    assert "0 of 2" in clear and "of 2" not in noisy
    assert numbers(noisy.partition("out of reach at best ≈")[2])[0] == pytest.approx(best, abs=2)


@pytest.mark.parametrize(("name", "variance"), [("sine", 1 / 2), ("plane", 1.2**2 / 6)])
def test_the_best_possible_fit_leaves_the_noise(name, variance):
    driver = sweep(f"dataset={name}&noise=0.3&sweep-values=relu&sweep-seeds=1&sweep-steps=1")
    [row] = driver.state.work.sweep.rows
    assert best_possible(row) == pytest.approx(variance / (variance + 0.09), abs=0.02)
    assert "out of reach" in driver.text("sweep-table")


def test_a_table_that_no_run_solves_counts_no_failures():
    driver = Driver("sweep-values=relu&sweep-seeds=2&sweep-steps=5")
    driver.call(
        "load", upload("x,y\n" + "".join(f"{row / 7},{row * row % 37 / 9}\n" for row in range(60))), "y"
    )
    driver.reveal("seeds")
    driver.click("sweep-run")
    driver.settle()
    assert "of 2" not in driver.text("sweep-table") and "may not allow it" in driver.text("sweep-note")
