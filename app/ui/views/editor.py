"""Opening a lesson file, and the editor in which an instructor writes or mends one."""

import os
import posixpath
import re
from typing import Any

from markupsafe import Markup

from ...jobs import Job
from ...lessons.judge import is_provable
from ...lessons.lesson import Step
from ...lessons.own import TOO_LARGE, Draft, KeptLesson, Reading, pack
from ...lessons.reader.pictures import TYPES, data_of, missing_pictures, split_pictures
from ...lessons.scene_writer import NEW_LESSON, placed, scene_text
from ...refusal import Refusal, quoted
from ...session.commands import lessons
from ...session.commands.display import show
from ...session.commands.own_lessons import change_draft, start_draft
from ...session.downloads import download
from ...session.locks import check_controls
from ...session.own_lessons import add_lesson, keep, read_text, text_of_files
from ...session.state import State
from ...session.uploads import Upload
from ...settings.links import VERSION
from ...settings.schema import DEFAULTS
from ..markup import action, joined, tag
from ..view import View, memoised

_READING = "read the draft"


class EditorView(View):
    def on_files(self, lesson: list[Any], others: list[list[Any]]) -> None:
        check_controls(self.session.state.settings, ["files", "lessons"], "Opening a lesson file")
        self.session.jobs.start(
            "own lesson", self._opening(Upload(*lesson), [Upload(*each) for each in others])
        )

    def _opening(self, upload: Upload, others: list[Upload]) -> Job[None]:
        """A lesson with a mistake opens in the editor, which shows the line."""
        text = yield from text_of_files(upload, others)
        lesson = (yield from read_text(self.session, text)).lesson
        if lesson is None:
            self._edit(text)
            return
        self.session.do(lessons.open_step, add_lesson(self.session, lesson, text).id, 1)
        for dialog in ("lessons", "files", "editor"):
            self.frame.request("close", dialog)
        self.frame.request("lesson", "focus")

    def on_new(self) -> None:
        self._edit(NEW_LESSON)

    def on_edit(self, key: str) -> None:
        if kept := self.session.state.kept_lessons.get(key):
            self._edit(kept.text, key if kept.is_draft else "")

    def _edit(self, text: str, key: str = "") -> None:
        words, pictures = split_pictures(re.sub(r"\r\n?", "\n", text))
        self.session.do(start_draft, Draft(key or f"draft-{os.urandom(8).hex()}", words, pictures))
        self.frame.request("open", "editor")
        self.frame.request("editor", "set", words)
        self._start_reading()

    def on_typed(self, words: str, line: int) -> None:
        draft, words = self.session.state.draft, words.encode(errors="replace").decode()  # half an emoji
        self.session.do(change_draft, words=words, line=line)
        if draft and words != draft.words:
            self._changed()

    def on_not_kept(self) -> None:
        self.frame.show("editor-unkept", True)

    def on_pictures(self, files: list[list[Any]]) -> None:
        self._do_later(self._adding([Upload(*each) for each in files]))

    def _adding(self, uploads: list[Upload]) -> Job[None]:
        for upload in uploads:
            name = re.sub(r"[^\w.-]+", "-", posixpath.basename(upload.name))[-100:].lstrip(".-")
            if name.rpartition(".")[2].lower() not in TYPES:
                raise Refusal(f"{quoted(upload.name)} is not a PNG, JPEG, GIF, WebP or SVG picture.")
            content, draft = (yield from upload.decoded(TOO_LARGE)), self._draft
            awaited = missing_pictures(draft.text)
            named = [
                each
                for each in (*awaited, *draft.pictures)
                if posixpath.basename(each) in (upload.name, name)
            ]
            pictures = {each: data_of(name, content) for each in named or [name]}
            self.session.do(change_draft, pictures=draft.pictures | pictures)
            if not named:
                self.frame.request("editor", "insert", 0, f"![Say what the picture shows]({name})")
            self._changed()

    def on_scene(self) -> None:
        self._do_later(self._inserting_scene())

    def _inserting_scene(self) -> Job[None]:
        reading, state = (yield from self._read()), self.session.state
        scene = scene_text(
            state.settings, state.experiment, state.selection, DEFAULTS.changed(reading.shared)
        )
        self.frame.request("editor", "insert", *placed(self._draft, scene))

    def on_line(self, line: str) -> None:
        self.frame.request("editor", "select", int(line))

    def on_try(self) -> None:
        self._do_later(self._trying())

    def _trying(self) -> Job[None]:
        reading = yield from self._read()
        if reading.lesson is None:
            raise Refusal("Mend the mistakes first.")
        lesson = add_lesson(self.session, reading.lesson, self._draft.text, is_kept=self._is_kept)
        self.session.do(lessons.open_step, lesson.id, [*reading.steps].index(self._draft.step_line or 0) + 1)
        self.frame.request("close", "editor")
        self.frame.request("lesson", "focus")

    def on_save(self) -> None:
        name = "-".join(re.findall(r"[a-z0-9]+", self._title.lower()))[:60] or "lesson"
        download(self.session, f"{name}.md", "text/markdown", self._draft.text)

    def on_copy(self) -> None:
        self._do_later(self._copying())

    def _copying(self) -> Job[None]:
        if (yield from self._read()).lesson and pack(self._draft.text):
            self.frame.request("copyField", "editor-link")

    @property
    def _draft(self) -> Draft:
        if self.session.state.draft is None:
            raise Refusal("No lesson is being edited.")
        return self.session.state.draft

    @property
    def _is_kept(self) -> bool:
        return self._draft.key in self.session.state.kept_lessons

    @property
    def _title(self) -> str:
        kept, reading = self.session.state.kept_lessons.get(self._draft.key), self._draft.reading
        return (reading and reading.title) or (kept.title if kept else "Untitled lesson")

    def _changed(self) -> None:
        """It is kept at once, so that nothing typed depends on the reader."""
        self._keep()
        self._start_reading()

    def _keep(self) -> None:
        kept = KeptLesson(self._title, self._draft.text, is_draft=True)
        old = self.session.state.kept_lessons.get(self._draft.key)
        if not old or (old.title, old.text) != (kept.title, kept.text):
            keep(self.session, self._draft.key, kept)

    def _start_reading(self) -> None:
        def reading() -> Job[None]:
            yield from self._read()

        self._do_later(reading(), _READING)

    def _read(self) -> Job[Reading]:
        """Of the draft as it is when the job ends."""
        text = None
        while text != self._draft.text:
            text = self._draft.text
            reading = yield from read_text(self.session, text)
        self.session.do(change_draft, reading=reading)
        kept = self.session.state.kept_lessons.get(self._draft.key)
        if kept and kept.text == text:
            self._keep()  # under its new title
        return reading

    def _do_later(self, job: Job[None], name: str = "editor") -> None:
        self.session.do(show, editor_message="")
        self.session.jobs.start(name, job, lambda reason: self.session.do(show, editor_message=reason))

    def draw(self, state: State) -> None:
        self.frame.text("editor-message", state.panels.editor_message)
        if draft := state.draft:
            reading = draft.reading
            self.frame.text("editor-line", f"The cursor is on line {draft.line}.")
            self._draw_mistakes(reading.mistakes if reading else None)
            step = reading.steps.get(draft.step_line or 0) if reading else None
            self._draw_preview(step, reading.lesson.direction if reading and reading.lesson else "auto")
            self._draw_link(draft._replace(line=0), state.environment.address)

    @memoised
    def _draw_mistakes(self, mistakes: list[tuple[int, str]] | None) -> None:
        rows = [
            tag("li", action(f"Line {line}", "editor:line", line), tag("span", reason), cls="complaint")
            for line, reason in mistakes or []
        ]
        calm = tag("li", "Reading…") if mistakes is None else tag("li", "✓ No mistakes.", cls="good")
        self.frame.html("editor-mistakes", joined(rows or [calm]))

    @memoised
    def _draw_preview(self, step: Step | None, direction: str) -> None:
        self.frame.attribute("editor-preview", "dir", direction)
        nothing = tag("p", "The step that the cursor is in shows here, once it has no mistake.", cls="hint")
        self.frame.html("editor-preview", _preview(step) if step else nothing)

    @memoised
    def _draw_link(self, draft: Draft, address: str) -> None:
        is_read = bool(draft.reading and draft.reading.lesson)
        packed = pack(draft.text) if is_read else ""
        self.frame.text("editor-link", f"{address}#v={VERSION}&lesson-text={packed}" if packed else "")
        self.frame.show("editor-share", bool(packed))
        self.frame.show("editor-too-long", is_read and not packed)


def _preview(step: Step) -> Markup:
    answers = (tag("li", Markup(each), " ✓" * (at == step.right)) for at, each in enumerate(step.options))
    sections = {
        "": Markup(step.intro),
        "Predict": Markup(step.question) + tag("ul", *answers) if step.options else "",
        "Try": Markup(step.task),
        "Why": Markup(step.why),
    }
    parts = [
        joined([tag("h4", name) if name else "", tag("div", words, cls="prose")])
        for name, words in sections.items()
        if words
    ]
    if step.goal and not is_provable(step):
        parts.append(
            tag("p", "Weights cannot show this goal, so grading can only mark it as reported.", cls="hint")
        )
    return joined([tag("h3", Markup(step.title_html)), *parts])
