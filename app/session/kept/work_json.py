"""One piece of work as the browser stores it. docs/my-work.md says what is in it."""

import json
from dataclasses import replace

from ...analysis.thumbnail import thumbnail
from ...dates import now
from ...files.experiment_json import read_experiment, read_settings, read_sweep, write_experiment, write_sweep
from ...files.json_reader import JsonValue
from ...files.pins_json import read_pins, write_pins
from ...grammar import plural
from ...refusal import Refusal
from ...settings.code import MAX_CODE
from ...settings.describe import describe_one
from ...settings.schema import DECLARATIONS, DEFAULTS, Settings, parse
from ...settings.value_types import Shaped
from ...training.selection import Selection
from ..hand_set import Slot
from ..table_state import TableSource
from ..work import Work
from .index import Entry

VERSION = 3  # migration.py has the earlier ones
DAMAGE = (ValueError, TypeError, LookupError)  # what reading a damaged text raises


def write_work(work: Work, source: TableSource | None) -> str:
    settings = work.settings
    saved = {
        "version": VERSION,
        "settings": settings.json(),  # all of them, so that a later change of defaults cannot alter the work
        "table": source and source.stored,
        "experiment": write_experiment(work.experiment, settings),
        "failure": work.experiment.failure,
        "spare": [
            [slot.which, slot.key, slot.on_table, DECLARATIONS[slot.key].type.text(value)]
            for slot, value in work.spare.items()
        ],
        "sweep": work.sweep and write_sweep(work.sweep, settings),
        "selection": work.selection,
        "suggested": work.suggested,
        "code": work.code_text,
        "pins": write_pins(work.pins),
    }
    return json.dumps(saved, separators=(",", ":"))


def entry_of(work: Work, text: str, source: TableSource | None, picture: str = "") -> Entry:
    settings = work.settings
    title = settings.table.name if settings.table and settings.dataset == "table" else ""
    size = len(text) + (len(source.data) if source else 0)
    picture = picture or thumbnail(work.experiment.runs[0], settings.slice)
    detail = detail_of(settings, work.experiment.step)
    if source and not title:
        detail += f", with the table {source.table.name[:100]}"
    if any(run.own for run in work.experiment.runs):
        detail += ", with your code"
    elif work.code_text.strip():
        detail += ", with unused code in the editor"
    files = source.files if source else ()
    return Entry(title[:100] or describe_one(settings, "dataset"), detail, picture, now(), size, files, False)


def detail_of(settings: Settings, step: int) -> str:
    units = f"layers of {'-'.join(map(str, settings.hidden))}" if settings.hidden else "no hidden layer"
    place = f"lesson step {settings.lesson_step}, " if settings.lesson else ""
    return f"{place}{units}, " + (f"trained for {plural(step, 'step')}" if step else "not trained")


def parse_work(text: str) -> JsonValue:
    saved = JsonValue(json.loads(text), "saved work")
    if saved["version"].whole(1, 10**9) > VERSION:
        raise Refusal("It was saved by a newer release of the playground.")
    return saved


def read_settings_alone(saved: JsonValue, source: TableSource | None) -> Settings:
    return read_settings(saved["settings"], DEFAULTS).with_table(source.table if source else None)


def read_work(saved: JsonValue, source: TableSource | None, key: str = "") -> Work:
    settings = read_settings_alone(saved, source)
    spare: dict[Slot, Shaped] = {}
    for which, name, on_table, text in saved["spare"].of_type(list, "a list"):
        value = parse(name, text)
        spare[Slot(which, name, value.sizes, on_table)] = value
    sweep = read_sweep(saved["sweep"], settings) if saved["sweep"].value else None
    experiment = read_experiment(saved["experiment"], settings)
    if saved["failure"].value:
        experiment = replace(experiment, failure=saved["failure"].text())
    selection = _read_selection(saved["selection"])
    suggested, text = (
        bool(saved["suggested"].value),
        saved["code"].text(MAX_CODE) if saved["code"].value else "",
    )
    pins = read_pins(saved["pins"])
    return Work(settings, experiment, source, spare, sweep, selection, suggested, key, text, pins)


def _read_selection(saved: JsonValue) -> Selection:
    which, layer, unit, column, array, point, place = saved.items(len(Selection._fields))

    def index(part: JsonValue) -> int | None:
        return None if part.value is None else part.whole(0, 10**6)

    name = None if array.value is None else array.text()
    probe = None if place.value is None else tuple(place.numbers().tolist())
    return Selection(
        index(which) or 0, index(layer), index(unit) or 0, index(column) or 0, name, index(point), probe
    )
