"""What the lesson `xor` says, step by step, and attempts to refute it."""

import pytest
from pytest import approx

from tests.seeds import rates_for, refuted_by, says, scores, solved


def test_xor_needs_a_hidden_layer(learn):
    student = learn("xor", 1)
    student.play()
    x, y = student.a.examples
    assert ((x[:, 0] * x[:, 1] < 0) == y[:, 0]).mean() > 0.97  # noise moves a few points across
    assert student.a.test.accuracy < 0.7


@pytest.mark.parametrize("width", [3, 8])
def test_one_hidden_layer_learns_xor(learn, width):
    student = learn("xor", 2)
    assert student.answer.startswith("Yes")
    student.play(limit=500)
    assert not student.reached
    student.set("width", width)
    student.play(limit=500)


def test_more_units_give_more_chances(learn):
    student = learn("xor", 3)
    student.reads("one or two ReLUs never", "about half of these runs", "eight in all of them")
    solved = {width: row.solved for width, row in student.sweep().items()}
    assert (solved["1"], solved["2"], solved["8"]) == (0, 0, 10)
    assert 4 <= solved["3"] <= 6
    assert student.answer == "Only sometimes"


def test_one_absolute_unit_is_xor(learn):
    student = learn("xor", 4)
    student.reads("Absolute")
    student.reads("at most three of them right")
    student.play(limit=300)
    assert not student.reached
    assert student.a.train.accuracy == 0.75 and not student.a.health[0].dead.any()
    student.enter("activation-menu", "abs")
    assert student.a.run.settings.activation == "abs"
    student.play(limit=300)
    x, y = student.a.examples
    assert (abs(x[:, 0] - x[:, 1]) == y[:, 0]).all()


@pytest.mark.full
def test_how_many_units_xor_takes():
    scene = says("xor", 3, "one or two ReLUs never", "such as Absolute", "two units can be enough")
    for init in ("he", "pytorch"):
        assert not any(solved(scene, 1000, hidden=[2], init=init, lr=rate) for rate in (0.01, 0.03, 0.1))
        assert solved(scene, 1000, hidden=[8], init=init) == 10
        for activation in ("swish", "abs"):
            assert 4 <= solved(scene, 1000, hidden=[2], activation=activation, init=init) <= 7
    assert solved(says("xor", 4, "about 3 of 10, training misses"), 300, activation="abs") == approx(7, abs=1)


@pytest.mark.full
def test_extra_units_give_more_chances_however_it_is_trained():
    def claim(scene, steps):
        too_few = [solved(scene, steps, hidden=[2], lr=rate) for rate in rates_for(scene, (0.3, 1, 3))]
        return not any(too_few) and 0 < solved(scene, steps) < 9 <= solved(scene, steps, hidden=[8])

    scene = says("xor", 3, "Extra units give it more chances, but no guarantee")
    assert not refuted_by(claim, scene, 1000)
    assert solved(scene, 1000, hidden=[8], init="xavier") < 10


@pytest.mark.full
def test_one_relu_never_gets_four_points_and_one_absolute_unit_can():
    def claim(scene, steps):
        best = max(scores(scene, steps, lr=rate).max() for rate in rates_for(scene))
        return best <= 0.75 and 0 < solved(scene, steps, activation="abs") < 10

    assert not refuted_by(claim, says("xor", 4, "at most three", "We picked this seed"), 300)
