"""Work on the lesson `digits` from release 0.2.0, when it used the small digits."""

import json
from pathlib import Path

from nn_playground.jobs import finish
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.hand_in import write_hand_in
from nn_playground.lessons.judge import Outcome
from nn_playground.lessons.progress_json import read_progress
from tests.student import Student, built_in

OLD = (Path(__file__).parents[1] / "files/version-2-digits.hand-in.json").read_text("utf-8")


def marks(text):
    [grade] = finish(grade_all([read_paper("old", text.encode())], built_in())).graded
    return grade.goals(Outcome.MET), grade.counted, sum(each.is_right for each in grade.questions)


def test_its_hand_in_file_gets_full_marks_but_only_for_what_was_asked():
    assert marks(OLD) == (2, 2, 4)
    changed = json.loads(OLD)
    changed["steps"][0]["goal"]["settings"]["lr"] = 0.1
    assert marks(json.dumps(changed)) == (1, 2, 4)


def test_its_progress_keeps_its_ticks_and_can_be_handed_in():
    steps, lesson = json.loads(OLD)["steps"], built_in()["digits"]
    tasks = {0: "step >= 1000 and test-accuracy >= 90%; ", 1: "step >= 500; ", 3: "sweep-runs >= 10; "}
    answers = [[at, step["answer"] - 1] for at, step in enumerate(steps)]
    stored = {
        **{"version": 1, "latest": 3, "turn": 4, "titles": [step["title"] for step in steps]},
        **{"visited": [0, 1, 2, 3], "explained": [0, 1, 2, 3], "reached": [*tasks]},
        **{"predictions": answers, "answers": answers},
        "solutions": [[at, task, None, steps[at]["goal"]] for at, task in tasks.items()],
    }
    progress = read_progress(json.dumps(stored)).following(lesson)
    assert progress.reached == {0, 1, 3} and marks(write_hand_in("Ada", lesson, progress)) == (2, 2, 4)


def test_the_small_digits_do_not_meet_todays_goal():
    student = Student("digits", 1)
    student.call("set", {"dataset": "digits", "lr": 0.01})
    student.play()
    assert student.a.test.accuracy > 0.9 and not student.reached
