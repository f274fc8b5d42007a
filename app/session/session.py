"""The one place where the state changes: every command passes through here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Literal

from ..refusal import Refusal
from ..settings.schema import DEFAULTS
from . import consequences, history
from .bundles import Bundles
from .command import Arguments, Command
from .commands.display import notify
from .locks import check_controls, check_locks
from .notices import Notice, Until
from .questions import Questions
from .scheduler import Scheduler
from .state import State
from .store import Store
from .work import Work

# What Python can ask of the page's scripts. js/boot/page.js has a function for each.
Request = Literal[
    "address", "announce", "appearance", "close", "copy", "copyField", "download", "editor", "fetch", "focus",
    "goOn", "lesson", "open", "post", "question", "reply", "replyRows", "resumed",
    "revealChosen", "revealSettings", "save", "saveProgress", "store",
]  # fmt: skip


class Session:
    def __init__(self, send: Callable[[list[object]], None]) -> None:
        self._state = State(Work.start(DEFAULTS))
        self._send = send
        self._gesture: object = None  # the command whose change the present drag or key press goes on with
        self.is_dragging = False  # whether the last change was merged with the one before
        self.is_display_tick = False  # whether this frame is one in which Play trains
        self.jobs = Scheduler(self.report)
        self.bundles = Bundles(lambda name: self.ask_page("fetch", name))
        self.questions = Questions(partial(self.ask_page, "question"))
        self.store = Store(self.questions, partial(self.ask_page, "store"))

    @property
    def state(self) -> State:
        return self._state

    @property
    def is_opening(self) -> bool:
        """Whether the state is only a stand-in, until a link or saved work has been opened."""
        return self._state.opened is None or self.jobs.progress("link") is not None

    def do(
        self, command: Command[Arguments], /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> None:
        """For the visitor, who is bound by `hide` and `lock`. A refusal leaves the state as it was."""
        before = self._state
        if command.control:
            check_controls(before.settings, [command.control], command.name)
        after = command(before, *arguments, **named)
        check_locks(before, after, command.name)
        if not after.touched and (command.control or (command.undo and after.work is not before.work)):
            after = replace(after, touched=True)
        self._commit(command, after, by_visitor=True)

    def do_unlocked(
        self, command: Command[Arguments], /, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> None:
        """For scripts, links and the page's own jobs."""
        self._commit(command, command(self._state, *arguments, **named), by_visitor=False)

    def begin_gesture(self) -> None:
        """A press of the pointer or a key. Until the next, repeats of one command are one step of Undo."""
        self._gesture = None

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

    def _commit(self, command: Command[Arguments], after: State, by_visitor: bool) -> None:
        before = self._state
        if after is before:
            return
        if command.undo and before.opened is not None:
            goes_on = by_visitor and self._gesture == (command, id(before.past))
            after = history.recorded(before, after, command.name, goes_on)
            if after.past is not before.past:
                self._gesture, self.is_dragging = by_visitor and (command, id(after.past)), goes_on
            if command.discards:
                after = consequences.with_word_of_losses(before, after)
        self._state = after = consequences.tidied(before, after)
        for message in consequences.lesson_messages(before, after):
            self.ask_page("post", message)
