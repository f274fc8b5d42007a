"""What pointing at a drawn network, or pressing keys on it, means."""

import numpy as np

from nnlib.arrays import Indices
from nnlib.features import FEATURES

from ...refusal import Refusal
from ...training.selection import parameter_name, unit_name
from ..frame import Frame
from ..markup import fixed, joined, sentence, tag
from ..session import Session
from .diagram import Diagram
from .tooltip import Tooltip
from .wiring import Wiring


class Pointing:
    def __init__(self, session: Session, frame: Frame, slot: str, which: int) -> None:
        self._session, self._frame, self._which = session, frame, which
        self._tooltip = Tooltip(frame, slot)
        self._diagram: Diagram | None = None
        self._lines: Indices = np.arange(0)
        frame.on(f"{slot}-pointer", self._pointer)
        frame.on(f"{slot}-key", self._key)

    def draw(self, diagram: Diagram, lines: Indices) -> None:
        """The tooltip is worked out afresh on every frame, so that it follows training."""
        self._diagram, self._lines = diagram, lines
        at = self._tooltip.at
        if at and (tile := diagram.tile_at(*at)):
            title, *details = self._about_tile(diagram, *tile, *at)
        elif at and (line := diagram.wiring.line_at(lines, *at)) is not None:
            title, *details = self._about_line(diagram.wiring, line)
        else:
            self._tooltip.hide()
            return
        self._tooltip.show(joined([tag("b", sentence(title)), *(tag("div", detail) for detail in details)]))

    def _about_line(self, wiring: Wiring, line: int) -> list[str]:
        run, index = self._session.experiment.runs[self._which], wiring.positions[line]
        name = parameter_name(run, wiring.layer[line], wiring.unit[line], wiring.source[line])
        return ["cut: stays 0" if run.cut[index] else fixed(run.network.parameters[index], 4), name]

    def _about_tile(self, diagram: Diagram, layer: int, unit: int, x: float, y: float) -> list[str]:
        reading = self._session.experiment.metrics[self._which]
        run = reading.run
        if layer < 0 and diagram.features:
            on = unit in diagram.inputs
            return [
                f"Input {FEATURES[diagram.features[unit]].label}",
                f"click to switch it {'off' if on else 'on'}",
            ]
        maps, column = self._session.maps(self._which), diagram.columns[layer + 1]
        across = 0.5 + (x - column.x[unit]) / column.size, 0.5 - (y - column.y[unit]) / column.size
        cell = np.clip(np.rint(np.array(across) * (maps.grid.side - 1)), 0, maps.grid.side - 1).astype(int)
        row = cell[0] + (cell[1] * maps.grid.side if len(maps.grid.axes) == 2 else 0)
        value = [*maps.inputs, maps.predictions][layer + 1][row, unit]
        place = ", ".join(fixed(maps.grid.real[row, axis], 2) for axis in maps.grid.axes)
        lines = [
            ("input " if layer < 0 else "") + unit_name(run, layer, unit),
            f"{fixed(value)} at ({place})",
        ]
        if layer >= 0:
            lines.append(f"bias {fixed(run.network.layers[layer].biases[unit], 4)}")
        if 0 <= layer < len(reading.health):
            points = len(reading.examples.x)
            active = round(reading.health[layer].active[unit] * points)
            sample = " sampled" if run.problem.sampled else ""
            lines.append(f"active on {active:,} of {points:,}{sample} points")
        return lines

    def _pointer(self, phase: str, x: float, y: float) -> None:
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
            self._session.select(layer=None, source=None)

    def _toggle_input(self, feature: str) -> None:
        chosen = set(self._session.settings.inputs) ^ {feature}
        if not chosen:
            raise Refusal("A network needs at least one input.")
        self._session.change({"inputs": [name for name in FEATURES if name in chosen]})

    def _key(self, key: str) -> None:
        session = self._session
        if not session.has_network(self._which):
            return
        selection, run = session.selection, session.experiment.runs[self._which]
        sizes = run.network.sizes[1:]
        if key == "Escape":
            session.select(layer=None, source=None)
            return
        layer, unit = 0, 0
        if selection.layer is not None and selection.which == self._which:
            layer = min(
                max(selection.layer + (key == "ArrowRight") - (key == "ArrowLeft"), 0), len(sizes) - 1
            )
            unit = min(max(selection.unit + (key == "ArrowDown") - (key == "ArrowUp"), 0), sizes[layer] - 1)
        self._choose(layer, unit, None)
        health = session.experiment.metrics[self._which].health
        dead = layer < len(health) and health[layer].dead[unit] and not run.problem.sampled
        self._frame.command("announce", sentence(unit_name(run, layer, unit)) + (", dead" if dead else ""))

    def _choose(self, layer: int, unit: int, source: int | None) -> None:
        session = self._session
        session.select(which=self._which, layer=layer, unit=unit, source=source)
        # Open a tab that is about the choice, unless the open one already is.
        fitting = (
            ("unit", "backprop", "parameters", "space") if source is None else ("parameters", "backprop")
        )
        if session.settings.tab not in fitting:
            session.change({"tab": fitting[0]})
