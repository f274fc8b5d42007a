"""All the activations side by side, to choose from."""

from dataclasses import dataclass

from nnlib import ACTIVATIONS
from nnlib.formula import custom_activation

from ....session.commands.settings import use_control
from ....session.commands.shape import set_activation
from ....session.state import State
from ....session.view_state import ViewState
from ...toolkit.markup import action, joined, tag
from ...toolkit.pictures import activation_curve
from ...toolkit.view import View, memoised

_SCALE = (-1.6, 3.0)


@dataclass(frozen=True)
class GalleryState(ViewState):
    layer: tuple[int, int] | None = None  # the network and the layer to choose for. None is for all of A's


class ActivationsView(View):
    def on_all(self) -> None:
        self.session.show(GalleryState, layer=None)

    def on_layer(self, which: str, layer: str) -> None:
        self.session.show(GalleryState, layer=(int(which), int(layer)))

    def on_choose(self, name: str) -> None:
        self.frame.request("close", "activations")
        if layer := self.session.state.view(GalleryState).layer:
            self.session.do(set_activation, *layer, name)
        else:
            self.session.do(use_control, {"activation": name})

    def draw(self, state: State) -> None:
        settings, chosen, words = state.settings, state.settings.in_effect("activation"), ""
        if place := state.view(GalleryState).layer:
            which, layer = place
            settings = settings.second if which else settings
            chosen = dict(enumerate(settings.in_effect("activations"))).get(layer)
            words = f"Your choice is for layer {layer + 1}{' of network B' if which else ''} alone."
        if is_replaced := settings.is_replaced("activation"):
            chosen, words = None, "Your code has its own activation, so none of these is in use."
        self.frame.text("activations-for", words)
        self._draw(chosen, settings.formula, state.settings.allows("activation") and not is_replaced)

    @memoised
    def _draw(self, chosen: str | None, formula: str, allowed: bool) -> None:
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
