"""The controls of the second network."""

from functools import partial
from typing import Any

from ....data.problem import Problem
from ....grammar import and_list, plural
from ....session.commands import compare
from ....session.state import State
from ....session.view_state import DiagramState
from ....settings.schema import Settings
from ...toolkit.controls import SECOND_CONTROLS, SPECS, ControlSpec
from ...toolkit.setting_control import SettingControl
from ...toolkit.view import View, memoised
from ...toolkit.widgets import Button


class CompareView(View):
    def make(self) -> None:
        session, frame = self.session, self.frame
        self._controls = {
            key: SettingControl(frame, f"second-{key}", SPECS[key], self._change) for key in SECOND_CONTROLS
        }
        self._match = Button(
            frame, "second-match", "Match parameters", partial(session.do, compare.match_parameters)
        )
        self._copy = Button(frame, "second-copy", "Same as A", partial(session.do, compare.make_same))

    def _change(self, spec: ControlSpec, value: Any) -> None:
        state = self.session.state
        self.session.do(
            compare.change_second,
            spec.changes(state.settings.second, value, state.view(DiagramState).last_width),
        )

    def draw(self, state: State) -> None:
        if state.settings.compare:
            first, second = state.experiment.runs
            same_start = first.origin.tobytes() == second.origin.tobytes()
            self._draw(state.settings, second.problem, len(first.origin), len(second.origin), same_start)

    @memoised
    def _draw(self, settings: Settings, problem: Problem, in_a: int, in_b: int, same_start: bool) -> None:
        for key, control in self._controls.items():
            self.frame.show(f"second-{key}-row", settings.offers(key) and settings.second.applies(key))
            control.show(settings.second, problem, settings.allows(key) and settings.allows("compare"))
        self._match.update(disabled=not all(map(settings.allows, ("compare", "depth", "width"))))
        self._copy.update(disabled=not settings.allows("compare"))
        self.frame.text("second-summary", f"{plural(in_b, 'parameter')}; A has {in_a:,}")
        is_shared = {"batches": settings.batch == settings.second.batch, "starting weights": same_start}
        shared = ["data", *filter(is_shared.get, is_shared), "colour scales"]
        self.frame.text("second-note", f"Both have the same {and_list(shared)}. B otherwise follows A.")
