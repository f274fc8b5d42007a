"""Challenges, hand-in files and grading."""

import csv
import io
import json
import re
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from nn_playground.files.json_reader import packed
from nn_playground.jobs import finish
from nn_playground.lessons.goals import Situation
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.judge import Outcome, judge
from nn_playground.lessons.marking.sheet import grades_csv
from nn_playground.lessons.own import as_own
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.solution import solution_of
from nn_playground.training.experiment import Experiment
from nn_playground.training.metrics import sample_metrics
from nn_playground.training.run import start
from nnlib import State, train_step
from tests.driver import Driver
from tests.lessons.own import HOMEWORK, did_the_homework, dropped, file, hand_in, train
from tests.student import Student, built_in

LESSON = as_own(read_lesson("", HOMEWORK), HOMEWORK)


@cache
def honest():
    return hand_in(did_the_homework())


def altered(change):
    content = json.loads(honest())
    change(content)
    return json.dumps(content, indent=2)


def graded(**files):
    papers = [
        read_paper(name, text.encode() if isinstance(text, str) else text) for name, text in files.items()
    ]
    return finish(grade_all(papers, {LESSON.id: LESSON}))


def verdict_on(step, run):
    solution = solution_of(step, Experiment.resume((run,)), Situation([sample_metrics(run)]))
    return judge(step, solution.json)


def step_with(settings, goal):
    scene = f"```scene\nsettings: {settings}\ngoal: {goal}\n```"
    text = f"---\nformat: 2\ntitle: T\n---\n## S\n{scene}\n### Try\nGo."
    return read_lesson("", text).steps[0]


def trained_on(run, examples, steps):
    state = State(run.network)
    for _ in range(steps):
        state = train_step(state, examples, run.recipe)
    return run.at(state)


def test_a_challenge_keeps_the_best_network_through_worse_ones_restarts_and_visits():
    driver, layers = dropped(), {}
    driver.send("lesson:go", "1")
    for width, best in ((8, 33), (1, 33), (6, 25), (12, 25)):  # one unit does not meet the goal
        train(driver, 400, hidden=str(width))
        assert driver.text("lesson-best").startswith(f"Your best: parameters {best}.")
        layers[width] = driver.call("state")["layers"]
    driver.send("lesson:go", "1")
    later = driver.reloaded()
    later.send("lesson:best")
    assert later.call("state")["layers"] == layers[6] and later.state.lesson
    later.call("step", 3)
    assert later.state.experiment.step == 403


def test_a_best_that_would_fail_in_grading_gives_way_to_a_worse_one_that_passes():
    driver = did_the_homework()
    for index in "112":  # or the run that was left there would meet the goal again
        driver.send("lesson:go", index)
    [(name, text)] = driver.stored("progress ").items()
    stored = json.loads(text)
    [solution] = [each for each in stored["solutions"] if each[0] == 1]
    solution[3]["networks"][0]["parameters"] = packed(np.zeros(33))
    driver.store[name] = json.dumps(stored)
    driver.send("stored", [name])
    driver.send("lesson:go", "1")
    train(driver, 300, hidden="12")
    assert driver.text("lesson-best").startswith("Your best: parameters 49.")


def test_a_goal_does_not_count_on_easier_data():
    driver = dropped()
    driver.send("lesson:go", "1")
    train(driver, 100, dataset="blobs")
    assert driver.call("state")["testAccuracy"] > 0.95 and not driver.state.lesson_progress.reached
    assert driver.text("lesson-status").endswith("does not ask for: Blobs.")


def test_the_list_continues_where_the_student_left_off():
    student = Student("gates", 2)
    student.send("lesson:leave")
    student.saved = None
    later = Driver("", student)
    later.reveal("lessons")
    later.settle()
    assert 'data-action="lesson:open gates 2"' in later.html("lessons-continue")
    last = len(built_in()["gates"].steps)
    later.call("set", {"lesson": "gates", "lesson-step": last})
    train(later, 300)
    later.send("lesson:explain")
    later.send("lesson:leave")
    following = list(built_in())[list(built_in()).index("gates") + 1]
    assert f'data-action="lesson:open {following} 1"' in later.html("lessons-continue")


def test_an_honest_file_is_small_and_earns_every_mark():
    assert len(honest()) < 4000
    [grade] = graded(a=honest()).graded
    assert [each.outcome for each in grade.verdicts.values()] == [Outcome.MET] * 3
    assert (grade.hand_in.name, grade.best, grade.note) == ("Ada", 33, "")
    assert [each.is_right for each in grade.questions] == [True]
    assert "on fresh points" in grade.verdicts[1].reason


def test_a_name_is_needed_and_a_frame_posts_only_when_the_button_is_pressed():
    driver = did_the_homework()
    driver.send("environment", {"framed": True})
    driver.call("set", {"hide": "files"})
    driver.send("hand-in:save")
    driver.reveal("hand-in")
    assert driver.text("hand-in-message") == "Type your name first."
    text = hand_in(driver, "  Ada \t Lovelace ")
    assert "Ada" not in str([command for command in driver.commands if command[0] == "post"])
    driver.send("hand-in:send")
    [message] = driver.last("post")
    assert (message["event"], message["name"], message["file"]) == ("hand-in", "Ada Lovelace", text)
    assert message["fileName"] == "ada-lovelace-homework-1.hand-in.json"


def circles(content):
    return content["steps"][1]["goal"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda c: circles(c)["networks"][0].update(parameters=packed(np.zeros(33))), "accuracy is 0.00%"),
        (lambda c: circles(c)["networks"][0].update(parameters=packed(np.full(33, np.nan))), "damaged"),
        (lambda c: circles(c)["settings"].update(hidden=[2]), "damaged"),
        (lambda c: circles(c)["settings"].update(noise=0), "ask for: noise 0."),
        (lambda c: circles(c)["settings"].update(dataset="table"), "no table"),
        (lambda c: c["steps"][1].update(goal=c["steps"][0]["goal"]), "ask for: AND"),
        (lambda c: c["steps"][1].update(goal=True), "damaged"),
    ],
)
def test_an_altered_solution_costs_that_goal_alone(change, reason):
    [grade] = graded(a=altered(change)).graded
    assert [each.outcome for each in grade.verdicts.values()] == [
        Outcome.MET,
        Outcome.FAILED,
        Outcome.MET,
    ]
    assert reason in grade.verdicts[1].reason and grade.best is None


def test_a_network_that_memorised_the_test_points_fails_on_fresh_ones():
    step = step_with("noise=0.4&points=40&hidden=32,32&batch=full", "test-accuracy >= 95%")
    run = start(step.settings())
    verdict = verdict_on(step, trained_on(run, run.problem.test, 500))
    assert verdict.outcome is Outcome.FAILED and "holds on the student’s test points, but" in verdict.reason


def test_chance_does_not_fail_honest_students_who_stop_at_the_goal():
    step = step_with("dataset=moons&noise=0.12", "test-accuracy >= 95%")._replace(free=["seed"])
    verdicts = []
    for seed in range(25):
        run = start(step.settings().changed({"seed": seed}))
        while sample_metrics(run).test.accuracy < 0.95 and run.state.step < 400:
            run = run.at(train_step(run.state, run.problem.train, run.recipe))
        verdicts += [verdict_on(step, run)] * (run.state.step < 400)
    assert len(verdicts) > 20 and {each.outcome for each in verdicts} == {Outcome.MET}
    is_below = [float(re.search(r"([\d.]+)% on fresh", each.reason)[1]) < 95 for each in verdicts]
    assert set(is_below) == {True, False}
    assert [each.is_within_margin for each in verdicts] == is_below
    assert ["within the margin" in each.reason for each in verdicts] == is_below


def test_the_fresh_figure_is_that_of_a_calculation_by_hand():
    """y = 2x + 1 is answered by 2x + 1.5, so the squared error is 0.5² plus the noise's 0.2²."""
    step = step_with("dataset=line&noise=0.2&hidden=&weights=1-1:2,1.5", "test-loss < 1")
    verdict = verdict_on(step._replace(best="lowest test-loss"), start(step.settings()))
    assert verdict.best == pytest.approx(0.29, abs=0.015)
    assert verdict.best != sample_metrics(start(step.settings())).test.loss


def test_fresh_houses_are_scaled_as_the_network_learned_them():
    step = step_with("dataset=houses", "r2 >= 0.9")
    run = start(step.settings())
    assert verdict_on(step, trained_on(run, run.problem.train, 300)).outcome is Outcome.MET


def test_a_bad_file_is_listed_with_its_reason_and_stops_nothing():
    problems = {
        "cut": (honest()[:200], "cut short"),
        "empty": ("", "is empty"),
        "photo": (b"\x89PNG\xff", "not a hand-in file"),
        "nested": ('{"format":"nn-playground-hand-in","a":' + "[" * 9000, "nested too deeply"),
        "newer": (altered(lambda c: c.update(version=99)), "version 99"),
        "nameless": (altered(lambda c: c.update(name=" ")), "name should be"),
        "other": (altered(lambda c: c["lesson"].update(id="own_1")), "Give that lesson’s file"),
        "a (1)": (altered(lambda c: c.update(name="ADA")).encode("utf-16"), "a copy of a."),
    }
    later = altered(lambda c: c["steps"][0].update(answer=2) or c["lesson"].update(fingerprint="0"))
    grades = graded(a=honest(), later=later, **{name: text for name, (text, _) in problems.items()})
    assert sorted(paper.file for paper in grades.refused) == sorted(problems)
    assert all(problems[paper.file][1] in paper.problem for paper in grades.refused)
    assert [("same name" in each.note, "another version" in each.note) for each in grades.graded] == [
        (True, False),
        (True, True),
    ]


def test_steps_may_be_added_moved_or_renamed_after_the_work_was_done():
    head, *steps = HOMEWORK.split("\n## ")
    for changed, goals in (
        ("\n## ".join([head, "Welcome\nHello.", *reversed(steps)]), {1: "MET", 2: "MET", 3: "MET"}),
        (HOMEWORK.replace("AND by hand", "AND"), {0: "MET", 1: "MET", 2: "MET"}),
    ):
        teacher = dropped(changed, driver=did_the_homework())
        assert teacher.state.lesson_progress.reached >= set(goals) - {0}  # step 1 has just started again
        teacher.reveal("grades")
        teacher.send("grades:files", [file("old", honest()), file("new", hand_in(teacher, "Bo"))])
        teacher.settle()
        for grade in teacher.state.grades.graded:
            assert {at: each.outcome.name for at, each in grade.verdicts.items()} == goals
            assert [each.is_right for each in grade.questions] == [True]


def test_the_newest_draft_sets_the_goals_even_if_it_was_never_tried():
    teacher = dropped()
    teacher.send("editor:edit", *teacher.kept_lessons)
    teacher.send("editor:typed", HOMEWORK.replace("95%", "95% and width = 1"), 1)
    teacher.settle()
    teacher.reveal("grades")
    teacher.send("grades:files", [file("ada", honest())])
    teacher.settle()
    assert "width is 8" in teacher.text("grades-table") and "✓ Written here" in teacher.text(
        "grades-versions"
    )


def test_names_stay_text_in_the_csv_and_in_the_page():
    name = "=cmd|' /c calc'!A1,<img src=x>"
    text = altered(lambda content: content.update(name=name))
    [row, bad] = csv.DictReader(io.StringIO(grades_csv(graded(**{"a": text, "@b": ""}))))
    assert (row["name"], row["goals met"], row["step 3 goal"]) == (f"'{name}", "3", "met")
    assert (bad["file"], bad["goals met"]) == ("'@b", "")
    teacher = dropped()
    teacher.reveal("grades")
    teacher.send("grades:files", [file("<b>", text), file("<i>", "")])
    teacher.settle()
    assert name in teacher.text("grades-table") and "<img" not in teacher.html("grades-table")
    assert "<i>" not in teacher.html("grades-refused")


def test_the_page_waits_for_the_instructors_own_lesson_and_opens_a_students_network():
    student, teacher = did_the_homework(), Driver("hidden=3")
    student.send("lesson:go", "1")
    student.send("lesson:best")
    train(teacher, 4)
    teacher.reveal("grades")
    easier = HOMEWORK.replace("95%", "1%")
    teacher.send("grades:files", [file("ada", honest()), file("homework.md", easier), ["", "huge", None]])
    teacher.settle()
    assert teacher.text("grades-status") == "Files graded: 0. Not graded: 3."
    teacher.send("grades:lesson", file("homework.md", HOMEWORK), [])
    teacher.settle()
    assert "Ada 3 of 3" in teacher.text("grades-table")
    teacher.send("grades:open", "0", "1")
    assert teacher.call("state")["layers"] == student.call("state")["layers"]
    teacher.call("undo")
    assert (teacher.state.settings.hidden, teacher.state.experiment.step) == ((3,), 4)


def test_the_command_grades_a_folder_twice_alike(tmp_path):
    (tmp_path / "hw.md").write_text(HOMEWORK)
    (tmp_path / "in/Ada").mkdir(parents=True)
    (tmp_path / "in/Ada/a.json").write_text(altered(lambda content: content.update(name="Zoë\x1b[2J")))
    (tmp_path / "in/essay.pdf").write_text("%PDF")
    command = [sys.executable, "-m", "nn_playground.site", "grade", "in", "--lessons", "hw.md"]
    first, second = (subprocess.check_output(command, cwd=tmp_path, text=True) for _ in range(2))
    assert first == second and "3 of 3" in first and "\x1b" not in first
    rows = list(csv.DictReader((tmp_path / "in/grades.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["file"], row["best"]) for row in rows] == [("Ada/a.json", "33"), ("essay.pdf", "")]
