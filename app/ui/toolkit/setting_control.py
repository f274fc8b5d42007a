"""One setting's row on the page: a widget that follows the settings, and changes them."""

from collections.abc import Callable
from typing import Any

from ...data.problem import Problem
from ...refusal import Refusal
from ...settings.schema import DECLARATIONS, DEFAULTS, Settings
from .controls import ControlSpec
from .frame import Frame
from .widgets import Checkbox, Control, Field, Select, Slider, Toggles

_YOURS = "Your code"


class SettingControl:
    def __init__(
        self, frame: Frame, slot: str, spec: ControlSpec, on_change: Callable[[ControlSpec, Any], None]
    ) -> None:
        self._frame, self._slot, self._spec = frame, slot, spec
        self._controls: list[Control] = []

        def changed(value: Any) -> None:
            if value == []:
                raise Refusal("A network needs at least one input.")
            on_change(spec, value)

        widget = spec.row.widget
        if widget == "slider":
            self._controls.append(Slider(frame, slot, spec.row.stops, changed))
        if widget == "select" or spec.key == "activation":
            menu = f"{slot}-menu" if self._controls else slot + spec.slot_ending
            self._controls.append(Select(frame, menu, spec.labels(DEFAULTS), changed))
        if widget == "checkbox":
            self._controls.append(Checkbox(frame, slot, spec.label, changed))
        if widget == "toggles":
            self._controls.append(Toggles(frame, slot, spec.labels(DEFAULTS), changed))
        if widget == "field":
            self._controls.append(
                Field(frame, slot, lambda text: changed(DECLARATIONS[spec.key].type.parse(text)))
            )

    def show(self, settings: Settings, problem: Problem, enabled: bool) -> None:
        spec, value = self._spec, self._spec.value(settings)
        is_replaced = settings.is_replaced(spec.key)
        enabled = enabled and not is_replaced
        for control in self._controls:
            if isinstance(control, Slider):
                place = settings[spec.key] if value == "mixed" else value  # which has no place of its own
                control.show(place, _YOURS if is_replaced else spec.words(settings, problem))
                readout = _YOURS if is_replaced else spec.readout(settings, problem)
                self._frame.text(f"{self._slot}-value", readout)
            elif isinstance(control, Select | Toggles):
                control.show(value, {value: _YOURS} if is_replaced else spec.labels(settings))
            elif isinstance(control, Field):
                control.show(_YOURS if is_replaced else settings.text(spec.key))
            elif isinstance(control, Checkbox):
                control.show(value is True)
            control.update(disabled=not enabled or (spec.key == "width" and not settings.hidden))
