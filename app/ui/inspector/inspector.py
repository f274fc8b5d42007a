"""The inspector's frame: its tabs, its size, and which network it is on."""

from dataclasses import dataclass

from ...session.commands import display
from ...session.commands import settings as set_up
from ...session.state import State
from ...session.view_state import ViewState
from ...settings.schema import TABS, Settings
from ...training.experiment import NAMES
from ..toolkit.view import View, memoised


@dataclass(frozen=True)
class InspectorState(ViewState):
    shows_more: bool = False


@dataclass(frozen=True)
class TallTabsState(ViewState):
    lasts = True
    tabs: frozenset[str] = frozenset({"backprop", "seeds", "code", "landscape", "gradients", "loops"})


class InspectorView(View):
    def on_tab(self, name: str) -> None:
        if name != self.session.state.settings.tab:
            self.session.do(set_up.open_tab, name)
        if self.session.state.environment.layout == "phone":  # where all the tabs take three lines
            self.session.show(InspectorState, shows_more=False)

    def on_fold(self) -> None:
        self.session.do(set_up.open_tab, "none")

    def on_more(self) -> None:
        self.session.show(InspectorState, shows_more=not self.session.state.view(InspectorState).shows_more)

    def on_inspect(self, which: str) -> None:
        self.session.do(display.select, which=int(which))

    def on_enlarge(self) -> None:
        state = self.session.state
        self.session.show(TallTabsState, tabs=state.view(TallTabsState).tabs ^ {state.settings.tab})

    def draw(self, state: State) -> None:
        step, selection = state.lesson_step, state.selection
        is_needed = state.settings.focus == "inspector" or (step is not None and "inspector" in step.watch)
        tall_tabs = state.view(TallTabsState).tabs
        self._draw(state.settings, tall_tabs, selection.which, selection.layer is not None, is_needed)
        self.frame.aria("more-tabs", "expanded", state.view(InspectorState).shows_more)

    @memoised
    def _draw(
        self, settings: Settings, enlarged_tabs: frozenset[str], which: int, has_unit: bool, is_needed: bool
    ) -> None:
        frame = self.frame
        frame.show("inspector", settings.offers("inspector"))
        enlarged = settings.tab in enlarged_tabs and settings.offers("inspector")
        frame.attribute("page", "data-enlarged", enlarged)
        frame.aria("enlarge", "pressed", enlarged)
        for index in range(len(NAMES)):
            frame.aria(f"inspect-{index}", "pressed", index == which)
        frame.show("unit", has_unit)
        frame.show("unit-empty", not has_unit)
        offered = {"compare": settings.compare, "code": settings.offers("files")}
        chosen = settings.tab if offered.get(settings.tab, True) else "none"
        chosen = "output" if chosen == "none" and settings.focus == "inspector" else chosen
        frame.attribute("inspector", "data-folded", chosen == "none")
        frame.show("fold", settings.allows("inspector") and not is_needed)
        for name in TABS:
            frame.show(f"{name}-tab", offered.get(name, True))
            frame.aria(f"{name}-tab", "selected", name == chosen)
            is_stop = name == (chosen if chosen in TABS else "unit")
            frame.attribute(f"{name}-tab", "tabindex", "0" if is_stop else "-1")
            frame.attribute(f"{name}-tab", "disabled", name != chosen and not settings.allows("inspector"))
            frame.show(f"{name}-panel", name == chosen)
