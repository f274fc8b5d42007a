"""The list of all that this browser keeps."""

import re
from math import isqrt
from typing import Any, NamedTuple

from markupsafe import Markup

from ....analysis.thumbnail import PALE, STRONG
from ....dates import date_and_time
from ....grammar import isolated, plural
from ....lessons.own import KeptLesson
from ....lessons.progress import Progress
from ....session.commands import kept
from ....session.kept import my_work
from ....session.kept.index import MAX_NAME, Entry
from ....session.kept.my_work import GRADES, LESSON
from ....session.state import State
from ....session.uploads import Upload
from ....session.view_state import MyWorkState
from ...toolkit.markup import action, joined, sentence, tag
from ...toolkit.view import View, memoised

_STORAGE = {
    "full": "This browser has no room left, so your latest work is not stored. Delete something to go on.",
    "denied": "This browser stores nothing here, so all this goes when the page closes. Save it as a file.",
}
_NAME_FIELD = Markup(
    '<input type="text" value="{name}" maxlength="{most}" aria-label="Name" dir="auto" title="Rename" '
    'data-change="my-work:rename {key}">'
)
_LARGE = 500_000  # bytes, from which a size is worth showing


class Row(NamedTuple):
    time: float
    key: str
    name: str
    detail: str
    picture: str = ""
    can_rename: bool = True


class MyWorkView(View):
    def make(self) -> None:
        my_work.start(self.session, my_work.loading(self.session))

    def on_open(self, key: str) -> None:
        my_work.start(self.session, my_work.opening(self.session, key), "link")

    def on_go_on(self) -> None:
        if latest := kept.latest_work(self.session.state):
            self.on_open(latest[1])

    def on_rename(self, key: str, name: str) -> None:
        self.session.do(kept.rename, key, name)

    def on_save(self, key: str = "") -> None:
        my_work.start(self.session, my_work.saving(self.session, key))

    def on_ask(self, key: str = "") -> None:
        self.session.show(MyWorkState, deleting=key)

    def on_delete(self, key: str) -> None:
        my_work.delete(self.session, key)

    def on_file(self, *file: Any) -> None:
        self.frame.request("open", "my-work")
        my_work.start(self.session, my_work.opening_file(self.session, Upload(*file)))

    def on_erase(self) -> None:
        my_work.erase(self.session)

    def draw(self, state: State) -> None:
        self.frame.text("my-work-problem", state.view(MyWorkState).problem or _STORAGE.get(state.storage, ""))
        self.frame.text("my-work-news", state.view(MyWorkState).news)
        sections = {
            "Runs": [_run_row(state, key, entry) for key, entry in kept.loose_runs(state).items()],
            "Progress in lessons": [
                _progress_row(state, each) for each in state.all_progress if each.has_work
            ],
            "Lesson files": [_lesson_row(key, each) for key, each in state.kept_lessons.items()],
        }
        self.frame.attribute("my-work-save", "disabled", not any(sections.values()))
        if files := state.grading.files:
            sections["Grades"] = [
                Row(state.grading.time, GRADES, "Table of grades", plural(files, "file"), "", False)
            ]
        self._draw_list(sections, state.view(MyWorkState).deleting)

    @memoised
    def _draw_list(self, sections: dict[str, list[Row]], deleting: str) -> None:
        parts = [
            tag("h3", title) + tag("ul", *(_item(row, row.key == deleting) for row in sorted(rows)[::-1]))
            for title, rows in sections.items()
            if rows
        ]
        nothing = tag("p", "There is nothing yet. A network is listed once you train or change it.")
        self.frame.html("my-work-list", joined(parts or [nothing]))


def _run_row(state: State, key: str, entry: Entry) -> Row:
    details = [sentence(entry.detail)]
    if entry.size > _LARGE:
        details.append(f"{entry.size / 2**20:.1f} MB")
    if key == state.work.key:
        details.append("on screen now")
    return Row(entry.time, key, entry.name or entry.title, " · ".join(details), entry.picture)


def _progress_row(state: State, progress: Progress) -> Row:
    lesson, runs = state.find_lesson(progress.lesson), state.kept.runs
    goals = plural(len(progress.reached), "goal")
    details = [f"Step {progress.latest + 1} of {len(progress.steps)}, {goals} reached"]
    if progress.student:
        details.append(f"handed in as {isolated(progress.student)}")
    if state.progress.get(progress.lesson) is not progress:
        details.append("set aside")
    latest = max(
        (runs[key] for key in progress.runs.values() if key in runs), key=lambda each: each.time, default=None
    )
    name = progress.name or (lesson.title if lesson else progress.lesson)
    return Row(
        kept.time_of(state, progress),
        progress.key,
        name,
        " · ".join(details),
        latest.picture if latest else "",
    )


def _lesson_row(key: str, lesson: KeptLesson) -> Row:
    detail = "Written here" if lesson.is_draft else isolated(lesson.given) or "Received"
    return Row(lesson.time, LESSON + key, lesson.title, detail, can_rename=False)


def _item(row: Row, is_deleting: bool) -> Markup:
    def button(label: str, event: str, look: str | None = "quiet") -> Markup:
        return action(
            label, f"my-work:{event}", row.key, cls=look, aria_label=f"{label}: {isolated(row.name)}"
        )

    if row.can_rename:
        name = _NAME_FIELD.format(name=row.name, most=MAX_NAME, key=row.key)
    else:
        name = tag("b", isolated(row.name))
    # Keep takes the very place of Delete, so that a double click deletes nothing and the focus stays.
    if is_deleting:
        first, last = Markup("Delete it for good?"), action("Keep", "my-work:ask", cls="quiet")
        middle = button("Delete", "delete", "danger")
    else:
        first, last = button("Open", "open", None), button("Delete", "ask")
        middle = button("Save as file", "save")
        if row.key == GRADES:  # its own dialog saves it, once it is graded
            first, middle = tag("button", "Open", type="button", data_open="grades"), Markup()
    buttons = [tag("span", first), tag("span", middle), last]
    words = tag("div", name, tag("small", f"{date_and_time(row.time)} · {row.detail}"))
    return tag("li", _picture(row.picture), words, tag("div", *buttons, cls="buttons"), id=f"kept-{row.key}")


def _picture(cells: str) -> Markup:
    side = isqrt(len(cells))
    if not side:  # a sheet of paper
        lines = tag("path", d="M7 8h10M7 12h10M7 16h6", stroke="var(--faint)")
        return tag("svg", lines, viewBox="0 0 24 24", aria_hidden="true")
    paths = []
    for letter in sorted(set(cells) & set(PALE + STRONG)):
        rows = (re.finditer(f"{letter}+", cells[top * side : (top + 1) * side]) for top in range(side))
        strokes = "".join(
            f"M{run.start()} {top}.5H{run.end()}" for top, row in enumerate(rows) for run in row
        )
        colour = f"var(--class-{PALE.index(letter.lower())})"
        paths.append(tag("path", d=strokes, stroke=colour, opacity=0.35 if letter in PALE else 1))
    return tag("svg", *paths, viewBox=f"0 0 {side} {side}", aria_hidden="true")
