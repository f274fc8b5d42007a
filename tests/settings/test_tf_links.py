import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_playground.data.problem import make_problem
from nn_playground.settings.links import read_link, write_link
from nn_playground.settings.schema import DEFAULTS
from nn_playground.settings.tf_links import is_tf_link
from tests.bench import Bench
from tests.nnlib.cases import QUICK

CIRCLES = (
    "#activation=tanh&batchSize=10&dataset=circle&learningRate=0.03&noise=0&networkShape=4,2&seed=0.31415"
    "&percTrainData=50&x=true&y=true&problem=classification"
)
BLOBS = (
    "#activation=sigmoid&dataset=gauss&networkShape=&seed=0.2&problem=classification"
    "&numHiddenLayers_hide=true&activation_hide=true"
)
PLANE = "#dataset=circle&regDataset=reg-plane&problem=regression&networkShape=&noise=25"
SQUARES = "#activation=relu&dataset=circle&networkShape=&x=false&y=false&xSquared=true&ySquared=true"
LINEAR_XOR = (
    "#activation=linear&dataset=xor&networkShape=1&x=true&y=true"
    "&xTimesY=true&xTimesY_hide=true&goalTestLoss=0.3"
)
ZERO_SPIRAL = "#dataset=spiral&networkShape=5,5&regularizationRate=0.01&noise=70&initZero=true&hideText=true"
EVERY_INPUT = "xSquared=true&ySquared=true&xTimesY=true&sinX=true&sinY=true"


def opened(extra):
    """The settings and the one notice of a link with the default shape."""
    settings, (notice,) = read_link(f"#networkShape=4,2&{extra}")
    return settings, notice


def after_2500_steps(link):
    """Test accuracy, or R² for regression."""
    experiment = Bench(read_link(link).settings)
    experiment.advance(2500)
    reading = experiment.metrics[0]
    loss, accuracy = reading.test
    return 1 - loss / reading.test_examples.y.var() if accuracy is None else accuracy


@pytest.mark.parametrize(
    ("link", "expected", "low", "high"),
    [
        (CIRCLES, {"dataset": "circles", "hidden": (4, 2), "activation": "tanh", "split": 50}, 0.95, 1),
        (BLOBS, {"dataset": "blobs", "hidden": (), "hide": ("depth", "activation")}, 0.95, 1),
        (PLANE, {"dataset": "plane", "hidden": (), "points": 600}, 0.9, 0.98),
        (SQUARES, {"inputs": ("x1-squared", "x2-squared"), "hidden": ()}, 0.95, 1),
        (LINEAR_XOR, {"activation": "identity", "inputs": ("x1", "x2"), "hidden": (1,)}, 0, 0.7),
        (ZERO_SPIRAL, {"dataset": "spirals", "l1": 0, "l2": 0, "noise": 0.081, "init": "zero"}, 0, 0.6),
    ],
    ids=["circles", "blobs", "plane", "squares", "linear xor", "zero spiral"],
)
def test_course_links_open_as_the_same_exercise(link, expected, low, high):
    settings, (notice,) = read_link("https://playground.tensorflow.org/" + link)
    assert {key: settings[key] for key in expected} == expected
    assert "TensorFlow Playground" in notice
    assert "using" not in notice
    assert read_link(write_link(settings).fragment) == (settings, [])
    assert low <= after_2500_steps(link) <= high


# The bounds lie around what TensorFlow Playground's own rules reach in as many steps.
@pytest.mark.parametrize(
    ("exercise", "low", "high"),
    [
        ("dataset=xor&activation=relu&networkShape=4&learningRate=0.003", 0.9, 1),
        ("dataset=xor&activation=relu&networkShape=3&learningRate=0.01&noise=35", 0.75, 0.92),
        ("dataset=xor&activation=sigmoid&networkShape=4&learningRate=0.1", 0.85, 1),
        ("dataset=xor&activation=sigmoid&networkShape=4,2&learningRate=0.003", 0, 0.7),
        ("dataset=xor&activation=linear&networkShape=&xTimesY=true", 0.95, 1),
        ("activation=relu&networkShape=4&learningRate=1", 0.9, 1),
        ("activation=relu&networkShape=8,8&learningRate=0.00001", 0, 0.7),
        ("activation=relu&networkShape=6&regularization=L2&regularizationRate=0.1", 0.95, 1),
        ("activation=relu&networkShape=6&regularization=L1&regularizationRate=0.3", 0, 0.7),
        (f"dataset=spiral&networkShape=8,8,8&learningRate=0.1&{EVERY_INPUT}", 0.85, 1),
        ("dataset=spiral&activation=relu&networkShape=3,2&learningRate=0.1&noise=80", 0, 0.7),
        ("dataset=gauss&networkShape=&noise=50", 0.88, 0.96),
        ("problem=regression&networkShape=&learningRate=0.1", 0.99, 1),
        ("problem=regression&regDataset=reg-gauss&networkShape=", -0.2, 0.1),
    ],
)
def test_what_learns_there_learns_here_and_what_cannot_cannot(exercise, low, high):
    assert low <= np.median([after_2500_steps(f"#{exercise}&seed=0.{n}") for n in (1, 2, 3)]) <= high


def test_a_regression_rate_that_blows_up_there_diverges_here():
    experiment = Bench(read_link("#problem=regression&networkShape=&learningRate=0.3").settings)
    experiment.advance(2500)
    assert "diverged" in experiment.failure


@pytest.mark.parametrize("key", ["networkShape", "learningRate", "xTimesY", "problem", "noise_hide"])
def test_it_is_recognised_by_any_key_that_only_it_has(key):
    assert is_tf_link({key: ""})
    assert is_tf_link({key: "", "v": "2"}) == (key == "networkShape")
    assert not is_tf_link({"dataset": "xor", "activation": "tanh"})


def test_missing_and_empty_keys_take_its_defaults_not_ours():
    settings, notice = opened("")
    assert settings == read_link(CIRCLES).settings.changed({"seed": DEFAULTS.seed})
    assert opened("activation=&noise=&seed=&x=") == (settings, notice)
    assert (settings.optimizer, settings.batch, settings.noise) == ("sgd", 10, 0)
    assert not settings.test_points
    problem = make_problem(settings)
    assert len(problem.train.x) == len(problem.test.x) == 250
    assert 4.8 < np.abs(problem.train.x).max() <= 5


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("percTrainData=10", {"points": 50, "split": 10}),
        ("showTestData=true&discretize=true", {"test-points": True, "threshold": True}),
        ("sinY=true&x=false&cosX=true&collectStats=true&tutorial=a", {"inputs": ("x2", "sin-x2")}),
        ("problem=regression&learningRate=0.1", {"lr": 0.05}),
        ("problem=regression&regularization=L1&regularizationRate=0.1", {"l1": 0.2, "l2": 0}),
        ("problem=regression&regularization=L2&regularizationRate=0.1", {"l1": 0, "l2": 0.2}),
        ("problem=regression&dataset=xor®Dataset=reg-gauss®ularization=L2", {"dataset": "bumps"}),
        ("theme=dark&layout=compact&play=1&v=1", {"theme": "dark", "layout": "compact", "play": True}),
        ("optimizer=adam&lr=0.01&learningRate=3", {"optimizer": "adam", "lr": 0.01}),
    ],
)
def test_single_keys(extra, expected):
    settings, notice = opened(extra)
    assert {key: settings[key] for key in expected} == expected
    assert "using" not in notice


def test_any_string_is_a_seed():
    seeds = [opened(f"seed={seed}")[0].seed for seed in ("0.2", "0.02", "0.20", "42", "héllo", "0.2")]
    assert len(set(seeds)) == 5
    assert seeds[0] == seeds[-1]


@pytest.mark.parametrize(
    ("keys", "extra", "hidden"),
    [
        ("playButton stepButton resetButton", "", "play step reset"),
        ("dataset percTrainData noise", "", "dataset split noise"),
        ("learningRate batchSize", "", "lr batch"),
        ("showTestData discretize", "", "test-points threshold"),
        ("regularizationRate", "regularization=L2", "l1 l2"),
        ("regularization", "regularization=L2", "l1"),
        ("regularization", "", "l1 l2"),
        ("xSquared ySquared xTimesY sinX sinY", "", "inputs"),
        ("sinX problem nonsense", "noise_hide=false", ""),
        ("noise", "hide=share,noise", "noise share"),
    ],
)
def test_hidden_controls(keys, extra, hidden):
    settings, _ = opened("&".join([extra, *(f"{key}_hide=true" for key in keys.split())]))
    assert settings.hide == tuple(hidden.split())


@pytest.mark.parametrize(
    "bad",
    [
        *("activation=<b>", "dataset=moon", "regDataset=x", "problem=3", "noise=-1", "percTrainData=101"),
        *("learningRate=NaN", "batchSize=0", "regularization=L3", "regularizationRate=1e999", "x=maybe"),
        *("networkShape=4,0", "networkShape=" + "2," * 50, "hide=everything"),
    ],
)
def test_a_bad_value_costs_only_its_own_key_and_is_named(bad):
    settings, notice = opened(f"discretize=true&noise_hide=true&{bad}")
    assert settings == opened("discretize=true&noise_hide=true")[0]
    assert f" {bad.partition('=')[0]}: “" in notice


@pytest.mark.parametrize("extra", ["x=false&y=false", "x_hide=true&y_hide=true"])
def test_with_no_input_left_the_two_coordinates_are_used(extra):
    settings, notice = opened(extra)
    assert settings.inputs == ("x1", "x2")
    assert "no input" in notice


def test_the_notice_gives_the_numbers_that_changed():
    settings, notice = opened("noise=25&regularization=L2&regularizationRate=0.01")
    assert f"learning rate 0.03 became {settings.lr}" in notice
    assert f"L2 rate 0.01 became {settings.l2}" in notice
    assert f"noise 25% became {settings.noise}" in notice
    assert "learning rate" not in opened("lr=0.5")[1]


KEYS = "networkShape problem dataset regDataset noise learningRate regularization regularizationRate seed"
WORDS = "regression gauss spiral reg-gauss L1 L2 0 10 100 1e-320 -0 8,8 ®"


@QUICK
@given(
    st.dictionaries(
        st.sampled_from(KEYS.split()),
        st.sampled_from(WORDS.split()) | st.text("019.,-e=%<é"),
    )
)
def test_any_values_open_with_exactly_one_notice(fields):
    settings, notice = opened("&".join(f"{key}={value}" for key, value in fields.items()))
    assert len(notice) < 2000
    assert Bench(settings).step == 0
