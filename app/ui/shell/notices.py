"""The messages that stay on screen."""

from markupsafe import Markup

from ...session.commands import display
from ...session.notices import Notice
from ...session.state import State
from ..toolkit.markup import action, joined, tag
from ..toolkit.view import View, memoised

# Each button, and the control that it needs.
_OFFERS = {
    "run file": (action("Save run file", "files:save-run", cls="offer"), "files"),
    "undo": (action("Bring it back", "transport:shortcut", "undo", cls="offer"), "undo"),
    "earlier work": (action("Go on with it", "my-work:go-on", cls="offer"), "files"),
    "fresh start": (action("Not yours? Start afresh", "hand-in:afresh", cls="offer"), "hand-in"),
    "finish": (action("Finish for now", "scorm:finish", cls="offer"), ""),
    "my work": (tag("button", "My work", type="button", data_open="my-work", cls="offer"), "files"),
}


class NoticesView(View):
    def on_dismiss(self, *words: str) -> None:
        self.session.do(display.dismiss, " ".join(words))

    def draw(self, state: State) -> None:
        offers = [offer for offer, (_, control) in _OFFERS.items() if state.settings.allows(control)]
        self._draw(state.notices, offers)
        self.frame.attribute("page", "data-no-storage", state.storage == "denied")

    @memoised
    def _draw(self, notices: tuple[Notice, ...], offers: list[str]) -> None:
        self.frame.html("notices", joined(_notice(notice, offers) for notice in notices))


def _notice(notice: Notice, offers: list[str]) -> Markup:
    return tag(
        "div",
        tag("p", notice.text),
        _OFFERS[notice.offer][0] if notice.offer in offers else "",
        action("×", "notices:dismiss", notice.topic, aria_label="Dismiss this notice"),
        cls="notice",
        data_tone="trouble" if notice.trouble else "plain",
    )
