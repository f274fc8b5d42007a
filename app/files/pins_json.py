"""Pinned curves as JSON, for autosave."""

from ..training.pins import MOST_PINS, Basis, Pin
from ..training.record import COLUMNS
from .json_reader import JsonValue, packed
from .run_json import read_phases


def write_pins(pins: tuple[Pin, ...]) -> list[object]:
    return [[pin.number, pin.phases, packed(pin.history), pin.basis] for pin in pins]


def read_pins(saved: JsonValue) -> tuple[Pin, ...]:
    return tuple(map(_read_pin, saved.items(0, MOST_PINS))) if saved.value else ()


def _read_pin(saved: JsonValue) -> Pin:
    number, phases, history, basis = saved.items(4)
    rows = history.unpacked().reshape(-1, COLUMNS)
    if not (len(rows) and all(0 <= step < 1e15 for step in rows[:, 0])):
        raise history.damaged("a loss curve")
    checksums = (each.whole(0, 2**32) for each in basis.items(len(Basis._fields)))
    return Pin(number.whole(1, MOST_PINS), read_phases(phases), rows, Basis(*checksums))
