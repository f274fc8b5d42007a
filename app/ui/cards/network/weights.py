"""Choosing, dragging, nudging and typing a weight. The diagram and the matrices draw them."""

from ....session.commands import edits
from ....session.commands.display import select
from ....training.selection import Address
from ...toolkit.view import View
from ...toolkit.weight_drag import WeightDrag, chosen_parameter
from .keys import about_weight


class WeightsView(View):
    """The page names a weight by its network, and then the text of its address."""

    def make(self) -> None:
        self._drag = WeightDrag(self.session)

    def on_choose(self, weight: str) -> None:
        which, *address = weight.split()
        self.session.do(select, which=int(which), **Address.parse(*address)._asdict())

    def on_grab(self, weight: str) -> None:
        self.on_choose(weight)
        self._drag.grab()

    def on_drag(self, pixels: float) -> None:
        self._drag.move(pixels)

    def on_nudge(self, weight: str, hundredths: float) -> None:
        """Without a name, it is the chosen weight."""
        self.on_grab(weight) if weight else self._drag.grab()
        self._drag.move(hundredths)

    def on_type(self, weight: str, text: str) -> None:
        """Without a name, it is the chosen weight, and the focus is on no number that would be read out."""
        if weight:
            self.on_choose(weight)
        if (index := chosen_parameter(self.session.state)) is not None:
            self.session.do(edits.set_parameter, index, text)
            if not weight:
                self.frame.request("announce", about_weight(self.session.state))
