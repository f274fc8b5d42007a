"""What the lesson `capacity` says."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.analysis.sweep import bias_and_variance
from nnlib import predict
from tests.seeds import (
    INITS,
    rates_for,
    refuted_by,
    runs,
    says,
)
from tests.student import scene_of

INPUTS = np.linspace(-0.99, 0.99, 100)[:, None]


def parts(scene, steps=2000, **options):
    """The squared bias and the variance of ten fits of the wave."""
    fits = np.array([predict(run.network, INPUTS) for run in runs(scene, steps, **options)])
    return np.array([np.mean((fits.mean(axis=0) - np.sin(np.pi * INPUTS)) ** 2), fits.var(axis=0).mean()])


def test_one_unit_cannot_follow_the_wave(learn):
    student = learn("capacity", 1)
    student.reads("With three units")
    student.play()
    assert not student.reached and student.answer == "No"
    student.set("width", 3)
    student.play()


def test_one_unit_has_a_large_bias(learn):
    student = learn("capacity", 2)
    student.reads("about 0.08")
    assert bias_and_variance(student.sweep()["1"]).squared_bias == approx(0.08, abs=0.005)


@pytest.mark.full
def test_the_bias_of_one_unit_survives_all_training_and_more_points():
    says("capacity", 4, "Its squared bias stays")

    def stays(scene, steps):
        return (
            min(parts(scene, steps, lr=rate, points=200)[0] for rate in rates_for(scene, (0.3, 1, 3))) > 0.05
        )

    scene = says("capacity", 1, "no learning rate cures it")
    assert not refuted_by(stays, scene, 2000)
    assert parts(scene, lr=0.3, points=200)[0] > 0.05


def test_many_units_have_a_large_variance(learn):
    student = learn("capacity", 3)
    student.reads("3 units give the smallest total")
    one, three, many = map(bias_and_variance, student.sweep().values())
    assert many.variance > three.variance > one.variance and student.answer == "64 units"
    assert many.squared_bias < one.squared_bias / 5
    assert sum(three) < min(sum(one), sum(many))


@pytest.mark.full
def test_more_points_lower_the_variance(learn):
    student = learn("capacity", 4)
    student.reads("less than a third")
    few, many = map(bias_and_variance, student.sweep().values())
    assert many.variance < few.variance / 3 and few.squared_bias < 0.01
    assert student.answer == "The variance"


@pytest.mark.full
def test_the_error_of_many_units_is_variance_which_more_points_lower():
    says("capacity", 4, "less than a third")
    scene = says("capacity", 3, "most of the error is variance")

    def holds(scene, steps):
        scene = scene.changed({"lr": min(scene.lr, 0.03)})  # SGD diverges with 64 units at 0.1.
        one, many = parts(scene, steps), parts(scene, steps, hidden=[64])
        more_points = parts(scene, steps, hidden=[64], points=200)
        return one[0] > one[1] and many[1] > 2 * many[0] and many[0] < one[0] and more_points[1] < many[1] / 3

    assert not refuted_by(holds, scene, 2000)
    for init in INITS[1:]:
        one, many = (parts(scene, hidden=[width], init=init) for width in (1, 64))
        assert many[0] < one[0] / 3 and many[1] > 2 * one[1]


@pytest.mark.full
def test_no_width_is_always_the_best(learn):
    student = learn("capacity", 5)
    student.reads(
        "0.11 for one unit, 0.06 for 3 units and 0.09 for 64", "0.3, 0.12 and 0.08", "one unit wins"
    )
    relu = list(map(bias_and_variance, student.sweep().values()))
    assert list(map(sum, relu)) == approx([0.3, 0.12, 0.08], rel=0.04) and student.answer == "No"
    assert relu[2].variance < relu[0].variance

    def totals(steps, **changes):
        return [
            parts(scene_of("capacity", 3), steps, hidden=[width], **changes).sum() for width in (1, 3, 64)
        ]

    assert totals(2000) == approx([0.11, 0.06, 0.09], abs=0.006)
    assert np.argmin(totals(10_000)) == 0
    assert np.argmin(totals(2000, optimizer="momentum")) == 2
