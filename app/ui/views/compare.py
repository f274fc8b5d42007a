"""The controls of the second network."""

from typing import Any

from ...grammar import plural
from ...settings.architecture import matched
from ...settings.schema import Settings, parse
from ..controls import RIVAL_CONTROLS, SPECS
from ..frame import Frame
from ..session import Session
from ..setting_control import SettingControl
from ..view import View
from ..widgets import Button


class CompareView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._controls = {
            key: SettingControl(frame, f"rival-{key}", SPECS[key], self._rival, self._change)
            for key in RIVAL_CONTROLS
        }
        self._match_button = Button(frame, "rival-match", "Match parameters", self._match)
        self._copy_button = Button(frame, "rival-copy", "Same as A", lambda: session.change({"versus": ""}))

    def _rival(self) -> Settings:
        return self.session.settings.second()

    def _change(self, raw: dict[str, Any]) -> None:
        values = {key: parse(key, value) for key, value in raw.items()}
        self.session.apply(self.session.settings.for_network(1, values))

    def _match(self) -> None:
        """B keeps its depth. If that is A's too, it becomes the wide one, or the deep one if A is wide."""
        first, second = self.session.experiment.runs[0].network, self.session.experiment.runs[-1].network
        depth = len(second.sizes) - 2
        if depth in (0, len(first.sizes) - 2):
            depth = 3 if len(first.sizes) == 3 else 1
        self._change({"hidden": matched(len(first.parameters), second.sizes[0], depth, second.sizes[-1])})

    def draw(self) -> None:
        session = self.session
        if not session.settings.compare or not self.changed("all", session.settings, session.events):
            return
        for key, control in self._controls.items():
            self.frame.show(f"rival-{key}-row", session.offers(key))
            control.show(session.allows(key) and session.allows("compare"))
        self._match_button.update(disabled=not all(map(session.allows, ("compare", "depth", "width"))))
        self._copy_button.update(disabled=not session.allows("compare"))
        first, second = session.experiment.runs
        counts = [len(run.network.parameters) for run in (first, second)]
        self.frame.text("rival-summary", f"{plural(counts[1], 'parameter')}; A has {counts[0]:,}")
        same_start = first.origin.tobytes() == second.origin.tobytes()
        same_batches = first.settings.batch == second.settings.batch
        shared = ["data", *["batches"] * same_batches, *["starting weights"] * same_start, "colour scales"]
        self.frame.text(
            "rival-note",
            f"Both have the same {', '.join(shared[:-1])} and {shared[-1]}. B otherwise follows A.",
        )
