"""The one place where the state changes: every command passes through here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Literal

from ..jobs import Job
from ..refusal import NotFetched, Refusal
from ..sandbox.interpreter import Sandbox
from ..settings.schema import DEFAULTS
from ..training.own_code import CodeTrainer
from . import consequences, history
from .bundles import Bundles
from .command import Arguments, Command
from .commands.display import notify, set_view
from .kept import keys
from .kept.autosave import Autosave
from .kept.store import Store
from .locks import check_controls, check_locks, within_step_locks
from .notices import Notice, Until
from .questions import Questions
from .scheduler import Scheduler, as_long_as
from .state import Fields, State
from .view_state import ViewState
from .work import Work

# What Python can ask of the page's scripts. js/boot/page.js has a function for each.
Request = Literal[
    "address", "announce", "appearance", "bookmark", "close", "codeBox", "copy", "copyField", "download",
    "dropOldRecords", "editor", "erase", "focus", "fullSize", "lesson", "open", "persist", "post",
    "question", "reply", "replyRows", "revealChosen", "revealSettings", "started", "store",
]  # fmt: skip


class Session:
    def __init__(self, send: Callable[[list[object]], None]) -> None:
        self._state = State(Work.start(DEFAULTS))
        self._send = send
        self._gesture: object = None  # the command whose change the present drag or key press goes on with
        self._told: Notice | None = None  # of a download
        self.is_dragging = False  # whether the last change was merged with the one before
        self.is_display_tick = False  # whether this frame is one in which Play trains
        self.jobs = Scheduler(self.report)
        self.questions = Questions(partial(self.ask_page, "question"))
        self.bundles = Bundles(self.questions)
        self.sandbox = Sandbox(partial(self.questions.ask, "sandbox"))
        self.code_trainer = CodeTrainer(self.sandbox, "training")
        self.store = Store(self.questions, partial(self.ask_page, "store"))
        self.autosave = Autosave(self.store, self.ask_page)

    @property
    def state(self) -> State:
        return self._state

    @property
    def is_opening(self) -> bool:
        """Whether the state is only a stand-in, until a link or saved work has been opened."""
        return self._state.opened is None or not {"start", "link"}.isdisjoint(self.jobs.names())

    def do(
        self, command: Command[Arguments], /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> None:
        """For the visitor, who is bound by `hide` and `lock`. A refusal leaves the state as it was.

        A command that needs a dataset which is not here yet is done when that has arrived.
        """
        try:
            self._do(command, *arguments, **named)
        except NotFetched:
            later = partial(self._do, command, *arguments, **named)
            self.jobs.start("data", self._when_fetched(later, self._place))

    @property
    def _place(self) -> object:
        return self._state.settings.values(("dataset", "images", "lesson-scene"))

    def _when_fetched(self, do: Callable[[], None], place: object) -> Job[None]:
        """Unless the visitor chooses something else meanwhile."""
        yield from as_long_as(lambda: self._place == place, self.bundles.with_data(do))

    def _do(
        self, command: Command[Arguments], /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> None:
        before = self._state
        if command.control:
            check_controls(before.settings, [command.control], command.name)
        after = command(before, *arguments, **named)
        check_locks(before, after, command.name)
        if not after.touched and (command.control or (command.undo and after.work is not before.work)):
            after = replace(after, touched=True)
        self._commit(command, after, by_visitor=True, is_own=True)

    def do_unlocked(
        self, command: Command[Arguments], /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> None:
        """For scripts, links and the page's own jobs."""
        self._commit(command, command(self._state, *arguments, **named), by_visitor=False, is_own=False)

    def do_for_script(
        self, command: Command[Arguments], /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> None:
        """Outside a frame there is no host page, so a script's work is the visitor's own."""
        after = command(self._state, *arguments, **named)
        self._commit(command, after, by_visitor=False, is_own=not after.environment.framed)

    def save(self, rested: bool) -> bool:
        """At the end of each frame. Returns whether all is saved."""
        autosave, state = self.autosave, self._state
        is_behind = not self.is_opening and autosave.is_behind(state)
        if is_behind and autosave.is_due(state, self.is_dragging and not rested, rested):
            self._state, is_behind = autosave.with_open_work_saved(state), False
        autosave.mirror(self._state)
        return not is_behind

    def save_now(self) -> None:
        self._state = self.autosave.with_open_work_saved(self._state)
        self.autosave.mirror(self._state)

    def show(self, kind: Callable[Fields, ViewState], *_: Fields.args, **changes: Fields.kwargs) -> None:
        """Change some of a view's own state. The type checker knows its fields."""
        self.do_unlocked(set_view, replace(self._state.view(kind), **changes))

    def tell_of_downloads(self) -> None:
        notice, state = self.bundles.notice, self._state
        if notice != self._told:
            self._told = notice
            self._state = state.with_notice(notice) if notice else state.without_notice("fetching")

    def begin_gesture(self) -> None:
        """A press of the pointer or a key. Until the next, repeats of one command are one step of Undo."""
        self._gesture = None
        self.jobs.expect_input()

    def ask_page(self, request: Request, *arguments: object) -> None:
        """It is done once the present frame is painted."""
        self._send([request, *arguments])

    def report(self, reason: str) -> None:
        self.do_unlocked(notify, Notice("refused", reason, Until.NEXT_CHANGE, trouble=True))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a refusal into a notice."""
        try:
            yield
        except Refusal as reason:
            self.report(str(reason))

    def _commit(self, command: Command[Arguments], after: State, by_visitor: bool, is_own: bool) -> None:
        before = self._state
        if after is before:
            return
        after = within_step_locks(before, after, command.name)
        is_same_run = after.work.key == before.work.key
        is_undoable = command.undo and before.opened is not None
        lost = consequences.losses(before, after) if is_undoable and command.discards else []
        after = keys.with_keys(before, after, has_lost=bool(lost))
        if is_undoable:
            goes_on = by_visitor and self._gesture == (command, id(before.past))
            after = history.recorded(before, after, command.name, goes_on)
            if after.past is not before.past:
                self._gesture, self.is_dragging = by_visitor and (command, id(after.past)), goes_on
                after = consequences.with_word_of_losses(after, lost) if lost else after
        has_changed = (is_undoable and after.past is not before.past) or after.running > before.running
        if is_own and is_same_run and (has_changed or after.sweeping > before.sweeping):
            after = keys.touched(after)
        after = consequences.tidied(before, keys.with_time_of_work(before, after))
        self._state = after = self.autosave.with_left_work_saved(before, after)
        for message in consequences.lesson_messages(before, after):
            self.ask_page("post", message)
