"""Runs all the jobs, a little of each in every frame, within one budget of time."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from ..jobs import IDLE, WAIT, Job, Result
from ..refusal import NotFetched, Refusal

# In seconds. Jobs get what drawing leaves of a frame, so "Max" paints 27 frames a second.
_LONGEST_FRAME = 0.037
_LEAST_BUDGET = 0.025
_SLOW_FRAME = 0.09  # for a large network, which is costly to measure and to draw
_ALERT = 1.0  # after a press, for which frames are not slow


@dataclass
class _Running:
    job: Job[None]
    on_refusal: Callable[[str], None]
    share: float  # the most of a frame's budget that it may take
    last: object = None  # what it last yielded


class Scheduler:
    def __init__(self, on_refusal: Callable[[str], None]) -> None:
        self._on_refusal = on_refusal
        self._tasks: dict[str, _Running] = {}  # jobs that end, by name
        self._loops: list[_Running] = []  # jobs that run for as long as the page, after the others
        self._ran_until = 0.0  # the last frame's deadline, if the jobs reached it
        self.has_slow_frames: Callable[[], bool] = bool
        self._alert_until = 0.0
        self.deadline = 0.0  # of the job whose turn it is

    def start(self, name: str, job: Job[None], on_refusal: Callable[[str], None] | None = None) -> None:
        """It takes the place of any job of the same name."""
        self._tasks[name] = _Running(job, on_refusal or self._on_refusal, 1.0)

    def keep_running(self, job: Job[None], share: float = 1.0) -> None:
        self._loops.append(_Running(job, self._on_refusal, share, IDLE))

    def after(self, name: str, job: Job[Result]) -> Job[Result]:
        """The same job, held back for as long as the one of that name runs."""
        while name in self._tasks:
            yield WAIT
        return (yield from job)

    def cancel(self, name: str) -> None:
        self._tasks.pop(name, None)

    def names(self) -> list[str]:
        return list(self._tasks)

    def progress(self) -> dict[str, float]:
        """Of each job that ends, from 0 to 1."""
        return {
            name: each.last if isinstance(each.last, float) else 0.0 for name, each in self._tasks.items()
        }

    def expect_input(self) -> None:
        """A press has begun. Its click should not have to wait for slow frames."""
        self._alert_until = perf_counter() + _ALERT

    def work(self) -> bool:
        """Give each job a turn. Returns whether any needs another frame."""
        start = perf_counter()
        is_slow = self.has_slow_frames() and start > self._alert_until
        longest = _SLOW_FRAME if is_slow else _LONGEST_FRAME
        end = max(self._ran_until + longest, start + _LEAST_BUDGET * longest / _LONGEST_FRAME)
        turns = [*self._tasks.values(), *self._loops]
        for index, running in enumerate(turns):
            # Equal parts of what is left, for this job and the later ones that had work in the last frame.
            others = sum(later.share for later in turns[index + 1 :] if later.last is not IDLE)
            if is_slow:  # The jobs after training then do one piece in each frame.
                others = 0
            now = perf_counter()
            self.deadline = now + (end - now) * running.share / max(1, running.share + others)
            if not self._take_turn(running):
                self._tasks = {name: each for name, each in self._tasks.items() if each is not running}
        self._ran_until = end if perf_counter() > end else 0.0
        return any(running.last is not IDLE for running in (*self._tasks.values(), *self._loops))

    def _take_turn(self, running: _Running) -> bool:
        """Returns whether the job goes on. It makes some progress even if the deadline has passed."""
        try:
            while True:
                running.last = next(running.job)
                if running.last is WAIT or running.last is IDLE or perf_counter() > self.deadline:
                    return True
        except StopIteration:
            return False
        except Refusal as reason:
            running.on_refusal(str(reason))
            return False
        except NotFetched:  # in a job that does not wait for data
            running.on_refusal(
                "That needs a dataset which has not been fetched. Choose it once, and try again."
            )
            return False


def as_long_as(
    is_wanted: Callable[[], bool], job: Job[Result], is_busy: Callable[[], bool] = lambda: False
) -> Job[Result | None]:
    """The job's result, or None as soon as it is no longer wanted.

    While the page `is_busy`, the job does only one piece in each frame.
    """
    while is_wanted():
        try:
            progress = next(job)
        except StopIteration as end:
            result: Result = end.value
            return result
        yield WAIT if is_busy() else progress
    return None
