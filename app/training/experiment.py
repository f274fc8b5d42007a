"""One network, or two in step with each other, and everything that has happened to them."""

from collections import deque
from math import inf
from time import perf_counter
from typing import NamedTuple

import numpy as np

from nnlib.arrays import Array

from ..jobs import Job, finish
from ..refusal import Refusal
from ..settings.describe import describe, training_differences
from ..settings.schema import TRAINING_KEYS, Settings
from . import divergence
from .dead_units import DeadUnits, scan_dead_units
from .loss_history import LossHistory
from .metrics import Metrics
from .run import Run, advance, carried_cuts, must_restart, retune, start
from .timeline import Moment, Timeline

NAMES = ("A", "B")
_MAX_CENSUSES = 500
_MULTIPLICATIONS_PER_STEP = 200_000  # how much measuring each step of training may pay for
_BRIEF = 30  # steps. A slider dragged during play makes many such runs, which must not displace a real one.


class Diverged(Exception):
    """Training could not take its next step. The message is for the user."""


class Previous(NamedTuple):
    """The run before a restart, to compare with."""

    settings: Settings
    curve: LossHistory


class Record:
    """What has been measured about one of the networks so far."""

    def __init__(self, reading: Metrics) -> None:
        self.curve = LossHistory()
        self.ceiling = divergence.ceiling(reading)
        self.deaths: deque[DeadUnits] = deque(maxlen=_MAX_CENSUSES)  # each census that differed from the last
        self.census: DeadUnits | None = None
        self._counting: Job[DeadUnits] | None = None
        self._counted: Run | None = None

    def count(self, reading: Metrics, deadline: float) -> None:
        """Work on the census under way, or begin one of this reading."""
        if self._counting is None:
            if self._counted is reading.run:
                return
            self._counting, self._counted = Job(scan_dead_units(reading)), reading.run
        self._counting.work(deadline)
        if census := self._counting.result:
            self.census, self._counting = census, None
            last = self.deaths[-1] if self.deaths else None
            if last is None or (census.step >= last.step and census.dead.tobytes() != last.dead.tobytes()):
                self.deaths.append(census)

    def is_counted(self, reading: Metrics) -> bool:
        return self._counted is reading.run and self._counting is None

    def drop_census(self) -> None:
        self.census = self._counting = self._counted = None

    def forget_after(self, step: int) -> None:
        self.curve.forget_after(step)
        while self.deaths and self.deaths[-1].step > step:
            self.deaths.pop()


class Experiment:
    settings: Settings

    def __init__(self, settings: Settings) -> None:
        self.previous: Previous | None = None
        self._begin(settings, tuple(map(start, settings.per_network())))

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(reading.run for reading in self.metrics)

    @property
    def step(self) -> int:
        return self.metrics[0].run.state.step

    def restart(self, settings: Settings) -> None:
        self.resume(settings, tuple(map(start, settings.per_network())))

    def resume(self, settings: Settings, runs: tuple[Run, ...]) -> None:
        """Begin a new history from these runs, at whatever step they are."""
        finished = Previous(self.settings, self.records[0].curve)
        self._drop_traces()
        self._begin(settings, runs)
        if any(finished.settings[key] != settings[key] for key in ("dataset", "table")):
            self.previous = None  # a loss on other data is no yardstick
        elif finished.curve.last_step >= (min(_BRIEF, self.previous.curve.last_step) if self.previous else 1):
            self.previous = finished

    def change(self, settings: Settings) -> bool:
        """Take on other settings, restarting only if they demand it. Returns whether they did."""
        pairs = list(zip(self.settings.per_network(), settings.per_network(), strict=False))
        if settings.compare != self.settings.compare or any(must_restart(*pair) for pair in pairs):
            self.restart(settings)
            return True
        changes = [describe(new, training_differences(old, new)) for old, new in pairs]
        if any(changes):
            settings = self._with_cuts_carried(settings)
            runs = tuple(map(retune, self.runs, settings.per_network()))
            self._branch(runs, next(filter(None, changes)))
        self.settings = settings
        return False

    def edit(self, which: int, parameters: Array, label: str, settings: Settings) -> None:
        """Overwrite one network's parameters. `settings` may differ in its hand-set weights."""
        runs = [retune(run, new) for run, new in zip(self.runs, settings.per_network(), strict=True)]
        runs[which] = runs[which].with_parameters(parameters)
        self._branch(tuple(runs), label)
        self.settings = settings

    def advance(self, steps: int, deadline: float = inf) -> None:
        """Train for `steps` steps, or for fewer if the deadline comes first."""
        if not len(self.metrics[0].examples.x):
            raise Refusal("There is nothing to learn from yet. Draw some points first.")
        goal = self.step + steps
        while self.step < goal:
            stride = min(goal - self.step, self._steps_between_readings())
            change = self.timeline.next_change(self.step)
            self._train(min(stride, change.step - self.step) if change else stride, deadline)
            if change and change.step == self.step:
                self._adopt(change)
            else:
                self.timeline.record(Moment(self.runs))
                self._measure()
            if perf_counter() > deadline:
                return

    def rewind(self, step: float) -> None:
        """Go to the nearest moment kept. Training on repeats the past, the user's changes included."""
        self._adopt(self.timeline.nearest(step))

    def count_dead(self, deadline: float) -> bool:
        """Work on the censuses of a large table. Returns whether they describe the present step."""
        for record, reading in zip(self.records, self.metrics, strict=True):
            record.count(reading, deadline)
        return all(map(Record.is_counted, self.records, self.metrics))

    def exact_census(self, which: int = 0) -> DeadUnits:
        return finish(scan_dead_units(self.metrics[which]))

    def _with_cuts_carried(self, settings: Settings) -> Settings:
        """Cuts are positions in one shape of network, so under "Keep weights" they must move with a width."""
        cuts = []
        for run, new in zip(self.runs, settings.per_network(), strict=True):
            sizes = run.problem.sizes(new.hidden)
            moves = sizes != run.network.sizes and new.cut == run.settings.cut
            cuts.append(carried_cuts(run, sizes) if moves else new.cut)
        for which, cut in enumerate(cuts):
            if cut != settings.per_network()[which].cut:
                settings = settings.for_network(which, {"cut": cut})
        return settings

    def _steps_between_readings(self) -> int:
        """Few at first, when the loss changes fast, but enough that measuring does not outweigh training."""
        reading = self.metrics[0]
        rows = len(reading.examples.x) + len(reading.test_examples.x)
        cost = rows * len(reading.run.network.parameters) // _MULTIPLICATIONS_PER_STEP
        return max(1, self.step // 48, min(self.step // 4, cost))

    def _begin(self, settings: Settings, runs: tuple[Run, ...]) -> None:
        self.metrics = _checked(runs)
        self.settings = settings
        self.records = [Record(reading) for reading in self.metrics]
        self.timeline = Timeline(Moment(runs))
        self._measure()

    def _branch(self, runs: tuple[Run, ...], label: str) -> None:
        self._drop_traces()
        self.metrics = _checked(runs)
        self.timeline.branch(Moment(runs, label))
        for record, reading in zip(self.records, self.metrics, strict=True):
            record.forget_after(self.step)
            # The loss just before the change stays, so a jump shows; earlier changes at this step go.
            rows = record.curve.rows
            if self.step == 0 or (len(rows) > 1 and rows[-2, 0] == self.step):
                record.curve.rows = rows[:-1]
            record.curve.record(self.step, *reading.losses)
            record.ceiling = max(record.ceiling, divergence.ceiling(reading))
            record.drop_census()
        self.count_dead(-inf)

    def _adopt(self, moment: Moment) -> None:
        then = moment.runs[0].settings
        self.settings = self.settings.with_values({key: then[key] for key in TRAINING_KEYS})
        self.metrics = tuple(map(Metrics, moment.runs))
        for record in self.records:
            record.drop_census()
        self.count_dead(-inf)

    def _measure(self) -> None:
        for record, reading in zip(self.records, self.metrics, strict=True):
            if self.step > record.curve.last_step:
                record.curve.record(self.step, *reading.losses)
        self.count_dead(-inf)

    @np.errstate(all="ignore")  # overflow is looked for, and reported
    def _train(self, steps: int, deadline: float) -> None:
        self._drop_traces()
        readings = self._trained(steps, deadline)
        if self._culprit(readings) is None:
            self.metrics = readings
            return
        # Go over the same ground a step at a time, to find the very step.
        while (culprit := self._culprit(readings := self._trained(1, inf))) is None:
            self.metrics = readings
        self.timeline.record(Moment(self.runs))
        self._measure()
        name = f" of network {NAMES[culprit]}" if len(readings) > 1 else ""
        raise Diverged(divergence.explain(readings[culprit], name))

    def _drop_traces(self) -> None:
        """Make room before the next readings are taken, as WebAssembly never gives memory back."""
        self.metrics = tuple(map(Metrics, self.runs))

    def _trained(self, steps: int, deadline: float) -> tuple[Metrics, ...]:
        return tuple(map(Metrics, advance(self.runs, steps, deadline)))

    def _culprit(self, readings: tuple[Metrics, ...]) -> int | None:
        pairs = enumerate(zip(readings, self.records, strict=True))
        return next(
            (i for i, (reading, record) in pairs if divergence.has_diverged(reading, record.ceiling)), None
        )


@np.errstate(all="ignore")
def _checked(runs: tuple[Run, ...]) -> tuple[Metrics, ...]:
    readings = tuple(map(Metrics, runs))
    if not all(map(divergence.is_finite, readings)):
        raise Refusal("weights: these values are too large to compute with.")
    return readings
