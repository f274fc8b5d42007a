"""What the three figures draw."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nn_playground.data.drawing import decode
from nn_playground.ui.cards.network.layout import arrange
from nn_playground.ui.toolkit.figures import round_ticks
from nn_playground.ui.toolkit.markup import fixed, number, percent, shortened, tag
from nn_playground.ui.toolkit.pictures import dataset_thumbnail
from nnlib import make_dataset
from tests import by_hand
from tests.driver import Driver, numbers


def blueness(pixels):
    """Above 0 where a pixel is bluer than it is red."""
    channels = np.ascontiguousarray(pixels)[..., None].view(np.uint8).astype(int)
    return channels[..., 2] - channels[..., 0]


def pixel_of(driver, x1, x2):
    figure = driver.view("prediction")._figure
    (left, top), (right, bottom) = figure.data_at(100, 100), figure.data_at(200, 200)
    return 100 + 100 * (x1 - left) / (right - left), 100 + 100 * (x2 - top) / (bottom - top)


def test_thumbnail_unit_maps_prediction_and_points_share_one_orientation():
    driver = Driver("dataset=blobs&hidden=1&activation=identity&weights=2-1-1:0,1,0,1,0")  # the output is x2
    x1, x2, unit, output = blueness(driver.view("network")._units.tiles.data["pixels"])
    [prediction] = blueness(driver.view("prediction")._map.data["pixels"])
    assert x1[:, -1].min() > 0 > x1[:, 0].max()
    for picture in (x2, unit, output, prediction):  # the first row is drawn at the bottom
        assert picture[-1].min() > 0 > picture[0].max()
    line = driver.view("prediction")._line.data
    assert np.nanmax(np.abs(line["y"])) < 1e-9
    points = driver.view("prediction")._points.data
    assert points["y"][np.array(points["marker"]) == "square"].mean() > 0.3
    x, y = make_dataset("blobs", points=140).train
    assert x[y[:, 0] == 1, 1].mean() > 0.3
    downs = [
        np.mean(numbers(path.split('"')[1].replace("M", " ").replace("h0", " "))[1::2])
        for path in str(dataset_thumbnail("blobs")).split("<path")[1:]
    ]
    assert downs[1] < 25 < downs[0]


def test_the_line_lies_where_the_probability_is_one_half():
    driver = Driver("activation=tanh")
    driver.call("step", 60)
    layers, line = driver.call("state")["layers"], driver.view("prediction")._line.data
    on_line = [point for point in zip(line["x"], line["y"], strict=True) if np.isfinite(point[0])]
    assert len(on_line) > 100
    assert max(abs(by_hand.sums(layers, "tanh", point)[-1][0]) for point in on_line) < 0.02


def test_dead_units_are_hatched_labelled_and_their_lines_greyed():
    driver = Driver("hidden=2&weights=2-2-1:1,0,1,0,0,-9,-1,2,0")
    view, grey = driver.view("network"), driver.page.frame.palette.rgba("faint")
    assert driver.text("network-status") == "1 of 2 units dead"
    assert len(view._marks._dead.data["x"]) == 1
    assert view._marks._words.data["text"].count("dead") == 1
    colours = (view._wires._lines.data["line_color"] >> 8 << 8).tolist()
    assert [colour == grey for colour in colours] == [False, False, True, True, False, True]
    assert (colours[0], colours[4]) == (
        driver.page.frame.palette.rgba("positive"),
        driver.page.frame.palette.rgba("negative"),
    )
    bars, x = view._units._bars.data, np.array(driver.call("data")["train"]["x"])
    assert (bars["x1"] - bars["x0"]) / view._diagram.size[2] == pytest.approx([(x[:, 0] > 0).mean(), 0])


def test_a_saturated_unit_gets_the_milder_mark():
    driver = Driver("hidden=2&activation=tanh&weights=2-2-1:1,0,1,0,0,-9,-1,2,0")
    marks = driver.view("network")._marks
    assert driver.text("network-status") == "1 of 2 units saturated"
    assert (len(marks._saturated.data["x"]), len(marks._dead.data["x"])) == (1, 0)


def test_the_largest_network_keeps_every_tile_and_says_which_lines_it_draws():
    driver = Driver(f"hidden={','.join(['64'] * 8)}")
    view = driver.view("network")
    assert len(view._units.tiles.data["pixels"]) == 2 + 512 + 1
    assert numbers(driver.text("network-lines")) == [
        len(view._wires._lines.data["x0"]),
        2 * 64 + 7 * 64 * 64 + 64,
    ]
    second = driver.metrics.run.network.layers[1].weights
    wiring, drawn = view._diagram.wiring, view._wires.shown
    chosen = [at.cell for at in map(wiring.weight, drawn) if at.layer == 1]
    assert min(abs(second[cell]) for cell in chosen) == np.sort(np.abs(second), axis=None)[-len(chosen)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.integers(1, 7),
    st.lists(st.integers(1, 64) | st.integers(65, 256), max_size=8),
    st.integers(1, 6),
    st.integers(640, 1400),
    st.integers(380, 900),
)
def test_tiles_stay_inside_the_figure_and_never_overlap(inputs, hidden, outputs, width, height):
    columns, _ = arrange((inputs, *hidden, outputs), width, height, 13.5, 31)
    for column in columns:
        assert column.size >= (6 if len(column.x) <= 64 else 3)
        assert column.x.min() - column.size / 2 >= 0 and column.x.max() + column.size / 2 <= width
        assert column.y.min() - column.size / 2 >= 18 and column.y.max() + column.size / 2 <= height
        apart = np.maximum(np.abs(column.x[:, None] - column.x), np.abs(column.y[:, None] - column.y))
        assert (apart + np.eye(len(column.x)) * 999).min() > column.size
    for before, after in itertools.pairwise(columns):
        assert before.x.max() + before.size / 2 < after.x.min() - after.size / 2


def test_hovering_gives_values_that_follow_training():
    driver = Driver("hidden=1&activation=tanh")
    _, hidden, output = driver.view("network")._diagram.columns
    for _ in range(2):
        driver.send(
            "network:pointer", "hover", (hidden.x[0] + output.x[0]) / 2, (hidden.y[0] + output.y[0]) / 2
        )
        driver.call("step", 5)
        layers = driver.call("state")["layers"]
        assert numbers(driver.text("network-tooltip"))[0] == pytest.approx(
            layers[1]["weights"][0][0], abs=1e-4
        )
    driver.send("network:pointer", "hover", output.x[0], output.y[0])
    p, x1, x2, bias = numbers(driver.text("network-tooltip"))
    assert (x1, x2, bias) == (0, 0, pytest.approx(layers[1]["biases"][0], abs=1e-4))
    assert [p] == pytest.approx(
        by_hand.predictions("binary", by_hand.sums(layers, "tanh", [0, 0])[-1]), abs=1e-3
    )
    driver.send("network:pointer", "leave", 0, 0)
    assert not driver.visible("network-tooltip")


def test_clicking_a_spare_input_switches_it_but_never_the_last_one_off():
    driver = Driver("inputs=x1&all-inputs=1")
    for feature, expected in [
        ("product", ("x1", "product")),
        ("x1", ("product",)),
        ("product", ("product",)),
    ]:
        driver.send("network:input", feature)
        assert driver.state.settings.inputs == expected
    assert "at least one input" in driver.text("notices")


def test_along_a_line_the_units_parts_add_up_to_the_curve():
    driver = Driver("dataset=sine&hidden=4&activation=tanh")
    driver.call("step", 30)
    view, layers = driver.view("prediction"), driver.call("state")["layers"]
    x, curve = view._line.data["x"][:-1], view._line.data["y"][:-1]
    assert curve == pytest.approx([by_hand.sums(layers, "tanh", [each])[-1][0] for each in x])
    assert view._parts.data["y"].reshape(4, -1)[:, :-1].sum(axis=0) + layers[1]["biases"][0] == pytest.approx(
        curve
    )


def test_houses_are_a_slice_in_real_units_and_say_so():
    driver = Driver("dataset=houses&hidden=&weights=4-1:0,0,0,1,0")  # the price follows wealth alone
    assert "slice over 2 of 4 inputs" in driver.text("prediction-note")
    assert 40 <= driver.view("prediction")._points.data["x"].min() < 45
    assert np.ptp(blueness(driver.view("prediction")._map.data["pixels"])) == 0
    driver.enter("slice-1", 3)
    [picture] = blueness(driver.view("prediction")._map.data["pixels"])
    assert picture[-1].min() > picture[0].max()


def test_painting_erasing_and_undoing_while_training_goes_on():
    driver = Driver("dataset=drawn&classes=3&play=1")
    driver.reveal("drawing")
    driver.tick(2)
    assert "Draw some points" in driver.text("notices")
    driver.send("drawing:pen", "2")
    for phase, x1 in [("down", -0.5), ("move", 0.5), ("up", 0.5), ("move", 1.0)]:
        driver.send("prediction:pointer", phase, *pixel_of(driver, x1, 0.25))
    stroke = decode(driver.state.settings.drawn)
    assert len(stroke.x) == 19
    assert (set(stroke.labels), set(stroke.x[:, 1]), stroke.x[0, 0]) == ({2}, {0.25}, -0.5)
    driver.click("play")
    driver.tick(5)
    driver.send("drawing:pen", "eraser")
    driver.send("prediction:pointer", "down", *pixel_of(driver, -0.52, 0.25))
    driver.tick(5)
    assert (len(driver.call("data")["train"]["x"]), driver.state.experiment.step) == (17, 10)
    driver.send("transport:shortcut", "undo")
    assert Driver(driver.call("link")).call("data")["train"]["x"] == stroke.x.tolist()


def test_drawing_starts_from_the_points_on_screen():
    driver = Driver("dataset=circles&points=50")
    before = driver.call("data")
    driver.enter("dataset", "drawn")
    after = driver.call("data")
    assert np.abs(np.array(after["test"]["x"]) - before["test"]["x"]).max() <= 0.0005
    assert after["train"]["y"] == before["train"]["y"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (number(0.012345), "0.0123"),
        (number(-1234.5), "−1,234"),
        (number(2.5e-9, 2), "2.5e−9"),
        (number(float("nan")), "–"),
        (fixed(-0.00002), "−2.0e−5"),
        (percent(0.9999), "99.9%"),
        (percent(1), "100%"),
        (tag("p", "<b>", title='"x'), '<p title="&#34;x">&lt;b&gt;</p>'),
    ],
)
def test_numbers_and_text_as_shown(text, expected):
    assert text == expected


@settings(derandomize=True)
@given(st.floats(-1e4, 1e4), st.floats(1e-3, 1e5), st.integers(1, 8))
def test_an_axis_has_at_least_two_ticks_and_all_lie_on_it(low, span, most):
    ticks = round_ticks(low, low + span, most)
    assert low - 1e-6 * span <= ticks[0] < ticks[-1] <= low + span * (1 + 1e-6)


@pytest.mark.parametrize(
    ("name", "short"),
    [("measurement_12", "measure…12"), ("measurement", "measureme…"), ("width_2031", "width_2031")],
)
def test_a_shortened_name_keeps_its_number(name, short):
    assert shortened(name, 10) == short
