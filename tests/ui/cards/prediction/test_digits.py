import numpy as np
import pytest

from nn_playground.analysis.images import misread, unit_images
from nn_playground.data.digits import strokes_as_pixels
from nn_playground.files.run_file import read_run, write_run
from nn_playground.jobs import finish
from nn_playground.settings.schema import TABS
from nnlib import predict
from tests.driver import Driver, numbers
from tests.samples import OPTIONS, experiment_on, flowers, upload


def arc(x, y, across, down, start, end):
    angles = np.radians(np.linspace(start, end, 20))
    return np.column_stack([x + across * np.cos(angles), y - down * np.sin(angles)]).tolist()


# In a box that is 6 wide and 10 high, with y downwards.
HANDWRITING = [
    [arc(3, 5, 3, 5, 90, 450)],
    [[(3, 0), (3, 10)]],
    [[*arc(3, 2.5, 2.7, 2.5, 160, -40), (0.3, 10), (6, 10)]],
    [arc(2.7, 2.4, 2.7, 2.4, 150, -90) + arc(2.7, 7.4, 3.2, 2.6, 90, -150)],
    [[(3.5, 0), (0, 6.5), (6, 6.5)], [(4.5, 2), (4, 10)]],
    [[(5.5, 0), (1, 0), (0.6, 4.4), *arc(2.8, 7, 3, 3, 120, -150)]],
    [arc(4.5, 7, 4.3, 7, 95, 180) + arc(3, 7.4, 2.8, 2.6, 180, 530)],
    [[(0, 0), (6, 0), (2, 10)], [(1.5, 5), (6, 5)]],
    [arc(3, 2.4, 2.4, 2.4, -90, 270) + arc(3, 7.4, 2.7, 2.6, 90, -270)],
    [arc(3, 2.7, 2.7, 2.7, 0, 360) + arc(2.6, 6.5, 3.1, 3.5, 0, -130)],
]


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


@pytest.mark.parametrize(
    ("size", "place", "slant"), [(1, 0, 0), (9, 130, 0.1), (25, 10, -0.05), ((14, 9), 40, 0)]
)
def test_handwriting_is_read_at_any_size_and_place(trained, size, place, slant):
    run, lean = trained.runs[0], np.array([[1, 0], [-slant, 1]])
    images = [
        strokes_as_pixels([place + np.array(each) @ lean * size for each in digit]) for digit in HANDWRITING
    ]
    assert predict(run.network, run.problem.encode(np.array(images))).argmax(axis=1).tolist() == list(
        range(10)
    )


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


def draw(driver, digit):
    for stroke in HANDWRITING[digit]:
        for index, (x, y) in enumerate(stroke):
            driver.frame(("digit:pointer", "move" if index else "down", 30 + 12 * x, 20 + 12 * y))
        driver.frame(("digit:pointer", "up", 0, 0))


@pytest.mark.parametrize(
    "options", ["hidden=32", f"hidden=6,6&compare=1&validation=20&{OPTIONS[-1]}", "hidden=&split=100"]
)
def test_a_drawn_digit_reaches_every_view_and_outlasts_a_reload(options):
    driver = Driver(f"dataset=digits&{options}")
    driver.call("step", 20)
    driver.reveal("digit", "chances", "misread", size=(200, 200))
    draw(driver, 0)
    driver.send("digit:clear")
    draw(driver, 4)
    expected = strokes_as_pixels([np.array(each, float) for each in HANDWRITING[4]])
    np.testing.assert_allclose(driver.reloaded().state.image, expected)
    driver.reveal(*TABS.keys() - {"none", "compare"}, "network-b")
    driver.select(layer=0, unit=1)
    driver.call("set", {"phase": "backward"})
    np.testing.assert_allclose(driver.state.probe.place, expected)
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
