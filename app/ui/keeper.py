"""The student's own work, which the page keeps through a reload or a restart: see js/files/autosave.js."""

from collections.abc import Generator, Mapping
from typing import Any

from ..refusal import Refusal
from ..settings.links import write_link
from ..settings.schema import Settings, parse
from .frame import Frame
from .session import Session
from .uploads import Upload, reload_table
from .view import View

# What a link leaves out when it is long, or not in use.
_KEPT = ("drawn", "weights", "cut", "versus")


class Keeper(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._can_store = True
        self._warned = ""
        frame.on("storage", self._storage_is)

    def _storage_is(self, working: bool) -> None:
        self._can_store = working
        self.frame.attribute("page", "data-no-storage", not working)

    def draw(self) -> None:
        session, settings, loaded = self.session, self.session.settings, self.session.loaded
        work = _work(settings)
        if self.changed("work", work, settings.versus, session.opened, loaded):
            choices = loaded and loaded.choices
            self.frame.command(
                "keep",
                {
                    "values": {key: settings.text(key) for key in _KEPT} if any(work) else None,
                    "file": loaded and loaded.key,
                    "choices": choices and [choices.target, choices.inputs, choices.task],
                    "own": loaded is not None or work != _work(session.opened),
                },
            )
        if self.changed("warning", settings, loaded, self._can_store):
            self._warn("" if self._can_store else " and ".join(self._at_risk()))

    def _at_risk(self) -> list[str]:
        session, settings = self.session, self.session.settings
        # A frame's address is lost with its host's page. Elsewhere the address carries what it can.
        fragile = _KEPT if session.environment.framed else write_link(settings).left_out
        _, *hand_set = (now != then for now, then in zip(_work(settings), _work(session.opened), strict=True))
        risks = {
            "your table": session.loaded is not None and not session.loaded.by_host,
            "the points that you draw": settings.dataset == "drawn"
            and session.allows("draw")
            and "drawn" in fragile,
            "your hand-set weights": any(hand_set)
            and not settings.lesson
            and any(key in fragile for key in _KEPT[1:]),
        }
        return [what for what, at_risk in risks.items() if at_risk]

    def _warn(self, what: str) -> None:
        if what != self._warned:
            self._warned = what
            self.session.notices.pop("storage", None)
            if what:
                self.session.notices["storage"] = (
                    f"This page cannot store anything here, so a reload would lose {what}."
                )


def _work(settings: Settings) -> tuple[object, ...]:
    rival = [pair for pair in settings.versus if pair[0] in _KEPT and pair[1].values]
    own = (shaped if shaped.values else None for shaped in (settings.weights, settings.cut))
    return (settings.drawn, *own, rival)


def restore(
    session: Session, frame: Frame, link: str, values: Mapping[str, str] | None, file: Any, choices: Any
) -> Generator[Any, None, None]:
    """Open a link together with what was kept for it."""
    failure = ""
    try:
        if file:
            session.loaded = yield from reload_table(frame, Upload(*file), choices)
            session.apply(session.settings.with_values({"table": session.loaded.table}))
    except Refusal as reason:
        failure = f"Your table could not be read again. {reason}"
    with session.reporting():
        session.open_link(link, {key: parse(key, text) for key, text in (values or {}).items()})
    if failure:
        session.notices["file-restored"] = failure
    frame.command("restored")
