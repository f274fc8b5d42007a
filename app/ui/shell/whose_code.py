"""One line that says whose code trains, wherever there could be a doubt."""

from markupsafe import Markup

from ...session.commands import writing
from ...session.commands.exercises import exercise_of
from ...session.state import State
from ...settings.schema import Settings
from ...training.experiment import NAMES
from ..toolkit.markup import action, joined, tag
from ..toolkit.view import View, memoised


class WhoseCodeView(View):
    def on_open(self) -> None:
        self.session.do(writing.open_tab)

    def draw(self, state: State) -> None:
        is_writing = writing.is_tab_open(state) or exercise_of(state) is not None
        is_shown = is_writing or state.experiment.has_code
        self.frame.show("whose-code", is_shown)
        if is_shown:
            self._draw(_words(state), state.settings, is_writing)

    @memoised
    def _draw(self, words: Markup, settings: Settings, is_writing: bool) -> None:
        is_offered = settings.offers("code") and all(map(settings.allows, ("inspector", "files")))
        can_open = is_offered and not is_writing
        way = action("See the code", "whose-code:open", cls="quiet") if can_open else Markup()
        self.frame.html("whose-code", joined([words, way]))


def _words(state: State) -> Markup:
    own = [bool(run.own) for run in state.experiment.runs]
    which = "the network" if len(own) == 1 else "both networks"
    if not any(own):
        return tag("span", f"The built-in code trains {which}.", cls="hint")
    which = which if all(own) else f"network {NAMES[own.index(True)]}"
    if state.coding.failure:
        return tag("b", f"✗ Your code could not train {which}.", cls="trouble")
    if writing.mistaken(state):
        return tag("b", f"✗ Your code trains {which}, with its mistake.", cls="trouble")
    return tag("span", f"Your code trains {which}" + ("." if state.may_run_code else " once you press Play."))
