"""Panel's widgets. Each calls back only when the user changes it, never when a view does."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from panel import widgets

from ...refusal import Refusal
from .frame import Frame
from .markup import sentence

_BARE: dict[str, Any] = {"margin": 0, "sizing_mode": "stretch_width"}


class Control:
    def __init__(self, frame: Frame, slot: str, widget: Any) -> None:
        self.frame, self.slot, self.widget = frame, slot, widget
        self._showing = False
        self._true_value = widget.value  # what the state says
        model = widget.get_root(frame.document, preprocess=False)
        model.stylesheets = []  # Panel's would be fetched from a CDN, and the page has its own
        frame.mount(slot, model)

    def update(self, **values: object) -> None:
        self._true_value = values.get("value", self._true_value)
        changed = {name: value for name, value in values.items() if getattr(self.widget, name) != value}
        if changed:
            self._showing = True
            try:
                self.widget.param.update(**changed)
            finally:
                self._showing = False

    def _watch(self, on_change: Callable[[Any], None]) -> None:
        def heard(event: Any) -> None:
            if not self._showing:
                self.frame.moved_controls.append(self._put_back)
                on_change(event.new)

        self.widget.param.watch(heard, "value")

    def _put_back(self) -> None:
        self.update(value=self._true_value)


class Button(Control):
    def __init__(self, frame: Frame, slot: str, label: str, on_click: Callable[[], None]) -> None:
        super().__init__(frame, slot, widgets.Button(label=label, **_BARE))
        self.widget.on_click(lambda event: on_click())


class Slider(Control):
    """Moves between given stops, which need not be evenly spaced."""

    def __init__(
        self, frame: Frame, slot: str, stops: Sequence[Any], on_change: Callable[[Any], None]
    ) -> None:
        slider = widgets.IntSlider(start=0, end=len(stops) - 1, show_value=False, tooltips=False, **_BARE)
        super().__init__(frame, slot, slider)
        self.stops = stops
        self._watch(lambda index: on_change(stops[round(index)]))

    def show(self, value: Any, spoken: str) -> None:
        if value in self.stops:
            index = self.stops.index(value)
        else:
            distances = [abs(stop - value) for stop in self.stops if not isinstance(stop, str)]
            index = distances.index(min(distances))
        self.update(value=index)
        self.frame.attribute(self.slot, "aria-valuetext", spoken)


class Select(Control):
    """`labels` maps each value to the words for it."""

    def __init__(
        self, frame: Frame, slot: str, labels: Mapping[Any, str], on_change: Callable[[Any], None]
    ) -> None:
        super().__init__(frame, slot, widgets.Select(options=_options(labels), **_BARE))
        self._watch(on_change)

    def show(self, value: Any, labels: Mapping[Any, str] | None = None) -> None:
        if labels is not None:
            self.update(options=_options(labels), value=value)
        self.update(value=value)


class Toggles(Control):
    """Any number of the values can be on."""

    def __init__(
        self, frame: Frame, slot: str, labels: Mapping[Any, str], on_change: Callable[[list[Any]], None]
    ) -> None:
        super().__init__(frame, slot, widgets.CheckButtonGroup(options=_options(labels), **_BARE))
        self._order = list(labels)
        self._watch(lambda chosen: on_change(sorted(chosen, key=self._order.index)))

    def show(self, chosen: Sequence[Any], labels: Mapping[Any, str] | None = None) -> None:
        if labels is not None:
            self.update(options=_options(labels))
        self.update(value=self.widget.value if set(chosen) == set(self.widget.value) else list(chosen))


class Checkbox(Control):
    def __init__(self, frame: Frame, slot: str, label: str, on_change: Callable[[bool], None]) -> None:
        super().__init__(frame, slot, widgets.Checkbox(label=label, **_BARE))
        self._watch(on_change)

    def show(self, value: bool) -> None:
        self.update(value=value)


class Field(Control):
    """A line of text. If `on_enter` refuses it, the reason appears in the slot `<slot>-error`."""

    def __init__(
        self, frame: Frame, slot: str, on_enter: Callable[[str], None], placeholder: str = ""
    ) -> None:
        super().__init__(frame, slot, widgets.TextInput(placeholder=placeholder, **_BARE))
        self._on_enter = on_enter
        self.is_refused = False
        self._watch(self._entered)

    def show(self, text: str) -> None:
        """Refused text stays for mending, until the true value changes."""
        if text != self._true_value:
            self.update(value=text)
            self._complain("")

    def _put_back(self) -> None:
        if not self.is_refused:
            super()._put_back()

    def _entered(self, text: str) -> None:
        try:
            self._on_enter(text)
            self._complain("")
        except Refusal as reason:
            self._complain(sentence(str(reason)).removesuffix(".") + ".")

    def _complain(self, reason: str) -> None:
        self.is_refused = bool(reason)
        self.frame.text(f"{self.slot}-error", reason)
        self.frame.aria(self.slot, "invalid", self.is_refused)


def _options(labels: Mapping[Any, str]) -> dict[str, Any]:
    return {label: value for value, label in labels.items()}
