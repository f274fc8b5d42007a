"""An experiment or a sweep as JSON that is quick enough to write every second, for autosave."""

import numpy as np

from nnlib import Network
from nnlib.training import next_batch

from ..settings.schema import MAX_DEPTH, MAX_WIDTH, TRAINING_KEYS, Settings, parse
from ..training.dead_units import DeadUnits
from ..training.experiment import Experiment, Previous
from ..training.metrics import metrics_of
from ..training.record import COLUMNS, MAX_DEATHS, Record
from ..training.run import Run, start
from ..training.sweep import Sweep
from ..training.sweep_runs import Outcome
from ..training.timeline import Moment, Timeline
from .json_reader import JsonValue, packed
from .run_json import MOST_STEPS, read_phases, read_progress, write_progress

# A coarser timeline is saved than is kept in memory.
_TIMELINE_BYTES = 200_000
_MOMENTS = 24
_MOST_UNITS = MAX_DEPTH * MAX_WIDTH


def write_settings(settings: Settings, base: Settings) -> dict[str, object]:
    """Only what differs from `base`."""
    return {} if settings is base else settings.json(base.differences(settings))


def read_settings(saved: JsonValue, base: Settings) -> Settings:
    return base.with_values({key: parse(key, raw) for key, raw in saved.of_type(dict, "an object").items()})


def write_experiment(experiment: Experiment, base: Settings) -> dict[str, object]:
    timeline, previous = experiment.timeline.within(_TIMELINE_BYTES, _MOMENTS), experiment.previous
    moments = list(timeline.moments)
    if not any(moment.runs is experiment.runs for moment in moments):
        moments = [moment for moment in moments if moment.step != experiment.step] + [Moment(experiment.runs)]
    # Most moments share their settings, and comparing those takes longer than writing a small network.
    shared = {id(moment.runs[0].settings): moment.runs[0].settings for moment in moments}
    written = {
        key: write_settings(base.with_values(each.values(TRAINING_KEYS)), base)
        for key, each in shared.items()
    }
    return {
        "step": experiment.step,
        "moments": [
            [
                moment.step,
                moment.change,
                written[id(moment.runs[0].settings)],
                list(map(_write_run, moment.runs)),
            ]
            for moment in sorted(moments, key=lambda moment: moment.step)
        ],
        "records": list(map(_write_record, experiment.records)),
        "phases": experiment.phases,
        "previous": previous and [previous.phases, packed(previous.losses)],
    }


def read_experiment(saved: JsonValue, base: Settings) -> Experiment:
    moments = []
    for step, change, settings, runs in (
        moment.items(4) for moment in saved["moments"].items(1, _MOMENTS + 1)
    ):
        each = read_settings(settings, base).per_network()
        pairs = zip(runs.items(len(each)), each, strict=True)
        moments.append(
            Moment(tuple(_read_run(*pair, step.whole(0, MOST_STEPS)) for pair in pairs), change.text())
        )
    timeline = Timeline.of(*moments)
    now = timeline.nearest(saved["step"].whole(0, MOST_STEPS)).runs
    records = tuple(map(_read_record, saved["records"].items(len(now)), now))
    previous = None
    if saved["previous"].value:
        phases, losses = saved["previous"].items(2)
        previous = Previous(read_phases(phases), losses.unpacked().reshape(-1, 3))
    return Experiment(now, records, timeline, read_phases(saved["phases"]), previous)


def write_network(network: Network) -> dict[str, object]:
    statistics = None if network.statistics is None else packed(network.statistics)
    return {"parameters": packed(network.parameters), "statistics": statistics}


def read_network(saved: JsonValue, fresh: Run) -> Run:
    network = fresh.network
    statistics = None if network.statistics is None else saved["statistics"].unpacked(len(network.statistics))
    return fresh.with_parameters(saved["parameters"].unpacked(len(network.parameters)), statistics)


def _write_run(run: Run) -> dict[str, object]:
    return write_progress(run, packed) | write_network(run.network) | {"waiting": len(run.state.waiting)}


def _read_run(saved: JsonValue, settings: Settings, step: int) -> Run:
    fresh = read_network(saved, start(settings))
    run, rows = read_progress(saved, JsonValue.unpacked, fresh, step), len(fresh.problem.train.x)
    # The rows that an epoch has yet to use are the last ones in its order, so their number is enough.
    used = rows - saved["waiting"].whole(0, rows)
    _, waiting = next_batch(run.state, rows, run.recipe._replace(batch=used))
    return run.at(run.state._replace(waiting=waiting))


def _write_record(record: Record) -> dict[str, object]:
    deaths = [[each.step, each.dead.tobytes().hex()[1::2]] for each in record.deaths]  # 0 or 1 for a unit
    return {"history": packed(record.history), "ceiling": min(record.ceiling, 1e308), "deaths": deaths}


def _read_record(saved: JsonValue, run: Run) -> Record:
    deaths = tuple(
        DeadUnits(
            step.whole(0, MOST_STEPS), np.array([flag == "1" for flag in flags.text(_MOST_UNITS)], bool)
        )
        for step, flags in (each.items(2) for each in saved["deaths"].items(0, MAX_DEATHS))
    )
    history = saved["history"].unpacked().reshape(-1, COLUMNS)
    return Record(history, saved["ceiling"].number(), deaths).revisited(metrics_of(run))


def write_sweep(sweep: Sweep, base: Settings) -> dict[str, object]:
    return {
        "settings": write_settings(sweep.settings, base),
        "outcomes": [list(map(_write_outcome, row.outcomes)) for row in sweep.rows],
    }


def read_sweep(saved: JsonValue, base: Settings) -> Sweep:
    sweep = Sweep.plan(read_settings(saved["settings"], base))
    for index, row in enumerate(saved["outcomes"].items(len(sweep.rows))):
        runs = row.items(0, sweep.settings.sweep_seeds)
        sweep = sweep.with_outcomes(index, [_read_outcome(each, sweep.checks) for each in runs])
    return sweep


def _write_outcome(each: Outcome) -> list[object]:
    numbers = np.concatenate([each.losses, [each.train_loss], each.fit])  # packed, as some can be infinite
    return [each.seed, each.solved_at, each.score, each.dead, packed(numbers), each.step]


def _read_outcome(saved: JsonValue, checks: list[int]) -> Outcome:
    seed, solved_at, score, dead, numbers, *end = saved.items(5, 6)
    step = end[0].whole(0, checks[-1]) if end else checks[-1]  # in release 0.2.0, no run stopped early
    losses, [train_loss], fit = np.split(numbers.unpacked(), [len(checks), len(checks) + 1])
    return Outcome(seed.value, losses, solved_at.value, score.value, dead.value, float(train_loss), fit, step)
