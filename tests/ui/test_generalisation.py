import numpy as np
import pytest

from nn_playground.files.run_file import write_run
from nn_playground.jobs import finish
from nn_playground.settings.schema import SWEEPS
from nnlib import evaluate, predict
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


def swept(link, driver=None):
    driver = driver or Driver()
    driver.send("link", f"hidden=3,3&points=20&{link}")
    driver.reveal("seeds", "sweep-plot", "sweep-values-plot", "sweep-fits")
    driver.click("sweep-run")
    driver.settle()
    return driver


def test_every_setting_can_be_varied_with_its_usual_values():
    driver = Driver()
    for key in SWEEPS:
        data = "houses" if key == "standardize" else "blobs"
        sweep = swept(
            f"dataset={data}&compare=1&sweep={key}&sweep-seeds=2&sweep-steps=2", driver
        ).state.work.sweep
        assert (sweep.settings.sweep, sweep.done) == (key, sweep.total)
        assert len({row.label for row in sweep.rows}) == len(sweep.rows) > 1


def test_bias_variance_and_the_curve_of_errors_match_runs_made_one_by_one():
    link = "dataset=sine&noise=0.3&activation=tanh"
    driver = swept(f"{link}&sweep=l2&sweep-values=0.1,0&sweep-seeds=3&sweep-steps=40")
    benches = [experiment_on(f"{link}&hidden=3,3&points=20&l2=0.1&seed={seed}") for seed in (1, 2, 3)]
    x = np.linspace(-1, 1, 2001)[:, None]
    for bench in benches:
        bench.advance(40)
    fits = np.array([predict(bench.runs[0].network, x) for bench in benches])
    parts = np.mean((fits.mean(axis=0) - np.sin(np.pi * x)) ** 2), fits.var(axis=0).mean()
    for each in (driver, driver.reloaded()):
        each.reveal("seeds", "sweep-values-plot", "sweep-fits")
        assert numbers(each.text("sweep-parts")) == pytest.approx(parts, rel=0.05)
        medians = [line.data["y"][1] for _, line, _ in each.view("sweep-values-plot")._splits]
        assert medians == pytest.approx(np.median([bench.metrics[0].losses for bench in benches], axis=0))


def test_the_histogram_and_the_update_ratios_match_the_weights():
    driver = Driver("hidden=&dataset=blobs&classes=3&weights=2-3:0.001,-0.005,1,2,-2,0.5,9,9,9")
    driver.reveal("gradients", "histogram", "update-ratios")
    assert numbers(driver.text("histogram-count"))[:2] == [2, 6]
    assert np.flatnonzero(driver.view("histogram")._bars[0].data["top"]).tolist() == [0, 10, 13, 15, 20]
    [ratio], before = (
        driver.view("gradients")._updates.bars.data["top"],
        np.array(layers(driver)[0]["weights"]),
    )
    driver.call("step", 1)
    assert ratio == pytest.approx(
        np.linalg.norm(layers(driver)[0]["weights"] - before) / np.linalg.norm(before)
    )
