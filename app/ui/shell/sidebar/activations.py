"""All the activations side by side, to choose from."""

from nnlib import ACTIVATIONS
from nnlib.formula import custom_activation

from ....session.commands.settings import use_control
from ....session.state import State
from ...toolkit.markup import action, joined, tag
from ...toolkit.pictures import activation_curve
from ...toolkit.view import View, memoised

_SCALE = (-1.6, 3.0)


class ActivationsView(View):
    def on_choose(self, name: str) -> None:
        self.frame.request("close", "activations")
        self.session.do(use_control, {"activation": name})

    def draw(self, state: State) -> None:
        self._draw(state.settings.activation, state.settings.formula, state.settings.allows("activation"))

    @memoised
    def _draw(self, chosen: str, formula: str, allowed: bool) -> None:
        buttons = (
            action(
                tag("b", each.label) + activation_curve(each, _SCALE) + tag("span", each.formula, cls="hint"),
                "activations:choose",
                name,
                aria_pressed=name == chosen,
                disabled=not allowed,
            )
            for name, each in (ACTIVATIONS | {"custom": custom_activation(formula)}).items()
        )
        self.frame.html("activations", joined(buttons))
