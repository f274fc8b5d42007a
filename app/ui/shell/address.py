"""What lies outside the cards: the address bar, the layout, the theme, and the ways back to a dialog."""

from ...jobs import Job
from ...session.commands.display import notify
from ...session.commands.training import pause
from ...session.kept.work_file import write_work_file
from ...session.notices import Notice, Until
from ...session.state import State
from ...session.view_state import MyWorkState
from ...settings.links import write_link
from ...settings.schema import Settings
from ..toolkit.view import View, memoised


class AddressView(View):
    def on_full_size(self) -> None:
        """The new tab may have other storage than this frame, so it is sent all that the frame keeps."""

        def sending() -> Job[None]:
            self.session.ask_page("fullSize", (yield from write_work_file(self.session, with_open=True)))

        self.session.do_unlocked(pause)
        self.session.jobs.start("full size", sending())

    def on_not_carried(self) -> None:
        text = "A new tab cannot be given your work. Save it as a file under My work, and open that there."
        self.session.do_unlocked(notify, Notice("full size", text, Until.NEXT_CHANGE, offer="my work"))

    def draw(self, state: State) -> None:
        layout = state.environment.layout
        has_room = layout == "phone" or (layout == "compact" and state.lesson is not None)
        is_wanted = has_room or state.view(MyWorkState).was_there
        self.frame.show("my-work-button", is_wanted and state.settings.allows("files"))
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
