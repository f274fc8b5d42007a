"""A run as a file, from which training goes on bit for bit. docs/export.md describes the format."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnlib.arrays import Array

from ..jobs import Job
from ..refusal import Refusal
from ..settings.migration import from_version_1
from ..settings.schema import DECLARATIONS, DEFAULTS, TRAINING_KEYS, Settings
from ..training.chunks import is_large
from ..training.divergence import is_finite
from ..training.experiment import Experiment
from ..training.metrics import metrics_of, sample_metrics
from ..training.record import COLUMNS, MAX_LOSSES, Record
from ..training.run import Run, start
from .json_file import JsonFormat
from .json_reader import JsonValue, packed
from .layers_json import read_layers, write_layers
from .run_json import MOST_STEPS, read_phases, read_progress, write_progress
from .table_json import read_table, write_table

FORMAT = JsonFormat(
    "nn-playground-run",
    noun="run file",
    version=3,
    megabytes=80,  # the largest table, packed, with two of the largest networks
    origin="Those are saved from the playground, under Files.",
)
KEYS = [*TRAINING_KEYS, "slice"]
# Every run file has these. A setting that is younger than the file takes its default.
_FIRST_KEYS = (
    *("dataset", "points", "noise", "classes", "split", "inputs", "scale", "standardize", "drawn"),
    *("hidden", "activation", "init", "seed", "weights", "cut"),
    *("optimizer", "lr", "batch", "l1", "l2", "compare", "versus"),
)
_OVERFLOWED = "This run's numbers have grown too large to save. Rewind it, or press Reset."


class SavedRun(NamedTuple):
    settings: Settings
    experiment: Experiment
    altered: bool  # whether a loss differs from what it was when the file was written


def write_run(experiment: Experiment, settings: Settings) -> Job[str]:
    """`settings` are the page's. The file holds those of the step on screen."""
    unused = [key for key in KEYS if DECLARATIONS[key].optional and not settings.applies(key)]
    settings = settings.with_values(experiment.settings.values(TRAINING_KEYS) | DEFAULTS.values(unused))
    content: dict[str, object] = {
        "settings": settings.json(KEYS),
        "step": experiment.step,
        "phases": [phase for phase in experiment.phases if phase.step <= experiment.step],
        "networks": list(map(_network_json, experiment.runs, experiment.records)),
    }
    if settings.table and settings.dataset == "table":
        content["table"] = yield from write_table(settings.table)
    yield
    try:
        text = FORMAT.write(content)
    except ValueError:
        raise Refusal(_OVERFLOWED) from None
    if len(text) > FORMAT.max_bytes:
        raise Refusal(f"This run needs more than the {FORMAT.megabytes} MB that a run file can hold.")
    return text


def _packed_if_finite(numbers: Array) -> str:
    if not np.isfinite(numbers).all():
        raise Refusal(_OVERFLOWED)
    return packed(numbers)


def _network_json(run: Run, record: Record) -> dict[str, object]:
    history, train = record.history[record.history[:, 0] <= run.state.step].tolist(), metrics_of(run).train

    def write(numbers: Array) -> object:
        return _packed_if_finite(numbers) if is_large(run.network) else numbers.tolist()

    return write_progress(run, write) | {
        "layers": write_layers(run.network, write),
        "waiting": run.state.waiting.tolist(),
        "loss": train and train.loss,
        "ceiling": min(record.ceiling, 1e308),
        "history": [
            [int(step), *(x if math.isfinite(x) else None for x in losses)] for step, *losses in history
        ],
    }


def read_run(data: bytes) -> Job[SavedRun]:
    saved = FORMAT.read(data)
    yield
    settings = _read_settings(saved)
    if settings.dataset == "table":
        settings = settings.with_table((yield from read_table(saved["table"])))
    step, runs = saved["step"].whole(0, MOST_STEPS), []
    networks = saved["networks"].items(len(settings.per_network()))
    for its_settings, network in zip(settings.per_network(), networks, strict=True):
        yield
        runs.append(_read_network(network, start(its_settings), step))
    fresh = Experiment.resume(tuple(runs))
    altered = any(
        metrics.train and not math.isclose(metrics.train.loss, network["loss"].number(), abs_tol=1e-9)
        for metrics, network in zip(fresh.metrics, networks, strict=True)
    )
    records = tuple(map(_read_record, networks, fresh.records))
    phases = read_phases(saved["phases"]) if saved["phases"].value else fresh.phases
    return SavedRun(settings, replace(fresh, records=records, phases=phases), altered)


def _read_settings(saved: JsonValue) -> Settings:
    values = {key: saved["settings"][key].value for key in KEYS}
    for key in _FIRST_KEYS:
        if values[key] is None:
            raise saved["settings"][key].damaged("given")
    try:
        settings = DEFAULTS.changed({key: value for key, value in values.items() if value is not None})
    except Refusal as reason:
        raise Refusal(f"This run file is damaged: in its settings, {reason}") from None
    return from_version_1(settings) if saved["version"].value == 1 else settings


@np.errstate(all="ignore")  # overflow is looked for
def _read_network(saved: JsonValue, fresh: Run, step: int) -> Run:
    network = read_layers(saved["layers"], fresh.network)
    waiting, rows = saved["waiting"].numbers(), len(fresh.problem.train.x)
    if len(waiting) > rows or ((waiting < 0) | (waiting >= rows) | (waiting % 1 != 0)).any():
        raise saved["waiting"].damaged(f"numbers of training rows, below {rows:,}")
    run = read_progress(
        saved, JsonValue.numbers, fresh.with_parameters(network.parameters, network.statistics), step
    )
    run = run.at(run.state._replace(waiting=waiting.astype(np.intp)))
    if not is_finite(sample_metrics(run)):
        raise saved["layers"].damaged("small enough to compute with")
    return run


def _read_record(saved: JsonValue, fresh: Record) -> Record:
    history = _read_history(saved["history"], fresh.last_step)
    if not len(history) or history[-1, 0] != fresh.last_step:
        history = np.vstack([history, fresh.history])
    return replace(fresh, history=history, ceiling=max(fresh.ceiling, saved["ceiling"].number()))


def _read_history(saved: JsonValue, step: int) -> Array:
    rows: list[list[float]] = []
    for row in saved.items(0, MAX_LOSSES):
        when, *losses = row.items(3, COLUMNS)  # version 1 has no scores
        rows.append([when.whole(int(rows[-1][0]) if rows else 0, step)])
        # A loss beyond this would overflow the plot's axis.
        rows[-1] += [math.nan if loss.value is None else min(loss.number(), 1e300) for loss in losses]
        rows[-1] += [math.nan] * (COLUMNS - len(rows[-1]))
    return np.array(rows, float).reshape(-1, COLUMNS)
