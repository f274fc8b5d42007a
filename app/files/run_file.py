"""A run as a file, from which training goes on bit for bit. docs/export.md describes the format."""

import json
import math
import re
from collections.abc import Generator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from nnlib import Layer, State
from nnlib.arrays import Array
from nnlib.network import flatten
from nnlib.optimizers import Memory

from ..data.tables.limits import MEGABYTE
from ..refusal import Refusal
from ..settings.schema import DEFAULTS, TRAINING_KEYS, Settings
from ..training.experiment import Experiment, Record
from ..training.loss_history import CAPACITY, LossHistory
from ..training.metrics import Metrics
from ..training.run import Run, start
from .json_reader import JsonValue
from .table_json import read_table, write_table

FORMAT = "nn-playground-run"
VERSION = 1
MAX_BYTES = 80 * MEGABYTE  # the largest table, packed, with two of the largest networks
TOO_LARGE = f"This file is larger than {MAX_BYTES // MEGABYTE} MB, which no run file is."
KEYS = [*TRAINING_KEYS, "slice"]
# Every run file has these. A setting that is younger than the file takes its default.
_FIRST_KEYS = (
    *("dataset", "points", "noise", "classes", "split", "inputs", "scale", "standardize", "drawn"),
    *("hidden", "activation", "init", "seed", "weights", "cut"),
    *("optimizer", "lr", "batch", "l1", "l2", "compare", "versus"),
)

_MOST_VALUES = 1_600_000
_MOST_MARKS = 100_000  # brackets and quotation marks
_DEEPEST = 12
_MOST_STEPS = 10**12
_FOREIGN = "This is not a run file. Those are saved from the playground, under Files."


class SavedNetwork(NamedTuple):
    run: Run
    history: Array
    ceiling: float
    as_saved: bool  # whether its loss is what it was when the file was written


class SavedRun(NamedTuple):
    settings: Settings
    networks: list[SavedNetwork]

    def resume_in(self, experiment: Experiment) -> None:
        experiment.resume(self.settings, tuple(network.run for network in self.networks))
        experiment.previous = None
        for record, network in zip(experiment.records, self.networks, strict=True):
            if len(network.history) and network.history[-1, 0] == experiment.step:
                record.curve = LossHistory(network.history)
            else:
                record.curve = LossHistory(np.vstack([network.history, record.curve.rows]))
            record.ceiling = max(record.ceiling, network.ceiling)


def write_run(experiment: Experiment) -> Generator[None, None, str]:
    """A job. It saves the step at which it is begun, even if training goes on meanwhile."""
    settings = experiment.settings
    values = settings.json()
    content = {
        "format": FORMAT,
        "version": VERSION,
        "settings": {key: values[key] for key in KEYS},
        "step": experiment.step,
        "networks": list(map(_network_json, experiment.metrics, experiment.records)),
    }
    if settings.table and settings.dataset == "table":
        content["table"] = yield from write_table(settings.table)
    try:
        return json.dumps(content, allow_nan=False, separators=(",", ":"))
    except ValueError:
        raise Refusal("This run's numbers have grown too large to save. Rewind it, or press Reset.") from None


def _network_json(reading: Metrics, record: Record) -> dict[str, object]:
    run, state = reading.run, reading.run.state
    history = record.curve.rows[record.curve.rows[:, 0] <= state.step].tolist()
    m, v, t = state.memory
    return {
        "layers": [{"weights": w.tolist(), "biases": b.tolist()} for w, b in run.network.layers],
        "optimizer": {"m": np.asarray(m).tolist(), "v": np.asarray(v).tolist(), "t": t},
        "epoch": state.epoch,
        "waiting": state.waiting.tolist(),
        "origin": run.origin.tolist(),
        "parked": run.parked[run.cut].tolist(),
        "loss": reading.train and reading.train.loss,
        "ceiling": min(record.ceiling, 1e308),
        "history": [
            [int(step), *(x if math.isfinite(x) else None for x in losses)] for step, *losses in history
        ],
    }


def read_run(data: bytes, base: Settings = DEFAULTS) -> Generator[None, None, SavedRun]:
    """A job. What the file does not decide, such as the layout, stays as in `base`."""
    saved = _parsed(data)
    yield
    values = {key: saved["settings"][key].value for key in KEYS}
    for key in _FIRST_KEYS:
        if values[key] is None:
            raise saved["settings"][key].damaged("given")
    values = {key: value for key, value in values.items() if value is not None}
    try:
        settings = base.with_values({key: DEFAULTS[key] for key in KEYS}).changed(values)
    except Refusal as reason:
        raise Refusal(f"This run file is damaged: in its settings, {reason}") from None
    if settings.dataset == "table":
        settings = settings.with_values({"table": (yield from read_table(saved["table"]))})
    step, networks = saved["step"].whole(0, _MOST_STEPS), []
    each = settings.per_network()
    for its_settings, network in zip(each, saved["networks"].items(len(each)), strict=True):
        yield
        networks.append(_read_network(network, start(its_settings), step))
    return SavedRun(settings, networks)


def _parsed(data: bytes) -> JsonValue:
    if len(data) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    if not data:
        raise Refusal("This file is empty.")
    ours = FORMAT.encode() in data or FORMAT.encode("utf-16-le") in data
    if not ours:
        raise Refusal(_FOREIGN)
    text = data.decode(json.detect_encoding(data), errors="replace")
    _check_size(text)
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno:,}, column {error.colno:,}"
        raise Refusal(f"This run file is damaged or cut short: its JSON breaks off at {where}.") from None
    except ValueError:
        raise Refusal("This run file is damaged: it cannot be read as JSON.") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise Refusal(_FOREIGN)
    saved = JsonValue(content)
    version = saved["version"].whole(1, 10**9)
    if version > VERSION:
        raise Refusal(
            f"This run file has version {version}, and this page reads up to version {VERSION}. "
            "Open it in the newer playground that saved it."
        )
    return saved


def _check_size(text: str) -> None:
    """Before parsing, which cannot be done in pieces, and in which deep nesting is fatal to Pyodide."""
    if text.count(",") > _MOST_VALUES or sum(map(text.count, '[]{}"')) > _MOST_MARKS:
        raise Refusal("This run file is damaged: it holds more values than any run has.")
    outside_strings = "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", outside_strings))
    if max(depths, default=0) > _DEEPEST:
        raise Refusal("This run file is damaged: its values are nested too deeply.")


@np.errstate(all="ignore")  # overflow is looked for
def _read_network(saved: JsonValue, fresh: Run, step: int) -> SavedNetwork:
    shapes = [layer.weights.shape for layer in fresh.network.layers]
    layers = [
        Layer(
            np.array([row.numbers(ins) for row in layer["weights"].items(outs)]),
            layer["biases"].numbers(outs),
        )
        for (outs, ins), layer in zip(shapes, saved["layers"].items(len(shapes)), strict=True)
    ]
    network = fresh.network.with_parameters(np.where(fresh.cut, 0.0, flatten(layers)))
    count = len(network.parameters)
    waiting = saved["waiting"].numbers()
    rows = len(fresh.problem.train.x)
    if len(waiting) > rows or ((waiting < 0) | (waiting >= rows) | (waiting % 1 != 0)).any():
        raise saved["waiting"].damaged(f"numbers of training rows, below {rows:,}")
    memory, epoch = _read_memory(saved["optimizer"], count), saved["epoch"].whole(0, step)
    parked = network.parameters.copy()
    parked[fresh.cut] = saved["parked"].numbers(int(fresh.cut.sum()))
    state = State(network, memory, step, epoch, waiting.astype(np.intp))
    run = Run(fresh.settings, fresh.problem, state, saved["origin"].numbers(count), parked)
    reading = Metrics(run)
    scores = [score.loss for score in (reading.train, reading.test) if score]
    if not math.isfinite(network.parameters.dot(network.parameters) + sum(scores)):
        raise saved["layers"].damaged("small enough to compute with")
    as_saved = not reading.train or math.isclose(reading.train.loss, saved["loss"].number(), abs_tol=1e-9)
    return SavedNetwork(run, _read_history(saved["history"], step), saved["ceiling"].number(), as_saved)


def _read_memory(saved: JsonValue, count: int) -> Memory:
    m, v = (
        part.numbers(count) if isinstance(part.value, list) else part.number()
        for part in (saved["m"], saved["v"])
    )
    if np.min(v) < 0:
        raise saved["v"].damaged("averages of squares, none below 0")
    return Memory(m, v, saved["t"].whole(0, _MOST_STEPS))


def _read_history(saved: JsonValue, step: int) -> Array:
    rows: list[list[float]] = []
    for row in saved.items(0, CAPACITY):
        when, *losses = row.items(3)
        rows.append([when.whole(int(rows[-1][0]) if rows else 0, step)])
        # A loss beyond this would overflow the plot's axis.
        rows[-1] += [math.nan if loss.value is None else min(loss.number(), 1e300) for loss in losses]
    return np.array(rows, float).reshape(-1, 3)
