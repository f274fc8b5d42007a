"""What lies outside the cards: the address bar, the layout, the theme, and the ways back to a dialog."""

from ...session.commands import display
from ...session.notices import Notice, Until
from ...session.state import State
from ...settings.links import describe_left_out, write_link
from ...settings.schema import Settings
from ..view import View, memoised


class AddressView(View):
    def on_full_size(self) -> None:
        if lost := write_link(self.session.state.settings).left_out:
            text = f"A new tab cannot be given {describe_left_out(lost)}. Save a run file, and open it there."
            self.session.do(display.notify, Notice("link size", text, Until.NEXT_CHANGE, offer="run file"))

    def draw(self, state: State) -> None:
        self.frame.show("editor-button", state.draft is not None)
        self.frame.show("grades-button", state.grading.files > 0 and state.settings.allows("files"))
        if state.opened is not None:  # until then, the address knows better than the state
            self._draw(state.settings, state.environment.framed, state.notices)

    @memoised
    def _draw(self, settings: Settings, framed: bool, notices: object) -> None:
        """A new notice may be about a refused link, which must not stay in the address bar."""
        self.frame.request("address", write_link(settings).fragment)
        self.frame.request("appearance", settings.layout, settings.theme)
        # From a frame, the new tab chooses its own layout. Elsewhere this link is the way out of compact.
        full = write_link(settings.with_values({"layout": "auto" if framed else "full"}))
        self.frame.attribute("full-size", "href", f"#{full.fragment}")
        self.frame.attribute("page", "data-compare", settings.compare)
