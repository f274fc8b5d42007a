"""The heading of each layer of a drawn network, with the buttons that change the network's shape."""

from collections.abc import Mapping
from itertools import compress, pairwise

from markupsafe import Markup

from nnlib.layers import Plan

from ....grammar import plural
from ....settings.schema import MAX_DEPTH, MAX_WIDTH
from ...toolkit.markup import action, tag
from .diagram import Diagram
from .labels import Box, Room

# In ems.
_HEIGHT = 1.9
_WORDY, _PLAIN, _ADD = 8.0, 4.6, 4.4  # the widths of “− 8 units +”, “− 8 +” and “+ layer”
_LETTER = 0.52
_FROZEN = 3.6  # the width of that word


class ShapeButtons:
    """Whatever finds no room is left out, headings first. The sliders do the same job."""

    def __init__(
        self, diagram: Diagram, size: tuple[int, int], em: float, which: int, usable: Mapping[str, bool]
    ) -> None:
        """`usable` has those of the shape's controls that are offered, and which are unlocked."""
        self.parts: list[Markup] = []
        self.boxes: list[Box] = []
        self._diagram, self._em, self._which, self._usable = diagram, em, which, usable
        self._room, self._height = Room(size, []), size[1]
        self._pitch = (diagram.columns[1].centre - diagram.columns[0].centre) / em
        self._of_network = " of network B" if which else ""

    def add_layers(self, activations: list[str]) -> None:
        """Where the hidden layers differ in their activations, each heading names its own."""
        _, *hidden, last = columns = self._diagram.columns
        is_wordy, is_mixed = self._pitch > _WORDY + _ADD + 0.6, len(set(activations)) > 1
        for layer, (column, name) in enumerate(zip(hidden, activations, strict=True)):
            units = len(column.x)
            sizes = {f"{units} {name}": _PLAIN + _LETTER * (len(name) + 2)} if is_mixed else {}
            sizes |= {plural(units, "unit"): _WORDY} if is_wordy else {str(units): _PLAIN}
            for text, width in sizes.items() if "width" in self._usable else ():
                if self._pitch > width + 0.1 and (style := self._place(column.centre, width)):
                    self.parts.append(self._resizer(layer, units, self._chooser(text, layer, name), style))
                    break
            else:
                names = [name] if is_mixed else [f"Hidden {layer + 1}"]
                self._heading(column.centre, *names, f"H{layer + 1}", str(layer + 1), of=(layer, name))
        if "depth" in self._usable and len(hidden) < MAX_DEPTH:
            # Between the last two layers if there is room, and otherwise in place of the output's heading.
            shift = bool(hidden) * ((_WORDY if is_wordy else _PLAIN) - 3.2) / 4 * self._em
            between = (columns[-2].centre + last.centre) / 2 + shift
            style = self._place(between, _ADD) if self._pitch > _PLAIN + _ADD else ""
            if style := style or self._place(last.centre, _ADD):
                name = f"Add a layer{self._of_network}"
                self._add_button("+ layer", name, "depth", style, "network:add-layer", self._which)

    def add_input_button(self) -> None:
        diagram, first = self._diagram, self._diagram.columns[0]
        below = first.y[-1] + first.size / 2 + (1.6 + _HEIGHT / 2) * self._em
        style = "" if diagram.features or diagram.constants else self._place(first.centre, _ADD, below)
        if style := style or self._place(first.centre, _ADD):
            words = ("Done", "Done choosing inputs") if diagram.features else ("+ input", "Add an input")
            self._add_button(*words, "inputs", style, "network:all-inputs")

    def add_input_switches(self, names: tuple[str, ...]) -> None:
        """An unseen button over the tile of each input, used or not."""
        diagram, first = self._diagram, self._diagram.columns[0]
        self.parts += [
            action(
                "",
                "network:input",
                feature,
                aria_label=f"Use the input {names[tile]}",
                aria_pressed=tile in diagram.inputs,
                title=names[tile],
                cls="input",
                style=Box(first.x[tile], first.y[tile], first.size, first.size).style,
                disabled=not self._usable.get("inputs"),
            )
            for tile, feature in enumerate(diagram.features)
        ]

    def add_end_headings(self) -> None:
        first, *_, last = self._diagram.columns
        self._heading(first.centre, "Inputs", "In")
        self._heading(last.centre, "Output" if len(last.x) == 1 else "Outputs", "Out")

    def add_frozen(self, plans: list[Plan], words: list[Box]) -> None:
        """A named band over the weights of each frozen layer, clear of the words at its two sides."""
        beside = [*words, *(box for box in self.boxes if box.y > _HEIGHT * self._em)]
        top, bottom, em = (_HEIGHT + 0.3) * self._em, self._height, self._em
        for before, after in compress(pairwise(self._diagram.columns), [plan.frozen for plan in plans]):
            left, right = before.x.max() + before.size / 2, after.x.min() - after.size / 2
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
        """The style that puts it there, or nothing if the place is taken."""
        height = _HEIGHT * self._em
        box = self._room.take([[x, height / 2 + 1 if y is None else y]], width * self._em, height)
        self.boxes += [box] if box else []
        return box.style if box else ""

    def _heading(self, x: float, *names: str, of: tuple[int, str] | None = None) -> None:
        """The longest of the names that fits."""
        for name in names:
            fits = len(name) * _LETTER < self._pitch or name == names[-1]
            if fits and (style := self._place(x, len(name) * _LETTER)):
                self.parts.append(
                    tag("span", self._chooser(name, *of) if of else name, cls="heading", style=style)
                )
                return

    def _add_button(
        self, text: str, name: str, control: str, style: str, event: str, *arguments: int
    ) -> None:
        looks = {"id": f"add-{control}-{self._which}", "cls": "add", "style": style}
        self.parts.append(
            action(text, event, *arguments, aria_label=name, disabled=not self._usable[control], **looks)
        )

    def _chooser(self, text: str, layer: int, activation: str) -> object:
        """A heading's words open the gallery of activations, for its layer alone."""
        if not self._usable.get("activation"):
            return text
        title = f"Change the activation of layer {layer + 1}{self._of_network}, which is {activation}"
        looks = {"cls": "chooser", "title": title, "aria_label": f"{text}. {title}"}
        return action(text, "activations:layer", self._which, layer, data_open="activations", **looks)

    def _resizer(self, layer: int, units: int, words: object, style: str) -> Markup:
        name, usable = f"layer {layer + 1}{self._of_network}", self._usable

        def button(sign: str, by: int, label: str, enabled: bool) -> Markup:
            return action(
                sign, "network:resize", self._which, layer, by, aria_label=label, disabled=not enabled
            )

        fewer = f"Remove a unit from {name}" if units > 1 else f"Remove {name}"
        return tag(
            "div",
            button("−", -1, fewer, usable["width"] and (units > 1 or usable.get("depth", False))),
            words,
            button("+", 1, f"Add a unit to {name}", usable["width"] and units < MAX_WIDTH),
            id=f"layer-{self._which}-{layer}",
            cls="layer",
            style=style,
        )
