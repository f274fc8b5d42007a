"""The instructor's table of hand-in files."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from ...grammar import isolated
from ...jobs import Job
from ...lessons.grades import Grade, Grades, Paper, grade_all, grades_csv, read_paper
from ...lessons.hand_in import FORMAT
from ...lessons.judge import Outcome, Verdict
from ...lessons.own import as_own
from ...refusal import Refusal
from ...session.commands.display import show
from ...session.commands.grades import open_network, set_grades, set_papers
from ...session.downloads import download
from ...session.opening import fetch_course
from ...session.own_lessons import load_kept, newest_version, read_text, take_in, text_of_files
from ...session.state import State
from ...session.uploads import Upload
from ..markup import action, joined, number, table, tag
from ..view import View, memoised

MAX_FILES = 2000
_GRADING = "grading"
_MARKS = {Outcome.MET: "✓", Outcome.REPORTED: "?", Outcome.FAILED: "✗", Outcome.MISSING: "–"}


class GradesView(View):
    def on_files(self, files: list[list[Any]]) -> None:
        """They join those that are there already."""
        self.session.do(set_papers, self.session.state.papers)  # for its check of locks
        self.frame.request("open", "grades")
        self._start(self._reading([Upload(*each) for each in files]), f"{_GRADING} {len(self._jobs)}")

    def _reading(self, uploads: list[Upload]) -> Job[None]:
        papers = []
        if len(uploads) + len(self.session.state.papers) > MAX_FILES:
            raise Refusal(f"Up to {MAX_FILES:,} files can be graded at once.")
        for upload in uploads:
            try:
                papers.append(read_paper(upload.name, (yield from upload.decoded(FORMAT.too_large))))
            except Refusal as reason:
                papers.append(Paper(upload.name, None, str(reason)))
        self.session.do(set_papers, [*self.session.state.papers, *papers])
        self._start(self._grading())

    def on_lesson(self, lesson: list[Any], others: list[list[Any]]) -> None:
        def reading() -> Job[None]:
            text = yield from text_of_files(Upload(*lesson), [Upload(*each) for each in others])
            yield from take_in(self.session, text)
            self._start(self._grading())

        self._start(reading(), f"{_GRADING} lesson")

    def _grading(self) -> Job[None]:
        session, papers = self.session, self.session.state.papers
        yield from fetch_course(session)
        yield from load_kept(session)
        lessons, versions = dict(session.state.course), []
        for name in sorted({paper.hand_in.lesson for paper in papers if paper.hand_in}):
            if kept := newest_version(session, name):
                lesson = (yield from read_text(session, kept.text)).lesson
                lessons |= {name: as_own(lesson, kept.text)} if lesson else {}
                verdict = "gives the goals" if lesson else "has a mistake. Mend it, and give its file"
                versions.append(f"Your “{isolated(kept.title)}” ({kept.origin}) {verdict}.")
        if papers:
            session.do(set_grades, (yield from grade_all(papers, lessons)))
            session.do(show, grades_versions=" ".join(versions))

    def _start(self, job: Job[None], name: str = _GRADING) -> None:
        self.session.do(show, grades_message="")
        self.session.jobs.start(name, job, lambda reason: self.session.do(show, grades_message=reason))

    @property
    def _jobs(self) -> list[str]:
        return [name for name in self.session.jobs.names() if name.startswith(_GRADING)]

    def on_clear(self) -> None:
        for name in self._jobs:
            self.session.jobs.cancel(name)
        self.session.do(set_papers, [])

    def on_save(self) -> None:
        if grades := self.session.state.grades:
            download(self.session, "grades.csv", "text/csv", grades_csv(grades))

    def on_open(self, row: str, index: str) -> None:
        graded = self.session.state.grades.graded if self.session.state.grades else []
        for grade in graded[int(row) : int(row) + 1]:
            if int(index) in grade.hand_in.solutions:
                self.session.do(open_network, grade, int(index))

    def draw(self, state: State) -> None:
        frame, is_busy, grades = self.frame, bool(self._jobs), state.grades
        frame.show("grades-progress", is_busy)
        frame.attribute("grades-progress", "value", f"{self.session.jobs.progress(_GRADING) or 0:.2f}")
        frame.text("grades-status", "Grading…" if is_busy else grades.summary if grades else "")
        frame.text("grades-versions", state.panels.grades_versions)
        frame.text("grades-message", state.panels.grades_message)
        frame.attribute("grades-save", "disabled", is_busy or not grades)
        frame.show("grades-clear", bool(state.papers))
        frame.show("grades-results", bool(grades) and not is_busy)
        self._draw_table(grades)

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


def _row(row: int, grade: Grade) -> list[object]:
    name, answers = isolated(grade.hand_in.name), grade.answers
    can_open = [index for index, verdict in grade.verdicts.items() if verdict.can_open]
    can_open.sort(key=lambda index: bool(grade.lesson.steps[index].best))  # a challenge's is the most telling
    reported = grade.goals(Outcome.REPORTED)
    return [
        action(name, "grades:open", row, can_open[-1], data_close=True) if can_open else name,
        isolated(grade.lesson.title),
        f"{grade.goals(Outcome.MET)} of {len(grade.verdicts)}"
        + f", and {reported} reported" * bool(reported),
        joined(_mark(row, index, verdict) for index, verdict in grade.verdicts.items()),
        f"{grade.right_answers} of {len(answers)}" if answers else "",
        "" if grade.best is None else number(grade.best, 1 if isinstance(grade.best, int) else 4),
        joined([isolated(grade.file[-60:]), _notes(grade.remarks)]),
    ]


def _mark(row: int, index: int, verdict: Verdict) -> Markup:
    words = f"Step {index + 1}: {verdict.outcome.value}. {verdict.reason}".strip()
    label = joined([tag("small", index + 1), _MARKS[verdict.outcome]])
    look = {"data_outcome": verdict.outcome.name.lower(), "data_meaning": words, "aria_label": words}
    return action(label, "grades:open", row, index, data_close=True, disabled=not verdict.can_open, **look)


def _notes(notes: Iterable[str]) -> Markup:
    return joined(tag("p", note, cls="trouble") for note in notes)
