"""A phone shows one pane at a time: some of the settings, the network or the inspector."""

from dataclasses import dataclass

from ...session.commands.settings import open_tab
from ...session.state import State
from ...session.view_state import ViewState
from ..toolkit.view import View, memoised

_PANES = ("data", "layers", "training", "network", "inspector")


@dataclass(frozen=True)
class PaneState(ViewState):
    pane: str | None = None  # the last that was chosen, other than the inspector
    left_tab: str = "output"  # the inspector's, to come back to
    covered_tab: str = "none"  # one that had to stay open when another pane was chosen


class PanesView(View):
    def on_show(self, pane: str) -> None:
        session, state = self.session, self.session.state
        tab, left_tab = state.settings.tab, state.view(PaneState).left_tab
        if pane == "inspector":
            session.show(PaneState, covered_tab="none")
            if tab == "none":
                is_gone = left_tab == "compare" and not state.settings.compare
                session.do(open_tab, "output" if is_gone else left_tab)
            return
        # Folded, so that whatever opens a tab next brings the inspector back.
        if tab != "none" and state.settings.allows("inspector"):
            session.do(open_tab, "none")
        left_tab = left_tab if tab == "none" else tab
        session.show(PaneState, pane=pane, left_tab=left_tab, covered_tab=session.state.settings.tab)

    def on_released(self) -> None:
        """A drag that brings out the probe must end before the plot under it moves."""
        state = self.session.state
        if state.is_following and not state.lesson and _pane(state) in ("data", "layers", "training"):
            self.on_show("network")

    def draw(self, state: State) -> None:
        settings, pane = state.settings, _pane(state)
        # These tabs are about what was tapped on the diagram, which therefore stays in sight.
        tabs = ("unit", "backprop", "parameters") if _chosen(state) == "network" else ("unit",)
        has_network = pane == "network" or (pane == "inspector" and settings.tab in tabs)
        only_label = "" if state.featured is None else "Lesson" if state.lesson else "Settings"
        can_inspect = settings.allows("inspector") or (
            settings.offers("inspector") and settings.tab != "none"
        )
        is_wide = state.prediction_view != "map" or settings.compare or settings.dataset == "drawn"
        self._draw(pane, has_network, only_label, can_inspect, is_wide)

    @memoised
    def _draw(self, pane: str, has_network: bool, only_label: str, can_inspect: bool, is_wide: bool) -> None:
        """`only_label` names the one pane of settings, if a lesson or the link has chosen a few."""
        frame = self.frame
        frame.attribute("page", "data-pane", pane)
        frame.attribute("page", "data-diagram", has_network)
        frame.attribute("page", "data-wide-prediction", is_wide)
        for each in _PANES:
            frame.aria(f"pane-{each}", "pressed", each == pane)
        frame.text("pane-data-name", only_label or "Data")
        frame.show("pane-layers", not only_label)
        frame.show("pane-training", not only_label)
        frame.show("pane-inspector", can_inspect)


def _chosen(state: State) -> str:
    opens_on_a_point = state.opened is not None and state.opened.phase != "none"
    pane = state.view(PaneState).pane or ("network" if opens_on_a_point else "data")
    return pane if state.featured is None or pane == "network" else "data"


def _pane(state: State) -> str:
    is_open = state.settings.tab not in ("none", state.view(PaneState).covered_tab)
    return "inspector" if is_open and state.settings.offers("inspector") else _chosen(state)
