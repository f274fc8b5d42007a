import numpy as np
import pytest

from nn_playground.files.run_file import write_run
from nn_playground.jobs import finish
from nnlib import evaluate
from tests.driver import Driver, numbers
from tests.samples import experiment_on, upload

OVERFITS = "dataset=plane&points=40&noise=0.3&hidden=16,16&lr=0.01&validation=30"


def layers(driver):
    return driver.call("state")["layers"]


def played(link):
    driver = Driver(link)
    driver.click("play")
    driver.settle()
    return driver


def test_validation_points_are_taken_from_the_training_points_and_never_trained_on():
    whole, held = (experiment_on(f"dataset=houses&points=40&validation={share}").runs[0] for share in (0, 25))
    problem = held.problem
    np.testing.assert_array_equal(
        np.vstack([problem.real.train.x, problem.held_out.x]), whole.problem.real.train.x
    )
    assert (len(problem.train.x), len(problem.validation.x), len(problem.test.x)) == (30, 10, 40)
    np.testing.assert_allclose(problem.train.x.mean(axis=0), 0, atol=1e-12)


def test_validation_points_are_drawn_with_a_dot_even_without_the_test_points():
    driver = Driver("points=20&validation=30&test-points=0")
    view = driver.view("prediction")
    dots = np.column_stack([view._held_out.data[axis] for axis in "xy"])
    np.testing.assert_array_equal(dots, driver.state.run.problem.held_out.x)
    assert (len(dots), len(view._points.data["x"])) == (6, 20)
    assert "validation points" in driver.text("prediction-key")
    driver.call("set", {"validation": 0})
    assert (view._held_out.data, "validation" in driver.text("prediction-key")) == ({}, False)


def test_the_button_returns_exactly_to_the_best_step_also_after_a_reload_and_from_a_run_file():
    bench, losses = experiment_on(OVERFITS), []
    for _ in range(96):
        losses.append(evaluate(bench.runs[0].network, bench.runs[0].problem.validation).loss)
        bench.advance(1)
    driver, fresh, from_file = Driver(OVERFITS), Driver(OVERFITS), Driver()
    driver.call("step", 600)
    assert numbers(driver.text("best-step")) == [np.argmin(losses)]
    fresh.call("step", int(np.argmin(losses)))
    from_file.send(
        "files:run-file", *upload(finish(write_run(driver.state.experiment, driver.state.settings)))
    )
    from_file.settle()
    for each in (driver.reloaded(), from_file, driver):
        each.send("loss:best")
        each.settle()
        assert (layers(each), each.text("best-step")[:2]) == (layers(fresh), "At")


@pytest.mark.parametrize("wish", ["patience=100", "stop-loss=0.02"])
def test_training_stops_by_itself_at_the_same_step_at_any_speed(wish):
    slow, *others = (played(f"{OVERFITS}&{wish}&speed={speed}") for speed in (3, 50, "max"))
    assert [(layers(each), each.text("notices")) for each in others] == [
        (layers(slow), slow.text("notices"))
    ] * 2
    if "patience" in wish:
        assert slow.text("best-step").startswith("At the best step")
    else:
        assert slow.call("state")["trainLoss"] <= 0.02


def test_the_noise_floor_is_the_loss_of_the_true_curve():
    driver = Driver("dataset=curve&target=x*x&noise=0.3&points=2000")
    x, y = (np.ravel(driver.call("data")["test"][part]) for part in "xy")
    assert numbers(driver.text("loss-guides")) == pytest.approx([np.mean((y - x * x) ** 2)], rel=0.1)
    drawn = driver.view("prediction")._truth.data
    np.testing.assert_allclose(drawn["y"], drawn["x"] ** 2)
    driver.call("set", {"dataset": "moons"})
    assert (driver.text("loss-guides"), driver.view("prediction")._truth.data) == ("", {})


def test_the_histogram_and_the_update_ratios_match_the_weights():
    driver = Driver("hidden=&dataset=blobs&classes=3&weights=2-3:0.001,-0.005,1,2,-2,0.5,9,9,9")
    driver.reveal("gradients", "histogram", "update-ratios")
    assert numbers(driver.text("histogram-count"))[:2] == [2, 6]
    assert np.flatnonzero(driver.view("histogram")._bars[0].data["top"]).tolist() == [0, 15, 19, 23, 30]
    [ratio], before = (
        driver.view("gradients")._updates.bars.data["top"],
        np.array(layers(driver)[0]["weights"]),
    )
    driver.call("step", 1)
    assert ratio == pytest.approx(
        np.linalg.norm(layers(driver)[0]["weights"] - before) / np.linalg.norm(before)
    )


def test_the_histogram_counts_both_compared_networks():
    driver = Driver("hidden=3&compare=1&versus=init:zero")
    driver.reveal("histogram")
    assert [bars.data["top"].sum() for bars in driver.view("histogram")._bars] == [9, 9]
    assert driver.text("histogram-count").count("9 of 9 are within 0.01 of 0 (B") == 1
