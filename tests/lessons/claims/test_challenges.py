"""No single move meets a challenge's goal, its record can be reached, and its hints help."""

import numpy as np
import pytest
from pytest import approx

from nn_playground.jobs import finish
from nn_playground.lessons.goals import Situation, is_met, parse_best, parse_goal
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.judge import Outcome
from nn_playground.training.experiment import Experiment
from nn_playground.training.run import start
from nn_playground.ui.toolkit.controls import SPECS
from nnlib import evaluate
from nnlib.features import FEATURES
from tests.lessons.moves_challenges import units
from tests.lessons.own import hand_in
from tests.seeds import losses, says, scores
from tests.student import built_in, trained

full = pytest.mark.full
TRAINED = ["challenge-spirals", "challenge-few-points", "challenge-deep", "challenge-digits"]


def graded_best(student):
    """Of the student's hand-in file, whose goal must be met when it is judged again."""
    [grade] = finish(grade_all([read_paper("mine", hand_in(student).encode())], built_in())).graded
    [verdict] = grade.verdicts.values()
    assert verdict.outcome is Outcome.MET, verdict.reason
    return verdict.best


def record(student, **controls):
    """The score that these settings reach. It must not depend on rounding, which differs in a browser."""
    for control, value in controls.items():
        student.set(control, value)
    student.play()
    run = start(student.state.settings)
    nudged = Experiment.resume((run.with_parameters(np.nextafter(run.network.parameters, 0)),))
    other = Situation(finish(nudged.trained(student.scene.stop)).metrics, is_finished=True)
    best = student.state.lesson_progress.solutions[0].best
    assert is_met(parse_goal(student.step.goal), other)
    assert parse_best(student.step.best).now(other) == approx(best, abs=0.002)
    return best


def single_moves(step):
    """Every position of every control, and every button of the diagram."""
    scene = step.settings()
    for control in step.controls:
        spec = SPECS[control]
        if control == "inputs":
            values = [
                [each for each in FEATURES if (each in scene.inputs) != (each == one)] for one in FEATURES
            ]
        else:
            values = [True] if spec.row.widget == "checkbox" else spec.row.stops or spec.labels(scene)
        yield from (spec.changes(scene, value, 8) for value in values if value != spec.value(scene))
    for layer, width in enumerate(scene.hidden if "width" in step.controls else ()):
        for by in (-1, 1):
            yield {"hidden": (*scene.hidden[:layer], width + by, *scene.hidden[layer + 1 :])}


@full
@pytest.mark.parametrize("name", TRAINED)
@np.errstate(all="ignore")
def test_no_single_move_meets_the_goal(name):
    [step] = built_in()[name].steps
    goal, moves = parse_goal(step.goal), list(single_moves(step))
    assert len(moves) > 30
    for move in moves:
        experiment = Experiment.start(step.settings().changed(move))
        if all(each.holds(Situation(experiment.metrics)) for each in goal if each.name == "parameters"):
            end = finish(experiment.trained(step.settings().stop))
            assert not is_met(goal, Situation(end.metrics, is_finished=True)), move


def test_no_single_weight_surrounds_the_disc():
    run = start(built_in()["challenge-by-hand"].steps[0].settings())
    for index in range(len(run.origin)):
        for value in [*np.arange(-5, 5, 0.1), -100, 100]:
            network = run.network.with_parameters(np.where(np.arange(17) == index, value, run.origin))
            assert evaluate(network, run.problem.test).accuracy < 0.8


def test_four_lines_surround_the_disc(learn):
    student = learn("challenge-by-hand", 1)
    student.reads("Every training point can be right", "1 1 0 0.49 2 −1 0 0.5 3 0.2 1 0.53 4 0 −1 0.57")
    first, *others = student.a.trace.pre[0].T > 0
    assert (first == (student.a.examples.x[:, 0] + 0.8 > 0)).all() and np.all(others)
    units((1, 0, 0.49), (-1, 0, 0.5), (0.2, 1, 0.53), (0, -1, 0.57))(student)
    assert graded_best(student) == 1


@full
def test_twenty_five_parameters_separate_the_spirals(learn):
    student = learn("challenge-spirals", 1)
    student.reads("105 parameters", "25 parameters: two layers of 3 units", "the learning rate 0.02")
    assert len(student.a.run.network.parameters) == 105 and trained(student.scene, 2000).test.accuracy > 0.95
    assert record(student, width=3, activation="custom", lr=0.02) == graded_best(student) == 25


@full
def test_the_hints_for_the_spirals_hold_for_other_seeds_and_at_the_losers_best_rate():
    scene = says("challenge-spirals", 1, "With Swish, two layers of 5", "one layer of 13", "often gets stuck")

    def solved(hidden, activation, rates=(0.03,)):
        return max(
            (scores(scene, 2000, hidden=hidden, activation=activation, lr=lr) >= 0.95).sum() for lr in rates
        )

    rates, deep = (0.01, 0.03, 0.1), solved([5, 5], "swish")
    assert deep > max(solved([13], "swish", rates), solved([5, 5], "relu", rates)) + 2
    assert solved([4, 4], "custom") > solved([4, 4], "swish", rates)
    assert 0 < solved([3, 3], "custom") < solved([8, 8], "custom")


@full
def test_features_and_penalties_learn_from_forty_points(learn):
    student = learn("challenge-few-points", 1)
    student.reads("above 0.4", "It is 0.11", "L1 penalty of 0.01 and an L2 penalty of 0.003")
    alone = trained(student.scene, 1000)
    assert alone.test.loss > 0.4 and alone.train.accuracy == 1
    best = record(student, inputs=["x1-squared", "x2-squared", "sin-x1"], l1=0.01, l2=0.003)
    assert best == approx(0.11, abs=0.005) and graded_best(student) < 0.2


@full
def test_the_hints_for_forty_points_hold_for_other_seeds():
    scene = says("challenge-few-points", 1, "A penalty alone is not enough", "hardly any difference")
    penalties = [{"l1": 0.003}, {"l1": 0.01}, {"l2": 0.003}, {"l2": 0.01}]
    alone = min(np.median(losses(scene, 1000, **each)) for each in penalties)
    squares, with_sine = (
        np.median(losses(scene, 1000, inputs=f"x1-squared,x2-squared{more}", l1=0.01, l2=0.003))
        for more in ("", ",sin-x1")
    )
    assert abs(squares - with_sine) < 0.01 and squares < alone < np.median(losses(scene, 1000))


@full
def test_two_sigmoids_a_layer_can_be_rescued_and_one_cannot(learn):
    student = learn("challenge-deep", 1)
    student.reads("learns nothing", "a width of 2", "batch norm, Adam with the learning rate 0.005")
    assert trained(student.scene, 1000).test.accuracy == 0.5
    first = [
        np.abs(trained(student.scene, 100, **change).gradients[0].weights).mean()
        for change in ({}, {"norm": "batch"}, {"residual": 1})
    ]
    assert min(first[1:]) > 100 * first[0]
    best = record(student, width=2, optimizer="adam", lr=0.005, norm="batch", residual=True)
    assert best == graded_best(student) == 2
    # Not even the best rule that sees one direction, to a twentieth, reaches the goal.
    x, y = student.a.run.problem.test
    for angle in np.linspace(0, np.pi, 60):
        strips = np.floor(20 * x @ [np.cos(angle), np.sin(angle)])
        right = sum(np.bincount(y[strips == each, 0].astype(int)).max() for each in np.unique(strips))
        assert right < 0.9 * len(x)


@full
def test_a_wide_layer_with_dropout_reads_the_most_digits(learn):
    student = learn("challenge-digits", 1)
    student.reads("fewer than 80% of the 899", "98.7%, with a width of 64", "rate 1 and a dropout of 0.1")
    assert len(student.a.run.problem.test.x) == 899 and trained(student.scene, 1000).test.accuracy < 0.8
    best = record(student, width=64, activation="abs", lr=1.0, dropout=0.1)
    assert best == graded_best(student) == approx(0.987, abs=0.0005)
    student.reads("on other digits would probably be a little lower")
    assert best - 0.02 < np.median(scores(student.state.settings, 1000, seeds=5)) < best
