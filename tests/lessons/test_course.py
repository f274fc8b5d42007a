"""The shape of the built-in course, and the pages of the manual that lead into it."""

import re
from html import unescape
from itertools import groupby
from pathlib import Path

import pytest

from nn_playground.glossary import TERMS
from nn_playground.lessons.goals import FINISHED, parse_goal
from nn_playground.lessons.lesson import ALLOWED_UNSAID
from tests.student import built_in, plain

DOCS = Path(__file__).parents[2] / "docs"
# Links that students have kept name a step by its number.
STEPS_IN_RELEASE_1 = {
    "activations": 5,
    "backprop": 5,
    "dead-relu": 5,
    "gates": 5,
    "houses": 3,
    "universal": 3,
}
STEPS_IN_RELEASE_1 |= dict.fromkeys(
    ["collapse", "depth", "features", "init", "neuron", "optimizers", "outputs", "vanishing", "xor"], 4
)
# These also have an everyday meaning, which the lessons need: "the next step", "an error of a measurement".
# An input is just what goes in. Each is linked only where it is defined.
EVERYDAY = {"step", "error", "input"}

_TERM_OF = {meaning: term for term, meaning in TERMS.items()}
_LONGEST_FIRST = sorted(TERMS, key=len, reverse=True)
_ANY_TERM = re.compile(
    r"(?<![\w-])(?:" + "|".join(f"({re.escape(term)})(?:e?s)?" for term in _LONGEST_FIRST) + r")(?![\w-])",
    re.IGNORECASE,
)


def prose(step):
    if step.exercise:  # an argument's name, such as `logits`, is no use of the term
        return re.sub(
            "<code>.*?</code>", "", " ".join([step.intro, step.task, *step.exercise.hints, step.why])
        )
    return " ".join([step.intro, step.question, step.task, step.why])


def linked(markup):
    return {_TERM_OF[unescape(meaning)] for meaning in re.findall('data-meaning="([^"]*)"', markup)}


def used(markup):
    """Words in quotation marks are labels on the screen, and so is the name of the Loss card."""
    words = re.sub("“[^”]*”|Loss card", "", plain(markup))
    return {_LONGEST_FIRST[match.lastindex - 1] for match in _ANY_TERM.finditer(words)} - EVERYDAY


def test_no_term_is_used_before_the_step_that_defines_it():
    known = set()
    for lesson in built_in().values():
        met = set(known) if lesson.is_exercise else known  # exercises can be skipped
        for step in lesson.steps:
            met |= linked(" ".join(re.findall('<span class="term"[^>]*><strong>', prose(step))))
            assert used(" ".join([step.title, prose(step), *step.options])) - met == set(), step.title
    assert known == set(TERMS)


@pytest.mark.parametrize("name", built_in())
def test_a_lesson_links_its_terms_and_ends_with_three_lines_to_remember(name):
    lesson = built_in()[name]
    markup = " ".join(map(prose, lesson.steps))
    assert used(markup) - linked(markup) == set()
    recap = lesson.steps[-1].why.partition("<p><strong>Remember</strong></p>")[2]
    assert recap.count("<li>") == 3 and recap.strip().endswith("</ul>")
    assert lesson.chapter and lesson.minutes and lesson.summary


def test_each_chapter_comes_once_and_the_challenges_come_last():
    chapters = [chapter for chapter, _ in groupby(lesson.chapter for lesson in built_in().values())]
    assert len(chapters) == len(set(chapters)) and chapters[-1] == "Challenges"
    for lesson in built_in().values():
        is_challenge = len(lesson.steps) == 1 and bool(lesson.steps[0].best)
        assert is_challenge == lesson.id.startswith("challenge-") == (lesson.chapter == "Challenges")


def test_no_lesson_has_lost_a_step():
    assert [name for name, steps in STEPS_IN_RELEASE_1.items() if len(built_in()[name].steps) < steps] == []


def test_the_manual_lists_the_course():
    listed = []
    for section in (DOCS / "course.md").read_text("utf-8").split("\n## ")[1:]:
        rows = re.findall(r"^\| `(.*?)` \| (.*?) \| (\d+) \|", section, re.MULTILINE)
        listed += [(section.partition("\n")[0], name, title, int(minutes)) for name, title, minutes in rows]
    assert listed == [(each.chapter, each.id, each.title, each.minutes) for each in built_in().values()]


def test_every_lesson_is_in_the_format_that_counts_only_offered_changes():
    steps = [(name, step) for name, lesson in built_in().items() for step in lesson.steps]
    assert {name for name, step in steps if step.allowed == ALLOWED_UNSAID} == set()


@pytest.mark.parametrize("name", [name for name in built_in() if name.startswith("challenge-")])
def test_a_challenge_gives_its_hints_before_its_record_and_scores_no_step_on_the_way(name):
    [step] = built_in()[name].steps
    titles = [re.findall("<summary>(.*?)</summary>", part) for part in (step.intro, step.why)]
    assert titles == [["First hint", "Second hint"], ["The best that we found"]]
    assert FINISHED in parse_goal(step.goal) or step.settings().lr == 0
