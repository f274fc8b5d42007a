"""One setting's row on the page: a widget that follows the settings, and changes them."""

from collections.abc import Callable
from typing import Any

from ..refusal import Refusal
from ..session.locks import check_locks
from ..settings.schema import DECLARATIONS, DEFAULTS, Settings
from .controls import ControlSpec
from .frame import Frame
from .widgets import Checkbox, Control, Field, Select, Slider, Toggles


class SettingControl:
    def __init__(
        self,
        frame: Frame,
        slot: str,
        spec: ControlSpec,
        read: Callable[[], Settings],
        write: Callable[[dict[str, Any]], None],
    ) -> None:
        self._frame, self._slot, self._spec, self._read, self._write = frame, slot, spec, read, write
        self._last_width = DEFAULTS.hidden[0]
        self._controls: list[Control] = []
        if spec.widget == "slider":
            self._controls.append(Slider(frame, slot, spec.stops, self._changed))
        if spec.widget == "select" or spec.key == "activation":
            menu = f"{slot}-menu" if self._controls else slot
            self._controls.append(Select(frame, menu, spec.labels(read()), self._changed))
        if spec.widget == "checkbox":
            self._controls.append(Checkbox(frame, slot, spec.label, self._changed))
        if spec.widget == "toggles":
            self._controls.append(Toggles(frame, slot, spec.labels(read()), self._toggled))
        if spec.widget == "field":
            self._controls.append(Field(frame, slot, self._typed))

    def _changed(self, value: Any) -> None:
        self._write(self._spec.changes(self._read(), value, self._last_width))

    def _typed(self, text: str) -> None:
        settings, key = self._read(), self._spec.key
        value = DECLARATIONS[key].kind.parse(text)
        check_locks(settings, settings.with_values({key: value}))
        self._changed(value)

    def _toggled(self, chosen: list[str]) -> None:
        if not chosen:
            raise Refusal("A network needs at least one input.")
        self._changed(chosen)

    def show(self, enabled: bool) -> None:
        spec, settings = self._spec, self._read()
        value = spec.value(settings)
        self._last_width = settings.hidden[-1] if settings.hidden else self._last_width
        for control in self._controls:
            if isinstance(control, Slider):
                control.show(value, spec.words(settings))
                self._frame.text(f"{self._slot}-value", spec.words(settings))
            elif isinstance(control, Select | Toggles):
                control.show(value, spec.labels(settings))
            elif isinstance(control, Field):
                control.show(settings.text(spec.key))
            elif isinstance(control, Checkbox):
                control.show(value)
            control.update(disabled=not enabled or (spec.key == "width" and not settings.hidden))
