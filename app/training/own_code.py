"""Training and measuring with a student's code, which runs in the sandbox.

An answer takes a few frames, so several requests are under way at once. Each goes on from the one before.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import NamedTuple

from nnlib import Examples

from ..jobs import Job
from ..sandbox.interpreter import Call, Failure, Result, Sandbox
from ..settings.schema import DEFAULTS, Settings
from .experiment import NAMES, Experiment
from .metrics import READINGS, Metrics, metrics_of
from .readings import Own, Reading, Wants
from .remote import (
    CodeError,
    Remote,
    Request,
    advanced,
    call,
    parameters_in,
    planned,
    resume_call,
    start_call,
)
from .run import Run, advance

MOST_STEPS = 2000  # in one request
_SHORTEST, _LONGEST = 0.03, 0.12  # seconds of work in a request at "Max"
_READY = 0.005  # seconds: less than a frame
_MOST_LEGS = 12  # in one request. The page measures after each.
_PARAMETERS_AT_ONCE = 500_000  # in all the legs of a request, as each brings them back
_MOST_IMAGES = 10_000  # in a batch, which the code gets all at once
_NO_WANTS = (Wants(), Wants())


class _Leg(NamedTuple):
    """The steps from one measurement to the next."""

    plans: tuple[Run, ...]
    requests: dict[int, Request]  # by network, of those that have code


class _Order(NamedTuple):
    legs: list[_Leg]
    answers: dict[int, Job[Iterator[Result]]]


class CodeTrainer:
    """For one experiment at a time. What the code does wrong raises CodeError, or ends in `failure`."""

    def __init__(self, sandbox: Sandbox, role: str) -> None:
        self._remotes = [Remote(sandbox, f"{role} {name}") for name in NAMES]
        self._read: deque[Run] = deque()  # A reading can be megabytes, so only the latest few are kept.
        self._orders: deque[_Order] = deque()
        self._expected: tuple[object, ...] = ()  # the request for which those orders are the right ones
        self._last: tuple[Run, ...] = ()  # where they end
        self._affordable = 0  # steps in one request; 0 until one has been timed
        self._seconds = _SHORTEST
        self._careful = range(0)  # steps that are taken singly, to find the one that goes wrong
        self.failure: Failure | None = None  # of the code, if that ended the last `trained`

    def take_printed(self) -> str:
        text = "".join(remote.printed for remote in self._remotes)
        for remote in self._remotes:
            remote.printed = ""
        return text

    def measured(self, experiment: Experiment, wants: Sequence[Wants] = _NO_WANTS) -> Job[Experiment]:
        """With the code's own start weights, and with readings of the step on screen."""
        if any(run.awaits_start for run in experiment.runs):
            runs = []
            for run, remote in zip(experiment.runs, self._remotes, strict=False):
                if run.awaits_start:
                    parameters = parameters_in(next((yield from remote.ask(run, [start_call(run)]))), run)
                    run = run.with_parameters(parameters)
                    run = replace(run, origin=run.network.parameters, parked=parameters, memories=())
                runs.append(run)
            experiment = replace(Experiment.resume(tuple(runs)), previous=experiment.previous)
        for run, remote, wanted in zip(experiment.runs, self._remotes, wants, strict=False):
            if run.own or wanted.next_step:
                # To foresee a step takes the optimizer's memory, in the place of what training has there.
                self._expected = () if wanted.next_step else self._expected
                request = Request(run, wanted, None if wanted.next_step else run.network.parameters)
                first = _resuming(run, wanted) if wanted.next_step else []
                results = yield from remote.ask(run, [*first, *request.calls])
                self._keep(run, request.reading(_after(first, results)))
        return experiment.remeasured()

    def measure(self, run: Run, examples: Examples, test_examples: Examples) -> Job[Metrics]:
        """Other rows than the samples."""
        reading = None
        yield
        if run.own & Own.GRADIENTS:
            request = Request(run, Wants(gradients=True), run.network.parameters, [examples, test_examples])
            which = 1 if self._last[1:] and run.settings is self._last[1].settings else 0
            reading = request.reading((yield from self._remotes[which].ask(run, request.calls)))
        return Metrics(run, examples, test_examples, reading)

    def trained(
        self,
        experiment: Experiment,
        steps: int,
        until: float = inf,
        wishes: Settings = DEFAULTS,
        wants: Sequence[Wants] = _NO_WANTS,
    ) -> Job[Experiment]:
        """After at most `steps` more steps. The sandbox works ahead at that pace, up to step `until`."""
        self.failure, pace = None, (steps, until, wishes.stop_loss, *wants)
        experiment = replace(experiment, failure="") if experiment.failure else experiment
        if not len(experiment.runs[0].problem.train.x):
            return (yield from experiment.trained(steps))
        expected, self._expected = self._expected, ()  # in case this job is dropped
        try:
            if not experiment.is_measured:
                return (yield from self.measured(experiment, wants))
            if expected != (experiment.runs, pace):
                yield from self._resume(experiment, wants)
            while len(self._orders) < self._under_way(steps):
                if not self._order(experiment, steps, until, wishes, wants):
                    break
            order, results, began = self._orders.popleft(), {}, perf_counter()
            for which, answer in order.answers.items():
                results[which] = yield from answer
            # An answer that lay ready means that the frames are slower than the sandbox, which then idles.
            factor = 1.1 if perf_counter() - began < _READY else 0.95
            self._seconds = min(max(factor * self._seconds, _SHORTEST), _LONGEST)
        except CodeError as error:
            return self._failed(experiment, error.failure)
        return (yield from self._followed(experiment, order, results, wishes, pace))

    def forget_orders(self) -> None:
        self._expected = ()

    def _under_way(self, steps: int) -> int:
        """Enough to bridge the frames that an answer takes, but not so much work that a change must wait."""
        return 1 if self._affordable <= 1 else 8 if steps < self._affordable else 5

    def _resume(self, experiment: Experiment, wants: Sequence[Wants]) -> Job[None]:
        runs = experiment.runs
        if not self._last or self._last[0].origin is not runs[0].origin:
            self._affordable, self._careful = 0, range(0)
        self._orders.clear()
        self._last = runs
        for run, remote, wanted in zip(runs, self._remotes, wants, strict=False):
            if run.settings.code:
                images = run.settings.images if run.settings.applies("images") else 0
                if min(run.recipe.batch or images, images) > _MOST_IMAGES:
                    raise CodeError(f"A batch for your code can have at most {_MOST_IMAGES:,} images.")
                if not experiment.step:
                    remote.load_again()
                first = _resuming(run, wanted)
                _after(first, (yield from remote.ask(run, first)))

    def _order(
        self, experiment: Experiment, steps: int, until: float, wishes: Settings, wants: Sequence[Wants]
    ) -> bool:
        """Returns whether there was anything left to ask for."""
        plans, change = self._last, experiment.timeline.next_change(experiment.step)
        step = plans[0].state.step
        end = int(min(step + min(steps, self._affordable or 1), until, change.step if change else inf))
        legs: list[_Leg] = []
        most_legs = min(_MOST_LEGS, _PARAMETERS_AT_ONCE // max(len(run.origin) for run in plans))
        calls: dict[int, list[Call]] = {which: [] for which, run in enumerate(plans) if run.settings.code}
        while step < end:
            stride = (
                1
                if step in self._careful
                else min(end - step, replace(experiment, runs=plans).stride(wishes))
            )
            step += stride
            end = step if len(legs) + 1 >= most_legs else end
            plans, arguments = zip(*(planned(run, stride) for run in plans), strict=True)
            requests = {
                which: Request(plans[which], wants[which] if step == end else Wants()) for which in calls
            }
            for which, request in requests.items():
                calls[which] += [call("advance", *arguments[which]), *request.calls]
            legs.append(_Leg(plans, requests))
        if legs:
            self._last = plans
            self._orders.append(
                _Order(legs, {at: self._remotes[at].send(plans[at], calls[at]) for at in calls})
            )
        return bool(legs)

    def _followed(
        self,
        now: Experiment,
        order: _Order,
        results: dict[int, Iterator[Result]],
        wishes: Settings,
        pace: object,
    ) -> Job[Experiment]:
        first, seconds = now.step, [0.0] * len(now.runs)
        for plans, requests in order.legs:
            runs, step = list(now.runs), plans[0].state.step
            is_single = step == now.step + 1
            try:
                for which, plan in enumerate(plans):
                    if which in requests:
                        runs[which], took = advanced(next(results[which]), plan)
                        self._keep(runs[which], requests[which].reading(results[which]))
                        seconds[which] += took
                    while runs[which].state.step < step:
                        [runs[which]] = yield from advance((runs[which],), step - runs[which].state.step)
            except CodeError as error:
                if is_single or error.failure.kind != "exception":
                    return self._failed(now, error.failure)
            else:
                divergence = now.divergence(now.runs, tuple(runs))
                if not divergence and (is_single or not any(map(_has_jumped, now.runs, runs))):
                    now = now.arrived(tuple(runs))
                    if now.runs != tuple(runs) or now.reason_to_stop(wishes):
                        return now
                    continue
                if is_single:
                    return replace(now, failure=divergence)
            self._careful = range(now.step, step)
            return now
        steps = now.step - first
        # A browser's clock is coarse, so a request that seemed to take no time grows only so much.
        self._affordable = max(
            1, int(min(self._seconds * steps / max(1e-9, *seconds), 16 * steps, MOST_STEPS))
        )
        self._expected = now.runs, pace
        return now

    def _failed(self, experiment: Experiment, failure: Failure) -> Experiment:
        self.failure = failure
        return replace(
            experiment, failure=f"Your code could not take step {experiment.step + 1:,}. {failure.text}"
        )

    def _keep(self, run: Run, reading: Reading) -> None:
        READINGS[run] = reading
        metrics_of.cache_clear()
        if run not in self._read:
            self._read.append(run)
        while len(self._read) > 2 * len(NAMES):
            READINGS.pop(self._read.popleft(), None)


def _has_jumped(before: Run, after: Run) -> bool:
    """Then the loss may have blown up and come back between two measurements."""
    old, new = before.network.parameters, after.network.parameters
    return bool(new.dot(new) > 4 * old.dot(old))


def _resuming(run: Run, wants: Wants) -> list[Call]:
    return [resume_call(run), *([call("keep", "points", wants.points.inputs)] if wants.points else [])]


def _after(calls: Sequence[Call], results: Iterator[Result]) -> Iterator[Result]:
    """The results that follow those of these calls, which return nothing."""
    for _ in calls:
        if failure := next(results).failure:
            raise CodeError(failure)
    return results
