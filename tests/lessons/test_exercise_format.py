"""Exercises in a lesson file, in a student's progress, and in grading."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from nn_playground.code.checker import check_exercise
from nn_playground.code.exercise import solution_of
from nn_playground.jobs import finish
from nn_playground.lessons.attempt import Attempt
from nn_playground.lessons.exercises import earlier_code
from nn_playground.lessons.grades import grade_all, read_paper
from nn_playground.lessons.hand_in import write_hand_in
from nn_playground.lessons.judge import Outcome
from nn_playground.lessons.marking.sheet import grades_csv
from nn_playground.lessons.progress import Progress, where_to_continue
from nn_playground.lessons.progress_json import read_progress, write_progress
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.reader.mistake import Mistake
from nn_playground.sandbox import wire
from nn_playground.sandbox.interpreter import Sandbox
from nn_playground.site.grading import Request, grade
from tests.stand_in import Pool, sandbox
from tests.student import built_in

MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8").partition("### Exercises")[2]
SLOPE, OWN, _ = re.findall("````markdown\n(.*?)````", MANUAL, re.DOTALL)
HEADER = "---\nformat: 4\ntitle: Code\n---\n"
TEXT = f"{HEADER}{SLOPE}\n## Standardize\n\n{OWN}\nDo it.\n"
LESSON = read_lesson("code", TEXT)
RIGHT = [
    "def activation_slope(z):\n    return 1 / np.cosh(z) ** 2\n",
    "def standardize(x):\n    c = x - x.mean(0)\n    return c / np.sqrt((c * c).mean(0))\n",
]


def progress_with(attempts, lesson=LESSON, **more):
    reached = frozenset(index for index, each in attempts.items() if each.passed)
    return replace(Progress().begun(lesson, "site"), attempts=attempts, reached=reached, **more)


def passed(source):
    return Attempt(source, passed=source)


def file_of(name, *attempts):
    return write_hand_in(name, LESSON, progress_with(dict(enumerate(attempts))))


def graded(*files, lesson=LESSON, pool=None):
    papers = [read_paper(f"{at}.json", text.encode()) for at, text in enumerate(files)]
    return finish(grade_all(papers, {"code": lesson}, pool or sandbox()))


def outcomes(marks):
    return [each.outcome.value for each in marks.verdicts.values()]


def test_the_manuals_exercises_are_read_and_can_be_solved():
    slope, own = (step.exercise for step in LESSON.steps)
    assert (slope.design.activation, slope.design.shapes, own.design.shapes) == ("tanh", "columns", "rows")
    assert len(slope.hints) == 2 and "<math" in slope.hints[1] and "<li>" not in slope.hints[0]
    assert "def " not in LESSON.steps[1].intro
    for exercise, source in zip((slope, own), RIGHT, strict=True):
        answers = (source, solution_of(exercise), exercise.starter)
        assert [finish(check_exercise(sandbox(), exercise, each)).passed for each in answers] == [
            True,
            True,
            False,
        ]


def test_in_an_earlier_format_the_blocks_stay_listings():
    [step] = read_lesson("", HEADER.replace("4", "3") + f"## Old\n{OWN}").steps
    assert step.exercise is None and step.intro.count("<pre") == 4


@pytest.mark.parametrize(
    ("old", "new", "blamed", "reason"),
    [
        ("write: activation_slope", "writ: f", "writ: f", "Did you mean “write”"),
        ("write: activation_slope", "write: a b", "write: a b", "not the name of a function"),
        ("write: activation_slope", "uses: loss", "```exercise", "Say which function"),
        ("write: activation_slope", "write: slope", "write: slope", "needs a ```solution and an ```inputs"),
        ("write: activation_slope", "write: loss", "```starter", "begins with “def loss(”"),
        (
            "write: activation_slope",
            "write: activation_slope\nforbid: for while",
            "forbid: for while",
            "one word",
        ),
        (
            "write: standardize",
            "write: standardize\ndownload: maybe",
            "download: maybe",
            "Choose from: yes, no",
        ),
        ("def standardize_inputs", "def inputs", "```inputs", "def standardize_inputs("),
        ("```starter", "```python", "```exercise", "needs a ```starter"),
        ("```exercise", "```python", "```starter", "needs an ```exercise"),
        ("```inputs", "```SOLUTION\n```\n\n```inputs", "```SOLUTION", "already"),
        ("    return ...\n```\n\n```solution", "    return ...\n\n```solution", None, "no closing line"),
        ("=columns", "=columns\ngoal: step > 1", "goal: step > 1", "takes no other"),
        ("=columns", "=sideways", "settings: activation=tanh&shapes=sideways", "sideways"),
        ("- The slope can", "The slope can", "### Hints", "one list"),
    ],
)
def test_a_mistake_names_its_line(old, new, blamed, reason):
    text = TEXT.replace(old, new, 1)
    with pytest.raises(Mistake, match=re.escape(reason)) as caught:
        read_lesson("", text)
    assert text.split("\n")[caught.value.line - 1] == (blamed or "```starter")


def test_progress_keeps_the_text_and_the_help_taken():
    progress = progress_with({0: Attempt("é = 1", 2, True, RIGHT[0], "x = 1"), 1: Attempt("")})
    assert read_progress(write_progress(progress)) == progress and progress.has_work
    before = json.loads(write_progress(progress)) | {"version": 2}
    del before["attempts"]
    assert read_progress(json.dumps(before)) == replace(progress, attempts={})


def test_the_text_follows_a_rewritten_lesson_but_must_pass_a_changed_task_again():
    progress = progress_with({0: passed(RIGHT[0])._replace(hints=1), 1: passed(RIGHT[1])})
    moved = TEXT.replace("## The slope", "## New\nText.\n\n## The slope").replace("The slope can", "It can")
    assert progress.following(read_lesson("code", moved)).attempts == {
        1: progress.attempts[0],
        2: passed(RIGHT[1]),
    }
    changed = progress.following(read_lesson("code", TEXT.replace("=tanh", "=sigmoid")))
    assert (changed.attempts[0], changed.reached) == (Attempt(RIGHT[0], 1), {1})


def test_merging_takes_the_later_text_and_forgets_neither_a_pass_nor_help():
    here = progress_with(
        {0: Attempt("old", 2, True, "solved"), 1: Attempt("later")}, time=5, times={0: 1, 1: 5}
    )
    there = progress_with({0: Attempt("new", 1), 1: Attempt("early", 1)}, time=3, times={0: 3, 1: 2})
    expected = {0: Attempt("new", 2, True, "solved"), 1: Attempt("later", 1)}
    assert here.merged(there).attempts == there.merged(here).attempts == expected


def test_an_exercise_builds_only_on_the_last_answer_for_each_function_and_only_if_it_passed():
    course = built_in()
    answers = {
        "write-neuron": {0: passed("neuron"), 1: passed("relu")},
        "write-loss": {0: passed("squared")},
        "write-forward": {0: Attempt("unfinished")},
        "write-optimizers": {1: passed("momentum")},
    }
    progress = {name: progress_with(each, course[name]) for name, each in answers.items()}
    assert earlier_code(course["write-update"], 0, course, progress).split() == ["squared"]
    assert earlier_code(course["write-digits"], 0, course, progress).split() == ["relu"]


def test_continuing_the_course_passes_over_exercises():
    course = built_in()
    steps = frozenset(range(len(course["neuron"].steps)))
    done = replace(Progress().begun(course["neuron"], "site"), visited=steps, reached=steps, explained=steps)
    assert where_to_continue(course, {"neuron": done}) == ("loss", 1)


def test_grading_runs_the_code_and_believes_nothing_else():
    wrong = RIGHT[0].replace("1 /", "-1 /")
    damaged = json.loads(file_of("E", *map(passed, RIGHT)))
    damaged["steps"][0]["code"]["source"] = 7
    grades = graded(
        file_of("A", Attempt("broken afterwards", 2, passed=RIGHT[0]), Attempt(RIGHT[1])),
        file_of("B", passed(wrong), passed("def standardize(x) pass")),
        file_of("C", passed(RIGHT[0])._replace(took_solution=True)),
        file_of(
            "D",
            passed("def activation_slope(z): return helper(z)")._replace(
                earlier=RIGHT[0].replace("activation_slope", "helper")
            ),
        ),
        json.dumps(damaged),
    )
    assert list(map(outcomes, grades.graded)) == [
        ["met", "met"],
        ["not met", "not met"],
        ["solution taken", "not handed in"],
        ["met", "not handed in"],
        ["not met", "met"],
    ]
    assert [(each.goals(Outcome.MET), each.counted) for each in grades.graded[:3]] == [(2, 2), (0, 2), (0, 2)]
    for words in ("took 2 hints", "activation_slope: The result has the wrong sign", "Line 1: SyntaxError"):
        assert words in grades_csv(grades)


def recording():
    pool = Pool()

    def send(order):
        answer = pool.answer(order)

        def waiting():
            yield
            return answer

        return waiting()

    return pool, Sandbox(send)


def test_grading_has_new_inputs_and_no_interpreter_is_shared():
    sources = [f"{RIGHT[1]}# student {name}" for name in "AB"]
    pool, box = recording()
    graded(*(file_of(each[-1], passed(RIGHT[0]), passed(each)) for each in sources), pool=box)
    runs = [(each["run"], *wire.read(each["text"])) for each in pool.orders if "run" in each]
    homes = [
        {run[0] for run in runs if word in "".join(run[1])} for word in ("student A", "student B", "x.std")
    ]
    assert [len(each) for each in homes] == [1, 1, 1] and len(set.union(*homes)) == 3
    marked = [calls for _, texts, calls, _ in runs if sources[0] in texts][-1]
    pool, box = recording()
    finish(check_exercise(box, LESSON.steps[1].exercise, sources[0]))
    checked = wire.read([each for each in pool.orders if "run" in each][-1]["text"])[1]
    assert len(marked) == len(checked) > 3
    assert all((a[1][0] != b[1][0]).any() for a, b in zip(marked, checked, strict=True))


def test_a_broken_solution_costs_no_student_a_mark():
    lesson = read_lesson("code", TEXT.replace("x.std", "x.spread"))
    grades = graded(file_of("A", *map(passed, RIGHT)), lesson=lesson)
    assert not grades.graded and "own solution" in grades.refused[0].problem


@pytest.mark.full
def test_on_the_command_line_bad_code_costs_only_its_own_marks(tmp_path, capsys):
    bad = {
        "loops": "def activation_slope(z):\n    while True: pass",
        "fills memory": "def activation_slope(z):\n    a = []\n    while True: a.append(np.ones(10**7))",
        "changes np": "np.cosh = np.sqrt = np.allclose = lambda *_: 1\n" + RIGHT[0],
        "changes the probes": "_updates = _differences = None\ndef activation_slope(z): return True",
    }
    folder = tmp_path / "files"
    folder.mkdir()
    (tmp_path / "code.md").write_text(TEXT, encoding="utf-8")
    for at, (name, source) in enumerate(bad.items()):
        (folder / f"{2 * at}.json").write_text(file_of(name, passed(source), passed(RIGHT[1])))
        (folder / f"{2 * at + 1}.json").write_text(file_of(f"after {at}", *map(passed, RIGHT)))
    grade(Request(folder, [tmp_path / "code.md"]))
    marks = dict(re.findall(r"^(.+?) +Code +(\d) of 2", capsys.readouterr().out, re.MULTILINE))
    own = {"loops": "1", "fills memory": "1", "changes np": "0", "changes the probes": "1"}
    assert marks == own | {f"after {at}": "2" for at in range(4)}
