import re

import numpy as np
import pytest

from nn_playground.analysis.images import misread, unit_images
from nn_playground.data.pad import strokes_as_pixels
from nn_playground.files.run_file import read_run, write_run
from nn_playground.jobs import finish
from nn_playground.settings.schema import TABS
from nn_playground.ui.toolkit.images import ink_pixels
from nnlib import predict
from tests.driver import Driver, numbers
from tests.handwriting import drawings
from tests.samples import OPTIONS, experiment_on, flowers, upload


@pytest.fixture(scope="module")
def trained():
    experiment = experiment_on("dataset=digits&hidden=32")
    experiment.advance(1000)
    return experiment


def test_the_digits_are_all_there_and_are_learned(trained):
    problem = trained.runs[0].problem
    counts = np.vstack([problem.train.y, problem.test.y]).sum(axis=0)
    assert counts.tolist() == [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]
    assert trained.metrics[0].test.accuracy > 0.95
    by_default = experiment_on("dataset=digits")
    by_default.advance(500)
    assert by_default.metrics[0].test.accuracy > 0.92
    assert sum(layer.dead.sum() for layer in by_default.metrics[0].health) <= 1


def test_the_pictures_and_the_mistakes_match_a_calculation_by_hand(trained):
    metrics, run = trained.metrics[0], trained.runs[0]
    (w1, b1), (w2, b2) = run.network.layers
    train, test = run.problem.real.train, run.problem.real.test

    def logits(x):
        return np.maximum(0, (x - train.x.mean(axis=0)) @ w1.T + b1) @ w2.T + b2

    np.testing.assert_allclose(unit_images(metrics, 0)[5], w1[5] / abs(w1[5]).max())
    np.testing.assert_allclose(
        unit_images(metrics, 1)[3], train.x[np.argsort(logits(train.x)[:, 3])[-20:]].mean(axis=0)
    )
    assert misread(metrics).tolist() == np.flatnonzero(logits(test.x).argmax(1) != test.y.argmax(1)).tolist()
    saved = finish(read_run(finish(write_run(trained.state.experiment, trained.settings)).encode()))
    assert not saved.altered


def draw(driver, form):
    """On a pad of 240 pixels. Returns the strokes."""
    [strokes] = drawings(1)[form]
    for stroke in strokes:
        driver.frame(*(("digit:pointer", "move" if at else "down", x, y) for at, (x, y) in enumerate(stroke)))
        driver.frame(("digit:pointer", "up", 0, 0))
    return strokes


def opened(link):
    driver = Driver(link)
    driver.reveal("digit", "chances", "misread", size=(240, 240))
    driver.call("step", 20)
    return driver


def test_the_corner_shows_what_the_network_sees():
    driver = opened("dataset=mnist&hidden=")
    draw(driver, "7 crossed")
    corner = driver.view("digit")._image.data
    shown = corner["pixels"][0, ::-1][:: len(corner["pixels"][0]) // 28, :: len(corner["pixels"][0]) // 28]
    assert corner["width"] < 0.5 and driver.shown["digit-pad", "data-strokes"]
    assert np.array_equal(shown.ravel(), ink_pixels(driver.page.frame.palette, driver.state.image))


@pytest.mark.parametrize(("dataset", "noun"), [("digits", "digit"), ("fashion", "picture")])
def test_without_a_pen_the_keys_and_the_mistakes_choose_test_pictures(dataset, noun):
    driver = opened(f"dataset={dataset}&hidden=")
    problem = driver.state.run.problem
    (x, y), names = problem.real.test, problem.real.outputs
    draw(driver, "7 plain")
    assert driver.state.selection.place is None and not driver.visible("digit-clear")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
        driver.send("digit:key", key)
    assert np.array_equal(driver.state.image, x[1])
    assert driver.last("announce")[0].startswith(f"Test {noun} 2 ({names[y[1].argmax()]}) is read as")
    row, words = re.search(
        r'digit:show (\d+)" aria-label="Show: (.*?)"', driver.html("misread-buttons")
    ).groups()
    driver.send("digit:show", row)
    read = predict(driver.state.run.network, problem.encode(driver.state.image[None])).argmax()
    assert words == f"read as {names[read]}, not {names[y[int(row)].argmax()]}"


@pytest.mark.parametrize(
    "options", ["hidden=32", f"hidden=6,6&compare=1&validation=20&{OPTIONS[-1]}", "hidden=&images=100"]
)
def test_a_drawn_digit_reaches_every_view_and_outlasts_a_reload(options):
    driver = opened(f"dataset=mnist&{options}")
    draw(driver, "0 oval")
    driver.send("digit:clear")
    expected = strokes_as_pixels(draw(driver, "4 open"))
    np.testing.assert_allclose(driver.reloaded().state.image, expected, atol=1e-9)
    driver.reveal(*TABS.keys() - {"none", "compare"}, "network-b")
    driver.select(layer=0, unit=1)
    driver.call("set", {"phase": "backward"})
    np.testing.assert_allclose(driver.state.probe.place, expected, atol=1e-9)
    driver.send("digit:key", "ArrowRight")
    assert driver.last("announce")[0].startswith("Training digit 2")
    driver.call("set", {"dataset": "moons", "phase": "none"})
    assert (driver.visible("digits"), driver.visible("prediction-maps")) == (False, True)


def test_a_wide_table_shows_its_answers_and_the_inputs_that_matter():
    rows = np.random.default_rng(1).normal(size=(400, 3))
    text = "a,b,c,price\n" + "\n".join(f"{a:.3f},{b:.3f},{c:.3f},{3 * b + c:.3f}" for a, b, c in rows)
    driver = Driver("hidden=&batch=full&optimizer=sgd&lr=0.3")
    driver.call("load", upload(text, "prices.csv"), "price")
    driver.reveal("table-answers", "table-fit", "importance")
    driver.call("step", 100)
    driver.settle()
    # Shuffling an input adds twice its share of the target's variance.
    assert driver.state.importance.rises == pytest.approx([0, 1.8, 0.2], rel=0.3, abs=1e-3)
    assert numbers(driver.text("importance-note")) == [80]
    assert (driver.visible("table-fit"), driver.visible("prediction-maps")) == (True, False)
    driver.send("cards:map")
    assert (driver.visible("table-answers"), driver.visible("prediction-maps")) == (False, True)


def test_a_table_of_classes_shows_its_confusion_matrix():
    driver = Driver()
    driver.call("load", upload(flowers()), None)
    driver.reveal("table-answers", "confusion")
    drawn = driver.view("table-answers")._counts.data
    assert sum(map(int, drawn["text"])) == len(driver.call("data")["test"]["x"])


def percentages(driver):
    """A list for each column of them, from the left."""
    labels, columns = driver.view("digit")._labels.data, {}
    for x, text in zip(labels["x"], labels["text"], strict=True):
        if text.endswith("%"):
            columns.setdefault(x, []).append(int(text[:-1]))
    return [columns[x] for x in sorted(columns)]


def test_a_comparison_gives_each_network_its_own_percentages_and_a_blank_square_gets_none():
    driver = Driver("dataset=digits&compare=1&versus=lr:0.0001")
    driver.reveal("digit", "chances", "misread", size=(200, 200))
    driver.call("step", 60)
    for run, shown in zip(driver.state.experiment.runs, percentages(driver), strict=True):
        assert shown == pytest.approx(100 * predict(run.network, run.problem.train.x[:1])[0], abs=0.5)
    driver.select(which=1)
    assert driver.text("misread-count").startswith("B: ")
    driver.send("digit:clear")
    assert percentages(driver) == []
    assert driver.shown["digit", "aria-label"].startswith("The square is blank.")
