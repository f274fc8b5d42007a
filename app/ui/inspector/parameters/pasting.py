"""The dialog in which a whole matrix is pasted."""

from nnlib.layout import is_matrix

from ....grammar import plural
from ....refusal import Refusal
from ....session.commands import edits
from ....session.commands.display import select
from ....session.state import State
from ....training.run import Run
from ....training.selection import Address, array_name
from ...toolkit.markup import sentence
from ...toolkit.view import Part, View
from ...toolkit.widgets import Select


class Pasting(Part):
    """The numbers go into the array that holds the chosen parameter."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._into = Select(self.frame, "paste-into", {0: ""}, self._choose)

    def _choose(self, index: int) -> None:
        arrays = _arrays(self.session.state.run)
        self.session.do(select, **arrays[min(index, len(arrays) - 1)]._asdict())
        self.complain("")

    def paste(self, at: Address, text: str) -> None:
        if not at.is_in(self.session.state.run.network):
            return
        self.session.do(select, **at._asdict())
        try:
            self.session.do(edits.paste_array, at.layer, at.array, text)
        except Refusal as reason:
            self.complain(str(reason))
            self.frame.request("open", "paste")
        else:
            self.frame.request("close", "paste")
            self.frame.request("announce", f"Pasted the {array_name(self.session.state.run, at)}.")
            self.complain("")

    def complain(self, reason: str) -> None:
        self.frame.text("paste-error", reason)

    def draw(self, state: State) -> None:
        run, at = state.run, state.selection.weight
        arrays, plan = _arrays(run), run.network.plans[at.layer]
        labels = {index: sentence(array_name(run, each)) for index, each in enumerate(arrays)}
        self._into.show(arrays.index(at._replace(unit=0, column=0)), labels)
        hint = f"Paste {plural(plan.width, 'number')}, one for each unit, as a row or a column."
        if is_matrix(at.array):
            hint = (
                f"Paste {plan.width} × {plan.inputs} numbers: a row for each unit, and a column for each of "
                "its inputs. One more column may hold the biases."
            )
        self.frame.text("paste-hint", hint)


def _arrays(run: Run) -> list[Address]:
    plans = enumerate(run.network.plans)
    return [Address(layer, 0, 0, array) for layer, plan in plans for array in plan.parameters]
