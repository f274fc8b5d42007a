"""The instructor's table of hand-in files."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from markupsafe import Markup

from ....grammar import isolated
from ....lessons.grades import Grade, Grades
from ....lessons.judge import Outcome, Verdict
from ....lessons.own import KeptLesson
from ....lessons.versions import versions_of
from ....session import grading
from ....session.commands.grades import add_files, open_network
from ....session.state import State
from ....session.uploads import Upload
from ...toolkit.markup import action, joined, number, sentence, table, tag
from ...toolkit.view import View, memoised

_MARKS = {
    Outcome.MET: "✓",
    Outcome.REPORTED: "?",
    Outcome.FAILED: "✗",
    Outcome.SOLUTION_TAKEN: "S",
    Outcome.MISSING: "–",
}


class _Versions(NamedTuple):
    lesson: str
    kept: dict[str, KeptLesson]
    in_use: str | None
    is_flawed: bool


class GradesView(View):
    def on_files(self, files: list[list[Any]]) -> None:
        self.session.do(add_files, [Upload(*each) for each in files])
        self.frame.request("open", "grades")

    def on_lesson(self, lesson: list[Any], others: list[list[Any]]) -> None:
        grading.give_lesson(self.session, Upload(*lesson), [Upload(*each) for each in others])

    def on_choose(self, lesson: str, key: str) -> None:
        grading.choose(self.session, lesson, key)

    def on_clear(self) -> None:
        grading.clear_table(self.session)

    def on_save(self) -> None:
        grading.save_csv(self.session)

    def on_open(self, row: str, index: str) -> None:
        graded = self.session.state.grades.graded if self.session.state.grades else []
        for grade in graded[int(row) : int(row) + 1]:
            if int(index) in grade.hand_in.solutions:
                self.session.do(open_network, grade, int(index))

    def draw(self, state: State) -> None:
        frame, pile, kept = self.frame, state.grading, state.kept_lessons
        has_files = bool(pile.files or pile.incoming)
        grades, is_busy = state.grades if has_files else None, has_files and pile.progress is not None
        frame.show("grades-progress", is_busy)
        frame.attribute("grades-progress", "value", f"{pile.progress or 0:.2f}")
        repeated = (
            f" Left out, because the table had them already: {pile.repeated:,}." if pile.repeated else ""
        )
        frame.text("grades-status", grades.summary + repeated if grades else "Grading…" if is_busy else "")
        frame.text("grades-message", pile.message)
        frame.show("grades-unkept", has_files and state.storage != "works")
        frame.attribute("grades-save", "disabled", not grades)
        frame.show("grades-clear", has_files)
        frame.show("grades-results", bool(grades))
        flawed = pile.marks.flawed if grades and pile.marks else ()
        self._draw_versions(
            [
                _Versions(name, versions_of(name, kept), pile.version_in_use(name, kept), name in flawed)
                for name in pile.lessons
            ]
        )
        self._draw_table(grades)

    @memoised
    def _draw_versions(self, lessons: list[_Versions]) -> None:
        self.frame.html("grades-versions", joined(_versions(each) for each in lessons if each.kept))

    @memoised
    def _draw_table(self, grades: Grades | None) -> None:
        graded, refused = grades or ([], [])
        header = ["Name", "Lesson", "Goals met", "Each goal, by step", "Right answers", "Best", "File"]
        rows = (_row(row, grade) for row, grade in enumerate(graded))
        self.frame.html("grades-table", table(header, rows) if graded else Markup())
        self.frame.show("grades-key", bool(graded))
        self.frame.show("grades-not-graded", bool(refused))
        reasons = (tag("li", tag("b", isolated(each.file[-120:])), f": {each.problem}") for each in refused)
        self.frame.html("grades-refused", joined(reasons))


def _versions(versions: _Versions) -> Markup:
    lesson, kept, in_use, is_flawed = versions
    title = f"“{isolated(next(iter(kept.values())).title)}”"
    if in_use is None:
        words = f"Choose the version of {title} that gives the goals, or give its file."
    elif is_flawed:
        words = f"The chosen version of {title} has a mistake. Mend it, or choose another."
    else:
        words = f"The goals of {title} come from the version with the tick."
    rows = (_version(lesson, key, each, key == in_use) for key, each in reversed(kept.items()))
    needs_action = in_use is None or is_flawed
    return tag("section", tag("p", words, cls="trouble" if needs_action else None), tag("ul", *rows))


def _version(lesson: str, key: str, kept: KeptLesson, is_in_use: bool) -> Markup:
    label = joined([tag("span", "✓" if is_in_use else "", aria_hidden="true"), sentence(kept.origin)])
    return tag(
        "li",
        action(label, "grades:choose", lesson, key, aria_pressed=str(is_in_use).lower()),
        action("Read or edit", "editor:edit", key, cls="quiet", data_close=True),
        ""
        if kept.is_own
        else tag("span", "It may have come from someone else, so read it first.", cls="hint"),
    )


def _row(row: int, grade: Grade) -> list[object]:
    name, answers = isolated(grade.hand_in.name), grade.answers
    can_open = [index for index, verdict in grade.verdicts.items() if verdict.can_open]
    can_open.sort(key=lambda index: bool(grade.lesson.steps[index].best))  # a challenge's is the most telling
    return [
        action(name, "grades:open", row, can_open[-1], data_close=True) if can_open else name,
        isolated(grade.lesson.title),
        f"{grade.goals(Outcome.MET)} of {grade.counted}"
        + (f", and {grade.not_counted} not counted" if grade.not_counted else ""),
        joined(_mark(row, index, verdict) for index, verdict in grade.verdicts.items()),
        f"{grade.right_answers} of {len(answers)}" if answers else "",
        "" if grade.best is None else number(grade.best, 1 if isinstance(grade.best, int) else 4),
        joined([isolated(grade.file[-60:]), _notes(grade.remarks)]),
    ]


def _mark(row: int, index: int, verdict: Verdict) -> Markup:
    words = f"Step {index + 1}: {verdict.outcome.value}. {verdict.reason}".strip()
    label = joined([tag("small", index + 1), "(✓)" if verdict.is_within_margin else _MARKS[verdict.outcome]])
    look = {"data_outcome": verdict.outcome.name.lower(), "data_meaning": words, "aria_label": words}
    return action(label, "grades:open", row, index, data_close=True, disabled=not verdict.can_open, **look)


def _notes(notes: Iterable[str]) -> Markup:
    return joined(tag("p", note, cls="trouble") for note in notes)
