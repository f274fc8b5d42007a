"""The class summary: a bar for each question and goal, with its commonest mistakes."""

from collections.abc import Sequence
from statistics import median

from markupsafe import Markup

from ....grammar import plural
from ....lessons.marking.sheet import Student
from ....lessons.marking.summary import STANDINGS, Tally, tallies_of
from ...toolkit.markup import action, joined, shortened, tag


def summary(students: Sequence[Student]) -> Markup:
    middle = median(each.points for each in students)
    words = (
        f"{plural(len(students), 'student')}, with a median of {middle:g} of {students[0].possible:g} points"
    )
    key = (tag("span", tag("i", data_standing=each), each) for each in STANDINGS)
    parts = [
        tag("p", words, " so far." if any(each.unmarked for each in students) else "."),
        tag("p", *key, cls="standings", aria_hidden=True),
        tag("ul", *(_row(*each) for each in enumerate(tallies_of(students))), cls="answers tallies"),
    ]
    return joined(parts)


def _row(number: int, tally: Tally) -> Markup:
    parts = (
        tag("i", data_standing=name, style=f"flex:{count}") for name, count in tally.counts.items() if count
    )
    mistakes = [*tally.diagnoses, *((f"“{shortened(answer, 80)}”", count) for answer, count in tally.answers)]
    return tag(
        "li",
        action(tally.title, "marks:question", number, cls="quiet"),
        tag("div", tag("div", *parts, cls="bar", aria_hidden=True), tag("p", tally.words, cls="hint")),
        tag("div", *(tag("p", tag("b", f"{count:,} ×"), f" {text}") for text, count in mistakes)),
    )
