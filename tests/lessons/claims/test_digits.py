"""What the lesson `digits` says."""

import numpy as np
import pytest

from nn_playground.data.pad import strokes_as_pixels
from nn_playground.training.run import start
from nnlib import State, predict
from nnlib.extras.recording import fast_step
from tests.handwriting import drawings
from tests.seeds import rates_for, refuted_by, says

pytestmark = pytest.mark.full


def network_after(scene, steps, **changes):
    run = start(scene.changed(changes))
    state = State(run.network)
    for _ in range(steps):
        state = fast_step(state, run.problem.train, run.recipe)
    return run.at(state)


def accuracy(run, split="test"):
    x, y = getattr(run.problem, split)
    return np.mean(predict(run.network, x[:2000]).argmax(axis=1) == y[:2000].argmax(axis=1))


def test_nine_in_ten_digits_need_no_hidden_layer(learn):
    student = learn("digits", 1)
    student.reads("10,000 for training and 2,000", "about 90% right, with 7,850", "fewer of the training")
    student.play()
    student.settle()
    problem = student.a.run.problem
    assert (len(problem.train.x), len(problem.test.x), len(student.a.run.network.parameters)) == (
        10_000,
        2000,
        7850,
    )
    for run in (student.a.run, *(network_after(student.scene, 1000, seed=seed) for seed in (2, 3))):
        assert accuracy(run, "train") < accuracy(run) == pytest.approx(0.9, abs=0.015)
    assert student.answer == "About 90%"


def test_the_weights_for_zero_are_a_ring_and_unused_pixels_fade(learn):
    distance = np.hypot(*(np.indices((28, 28)) - 14)).ravel()
    student = learn("digits", 2)
    student.reads("a blue ring", "weights of unused pixels towards 0")
    unused = ~student.a.run.problem.train.x[:].any(axis=0)

    def holds(run):
        weights, at_first = run.network.layers[0].weights, start(run.settings).network.layers[0].weights
        fades = np.abs(weights[:, unused]).mean() < 0.9 * np.abs(at_first[:, unused]).mean()
        return fades and weights[0, distance < 2].max() < 0 < weights[0, abs(distance - 7) < 1].mean()

    student.play()
    student.settle()
    assert holds(student.a.run) and student.answer == "Orange"
    assert not refuted_by(lambda scene, steps: holds(network_after(scene, steps, seed=2)), student.scene, 500)


def test_rows_are_true_digits(learn):
    student = learn("digits", 3)
    student.frame(rested=True)
    student.settle()
    x, y = student.a.run.problem.test
    row = np.bincount(predict(student.a.run.network, x[:]).argmax(axis=1)[y[:, 8] == 1], minlength=10)
    assert " ".join(map(str, [8, *row])) in student.text("output-table")
    assert row[1] > 0 and student.answer == "An 8 that was read as a 1"


def test_a_hidden_layer_helps(learn):
    student = learn("digits", 4)
    student.reads("25,450 parameters", "about 90%")
    assert len(student.a.run.network.parameters) == 25_450
    assert [row.middle.score for row in student.sweep().values()] == pytest.approx([0.9, 0.95], abs=0.015)
    assert student.answer == "About 95%"


def test_a_hidden_layer_removes_a_third_of_the_mistakes_at_the_best_rates():
    def helps(scene, steps):
        def mistakes(hidden, factors):
            rates = rates_for(scene, factors)
            return 1 - max(
                accuracy(network_after(scene, steps, hidden=hidden, lr=lr, seed=2)) for lr in rates
            )

        is_adaptive = scene.optimizer in ("adam", "rmsprop")
        with_one, without = ([0.3], [0.01, 0.03, 0.1]) if is_adaptive else ([1], [0.1, 0.3, 1])
        return mistakes([32], with_one) < 2 / 3 * mistakes([], without)

    scene = says("digits", 4, "a third of the mistakes or more", "its best learning rate")
    assert not refuted_by(helps, scene, 1000)


def test_the_large_network_reads_drawings_and_is_sure_about_scribbles(learn):
    student = learn("digits", 5)
    student.reads(
        "109,386 parameters", "about 96%", "the network did not learn that", "sure about a scribble"
    )
    student.play()
    student.settle()
    run = student.a.run
    assert len(run.network.parameters) == 109_386 and accuracy(run) == pytest.approx(0.96, abs=0.012)
    drawn = {form: strokes_as_pixels(strokes) for form, [strokes] in drawings(1).items()}
    images, digits = np.array([*drawn.values()]), [int(form[0]) for form in drawn]
    centred, moved = (
        np.mean(predict(run.network, np.roll(images, by, 1)).argmax(1) == digits) for by in (0, 5)
    )
    assert centred > 0.9 and moved < 0.7
    scribbles = np.random.default_rng(0).uniform(size=(20, 1, 6, 2))
    assert np.median(predict(run.network, np.array([*map(strokes_as_pixels, scribbles)])).max(axis=1)) > 0.8
