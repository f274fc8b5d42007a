"""The tools for drawing data: a pen for each class, an eraser, Undo and Clear."""

from ..frame import Frame
from ..markup import action, joined, tag
from ..palette import MARKER_SIGNS
from ..session import Session
from ..view import View
from ..widgets import Button


class DrawingView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._undo = Button(frame, "undo", "Undo", self._take_back)
        self._clear = Button(frame, "clear", "Clear", self._erase_all)
        frame.on("undo", self._take_back)
        frame.on("pen", self._pick_up)

    def _pick_up(self, pen: str) -> None:
        self.session.pen = None if pen == "eraser" else int(pen)

    def _take_back(self) -> None:
        if self.session.drawings:
            self.session.change({"drawn": self.session.drawings.pop()})

    def _erase_all(self) -> None:
        self.session.remember_drawing()
        self.session.change({"drawn": ""})

    def draw(self) -> None:
        session, classes = self.session, self.session.settings.classes
        self._undo.update(disabled=not session.drawings)
        self._clear.update(disabled=not session.settings.drawn)
        if not self.changed("pens", classes, session.pen):
            return
        held = session.pen and min(session.pen, classes - 1)
        pens = [
            action(
                joined(
                    [
                        tag(
                            "i", MARKER_SIGNS[label], style=f"color:var(--class-{label})", aria_hidden="true"
                        ),
                        label,
                    ]
                ),
                "pen",
                label,
                aria_label=f"Paint class {label}",
                aria_pressed=str(held == label).lower(),
            )
            for label in range(classes)
        ]
        self.frame.html(
            "pens", joined([*pens, action("Erase", "pen", "eraser", aria_pressed=str(held is None).lower())])
        )
