"""The network on screen as one program, in which the student can rewrite any function."""

from markupsafe import Markup

from ....code.program import Design, design_of
from ....code.shapes import SHAPES
from ....session import writing
from ....session.commands.writing import last_check, leave, open_text, rewrite
from ....session.session import Session
from ....session.state import State
from ....settings.code import defined_names
from ...coding.listing import built_in_parts, own_part
from ...coding.workbench import STILL_PLAYS, Workbench
from ...toolkit.frame import Frame
from ...toolkit.markup import tag
from ...toolkit.view import memoised


class YourCodeView(Workbench):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame, "your-code")

    def on_rewrite(self, function: str) -> None:
        self.session.do(rewrite, function)
        self.draw(self.session.state)
        self.box.focus(open_text(self.session.state).partition(f"def {function}(")[0].count("\n") + 2)

    def on_race(self) -> None:
        writing.race(self.session)

    def on_leave(self) -> None:
        self.session.do(leave)
        self.frame.request("announce", "The built-in functions train again. Your text is kept.")
        self.box.focus()

    def draw(self, state: State) -> None:
        settings, text = state.settings, open_text(state)
        self.draw_workbench(state, _advice(state))
        self.frame.show("your-code-race", bool(text.strip()) and settings.allows("compare"))
        self.frame.show("your-code-leave", bool(settings.code))
        design = design_of(state.experiment.settings, state.experiment.runs[0].problem.head)
        is_unseen = settings.code not in (text, state.coding.source)
        self._draw_program(design, defined_names(text), settings.code if is_unseen else "")

    @memoised
    def _draw_program(self, design: Design, replaced: frozenset[str], in_use: str) -> None:
        rest = "without the functions that are yours; " if replaced else ""
        self.frame.text("your-code-shapes", rest + SHAPES[design.shapes].words)
        parts = own_part(in_use, "in use") + built_in_parts(design, replaced, can_rewrite=True)
        self.frame.html("your-code-program", parts)


def _advice(state: State) -> Markup:
    _, feedback = last_check(state)
    if feedback is None or feedback.failure or not state.settings.code:
        return Markup()
    if not feedback.checks:
        return tag(
            "p", "This code defines none of the program’s functions, so it changes nothing.", cls="advice"
        )
    words = "Press Play, and your code trains the network." if feedback.passed else STILL_PLAYS
    return tag("p", words, cls="advice")
