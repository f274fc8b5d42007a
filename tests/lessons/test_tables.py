"""A lesson that carries its own table, from the editor to the marks."""

import json
import subprocess
import sys

import numpy as np
import pytest

from nn_playground.files.json_reader import JsonValue
from nn_playground.files.lesson_table import LABEL, write_lesson_table
from nn_playground.lessons.hand_in import fingerprint, read_hand_in
from nn_playground.lessons.judge import Outcome, judge
from nn_playground.lessons.lesson import from_json, to_json
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.reader.mistake import Mistake
from nn_playground.session.commands.files import remove_table
from nn_playground.session.commands.grades import open_network
from nnlib import evaluate
from tests.driver import Driver
from tests.lessons.own import HOMEWORK, Author, dropped, file, hand_in, train
from tests.ui.table.test_large_tables import table

WORDS = """---
format: 4
title: Birds
---

## Tell them apart

```scene
settings: dataset=table&hidden=4&split=80&standardize=1&lr=0.3
goal: test-accuracy >= 90%
```

### Try

Press Play.

## Look again

Nothing to do.
"""


def birds(rows=200, seed=0):
    """As CSV, with a category and a gap."""
    rng = np.random.default_rng(seed)
    lines = [
        f"{'' if row == 5 else round(rng.normal(30 + 9 * kind), 1)},{rng.choice(['north', 'south'])},"
        f"{round(rng.normal(90 - 20 * kind, 4))},{['wren', 'finch'][kind]}"
        for row, kind in enumerate(rng.integers(2, size=rows))
    ]
    return "\n".join(["beak,island,wing,species", *lines])


def with_table(driver, name="birds.csv", **more):
    driver.call("load", [f"key of {name}", *file(name, birds(**more))[1:]], "species")
    driver.settle()
    return driver


def carrying(loaded, words=WORDS):
    return f"{words}\n[{LABEL}]: {write_lesson_table(loaded)}\n"


@pytest.fixture(scope="module")
def text():
    return carrying(with_table(Driver()).state.settings.table)


def solved(text):
    student = dropped(text)
    train(student, 100)
    assert 0 in student.state.lesson_progress.reached
    return student


def test_one_button_puts_the_table_on_screen_into_the_lesson_with_all_its_choices():
    author = with_table(Author())
    on_screen = author.state.run.problem
    author.use("editor:new")
    author.type("---\nformat: 4\ntitle: Birds\n---\n\n## Look\n\nAt this.\n", 8)
    author.use("editor:scene")
    assert "“birds.csv” (200 rows, to predict “species”)" in author.text("editor-table")
    assert len(author.box) < 300
    author.use("editor:save")
    carried = dropped(author.last("download")[2]).state.run.problem
    assert carried.inputs == on_screen.inputs
    for ours, theirs in zip(
        (*carried.train, *carried.test), (*on_screen.train, *on_screen.test), strict=True
    ):
        np.testing.assert_array_equal(ours, theirs)

    author.type(author.box.replace("dataset=table", "dataset=xor"))
    author.use("editor:save")
    assert "birds.csv" not in author.last("download")[2]


def test_a_table_over_the_limit_is_refused_with_the_rows_that_would_fit():
    author = with_table(Author(), rows=25_000)
    author.use("editor:new")
    before = author.box
    author.use("editor:scene")
    assert "up to 100,000 numbers" in author.text("editor-message")
    assert "at most 20,000 rows" in author.text("editor-message") and author.box == before


@pytest.mark.parametrize("damage", [('"rows":200', '"rows":201'), ('"x":["', '"x":["AA'), ("{", "[")])
def test_a_damaged_table_is_a_mistake_on_its_line(text, damage):
    driver = Driver()
    train(driver, 7)
    reading = dropped(text.replace(*damage), driver=driver).state.draft.reading
    assert text.count("\n") in dict(reading.mistakes) and driver.state.experiment.step == 7


def test_a_scene_cannot_use_a_table_that_the_lesson_lacks():
    with pytest.raises(Mistake, match="carries no table"):
        read_lesson("birds", WORDS)


@pytest.mark.parametrize("has_own", [True, False])
def test_the_students_own_table_is_untouched(text, has_own):
    student = with_table(Driver(), "mine.csv", seed=1) if has_own else Driver()
    own = student.state.work
    dropped(text, driver=student)
    assert student.state.settings.table.name == "birds.csv"
    student.send("run", lambda: student.session.do(remove_table))
    assert "part of the lesson" in student.text("notices")
    student.send("lesson:go", "1")
    dropped(HOMEWORK, driver=student)
    assert student.state.work.source is own.source
    dropped(text, driver=student)
    student.send("lesson:leave")
    assert student.state.work.source is own.source and student.state.experiment is own.experiment


def test_the_run_survives_a_reload_and_still_counts(text):
    student = dropped(text)
    student.click("step")
    student.settle()
    again = student.reloaded()
    assert again.state.experiment.step == 1 and again.state.settings.table is again.state.lesson_step.table
    train(again, 100)
    assert 0 in again.state.lesson_progress.solutions


def test_a_link_to_the_lesson_needs_no_table_of_the_students(text):
    student = dropped(text)
    student.reveal("share")
    assert student.text("share-warning") == ""
    other = Driver(student.text("share-link"))
    assert other.state.settings.dataset == "table" and other.text("notices") == ""


def test_a_goal_does_not_count_on_another_table(text):
    student = with_table(dropped(text), "easier.csv", seed=1)
    train(student, 100)
    assert student.call("state")["testAccuracy"] >= 0.9 and not student.state.lesson_progress.reached


def test_the_work_is_graded_on_the_instructors_table(text):
    handed, lesson = hand_in(solved(text)), read_lesson("birds", text)
    assert len(handed) < 3000
    saved = read_hand_in(handed.encode()).solutions[0]
    assert judge(lesson.steps[0], saved).outcome is Outcome.MET

    loaded = lesson.steps[0].table
    swapped = read_lesson("birds", carrying(type(loaded)(**vars(loaded) | {"y": 1 - loaded.y})))
    assert judge(swapped.steps[0], saved).outcome is Outcome.FAILED
    assert fingerprint(swapped) != fingerprint(lesson)

    cheat = json.loads(json.dumps(saved.value))
    cheat["settings"]["split"] = 90
    assert "does not ask for" in judge(lesson.steps[0], JsonValue(cheat, "network")).reason


def test_the_page_grades_it_and_opens_the_network(text):
    student, teacher = solved(text), dropped(text)
    teacher.send("lesson:leave")
    teacher.reveal("grades")
    teacher.send("grades:files", [file("ada.hand-in.json", hand_in(student))])
    teacher.settle()
    [grade] = teacher.state.grades.graded
    teacher.send("run", lambda: teacher.session.do(open_network, grade, 0))
    teacher.settle()
    assert teacher.reloaded().call("state")["testLoss"] == student.call("state")["testLoss"]


def test_a_goal_on_a_long_table_is_judged_on_all_its_rows():
    words = WORDS.replace("test-accuracy >= 90%", "train-loss <= 5\nbest: lowest train-loss")
    text = carrying(table(6000), words.replace("lr=0.3", "lr=0.01&stop=3"))
    student = dropped(text)
    train(student, 3)
    run, step = student.state.run, student.state.lesson_step
    assert run.problem.sampled
    verdict = judge(step, student.state.lesson_progress.solutions[0].json)
    assert verdict.best == pytest.approx(evaluate(run.network, run.problem.train).loss)


def test_a_built_site_holds_the_table(text):
    lesson = read_lesson("birds", text)
    assert from_json(to_json([lesson]))["birds"] == lesson


@pytest.mark.full
def test_the_command_line_grades_it(text, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ada.hand-in.json").write_text(hand_in(solved(text)), encoding="utf-8")
    (tmp_path / "birds.md").write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "nn_playground.site", "grade", "in", "--lessons", "birds.md"]
    assert "1 of 1" in subprocess.check_output(command, cwd=tmp_path, text=True)
