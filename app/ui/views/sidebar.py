"""The controls for the data, the network and training."""

from functools import partial

from nnlib import ACTIVATIONS, DATASETS
from nnlib.heads import BINARY, SOFTMAX

from ...analysis.maps import slice_axes
from ...data.drawing import trace_over
from ...data.problem import applies
from ...grammar import plural
from ...settings.links import in_use
from ...settings.schema import DEFAULTS
from ...settings.value_types import Shaped
from ..controls import SPECS, THUMBNAILS
from ..frame import Frame
from ..pictures import activation_curve
from ..session import Session
from ..setting_control import SettingControl
from ..view import View
from ..widgets import Button, Select

_LOAD = "load"


class SidebarView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._thumbnails = {
            name: Button(frame, f"dataset-{name}", DATASETS[name].label, partial(self._choose_dataset, name))
            for name in THUMBNAILS
        }
        self._dataset = Select(frame, "dataset", self._dataset_labels(), self._choose_dataset)
        self._new_seed = Button(frame, "new-seed", "New", session.new_seed)
        self._controls: dict[str, SettingControl] = {}
        self._slice: list[Select] = []
        frame.on("more", self._toggle_more)
        frame.on(
            "forget-edits",
            lambda: session.restart(session.settings.with_values({"weights": Shaped(), "cut": Shaped()})),
        )

    def _toggle_more(self) -> None:
        self.session.more_settings = not self.session.more_settings

    def _dataset_labels(self) -> dict[str, str]:
        session = self.session
        labels = {name: source.label for name, source in DATASETS.items()}
        if session.offers("draw") or session.settings.dataset == "drawn":
            labels["drawn"] = "Draw your own"
        if session.settings.table:
            labels["table"] = f"Table: {session.settings.table.name}"
        return labels | {_LOAD: "Load a table…"} if session.allows("files") else labels

    def _choose_dataset(self, name: str) -> None:
        session, settings = self.session, self.session.settings
        if name == _LOAD:
            self.frame.command("open", "table")
            self._dataset.show(settings.dataset)
            return
        changes: dict[str, object] = {"dataset": name}
        problem = session.reading.run.problem
        if name == "drawn" and not settings.drawn and problem.features and problem.head in (BINARY, SOFTMAX):
            changes |= {"drawn": trace_over(problem.real), "classes": len(problem.real.outputs)}
        session.change(changes)
        # These datasets have more to show than the prediction plot can.
        source = DATASETS.get(name)
        idle = settings.tab == DEFAULTS.tab and session.selection.layer is None
        if idle and source and (source.fixed or source.real_units or len(source.outputs) > 1):
            session.change({"tab": "output"})

    def _shows(self, key: str, usually: bool) -> bool:
        session = self.session
        wanted = usually if session.featured is None else key in session.featured
        return wanted and session.offers(key) and applies(key, session.settings)

    def draw(self) -> None:
        session, frame, settings = self.session, self.frame, self.session.settings
        compact = session.environment.layout == "compact"
        if not self.changed(
            "all", settings, session.more_settings, session.featured, compact, session.events
        ):
            return
        for key, spec in SPECS.items():
            shown = self._shows(key, spec.compact if compact else session.more_settings or not spec.more)
            frame.show(f"{key}-row", shown)
            if shown and key not in self._controls:
                self._controls[key] = SettingControl(
                    frame, key, spec, lambda: session.settings, session.change
                )
            if shown:
                self._controls[key].show(session.allows(key))
        frame.show("dataset-row", self._shows("dataset", True))
        for name, button in self._thumbnails.items():
            button.update(disabled=not session.allows("dataset"))
            frame.attribute(button.slot, "aria-pressed", str(settings.dataset == name).lower())
        self._dataset.show(settings.dataset, self._dataset_labels())
        self._dataset.update(disabled=not session.allows("dataset"))
        self._new_seed.update(disabled=not session.allows("seed"))
        self._draw_slice(not compact)
        frame.show("drawing", settings.dataset == "drawn" and session.allows("draw"))
        frame.show("table-row", settings.dataset == "table" and session.allows("files") and not compact)
        frame.show("more", session.featured is None and not compact)
        frame.attribute("more", "aria-expanded", str(session.more_settings).lower())
        self._draw_network_summary()

    def _draw_slice(self, usually: bool) -> None:
        session, problem = self.session, self.session.reading.run.problem
        shown = self._shows("slice", usually)
        self.frame.show("slice-row", shown)
        if not shown:
            return
        labels = dict(enumerate(problem.real.inputs))
        if not self._slice:
            self._slice = [
                Select(self.frame, f"slice-{side}", labels, partial(self._slice_over, side))
                for side in (0, 1)
            ]
        for select, axis in zip(self._slice, slice_axes(problem, session.settings.slice), strict=True):
            select.show(axis, labels)
            select.update(disabled=not session.allows("slice"))

    def _slice_over(self, side: int, column: int) -> None:
        axes = list(slice_axes(self.session.reading.run.problem, self.session.settings.slice))
        if len(axes) < 2:  # the dataset changed while this choice was on its way
            return
        if column == axes[1 - side]:
            axes.reverse()
        axes[side] = column
        self.session.change({"slice": [axis + 1 for axis in axes]})

    def _draw_network_summary(self) -> None:
        session, frame, settings = self.session, self.frame, self.session.settings
        network = session.experiment.runs[0].network
        count = plural(len(network.parameters), "parameter")
        both = f"{'–'.join(map(str, network.sizes))} · {count}"
        frame.text("parameter-count", both if len(both) <= 26 else count)
        if self.changed("activation", settings.activation):
            frame.text("activation-formula", ACTIVATIONS[settings.activation].formula)
            frame.html("activation-curve", activation_curve(settings.activation))
        edits = ["hand-set weights"] * in_use("weights", settings)
        edits += [plural(len(settings.cut.values), "cut")] * in_use("cut", settings)
        frame.text("edits", " and ".join(edits).capitalize())
        frame.show("edits-row", bool(edits) and session.allows("edit") and session.featured is None)
