"""The course's ten exercises, done on the real views."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from nn_playground.code.checker import check_exercise
from nn_playground.code.exercise import solution_of
from nn_playground.jobs import finish
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.judge import Outcome
from nn_playground.session import exercises
from nn_playground.session.commands.exercises import attempt_of, earlier, hint, take_solution, write
from tests.driver import Driver
from tests.lessons.own import HOMEWORK, Author, file, hand_in
from tests.stand_in import sandbox
from tests.student import Student, built_in, trained

STEPS = [
    (name, number)
    for name, lesson in built_in().items()
    for number, step in enumerate(lesson.steps, 1)
    if step.exercise
]


def own_answer(name, number):
    """The first right one among the checker's tests."""
    text = (Path(__file__).parents[1] / f"code/answers/{name}.{number}.txt").read_text("utf-8")
    return f"# {name}\n" + re.split(r"^## .*\n", text, flags=re.MULTILINE)[1]


def check(driver, source):
    driver.session.do(write, source)
    exercises.check(driver.session)
    driver.settle()
    return driver.state.coding.feedback


def open_step(driver, name, number):
    driver.call("set", {"lesson": name, "lesson-step": number})
    driver.settle()


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_the_solution_passes_and_the_starter_does_not(name, number):
    exercise = built_in()[name].steps[number - 1].exercise
    answers = solution_of(exercise), exercise.starter
    assert [finish(check_exercise(sandbox(), exercise, each)).passed for each in answers] == [True, False]
    earlier_steps = [built_in()[each].steps[at - 1] for each, at in STEPS[: STEPS.index((name, number))]]
    assert set(exercise.uses) <= {each for step in earlier_steps for each in step.exercise.functions}
    assert len(exercise.hints) >= 2


@pytest.mark.full
def test_a_student_does_them_all_and_takes_the_program_home(tmp_path):
    student, files = Student(*STEPS[0]), []
    for name, number in STEPS:
        open_step(student, name, number)
        step = student.state.lesson_step
        assert check(student, own_answer(name, number)).passed and student.reached
        if "**Play**" in step.task.replace("<strong>", "**").replace("</strong>", "**"):
            start = student.a.train.loss
            student.call("step", 20)
            student.settle()
            assert student.state.settings.code and student.a.train.loss < start
            if "start_weights" not in (
                *step.exercise.functions,
                *step.exercise.uses,
            ):  # drawn in another order
                assert student.a.train.loss == pytest.approx(
                    trained(step.settings(), 20).train.loss, abs=1e-9
                )
        if number == len(student.state.lesson.steps):
            files.append(read_paper(name, hand_in(student).encode()))
    grades = finish(grade_all(files, built_in(), sandbox())).graded
    assert sum(each.goals(Outcome.MET) for each in grades) == len(STEPS)

    student.play()
    assert "more than nine in ten" in step.why and student.a.test.accuracy > 0.9
    exercises.download(student.session)
    student.settle()
    name, _, text = student.last("download")
    assert {*re.findall("# (write-.*)", text)} == {
        f"write-{each}"
        for each in ("neuron", "layer", "forward", "backward", "softmax", "optimizers", "digits")
    }
    assert {*re.findall(r"^\s*(?:import|from) (\w+)", text, re.MULTILINE)} == {"base64", "io", "numpy"}
    (tmp_path / name).write_text(text, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, name], cwd=tmp_path, text=True)
    assert float(re.search(r"Test accuracy: (.*)%", printed)[1]) > 90


def test_hints_come_one_at_a_time_and_then_the_solution_which_the_hand_in_records():
    student = Student("write-update", 1)
    do, mine = student.session.do, "def update(p, g, memory, rate):\n    return p + g"
    assert not check(student, mine).passed and not student.reached
    for taken in (0, 1):
        do(take_solution)
        assert attempt_of(student.state)[:3] == (mine, taken, False)
        do(hint)
    do(hint)
    do(take_solution)
    source = attempt_of(student.state).source
    assert student.reached and "#     return p + g" in source and check(student, source).passed
    code = json.loads(hand_in(student))["steps"][0]["code"]
    assert (code["source"], code["hints"], code["took_solution"]) == (source, 2, True)


def test_a_pass_outlasts_an_experiment_and_a_reload_and_is_used_later():
    student, right = Driver(), own_answer("write-loss", 1)
    open_step(student, "write-loss", 1)
    assert check(student, right).passed and not check(student, "def loss(a, b): return 0.0").passed
    student.session.do(take_solution)
    assert not attempt_of(student.state).took_solution
    student.session.do(write, "# unfinished")
    student.settle()
    later = student.reloaded()
    open_step(later, "write-loss", 1)
    assert attempt_of(later.state).source == "# unfinished"
    saved = hand_in(later)
    open_step(later, "write-update", 1)
    assert earlier(later.state).strip() == right.strip()

    teacher = Driver()
    teacher.reveal("grades")
    teacher.send("grades:files", [file("ada.json", saved)])
    teacher.settle()
    assert "1 of 1" in teacher.html("grades-table") and "right on new inputs" in teacher.html("grades-table")


def test_the_editor_inserts_an_exercise_that_works():
    author = Author()
    author.use("editor:new")
    author.use("editor:exercise")
    lesson = author.state.draft.reading.lesson
    assert author.box == author.state.draft.words and [bool(each.exercise) for each in lesson.steps] == [0, 1]
    exercise = lesson.steps[1].exercise
    assert finish(check_exercise(sandbox(), exercise, exercise.solution)).passed

    author.type(HOMEWORK)  # in format 2, whose goals count other changes
    author.use("editor:exercise")
    assert author.box == HOMEWORK and "format: 4" in author.text("editor-message")
