"""What the lesson `universal` says, step by step, and attempts to refute it."""

import numpy as np
import pytest
from pytest import approx

from nnlib import predict
from tests.seeds import losses, rates_for, refuted_by, runs, says
from tests.student import trained


def test_three_ramps_make_a_bump(learn):
    student = learn("universal", 1)
    student.type(student.answer)
    x = np.array([[-1], [-0.4], [0], [0.4], [1]])
    assert predict(student.a.run.network, x)[:, 0] == approx([0, 0, 1, 0, 0])


def test_width_buys_a_closer_fit(learn):
    student = learn("universal", 2)
    student.reads("below 0.003", "Here five units are enough")
    ends = [trained(student.scene, 1000, hidden=[width]).test.loss for width in (1, 4, 16)]
    assert ends == sorted(ends, reverse=True)
    student.set("width", 5)
    student.play(limit=1000)


def test_a_jump_cannot_be_matched_everywhere(learn):
    student = learn("universal", 3)
    student.reads("from −0.7 to 0.7")
    student.play()
    assert set(student.a.examples.y[:, 0]) == {-0.7, 0.7}
    x = np.linspace(-1, 1, 20_000)[:, None]
    errors = np.abs(predict(student.a.run.network, x) - 0.7 * np.sign(x))
    assert np.median(errors) < 0.1 < 0.69 < errors.max()
    assert student.answer == "No"


@pytest.mark.full
def test_the_width_that_fits_a_sine_depends_on_the_start():
    scene = says("universal", 2, "From other start weights, training may need more")

    def fits(width, steps, init):
        return (losses(scene, steps, hidden=[width], init=init) < 0.003).sum()

    assert fits(5, 5000, "pytorch") < 5
    assert fits(8, 1000, "he") == approx(9, abs=1)
    assert fits(8, 1000, "pytorch") == 0
    assert min(fits(64, 2000, "he"), fits(64, 2000, "pytorch")) >= 8


@pytest.mark.full
def test_more_corners_follow_the_wave_better():
    def claim(scene, steps):
        few, some = (
            min(np.median(losses(scene, steps, seeds=5, hidden=[width], lr=rate)) for rate in rates)
            for width, rates in ((2, rates_for(scene)), (32, rates_for(scene, [0.3])))
        )
        return some < few / 3

    assert not refuted_by(claim, says("universal", 2, "follow a bend better"), 1000)


@pytest.mark.full
def test_weights_exist_that_come_as_close_as_you_like():
    """Corners at even distances, with the changes of slope as the output's weights."""
    scene = says("universal", 2, "there are weights that come as close to it as you like")
    errors = []
    for width in (4, 16, 64):
        corners = np.linspace(-1, 1, width + 1)
        heights = np.sin(np.pi * corners)
        bends = np.diff(np.diff(heights) / np.diff(corners), prepend=0)
        weights = ",".join(map(str, [*np.ones(width), *-corners[:-1], *bends, heights[0]]))
        errors.append(losses(scene, 0, hidden=[width], weights=f"1-{width}-1:{weights}").max())
    assert errors[2] < errors[1] / 100 < errors[0] / 10_000


@pytest.mark.full
def test_no_training_matches_a_jump():
    def claim(scene, steps):
        x = np.linspace(-1, 1, 20_000)[:, None]
        misses = (predict(run.network, x) - 0.7 * np.sign(x) for run in runs(scene, steps, seeds=3))
        return all(np.abs(miss).max() > 0.65 for miss in misses)

    assert not refuted_by(claim, says("universal", 3, "it must pass through all the values"), 1000)
