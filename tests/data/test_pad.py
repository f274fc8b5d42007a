import numpy as np
import pytest

from nn_playground.data.pad import strokes_as_pixels
from nn_playground.data.problem import make_problem
from nn_playground.settings.schema import DEFAULTS
from nnlib import predict
from tests.bench import Bench
from tests.handwriting import drawings

MNIST = DEFAULTS.changed({"dataset": "mnist"})


def shape_of(images):
    """For each: the longer side of its ink, its centre of mass, and how much ink it has."""
    squares, ticks = images.reshape(-1, 28, 28), np.arange(28)
    ink, profiles = images.sum(axis=1), [squares.sum(axis=axis) for axis in (1, 2)]
    side = np.maximum(*((each > 0.25).sum(axis=1) for each in profiles))
    return side, np.array([each @ ticks / ink for each in profiles]), ink


def test_drawings_have_the_size_the_centre_and_the_ink_of_mnist():
    drawn = np.array([strokes_as_pixels(each) for form in drawings(2).values() for each in form])
    (side, centre, ink), real = shape_of(drawn), shape_of(make_problem(MNIST).test.x[:1000])
    assert abs(side - np.median(real[0])).max() <= 1
    assert real[1].min() - 0.1 < centre.min() < centre.max() < real[1].max() < real[1].min() + 1.1
    assert ink.mean() == pytest.approx(real[2].mean(), rel=0.15)


def test_size_place_slant_and_the_speed_of_the_hand_make_no_difference():
    seven = np.array([[0.0, 0], [6, 0], [4, 10]])
    slow_start = np.insert(seven, 1, np.linspace(seven[0], seven[1], 500), axis=0)
    for other in (40 + 17 * seven, seven @ [[1, 0], [-0.3, 1]], slow_start):
        np.testing.assert_allclose(strokes_as_pixels([other]), strokes_as_pixels([seven]), atol=0.1)


@pytest.mark.parametrize("points", [[(5, 5)], [(5, 5), (5, 5)], [(0, 3), (90, 3)], [(0, 3), (90, 9)]])
def test_a_dot_or_a_dash_stays_flat(points):
    image = strokes_as_pixels([np.array(points, float)]).reshape(28, 28)
    assert image.max() == 1 and image.min() == 0 and image.any(axis=1).sum() <= 5


def shares_read(drawn, seeds, steps=3000):
    """By form, for each seed, with the network that choosing MNIST brings."""
    images = {form: np.array([strokes_as_pixels(each) for each in drawn[form]]) for form in drawn}
    shares = {form: [] for form in drawn}
    for seed in seeds:
        bench = Bench(MNIST.changed({"seed": seed}))
        bench.advance(steps)
        [run] = bench.runs
        for form, x in images.items():
            shares[form].append(
                np.mean(predict(run.network, run.problem.encode(x)).argmax(1) == int(form[0]))
            )
    return shares


@pytest.mark.full
def test_nine_in_ten_drawings_of_each_digit_are_read():
    shares = shares_read(drawings(40), seeds=range(1, 6))
    for digit in "0123456789":
        assert np.mean([shares[form] for form in shares if form[0] == digit]) >= 0.9, digit
    assert [form for form in shares if form[0] in "147" and np.mean(shares[form]) < 0.9] == []
