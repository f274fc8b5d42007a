"""The state as autosave stores it. docs/export.md says what is in it."""

import json
from dataclasses import replace
from typing import Any

from ..files.experiment_json import (
    read_experiment,
    read_settings,
    read_sweep,
    write_experiment,
    write_settings,
    write_sweep,
)
from ..files.json_reader import JsonValue
from ..refusal import Refusal
from ..settings.schema import DECLARATIONS, DEFAULTS, Settings, parse
from ..settings.value_types import Shaped
from ..training.selection import Selection
from .hand_set import Slot
from .state import State
from .table_state import TableSource
from .tables import choices_json
from .work import Work

VERSION = 2  # version 1 had no training in it: see autosave.py


def write_state(state: State) -> str:
    preview = state.preview
    saved = {
        "version": VERSION,
        "works": [_write_work(work) for work in (state.work, state.set_aside) if work],
        "step-sweeps": {scene: write_sweep(sweep, DEFAULTS) for scene, sweep in state.step_sweeps.items()},
        "opened": write_settings(state.opened or DEFAULTS, state.own_work.settings),
        "touched": state.touched,
        "intro-dismissed": state.panels.intro_dismissed,
        "preview": preview
        and preview.table
        and preview.choices
        and [preview.key, choices_json(preview.choices), False],
    }
    return json.dumps(saved, separators=(",", ":"))


def _write_work(work: Work) -> dict[str, object]:
    source, settings = work.source, work.settings
    return {
        "settings": settings.json(),  # all of them, so that a later change of defaults cannot alter the work
        "table": source and [source.key, choices_json(source.choices), source.by_host],
        "experiment": write_experiment(work.experiment, settings),
        "spare": [
            [slot.which, slot.key, slot.on_table, DECLARATIONS[slot.key].type.text(value)]
            for slot, value in work.spare.items()
        ],
        "sweep": work.sweep and write_sweep(work.sweep, settings),
        "selection": work.selection,
        "suggested": work.suggested,
    }


def parse_state(text: str) -> JsonValue:
    saved = JsonValue(json.loads(text), "saved work")
    if saved["version"].value not in (1, VERSION):
        raise Refusal("It was saved by a newer release of the playground.")
    return saved


def read_settings_alone(saved: JsonValue, source: TableSource | None) -> Settings:
    return read_settings(saved["settings"], DEFAULTS).with_table(source.table if source else None)


def read_work(saved: JsonValue, source: TableSource | None) -> Work:
    settings = read_settings_alone(saved, source)
    spare: dict[Slot, Shaped] = {}
    for which, key, on_table, text in saved["spare"].of_type(list, "a list"):
        value = parse(key, text)
        spare[Slot(which, key, value.sizes, on_table)] = value
    sweep = read_sweep(saved["sweep"], settings) if saved["sweep"].value else None
    selection: list[Any] = [part.value for part in saved["selection"].items(len(Selection._fields))]
    selection[-1] = selection[-1] and tuple(selection[-1])  # the probe's place, which JSON made a list
    experiment = read_experiment(saved["experiment"], settings)
    return Work(
        settings, experiment, source, spare, sweep, Selection(*selection), bool(saved["suggested"].value)
    )


def read_state(saved: JsonValue, works: list[Work], state: State) -> State:
    """`state` is that of the new page, which knows the environment, the course and the progress."""
    scenes = saved["step-sweeps"].of_type(dict, "an object")
    return replace(
        state,
        work=works[0],
        set_aside=works[1] if len(works) > 1 else None,
        step_sweeps={scene: read_sweep(saved["step-sweeps"][scene], DEFAULTS) for scene in scenes},
        opened=read_settings(saved["opened"], works[-1].settings),
        touched=bool(saved["touched"].value),
        panels=replace(state.panels, intro_dismissed=bool(saved["intro-dismissed"].value)),
    )
