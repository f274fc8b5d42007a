"""The list of lessons, by chapter, with how far the student has come in each."""

from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from ....grammar import isolated, plural
from ....lessons.lesson import Lesson
from ....lessons.own import KeptLesson, own_id
from ....lessons.progress import Progress, progress_in, where_to_continue
from ....session.commands.kept import clear_progress
from ....session.opening import fetch_course, opening_kept_lesson
from ....session.own_lessons import keep, load_kept
from ....session.session import Session
from ....session.state import State
from ....session.view_state import ViewState
from ...toolkit.frame import Frame
from ...toolkit.markup import action, joined, tag
from ...toolkit.view import View, memoised


@dataclass(frozen=True)
class LessonListState(ViewState):
    removed: tuple[str, KeptLesson, int] | None = None  # with its key and its row, to bring it back
    failure: str = ""  # why the lessons could not be fetched


@dataclass(frozen=True)
class ExercisesState(ViewState):
    lasts = True
    are_listed: bool = True


class LessonListView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self.on_retry()
        session.jobs.start("kept lessons", load_kept(session))

    def on_retry(self) -> None:
        session = self.session
        session.show(LessonListState, failure="")
        session.jobs.start(
            "lessons", fetch_course(session), lambda why: session.show(LessonListState, failure=why)
        )

    def on_exercises(self) -> None:
        self.session.show(ExercisesState, are_listed=not self.session.state.view(ExercisesState).are_listed)

    def on_clear(self) -> None:
        self.session.do(clear_progress)

    def on_open_kept(self, key: str) -> None:
        self.session.jobs.start("own lesson", opening_kept_lesson(self.session, key))

    def on_remove(self, key: str) -> None:
        if kept := self.session.state.kept_lessons.get(key):
            row = [*reversed(self.session.state.kept_lessons)].index(key)
            keep(self.session, key, None)
            self.session.show(LessonListState, removed=(key, kept, row))

    def on_bring_back(self) -> None:
        if removed := self.session.state.view(LessonListState).removed:
            keep(self.session, removed[0], removed[1])
            self.session.show(LessonListState, removed=None)

    def draw(self, state: State) -> None:
        failure = "" if state.course else state.view(LessonListState).failure
        self.frame.text("lessons-message", "" if state.course else failure or "Loading the lessons…")
        self.frame.show("lessons-retry", bool(failure))
        self.frame.show("lessons-progress", bool(state.progress))
        self.frame.show("lessons-tools", state.settings.allows("files"))
        are_listed = state.view(ExercisesState).are_listed
        self.frame.show("lessons-exercises-row", any(each.is_exercise for each in state.course.values()))
        self.frame.text("lessons-exercises", "Hide the exercises" if are_listed else "Show the exercises")
        course = {name: each for name, each in state.course.items() if are_listed or not each.is_exercise}
        self._draw_list(course, state.progress, state.settings.lesson)
        self._draw_kept(state.kept_lessons, state.view(LessonListState).removed, state.settings.lesson)

    @memoised
    def _draw_list(self, course: dict[str, Lesson], progress: dict[str, Progress], current: str) -> None:
        parts = []
        for chapter, group in groupby(course.values(), lambda lesson: lesson.chapter):
            members = list(group)
            minutes = [lesson.minutes or 0 for lesson in members if not lesson.is_exercise]
            total = tag("small", plural(sum(minutes), "minute")) if minutes and all(minutes) else ""
            entries = (_entry(each, progress_in(each, progress), each.id == current) for each in members)
            if chapter:
                parts.append(tag("h3", isolated(chapter), total))
            parts.append(tag("ol", *(tag("li", entry) for entry in entries), cls="lesson-list"))
        self.frame.html("lessons-list", joined(parts))
        place = None if current else where_to_continue(course, progress)
        self.frame.html("lessons-continue", _continue(course[place[0]], place[1]) if place else Markup())

    @memoised
    def _draw_kept(
        self, kept: dict[str, KeptLesson], removed: tuple[str, KeptLesson, int] | None, current: str
    ) -> None:
        rows = [_kept_row(key, each, own_id(each.title) == current) for key, each in reversed(kept.items())]
        if removed:
            # Its button takes the very place of Remove, so that the focus stays.
            news = tag("span", f"“{isolated(removed[1].title)}” was removed.")
            undo = action("Bring it back", "lessons:bring-back", cls="quiet")
            rows.insert(removed[2], tag("li", news, tag("span"), undo))
        self.frame.show("lessons-own", bool(rows))
        self.frame.html("lessons-kept", joined(rows))


def _continue(lesson: Lesson, number: int) -> Markup:
    button = action(
        "Continue where you left off", "lesson:open", lesson.id, number, cls="primary", data_close=True
    )
    return joined([button, tag("span", f"{isolated(lesson.title)}, step {number}", cls="hint")])


def _entry(lesson: Lesson, progress: Progress, is_open: bool) -> Markup:
    steps = len(lesson.steps)
    done = sum(progress.is_done(lesson, index) for index in range(steps))
    size = f"{lesson.minutes} min" if lesson.minutes else plural(steps, "step")
    status = "✓ done" if done == steps else f"{done} of {steps} done" if done else size
    words = [
        tag("b", Markup(lesson.title_html), dir=lesson.direction),
        tag("small", status, cls="good" if done == steps else None),
        tag("span", Markup(lesson.summary_html), dir=lesson.direction),
    ]
    current, kind = "true" if is_open else None, "An exercise in Python" if lesson.is_exercise else None
    return action(
        joined(words), "lesson:open", lesson.id, data_close=True, aria_current=current, aria_description=kind
    )


def _kept_row(key: str, kept: KeptLesson, is_open: bool) -> Markup:
    title, current = isolated(kept.title), "true" if is_open else None
    words = joined([tag("b", title), tag("small", kept.origin)])
    return tag(
        "li",
        tag("span", action(words, "lessons:open-kept", key, data_close=True, aria_current=current)),
        tag("span", action("Edit", "editor:edit", key, cls="quiet", aria_label=f"Edit {title}")),
        action("Remove", "lessons:remove", key, cls="quiet", aria_label=f"Remove {title}"),
    )
