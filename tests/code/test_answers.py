"""Answers to the ten exercises, as beginners write them. Each wrong one is labelled with its diagnosis."""

from collections import Counter
from pathlib import Path

import pytest

from tests.code.score import scored
from tests.student import built_in

FILES = sorted((Path(__file__).parent / "answers").glob("*.txt"))
UNLABELLED = sorted((Path(__file__).parent / "blind_answers").glob("*.txt"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_right_answers_pass_and_each_wrong_one_is_named(file):
    answers = list(scored(file))
    assert [(each.label, each.message) for each in answers if each.passed != each.is_right] == []
    wrong = [each for each in answers if not each.is_right]
    assert [each.mistake for each in wrong] == [each.label for each in wrong]


@pytest.mark.full
@pytest.mark.parametrize("file", UNLABELLED, ids=lambda file: file.stem)
def test_answers_that_were_written_without_sight_of_the_checker(file):
    answers = list(scored(file))
    assert [(each.label, each.message) for each in answers if each.passed != each.is_right] == []
    assert [each.label for each in answers if not (each.is_right or each.mistake)] == []


def test_each_exercise_has_ten_wrong_answers_and_five_right_ones():
    exercises = {name: lesson for name, lesson in built_in().items() if lesson.is_exercise}
    steps = {f"{name}.{at + 1}" for name, lesson in exercises.items() for at in range(len(lesson.steps))}
    assert len(exercises) == 10 and {file.stem for file in FILES} == steps
    for kind, least in (("right", 5), ("wrong", 10)):
        counts = Counter()
        for file in FILES:
            counts[file.name.partition(".")[0]] += file.read_text("utf-8").count(f"## {kind}:")
        assert min(counts.values()) >= least
