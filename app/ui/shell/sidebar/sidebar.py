"""The controls for the data, the network and training."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from nnlib import DATASETS
from nnlib.activations import Activation
from nnlib.formula import check_slope

from ....analysis.maps import slice_axes
from ....data.problem import Problem
from ....grammar import isolated, plural
from ....refusal import Refusal
from ....session.commands import edits
from ....session.commands.settings import choose_dataset, new_data, new_seed, new_weights, use_control
from ....session.session import Session
from ....session.state import State
from ....session.view_state import DiagramState, ViewState
from ....settings.datasets import IMAGE_SETS
from ....settings.describe import describe, training_differences
from ....settings.formulas import refusing_mistakes
from ....settings.schema import CONTROL_OF, DEFAULTS, Settings
from ....training.readings import Own
from ...toolkit.controls import SPECS, THUMBNAILS, ControlSpec
from ...toolkit.frame import Frame
from ...toolkit.markup import tag
from ...toolkit.pictures import activation_curve
from ...toolkit.setting_control import SettingControl
from ...toolkit.view import View, memoised
from ...toolkit.widgets import Button, Select
from .groups import GROUPS

_LOAD = "load"

_PLAIN_TO_SEE = ("hidden", "inputs", "seed", "weight-seed")


@dataclass(frozen=True)
class SidebarState(ViewState):
    lasts = True
    shows_more: bool = False
    open_groups: frozenset[str] = frozenset()


_OWN_CURVE = Own.ACTIVATION | Own.SLOPE
_YOURS = tag("small", "Your code’s")


class SidebarView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._thumbnails = {
            name: Button(frame, f"dataset-{name}", DATASETS[name].label, partial(self._choose_dataset, name))
            for name in THUMBNAILS
        }
        self._dataset = Select(frame, "dataset", _dataset_labels(DEFAULTS), self._choose_dataset)
        self._new_seed = Button(frame, "new-seed", "New", partial(session.do, new_seed))
        self._new_data = Button(frame, "new-data", "New data", partial(session.do, new_data))
        self._new_weights = Button(frame, "new-weights", "New weights", partial(session.do, new_weights))
        self._controls: dict[str, SettingControl] = {}
        self._slice: list[Select] = []

    def on_more(self) -> None:
        self.session.show(SidebarState, shows_more=not self.session.state.view(SidebarState).shows_more)
        self.frame.request("revealSettings", "more")

    def on_group(self, name: str) -> None:
        self.session.show(
            SidebarState, open_groups=self.session.state.view(SidebarState).open_groups ^ {name}
        )
        self.frame.request("revealSettings", f"{name}-opener")

    def on_clear_edits(self) -> None:
        self.session.do(edits.clear_edits)

    def on_start_here(self) -> None:
        self.session.do(edits.start_from_here)

    def _change(self, spec: ControlSpec, value: Any) -> None:
        state = self.session.state
        self.session.do(use_control, spec.changes(state.settings, value, state.view(DiagramState).last_width))

    def _choose_dataset(self, name: str) -> None:
        if name == _LOAD:
            self.frame.request("open", "table")
        else:
            self.session.do(choose_dataset, name)

    def _slice_over(self, side: int, column: int) -> None:
        state = self.session.state
        axes = list(slice_axes(state.run.problem, state.settings.slice))
        if len(axes) < 2:  # the dataset changed while this choice was on its way
            return
        if column == axes[1 - side]:
            axes.reverse()
        axes[side] = column
        self.session.do(
            use_control, {"slice": [axis + 1 for axis in axes], "map": state.settings.applies("map")}
        )

    def draw(self, state: State) -> None:
        run, featured = state.experiment.runs[0], state.featured
        is_strip = state.environment.layout == "compact" or state.settings.focused_card is not None
        shows_more, has_room = state.view(SidebarState).shows_more, featured is None and not is_strip
        self._draw_rows(state.settings, run.problem, featured, is_strip, shows_more)
        self._draw_groups(state.settings, state.view(SidebarState), has_room)
        self.frame.show("start-here-row", shows_more and has_room and state.settings.offers("edit"))
        can_start_here = state.experiment.step > 0 and state.settings.allows("edit")
        self.frame.attribute("start-here", "disabled", not can_start_here)
        self._draw_summary(state.settings, run.network.sizes, len(run.network.parameters), has_room)
        has_formula = state.settings.applies("slope") and not state.settings.is_replaced("slope")
        typed_slope = state.settings.slope if has_formula else ""
        self._draw_activation(state.settings.activation_function, typed_slope, bool(run.own & _OWN_CURVE))

    @memoised
    def _draw_rows(
        self,
        settings: Settings,
        problem: Problem,
        featured: tuple[str, ...] | None,
        compact: bool,
        more: bool,
    ) -> None:
        """`featured` are the only controls to show, if a lesson or the link says so."""
        frame = self.frame

        def show_row(key: str, usually: bool) -> bool:
            wanted = usually if featured is None else key in featured
            shown = wanted and _has_row(settings, key)
            frame.show(f"{key}-row", shown)
            return shown

        for key, spec in SPECS.items():
            is_usual = spec.row.section != "more" or (more and key != "theme")
            if show_row(key, spec.row.compact if compact else is_usual):
                if key not in self._controls:
                    self._controls[key] = SettingControl(frame, key, spec, self._change)
                self._controls[key].show(settings, problem, settings.allows(CONTROL_OF.get(key, key)))
        show_row("dataset", True)
        for name, button in self._thumbnails.items():
            button.update(disabled=not settings.allows("dataset"))
            frame.aria(button.slot, "pressed", settings.dataset == name)
        self._dataset.show(settings.dataset, _dataset_labels(settings))
        self._dataset.update(disabled=not settings.allows("dataset"))
        self._new_seed.update(disabled=not settings.allows("seed"))
        frame.show("fresh-row", featured is None and not compact and settings.offers("seed"))
        is_random = settings.applies("noise") or settings.applies("split")
        self._new_data.update(disabled=not (settings.allows("seed") and is_random))
        self._new_weights.update(disabled=not settings.allows("seed"))
        if show_row("slice", not compact):
            self._draw_slice(settings, problem)
        frame.show("drawing", settings.dataset == "drawn" and settings.allows("draw"))
        frame.show("table-row", settings.dataset == "table" and settings.allows("files") and not compact)
        frame.show("more", featured is None and not compact)
        frame.aria("more", "expanded", more)
        is_folded = featured is None and not compact and not more
        frame.text("more-in-use", _unseen_settings(settings) if is_folded else "")

    @memoised
    def _draw_groups(self, settings: Settings, view: SidebarState, has_room: bool) -> None:
        """Without room for More settings, any of its rows that are shown have no heading to fold them."""
        frame = self.frame
        for name, group in GROUPS.items():
            keys = [key for key in group.keys if _has_row(settings, key)]
            changed = [key for key in keys if settings[key] != DEFAULTS[key] and has_room]
            is_listed, is_open = view.shows_more and has_room and bool(keys), name in view.open_groups
            frame.show(f"{name}-heading", is_listed)
            frame.show(f"{name}-group", (is_listed and is_open) or not has_room)
            frame.aria(f"{name}-opener", "expanded", is_open)
            frame.text(f"{name}-changed", f"{len(changed)} changed" if changed else "")
            for key in group.keys:
                frame.attribute(f"{key}-row", "data-changed", key in changed)

    def _draw_slice(self, settings: Settings, problem: Problem) -> None:
        labels = dict(enumerate(problem.real.inputs))
        if not self._slice:
            self._slice = [
                Select(self.frame, f"slice-{side}", labels, partial(self._slice_over, side))
                for side in (0, 1)
            ]
        for select, axis in zip(self._slice, slice_axes(problem, settings.slice), strict=True):
            select.show(axis, labels)
            select.update(disabled=not settings.allows("slice"))

    @memoised
    def _draw_summary(
        self, settings: Settings, sizes: tuple[int, ...], parameters: int, has_room: bool
    ) -> None:
        count = plural(parameters, "parameter")
        both = f"{'–'.join(map(str, sizes))} · {count}"
        self.frame.text("parameter-count", both if len(both) <= 26 else count)
        made = ["hand-set weights"] if settings.weights.for_shape(sizes) else []
        if cuts := settings.cut.for_shape(sizes):
            made.append(plural(len(cuts), "cut"))
        self.frame.text("edits", " and ".join(made).capitalize())
        self.frame.show("edits-row", bool(made) and settings.allows("edit") and has_room)

    @memoised
    def _draw_activation(self, activation: Activation, typed_slope: str, is_own: bool) -> None:
        check, verdict = None, ""
        try:
            with refusing_mistakes("Your slope cannot be checked. "):
                check = check_slope(activation, typed_slope) if typed_slope else None
        except Refusal as reason:
            verdict = str(reason)
        self.frame.text("activation-formula", "" if is_own else activation.formula)
        self.frame.html("activation-curve", _YOURS if is_own else activation_curve(activation, check=check))
        self.frame.text("slope-verdict", check.message if check else verdict)
        self.frame.attribute("slope-verdict", "class", "good" if check and not check.ranges else "trouble")


def _has_row(settings: Settings, key: str) -> bool:
    return settings.offers(CONTROL_OF.get(key, key)) and settings.applies(key)


def _unseen_settings(settings: Settings) -> str:
    """Those that change training while their rows are folded away."""
    keys = [
        key
        for key in training_differences(settings, DEFAULTS)
        if key in SPECS and SPECS[key].row.section == "more" and key not in _PLAIN_TO_SEE
        if settings[key] != DEFAULTS[key] and settings.offers(CONTROL_OF[key])
    ]
    return f"In use: {describe(settings, keys)}." if keys else ""


def _dataset_labels(settings: Settings) -> dict[str, str]:
    labels = {name: generator.label for name, generator in DATASETS.items()} | {
        **IMAGE_SETS,
        "digits": "Small digits",
        "curve": "Your own curve",
    }
    if settings.offers("draw") or settings.dataset == "drawn":
        labels["drawn"] = "Draw your own"
    if settings.table:
        labels["table"] = f"Table: {isolated(settings.table.name)}"
    return labels | {_LOAD: "Load a table…"} if settings.allows("files") else labels
