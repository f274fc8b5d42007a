"""The tools for drawing data: a pen for each class, an eraser, and Clear."""

from functools import partial

from ....session.commands import drawing
from ....session.state import State
from ....session.view_state import PenState
from ...toolkit.classes import class_sign
from ...toolkit.markup import action, joined
from ...toolkit.view import View, memoised
from ...toolkit.widgets import Button


class DrawingView(View):
    def make(self) -> None:
        self._clear = Button(self.frame, "clear", "Clear", partial(self.session.do, drawing.clear))

    def on_pen(self, pen: str) -> None:
        self.session.show(PenState, label=None if pen == "eraser" else int(pen))

    def draw(self, state: State) -> None:
        self._clear.update(disabled=not state.settings.drawn)
        self._draw_pens(state.settings.classes, state.view(PenState).label)

    @memoised
    def _draw_pens(self, classes: int, pen: int | None) -> None:
        held = pen and min(pen, classes - 1)
        pens = [
            action(
                class_sign(label) + str(label),
                "drawing:pen",
                label,
                aria_label=f"Paint class {label}",
                aria_pressed=held == label,
            )
            for label in range(classes)
        ]
        eraser = action("Erase", "drawing:pen", "eraser", aria_pressed=held is None)
        self.frame.html("pens", joined([*pens, eraser]))
