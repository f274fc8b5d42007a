"""The heading of each layer of a drawn network, with the buttons that change the network's shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress, pairwise

from markupsafe import Markup

from nnlib.layers import Plan

from ....grammar import plural
from ....session.view_state import ViewState
from ....settings.schema import MAX_DEPTH, MAX_WIDTH
from ...toolkit.frame import Frame
from ...toolkit.markup import action, tag
from .diagram import Diagram
from .labels import Box, Room

# In ems.
_HEIGHT = 1.9
_WORDY, _PLAIN, _ADD = 8.0, 4.6, 4.4  # the widths of “− 8 units +”, “− 8 +” and “+ layer”
_LETTER = 0.52
_FROZEN = 3.6  # the width of that word
_FINGER = 44  # pixels


@dataclass(frozen=True)
class BarState(ViewState):
    layer: int = 0  # the one whose buttons a touch screen shows


def is_touched(frame: Frame) -> bool:
    """The style sheet shows this region only on a touch screen."""
    return "network-touch" in frame.sizes


def heading_height(frame: Frame, usable: Mapping[str, bool]) -> float:
    """A finger's buttons have a row of their own, above the headings."""
    return _FINGER + 1.7 * frame.em if is_touched(frame) and usable else (_HEIGHT + 0.4) * frame.em


class ShapeButtons:
    """Whatever finds no room is left out, headings first. The sliders do the same job.

    No button moves when it is pressed. “+ input” and “+ layer” keep to the corners for that reason.
    """

    def __init__(
        self,
        diagram: Diagram,
        size: tuple[int, int],
        em: float,
        which: int,
        usable: Mapping[str, bool],
        for_fingers: bool,
    ) -> None:
        """`usable` has those of the shape's controls that are offered, and which are unlocked."""
        self.parts: list[Markup] = []
        self.boxes: list[Box] = []
        self._diagram, self._em, self._which, self._usable = diagram, em, which, usable
        self._room, (self._width, self._height) = Room(size, []), size
        self._pitch = float(diagram.places[1] - diagram.places[0]) / em
        self._of_network = " of network B" if which else ""
        self._for_fingers = for_fingers and bool(usable)
        self._row = _FINGER if self._for_fingers else _HEIGHT * em

    def add_input_button(self) -> None:
        is_open = bool(self._diagram.features)
        words = ("Done", "Done choosing inputs") if is_open else ("+ input", "Add an input")
        self.parts += self._corner_button(*words, "inputs", 0, "network:all-inputs")

    def add_layers(self, activations: list[str], chosen: int) -> None:
        """Where the layers differ in their activations, each heading names its own.

        Fingers get the buttons of one layer at a time, the `chosen` one.
        """
        widths = [len(column.x) for column in self._diagram.columns[1:-1]]
        name, is_full = f"Add a layer{self._of_network}", len(widths) >= MAX_DEPTH
        adder = self._corner_button(
            "+ layer", name, "depth", self._width, "network:add-layer", self._which, is_idle=is_full
        )
        is_mixed = len(set(activations)) > 1
        if widths and self._for_fingers:
            self._add_bar(widths, activations, chosen % len(widths))
        if widths and (self._for_fingers or not self._add_resizers(widths, activations, is_mixed)):
            self._add_headings(activations, is_mixed)
        self.parts += adder

    def _add_resizers(self, widths: list[int], activations: list[str], is_mixed: bool) -> bool:
        """All in the same words, the longest that fit. Returns whether any do."""
        named = [f"{units} {name}" for units, name in zip(widths, activations, strict=True)]
        styles = [(named, _WORDY + _LETTER * max(0, max(map(len, activations)) - 4))] if is_mixed else []
        styles += [([plural(units, "unit") for units in widths], _WORDY), (list(map(str, widths)), _PLAIN)]
        for texts, width in styles if "width" in self._usable else ():
            if self._pitch > width + (0.1 if width == _PLAIN else 1):
                for layer, (x, text) in enumerate(zip(self._diagram.places[1:], texts, strict=False)):
                    if style := self._place(x, width):
                        words = self._chooser(text, layer, activations[layer])
                        self.parts.append(self._resizer(layer, widths[layer], words, style, layer))
                return True
        return False

    def _add_bar(self, widths: list[int], activations: list[str], layer: int) -> None:
        """The name of one layer, which leads on to the next, and then that layer's buttons."""
        can_resize, name = "width" in self._usable, activations[layer]
        if not can_resize and not self._usable.get("activation"):
            return
        width = min(4 * _FINGER + 2.4 * self._em, self._width - 2 * _ADD * self._em - 6)
        if width >= 4 * _FINGER and (style := self._place(self._width / 2, width / self._em)):
            text = f"Layer {layer + 1}" if width >= 4 * _FINGER + 1.5 * self._em else f"{layer + 1}"
            following = (layer + 1) % len(widths)
            label = f"{text}{self._of_network}. Go on to layer {following + 1}"
            switch = action(f"{text} ›", "network:layer", following, cls="next", aria_label=label)
            words = self._chooser(str(widths[layer]) if can_resize else name, layer, name)
            self.parts.append(self._resizer(layer, widths[layer], words, style, "bar", switch))

    def _add_headings(self, activations: list[str], is_mixed: bool) -> None:
        """All in the same words, the longest that fit."""
        numbers = range(1, len(activations) + 1)
        styles = [activations if is_mixed else [f"Hidden {number}" for number in numbers]]
        styles += [[f"H{number}" for number in numbers], list(map(str, numbers))]
        texts = next((each for each in styles if self._fits(max(each, key=len))), styles[-1])
        for layer, (x, text) in enumerate(zip(self._diagram.places[1:], texts, strict=False)):
            self._heading(x, text, None if self._for_fingers else (layer, activations[layer]))

    def _fits(self, heading: str) -> bool:
        """Between its like, and beside a corner's button."""
        return max(len(heading) * _LETTER + 0.3, (len(heading) * _LETTER + _ADD) / 2) < self._pitch

    def add_input_switches(self, names: tuple[str, ...]) -> None:
        """An unseen button over the tile of each input, used or not."""
        diagram, first = self._diagram, self._diagram.columns[0]
        size = max(first.size, min(first.pitch, _FINGER)) if self._for_fingers else first.size
        self.parts += [
            action(
                "",
                "network:input",
                feature,
                aria_label=f"Use the input {names[tile]}",
                aria_pressed=tile in diagram.inputs,
                title=names[tile],
                id=f"input-{feature}",
                cls="input",
                style=Box(first.x[tile], first.y[tile], size, size).style,
                disabled=not self._usable.get("inputs"),
            )
            for tile, feature in enumerate(diagram.features)
        ]

    def add_end_headings(self) -> None:
        """Where a button has the corner, the heading comes down to its tiles, if they leave it room."""
        first, *_, last = self._diagram.columns
        outputs = "Output" if len(last.x) == 1 else "Outputs"
        for column, name, short in ((first, "Inputs", "In"), (last, outputs, "Out")):
            text = name if self._fits(name) else short
            if not self._heading(column.centre, text):
                y = self._row + 0.9 * self._em
                if column.y.min() - column.size / 2 > y + 0.7 * self._em:
                    self._heading(column.centre, text, y=y)

    def add_frozen(self, plans: list[Plan], words: list[Box]) -> None:
        """A named band over the weights of each frozen layer, clear of the words at its two sides."""
        beside = [*words, *(box for box in self.boxes if box.y > self._diagram.top)]
        top, bottom, em = self._diagram.top, self._height, self._em
        for before, after in compress(pairwise(self._diagram.columns), [plan.frozen for plan in plans]):
            left, right = before.right, after.left
            reach = [box.width / 2 + box.x - left for box in beside if box.x < left]
            reach_back = [box.width / 2 + right - box.x for box in beside if box.x > right]
            most = (right - left) / 3  # so that a narrow band is still seen
            left += min(max([0, *reach]), most) + 3
            right -= min(max([0, *reach_back]), most) + 3
            band = Box((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)
            is_narrow = band.width < _FROZEN * em
            width, height = (1.2, _FROZEN) if is_narrow else (_FROZEN, 1.2)
            self.boxes.append(Box(band.x, bottom - height * em / 2, width * em, height * em))
            self.parts.append(
                tag("div", tag("span", "frozen"), cls="frozen", style=band.style, data_narrow=bool(is_narrow))
            )

    def _place(self, x: float, width: float, y: float | None = None) -> str:
        """The style that puts it there, or nothing if the place is taken. Without `y`, in the top row."""
        height = self._row if y is None else 1.2 * self._em
        box = self._room.take([[x, height / 2 + 1 if y is None else y]], width * self._em, height)
        self.boxes += [box] if box else []
        return box.style if box else ""

    def _heading(
        self, x: float, text: str, of: tuple[int, str] | None = None, y: float | None = None
    ) -> bool:
        """Returns whether it found room."""
        y = self._row + 0.9 * self._em if self._for_fingers else y
        if style := self._place(x, len(text) * _LETTER, y):
            self.parts.append(
                tag("span", self._chooser(text, *of) if of else text, cls="heading", style=style)
            )
        return bool(style)

    def _corner_button(
        self, text: str, name: str, control: str, x: float, *event: object, is_idle: bool = False
    ) -> list[Markup]:
        """One that is idle for now keeps the focus, which a disabled one would lose."""
        if control not in self._usable or not (style := self._place(x, _ADD)):
            return []
        looks = {"id": f"add-{control}-{self._which}", "cls": "add", "style": style, "aria_label": name}
        states = {"disabled": not self._usable[control], "aria_disabled": is_idle or None}
        return [action(text, str(event[0]), *event[1:], **looks, **states)]

    def _chooser(self, text: str, layer: int, activation: str) -> object:
        """A heading's words open the gallery of activations, for its layer alone."""
        if not self._usable.get("activation"):
            return text
        title = f"Change the activation of layer {layer + 1}{self._of_network}, which is {activation}"
        looks = {"cls": "chooser", "title": title, "aria_label": f"{text}. {title}"}
        return action(text, "activations:layer", self._which, layer, data_open="activations", **looks)

    def _resizer(
        self, layer: int, units: int, words: object, style: str, key: object, *before: Markup
    ) -> Markup:
        name, usable = f"layer {layer + 1}{self._of_network}", self._usable

        def button(sign: str, by: int, label: str, is_idle: bool, **more: object) -> object:
            states = {"disabled": not usable.get("width"), "aria_disabled": is_idle or None, **more}
            made = action(sign, "network:resize", self._which, layer, by, aria_label=label, **states)
            return made if "width" in usable else ""

        fewer = f"Remove a unit from {name}" if units > 1 else f"Remove {name}"
        return tag(
            "div",
            *before,
            button("−", -1, fewer, units == 1 and not usable.get("depth"), data_removes=units == 1),
            words,
            button("+", 1, f"Add a unit to {name}", units >= MAX_WIDTH),
            id=f"layer-{self._which}-{key}",
            cls="layer",
            style=style,
        )
