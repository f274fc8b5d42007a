import numpy as np
import pytest

from nn_playground.analysis.landscape import mirrored, path_of
from nnlib import evaluate, forward
from tests.driver import Driver, numbers
from tests.samples import OPTIONS, experiment_on

LINE = "dataset=line&hidden=&optimizer=sgd&batch=full&points=50&lr=0.8&weights=1-1:0,3"


def opened(link, steps=0):
    driver = Driver(f"tab=landscape&{link}")
    driver.reveal("landscape", size=(400, 300))
    driver.call("step", steps) if steps else None
    driver.settle()
    return driver


def points(driver):
    return (np.ravel(driver.call("data")["train"][part]) for part in "xy")


def drawn_path(driver, which=0):
    data = driver.view("landscape")._paths[which][0].data
    return np.column_stack([data["x"], data["y"]])


def test_the_surface_of_a_line_is_its_squared_error_with_the_penalty():
    driver = opened(f"{LINE}&l2=0.1")
    (x, y), surface = points(driver), driver.state.surface
    weights, biases = np.meshgrid(*surface.ticks)
    errors = weights[..., None] * x + biases[..., None] - y
    np.testing.assert_allclose(surface.losses, (errors**2).mean(axis=-1) + 0.05 * (weights**2 + biases**2))
    assert surface.losses.shape == (161, 161)


def test_the_path_is_that_of_gradient_descent_by_hand():
    driver = opened(LINE, 12)
    (x, y), path = points(driver), [np.array([0.0, 3.0])]
    for _ in range(12):
        error = path[-1][0] * x + path[-1][1] - y
        path.append(path[-1] - 0.8 * 2 * np.array([np.mean(error * x), np.mean(error)]))
    np.testing.assert_allclose(drawn_path(driver), path)


def test_a_drag_moves_both_starts_keeps_the_map_still_and_is_one_undo():
    driver = opened(f"{LINE}&compare=1&versus=lr:0.1", 12)
    window, figure, before = driver.state.surface.window, driver.view("landscape")._figure, drawn_path(driver)
    driver.frame(("gesture",))
    for phase, place in (("down", (1, 1)), ("move", (3, 2)), ("move", (4, -1))):
        driver.frame(("landscape:pointer", phase, *figure.pixel_at(*place)))
    driver.settle()
    for which in (0, 1):
        assert (drawn_path(driver, which)[0].tolist(), len(drawn_path(driver, which))) == ([4, -1], 13)
    assert driver.state.surface.window is window
    driver.send("transport:shortcut", "undo")
    np.testing.assert_array_equal(drawn_path(driver), before)


def test_a_path_that_diverges_is_said_to_leave_the_map():
    driver = opened(LINE.replace("lr=0.8", "lr=1.5"), 8)
    assert "The path has left the map." in driver.text("landscape-note")


@pytest.mark.parametrize(("rate", "leaves"), [(0.026, False), (0.033, True)])
def test_the_far_line_has_a_narrow_valley_that_takes_only_a_small_rate(rate, leaves):
    driver = opened(f"{LINE}&dataset=line-far&points=200&lr={rate}", 12)
    assert ("The path has left the map." in driver.text("landscape-note")) == leaves
    truth = driver.view("prediction")._truth.data
    assert [truth[axis][end] for axis in "xy" for end in (0, -1)] == [0, 10, 1, 21]


def test_a_slice_varies_the_two_chosen_parameters():
    driver = opened("hidden=3&points=30&landscape=slice&landscape-axes=2,11", 20)
    surface, run = driver.state.surface, driver.state.run
    parameters = run.network.parameters.copy()
    parameters[[1, 10]] = surface.ticks[0][5], surface.ticks[1][30]
    loss = evaluate(run.network.with_parameters(parameters), run.problem.train).loss
    assert surface.losses[30, 5] == pytest.approx(loss)
    driver.enter("landscape-up", 1)
    driver.settle()
    assert driver.state.surface.subject.chosen == (10, 1)


def test_the_first_slice_of_the_digits_is_not_flat():
    losses = opened("dataset=digits&hidden=&split=10").state.surface.losses
    assert min(np.ptp(losses[20]), np.ptp(losses[:, 20])) > 0.01


def test_the_plane_of_the_path_holds_the_share_that_it_names():
    driver = opened("hidden=3&points=30", 30)
    path = path_of(driver.state.experiment, 0)
    sizes = np.linalg.svd(path - path[-1], compute_uv=False) ** 2
    [share] = numbers(driver.text("landscape-note").partition("It holds")[2])
    assert share == pytest.approx(100 * sizes[:2].sum() / sizes.sum(), abs=0.06)
    directions = driver.state.surface.directions
    np.testing.assert_allclose(directions @ directions.T, np.eye(2), atol=1e-6)


@pytest.mark.parametrize("options", ["", *OPTIONS])
def test_reversed_units_compute_the_same_function(options):
    experiment = experiment_on(f"hidden=3,3&points=20&{options}")
    experiment.advance(5)
    network, x = experiment.runs[0].network, experiment.runs[0].problem.train.x
    assert not np.allclose(mirrored(network).parameters, network.parameters)
    np.testing.assert_allclose(forward(mirrored(network), x).logits, forward(network, x).logits)


@pytest.mark.parametrize("options", ["", OPTIONS[-1]])
@pytest.mark.parametrize("kind", ["start", "pair"])
def test_a_line_ends_at_the_losses_of_its_two_networks(kind, options):
    driver = opened(f"hidden=3,3&points=20&compare=1&versus=lr:0.1&landscape={kind}&{options}", 20)
    a, b = (record.losses[:, 1] for record in driver.state.experiment.records)
    surface = driver.state.surface
    ends = (a[0], a[-1]) if kind == "start" else (a[-1], b[-1])
    assert np.interp([0, 1], surface.ticks[0], surface.losses) == pytest.approx(ends)


def test_only_a_loss_that_is_not_convex_is_called_so():
    trained = opened("dataset=xor-clusters&hidden=2&activation=tanh&points=40&landscape=mirror", 200)
    assert "not convex" in trained.text("landscape-note")
    assert "not convex" not in opened(f"{LINE}&landscape=start", 20).text("landscape-note")


def test_it_follows_play_and_every_change_and_goes_with_its_tab():
    driver = opened("hidden=3&points=30&keep=1")
    driver.click("play")
    for change in ({}, {"hidden": [5]}, {"dataset": "drawn"}, {"dataset": "houses"}, {"compare": True}):
        driver.call("set", change | {"play": True})
        driver.tick(4)
    driver.call("pause")
    driver.settle()
    assert driver.state.surface.run is driver.state.run
    driver.send("landscape:line")
    driver.settle()
    assert driver.state.surface.subject.kind == "whole"
    driver.call("set", {"tab": "none"})
    driver.settle()
    assert driver.state.surface is None


@pytest.mark.parametrize("versus", ["activation:tanh", "norm:batch", "gated:1", "residual:1"])
def test_what_only_hidden_layers_have_leaves_both_paths_on_a_lines_surface(versus):
    driver = opened(f"{LINE}&compare=1&versus={versus}", 5)
    assert len(drawn_path(driver, 1)) == 6
    np.testing.assert_allclose(drawn_path(driver, 1), drawn_path(driver, 0))
    assert "another landscape" not in driver.text("landscape-note")


@pytest.mark.parametrize(
    ("link", "reason"),
    [(f"{LINE}&versus=l2:0.1", "penalties"), ("hidden=2&versus=activation:tanh", "activation")],
)
def test_a_path_that_is_not_drawn_has_a_reason(link, reason):
    note = opened(f"{link}&compare=1", 5).text("landscape-note")
    assert note.endswith(f"B’s path lies on another landscape, as the two differ in their {reason}.")
