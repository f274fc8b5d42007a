"""Goals that weights cannot show are graded by training the run again."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from nn_playground.files.json_reader import JsonValue, packed
from nn_playground.jobs import finish
from nn_playground.lessons import replay
from nn_playground.lessons.goals import Situation
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.judge import Outcome
from nn_playground.lessons.replay import Replays
from nn_playground.lessons.solution import solution_of
from nn_playground.session.commands.edits import set_parameter
from nn_playground.session.commands.training import rewind
from nn_playground.training.experiment import Experiment
from tests.lessons.own import dropped, file, hand_in, train
from tests.student import built_in

FILES = Path(__file__).parents[1] / "files"
STEP = "## {}\n```scene\n{}\n```\n### Try\nGo.\n"
TEXT = "---\nformat: 3\ntitle: Replays\n---\n" + "".join(
    STEP.format(*each)
    for each in (
        ("Play", "settings: stop=40\ncontrols: lr, optimizer, activation\nallow: edit\ngoal: finished"),
        ("Sweep", "settings: sweep-values=relu&sweep-seeds=1&sweep-steps=5\ngoal: sweep-runs >= 1"),
    )
)


def graded(driver, *texts):
    papers = [read_paper(f"file {at}", text.encode()) for at, text in enumerate(texts)]
    return finish(grade_all(papers, driver.state.own_course)).graded


@cache
def played():
    driver = dropped(TEXT)
    train(driver, 40)
    return driver, hand_in(driver)


def altered(change):
    content = json.loads(played()[1])
    change(content["steps"][0]["goal"])
    return json.dumps(content)


@pytest.fixture
def steps_trained(monkeypatch):
    counts, advance = [], replay.advance

    def counting(runs, steps):
        after = yield from advance(runs, steps)
        counts.append(after[0].state.step - runs[0].state.step)
        return after

    monkeypatch.setattr(replay, "advance", counting)
    return counts


def test_a_run_is_met_and_a_sweep_is_not_counted_whether_it_was_done_or_not():
    driver = dropped(TEXT)
    train(driver, 40)
    without = hand_in(driver)
    driver.send("lesson:go", "1")
    driver.reveal("seeds")
    driver.click("sweep-run")
    driver.settle()
    marks = [
        (each.goals(Outcome.MET), each.counted, each.verdicts[1].outcome, each.remarks)
        for each in graded(driver, without, hand_in(driver))
    ]
    assert marks == [(1, 1, Outcome.MISSING, []), (1, 1, Outcome.REPORTED, [])]
    driver.reveal("grades")
    driver.send("grades:files", [file("ada", without)])
    driver.settle()
    assert "Ada 1 of 1 1 ✓ 2 –" in driver.text("grades-table")


def test_changes_in_mid_run_are_replayed_after_a_rewind_and_a_reload():
    driver = dropped(TEXT)
    train(driver, 10)
    train(driver, 10, lr=0.1)
    train(driver, 10, lr=1)
    driver.send("run", lambda: driver.session.do(rewind, 15))
    train(driver, 10, optimizer="sgd")
    driver = driver.reloaded()
    train(driver, 15, keep=True, activation="tanh")
    [grade] = graded(driver, text := hand_in(driver))
    assert [each["until"] for each in json.loads(text)["steps"][0]["goal"]["earlier"]] == [10, 15, 25]
    assert grade.verdicts[0].outcome is Outcome.MET


def test_an_offered_edit_in_mid_run_costs_no_mark():
    driver = dropped(TEXT)
    train(driver, 10)
    driver.send("run", lambda: driver.session.do(set_parameter, 0, 3))
    train(driver, 30)
    [grade] = graded(driver, hand_in(driver))
    assert (grade.verdicts[0].outcome, grade.counted) == (Outcome.REPORTED, 0)
    assert "change in mid-run" in grade.remarks[0]


@pytest.mark.parametrize(
    ("change", "outcome", "reason"),
    [
        (lambda goal: goal.update(step=41), Outcome.FAILED, "does not give the weights"),
        (lambda goal: goal.update(step=39), Outcome.FAILED, "not at its end"),
        (lambda goal: goal.update(epoch=1), Outcome.FAILED, "does not give the weights"),
        (lambda goal: goal["settings"].update(lr=0.02), Outcome.FAILED, "does not give the weights"),
        (
            lambda goal: goal["networks"][0].update(parameters=packed(np.ones(105))),
            Outcome.FAILED,
            "does not",
        ),
        (
            lambda goal: goal.update(earlier=[{"settings": {"l2": 1}, "until": 5}]),
            Outcome.FAILED,
            "for: L2 1",
        ),
        (lambda goal: goal.update(earlier=[{"settings": {}, "until": 41}]), Outcome.FAILED, "damaged"),
        (lambda goal: goal.update(step=10**9), Outcome.REPORTED, "too long"),
        (lambda goal: goal.pop("earlier"), Outcome.MET, "gives the weights"),
    ],
)
def test_a_file_must_hold_what_training_gives(change, outcome, reason):
    [grade] = graded(played()[0], altered(change))
    assert grade.verdicts[0].outcome is outcome and reason in grade.verdicts[0].reason


def test_a_class_that_follows_the_step_is_trained_once(steps_trained):
    driver, text = played()
    assert [each.goals(Outcome.MET) for each in graded(driver, *[text] * 20)] == [1] * 20
    assert sum(steps_trained) == 40


def test_files_with_many_different_runs_cannot_make_grading_slow(steps_trained, monkeypatch):
    monkeypatch.setattr(replay, "MOST_IN_ALL", 0.1)  # the work of a few hundred steps
    texts = [altered(lambda goal, at=at: goal["settings"].update(lr=at / 1000)) for at in range(1, 21)]
    reasons = [each.verdicts[0].reason for each in graded(played()[0], *texts)]
    assert sum(steps_trained) < 400 and "too many different runs" in reasons[-1]


@pytest.mark.parametrize(
    ("rate", "is_magnified"), [(0.01, False), pytest.param(1, True, marks=pytest.mark.full)]
)
def test_other_rounding_fails_no_honest_run(rate, is_magnified):
    step = played()[0].state.lesson.steps[0]
    settings = step.settings().changed({"lr": rate, "activation": "custom"})
    exact = Experiment.start(settings)
    [run] = exact.runs
    other = Experiment.resume((run.with_parameters(np.nextafter(run.network.parameters, 0)),))
    exact, other = (finish(each.trained(500 if is_magnified else 100)) for each in (exact, other))
    assert np.allclose(*(each.runs[0].network.parameters for each in (exact, other))) != is_magnified
    saved = solution_of(step, other, Situation(other.metrics)).saved | {"earlier": []}
    assert finish(Replays().judged(step, JsonValue(saved, "file"))).outcome is Outcome.MET


def test_a_student_who_did_all_of_descent_in_the_release_before_gets_full_marks():
    paper = read_paper("old", (FILES / "version-1-descent.hand-in.json").read_bytes())
    [grade] = finish(grade_all([paper], built_in())).graded
    assert grade.goals(Outcome.MET) == grade.counted == 4
