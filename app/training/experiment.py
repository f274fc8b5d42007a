"""One network, or two in step with each other, and everything that has happened to them."""

from dataclasses import dataclass, replace
from math import inf
from time import perf_counter
from typing import NamedTuple

import numpy as np

from nnlib import Network
from nnlib.arrays import Array

from ..jobs import Job
from ..refusal import Refusal
from ..settings.describe import describe, training_differences, training_words
from ..settings.schema import DEFAULTS, Settings
from . import divergence
from .metrics import Metrics, metrics_of, sample_metrics
from .phases import Phase, Phases, with_phase
from .readings import Own
from .record import Record
from .run import Run, advance, must_restart, retune, start
from .stopping import reason_to_stop, steps_between_measurements, steps_until_judged
from .timeline import Moment, Timeline

NAMES = ("A", "B")
_BRIEF = 30  # steps. A slider dragged during play makes many such runs, which must not displace a real one.
# Larger hand-set weights could overflow on some tables and not on others, and so tell a host page about one.
_LARGEST_ON_A_TABLE = 1e9


class Previous(NamedTuple):
    """The run before a restart, to compare with."""

    phases: Phases
    losses: Array


class Replayed(NamedTuple):
    """A change of the user's that the timeline repeats, and one network just after it."""

    change: str
    run: Run


@dataclass(frozen=True, eq=False)
class Experiment:
    runs: tuple[Run, ...]
    records: tuple[Record, ...]
    timeline: Timeline
    phases: Phases
    previous: Previous | None = None
    failure: str = ""  # why training could not take the next step

    @staticmethod
    def start(settings: Settings) -> "Experiment":
        runs = tuple(map(start, settings.per_network()))
        if settings.dataset == "table" and any(
            np.abs(run.origin).max() > _LARGEST_ON_A_TABLE for run in runs
        ):
            raise Refusal("weights: these values are too large to compute with.")
        return Experiment.resume(runs)

    @staticmethod
    def resume(runs: tuple[Run, ...]) -> "Experiment":
        """A new history from these runs, at whatever step they are."""
        records = tuple(map(Record.start, _checked(runs)))
        return Experiment(
            runs, records, Timeline.of(Moment(runs)), (Phase(0, "", training_words(runs[0].settings)),)
        )

    @property
    def settings(self) -> Settings:
        """As training had them at this step."""
        return self.runs[0].settings

    @property
    def step(self) -> int:
        return self.runs[0].state.step

    @property
    def metrics(self) -> tuple[Metrics, ...]:
        return tuple(map(metrics_of, self.runs))

    @property
    def has_code(self) -> bool:
        """Then own_code.py trains it."""
        return any(run.settings.code for run in self.runs)

    @property
    def is_measured(self) -> bool:
        return all(each.is_measured for each in self.metrics)

    def remeasured(self) -> "Experiment":
        return replace(self, records=tuple(map(Record.completed, self.records, self.metrics)))

    def restarted(self, settings: Settings) -> "Experiment":
        fresh, last = Experiment.start(settings), self.records[0].last_step
        old, new = self.runs[0].problem, fresh.runs[0].problem
        other_data = (
            any(self.settings[key] != settings[key] for key in ("dataset", "target"))
            or self.settings.table is not settings.table
        )
        other_loss = self.runs[0].network.head is not fresh.runs[0].network.head
        other_loss |= Own.LOSS in self.runs[0].own | fresh.runs[0].own and self.settings.code != settings.code
        if other_data or other_loss or old.has_scaled_target != new.has_scaled_target:
            return fresh  # a loss on other data, or in other units, is no yardstick
        if last < (min(_BRIEF, self.previous.losses[-1, 0]) if self.previous else 1):
            return replace(fresh, previous=self.previous)
        trained = tuple(phase for phase in self.phases if phase.step < last)
        return replace(fresh, previous=Previous(trained, self.records[0].losses))

    def changed(self, old: Settings, new: Settings) -> "Experiment":
        """Under other settings. It restarts only if they demand it."""
        pairs = list(zip(old.per_network(), new.per_network(), strict=False))
        if any(must_restart(*pair) for pair in pairs):
            return self.restarted(new)
        labels = [describe(after, training_differences(after, before)) for before, after in pairs]
        if not any(labels):
            return self
        return self._branched(
            tuple(map(retune, self.runs, new.per_network())), labels[0] or f"B: {labels[1]}"
        )

    def edited(self, which: int, network: Network, label: str, settings: Settings) -> "Experiment":
        """With other parameters in one network. `settings` may differ in its hand-set weights and cuts."""
        runs = list(map(retune, self.runs, settings.per_network()))
        run = runs[which].with_parameters(network.parameters, network.statistics)
        runs[which] = replace(run, origin=run.origin if self.step else run.network.parameters, is_edited=True)
        return self._branched(tuple(runs), f"B: {label}" if which else label)

    def rewound(self, step: float) -> "Experiment":
        """At the nearest moment kept. Training on repeats the past, the user's changes included."""
        return self._at(self.timeline.nearest(step))

    def replayed(self, which: int) -> Replayed | None:
        """After a rewind, the next step may end in a change that the user made there."""
        change = self.timeline.next_change(self.step)
        if change is None or change.step > self.step + 1:
            return None
        return Replayed(change.change, change.runs[which])

    def trained(self, steps: int, deadline: float = inf, wishes: Settings = DEFAULTS) -> Job["Experiment"]:
        """After `steps` more steps, or fewer if the deadline, a failure or a wish to stop comes first."""
        if not len(self.runs[0].problem.train.x):
            return replace(self, failure="There is nothing to learn from yet. Draw some points first.")
        now, goal = self, self.step + steps
        while now.step < goal:
            stride = min(goal - now.step, now.stride(wishes))
            change = now.timeline.next_change(now.step)
            metrics_of.cache_clear()  # first, as WebAssembly never gives memory back
            runs = yield from advance(
                now.runs, min(stride, change.step - now.step) if change else stride, deadline
            )
            if now._culprit(runs) is not None:
                return (yield from now._up_to_divergence())
            now = now.arrived(runs)
            if perf_counter() > deadline or now.reason_to_stop(wishes):
                break
        return now

    def reason_to_stop(self, wishes: Settings) -> str:
        """Network A decides."""
        run = self.runs[0]
        if not (wishes.stop_loss or wishes.patience):
            return ""
        return reason_to_stop(run, metrics_of(run).losses[0], self.records[0].validation, wishes)

    def stride(self, wishes: Settings) -> int:
        if wishes.stop_loss or len(self.runs[0].problem.held_out.x):
            return min(map(steps_until_judged, self.runs))
        return steps_between_measurements(self.runs[0])

    def arrived(self, runs: tuple[Run, ...]) -> "Experiment":
        """At the next step to measure, or at what the user made of that step before a rewind."""
        change = self.timeline.next_change(self.step)
        return self._at(change) if change and change.step == runs[0].state.step else self._reached(runs)

    def divergence(self, good: tuple[Run, ...], runs: tuple[Run, ...]) -> str:
        """What went wrong in the step between these, if anything did."""
        if (culprit := self._culprit(runs)) is None:
            return ""
        name = f" of network {NAMES[culprit]}" if len(runs) > 1 else ""
        return divergence.explain(metrics_of(runs[culprit]), name, sample_metrics(good[culprit]))

    def _reached(self, runs: tuple[Run, ...]) -> "Experiment":
        records = tuple(map(Record.measured, self.records, map(metrics_of, runs)))
        return Experiment(runs, records, self.timeline.recorded(Moment(runs)), self.phases, self.previous)

    def _at(self, moment: Moment) -> "Experiment":
        metrics_of.cache_clear()
        records = tuple(map(Record.revisited, self.records, map(metrics_of, moment.runs)))
        return Experiment(moment.runs, records, self.timeline, self.phases, self.previous)

    def _branched(self, runs: tuple[Run, ...], label: str) -> "Experiment":
        records = tuple(map(Record.branched, self.records, _checked(runs)))
        phases = with_phase(self.phases, Phase(self.step, label, training_words(runs[0].settings)))
        return Experiment(runs, records, self.timeline.branched(Moment(runs, label)), phases, self.previous)

    def _up_to_divergence(self) -> Job["Experiment"]:
        """Go over the same ground a step at a time, to find the very step."""
        good = self.runs
        while not (failure := self.divergence(good, runs := (yield from advance(good, 1)))):
            good = runs
            yield
        return replace(self._reached(good), failure=failure)

    @np.errstate(all="ignore")  # overflow is looked for, and reported
    def _culprit(self, runs: tuple[Run, ...]) -> int | None:
        for which, (run, record) in enumerate(zip(runs, self.records, strict=True)):
            if divergence.has_diverged(metrics_of(run), record.ceiling):
                return which
        return None


@np.errstate(all="ignore")
def _checked(runs: tuple[Run, ...]) -> tuple[Metrics, ...]:
    metrics_of.cache_clear()
    metrics = tuple(map(metrics_of, runs))
    for each in metrics:
        if not divergence.is_finite(each):
            fault = divergence.formula_fault(each)
            raise Refusal(
                f"formula: {fault}." if fault else "weights: these values are too large to compute with."
            )
    return metrics
