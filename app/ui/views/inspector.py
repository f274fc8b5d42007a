"""The inspector's frame: its tabs, its size, and which network it is on."""

from ...session.commands import display
from ...session.commands import settings as set_up
from ...session.state import State
from ...settings.schema import DEFAULTS, TABS, Settings
from ...training.experiment import NAMES
from ..view import View, memoised


class InspectorView(View):
    def on_tab(self, name: str) -> None:
        if name != self.session.state.settings.tab:
            self.session.do(set_up.open_tab, name)

    def on_inspect(self, which: str) -> None:
        self.session.do(display.select, which=int(which))

    def on_enlarge(self) -> None:
        state = self.session.state
        self.session.do(display.show, enlarged=state.panels.enlarged ^ {state.settings.tab})

    def draw(self, state: State) -> None:
        self._draw(
            state.settings, state.panels.enlarged, state.selection.which, state.selection.layer is not None
        )

    @memoised
    def _draw(self, settings: Settings, enlarged_tabs: frozenset[str], which: int, has_unit: bool) -> None:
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
        chosen = settings.tab if offered.get(settings.tab, True) else DEFAULTS.tab
        for name in TABS:
            frame.show(f"{name}-tab", offered.get(name, True))
            frame.aria(f"{name}-tab", "selected", name == chosen)
            frame.attribute(f"{name}-tab", "tabindex", "0" if name == chosen else "-1")
            frame.attribute(f"{name}-tab", "disabled", name != chosen and not settings.allows("inspector"))
            frame.show(f"{name}-panel", name == chosen)
