"""What pointing at a drawn network, or pressing keys on it, means."""

import numpy as np

from nnlib.arrays import Indices
from nnlib.features import FEATURES

from ...analysis.maps import Maps
from ...data.problem import feature_label
from ...refusal import Refusal
from ...session.commands.display import select
from ...session.commands.settings import use_control
from ...session.session import Session
from ...training.run import Run
from ...training.selection import parameter_name, unit_name
from ...training.totals import Figures
from ..frame import Frame
from ..markup import fixed, joined, sentence, tag
from .diagram import Diagram
from .tooltip import Tooltip
from .wiring import Wiring


class Pointing:
    def __init__(self, session: Session, frame: Frame, slot: str, which: int) -> None:
        self._session, self._frame, self._which = session, frame, which
        self._tooltip = Tooltip(frame, slot)
        self._diagram: Diagram | None = None
        self._lines: Indices = np.arange(0)

    def draw(self, diagram: Diagram, lines: Indices, maps: Maps, figures: Figures) -> None:
        """The tooltip is worked out afresh on every frame, so that it follows training."""
        self._diagram, self._lines = diagram, lines
        at = self._tooltip.at
        if at and (tile := diagram.tile_at(*at)):
            title, *details = self._about_tile(diagram, maps, figures, *tile, *at)
        elif at and (line := diagram.wiring.line_at(lines, *at)) is not None:
            title, *details = self._about_line(maps.run, diagram.wiring, line)
        else:
            self._tooltip.hide()
            return
        self._tooltip.show(joined([tag("b", sentence(title)), *(tag("div", detail) for detail in details)]))

    def _about_line(self, run: Run, wiring: Wiring, line: int) -> list[str]:
        index = wiring.positions[line]
        name = parameter_name(run, wiring.layer[line], wiring.unit[line], wiring.source[line])
        return ["cut: stays 0" if run.cut[index] else fixed(run.network.parameters[index], 4), name]

    def _about_tile(
        self, diagram: Diagram, maps: Maps, figures: Figures, layer: int, unit: int, x: float, y: float
    ) -> list[str]:
        run = maps.run
        if layer < 0 and diagram.features:
            on = unit in diagram.inputs
            return [
                f"Input {feature_label(diagram.features[unit], run.problem.scale)}",
                f"click to switch it {'off' if on else 'on'}",
            ]
        column = diagram.columns[layer + 1]
        across = 0.5 + (x - column.x[unit]) / column.size, 0.5 - (y - column.y[unit]) / column.size
        cell = np.clip(np.rint(np.array(across) * (maps.grid.side - 1)), 0, maps.grid.side - 1).astype(int)
        row = cell[0] + (cell[1] * maps.grid.side if len(maps.grid.axes) == 2 else 0)
        value = [*maps.trace.inputs, maps.predictions][layer + 1][row, unit]
        place = ", ".join(
            fixed(run.problem.stretch * maps.grid.real[row, axis], 2) for axis in maps.grid.axes
        )
        lines = [
            ("input " if layer < 0 else "") + unit_name(run, layer, unit),
            f"{fixed(value)} at ({place})",
        ]
        if layer >= 0:
            lines.append(f"bias {fixed(run.network.layers[layer].biases[unit], 4)}")
        if 0 <= layer < len(figures.health):
            sample = " sampled" * figures.is_estimate
            lines.append(f"active on {figures.active[layer][unit]:,} of {figures.rows:,}{sample} points")
        return lines

    def pointer(self, phase: str, x: float, y: float) -> None:
        self._tooltip.follow(phase, x, y)
        diagram = self._diagram
        if phase != "click" or diagram is None:
            return
        if tile := diagram.tile_at(x, y):
            if tile[0] >= 0:
                self._choose(*tile, None)
            elif diagram.features:
                self._toggle_input(diagram.features[tile[1]])
        elif (line := diagram.wiring.line_at(self._lines, x, y)) is not None:
            wiring = diagram.wiring
            self._choose(int(wiring.layer[line]), int(wiring.unit[line]), int(wiring.source[line]))
        else:
            self._session.do(select, layer=None, source=None)

    def _toggle_input(self, feature: str) -> None:
        chosen = set(self._session.state.settings.inputs) ^ {feature}
        if not chosen:
            raise Refusal("A network needs at least one input.")
        self._session.do(use_control, {"inputs": [name for name in FEATURES if name in chosen]})

    def key(self, key: str) -> None:
        state = self._session.state
        if key == "Escape" or self._which >= len(state.experiment.runs):
            self._session.do(select, layer=None, source=None)
            return
        selection, run = state.selection, state.experiment.runs[self._which]
        sizes = run.network.sizes[1:]
        layer, unit = 0, 0
        if selection.layer is not None and selection.which == self._which:
            layer = min(
                max(selection.layer + (key == "ArrowRight") - (key == "ArrowLeft"), 0), len(sizes) - 1
            )
            unit = min(max(selection.unit + (key == "ArrowDown") - (key == "ArrowUp"), 0), sizes[layer] - 1)
        self._choose(layer, unit, None)
        found = state.experiment.records[self._which].dead
        dead = found is not None and (layer, unit) in found.places(run.settings.hidden)
        self._frame.request("announce", sentence(unit_name(run, layer, unit)) + ", dead" * dead)

    def _choose(self, layer: int, unit: int, source: int | None) -> None:
        tabs = ("unit", "backprop", "parameters", "space") if source is None else ("parameters", "backprop")
        self._session.do(select, tabs, which=self._which, layer=layer, unit=unit, source=source)
