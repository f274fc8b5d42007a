"""What the lesson `normalization` says."""

import pytest
from pytest import approx

from nn_playground.analysis.summaries import gradient_sizes
from nn_playground.training.run import start
from nnlib import forward
from nnlib.network import forward_in_training
from tests.seeds import INITS, first_over_last, refuted_by, says, scores, solved
from tests.student import trained


def test_batch_norm_keeps_the_gradient(learn):
    student = learn("normalization", 1)
    student.reads("two new parameters", "no longer vanishes")
    count = len(student.a.run.network.parameters)
    assert first_over_last(student.a) < 0.01
    student.set("norm", "batch")
    assert len(student.a.run.network.parameters) == count + 2 * 8 * 16
    student.play()
    assert first_over_last(student.a) > 0.1


@pytest.mark.full
def test_batch_norm_standardises_each_units_sums():
    scene = says("normalization", 1, "about 2,000 times smaller", "32 weighted sums", "start at 1 and 0")
    says("normalization", 1, "bar is at 0.007")
    first, *_, last = gradient_sizes(trained(scene, 0))
    assert (last, last / first) == approx((0.007, 2000), rel=0.1)
    run = start(scene.changed({"norm": "batch"}))
    for values in forward_in_training(run.network, run.problem.train.x[: scene.batch], ()).values[:-1]:
        sums = values["normalized"]
        assert sums.shape == (32, 16) and sums.mean(axis=0) == approx(0, abs=1e-9)
        assert sums.std(axis=0) == approx(1, abs=0.02)


@pytest.mark.full
def test_batch_norm_needs_a_batch(learn):
    student = learn("normalization", 2)
    student.play()
    assert student.a.test.accuracy < 0.7 and student.answer == "No"
    student.set("batch", 32)
    student.play_again()


@pytest.mark.full
def test_a_batch_of_two_always_fails():
    def fails(scene, steps):
        return all(scores(scene, steps, seeds=5, lr=scene.lr * by).max() < 0.85 for by in (0.1, 1, 3))

    assert not refuted_by(fails, says("normalization", 2, "each rate and each optimizer that we tried"), 500)


def test_layer_norm_takes_each_point_alone(learn):
    student = learn("normalization", 3)
    student.set("norm", "layer")
    student.play()
    sums = forward(student.a.run.network, student.a.examples.x[:1]).values[0]["normalized"]
    assert (sums.size, sums.mean(), sums.std(), student.answer) == (16, approx(0), approx(1, abs=1e-3), "No")


def test_skips_keep_the_gradient(learn):
    student = learn("normalization", 4)
    student.reads("over 100 times as large")
    before = gradient_sizes(student.a)[0]
    student.set("residual", True)
    assert gradient_sizes(student.a)[0] > 100 * before
    student.play()


@pytest.mark.full
def test_only_runs_with_a_norm_are_solved(learn):
    student = learn("normalization", 5)
    student.reads("no run is solved", "most runs are solved")
    plain, *normed = (row.solved for row in student.sweep().values())
    assert plain == 0 and min(normed) >= 3


@pytest.mark.full
@pytest.mark.parametrize("repair", [{"norm": "batch"}, {"norm": "layer"}, {"residual": 1}])
def test_each_repair_works_from_every_start(repair):
    scene = says("normalization", 5, "The same is true with skip connections").changed(repair)
    assert not refuted_by(lambda scene, steps: solved(scene, steps) >= 7, scene, 400)


@pytest.mark.full
def test_sgd_needs_a_repair_or_a_good_start():
    scene = says("normalization", 5, "higher learning rates and longer training do not help", "He")
    assert not any(solved(scene, 2000, lr=rate) for rate in (0.03, 0.1, 0.3, 1))
    assert solved(scene, 400, init="he") == 10


@pytest.mark.full
def test_adam_needs_no_repair(learn):
    student = learn("normalization", 6)
    student.reads("with every seed, in about 60 steps")
    sgd, adam = student.sweep().values()
    assert (sgd.solved, adam.solved, adam.median_steps, student.answer) == (0, 5, approx(60, abs=10), "Yes")
    for init in INITS:
        assert solved(student.scene, 400, optimizer="adam", init=init) == 10
