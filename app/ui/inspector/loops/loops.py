"""The forward pass by loops, by dot products and by matrix products, each with its code and its time."""

from markupsafe import Markup

from ....analysis.loops import WAYS, Timings, Way, Workload, time_the_ways, workload_of
from ....grammar import plural
from ....jobs import Job
from ....session.commands.display import record_timings
from ....session.state import State
from ....training.run import Run
from ...toolkit.markup import NOTHING, joined, number, tag
from ...toolkit.source_code import coloured
from ...toolkit.view import View, memoised

_JOB = "time the loops"


class LoopsView(View):
    def on_run(self) -> None:
        if len(self.session.state.run.problem.train.x):
            self.session.do(record_timings, None)
            self.session.jobs.start(_JOB, self._measure(self.session.state.run))

    def _measure(self, run: Run) -> Job[None]:
        timings = yield from time_the_ways(run)
        self.session.do_unlocked(record_timings, timings)
        times = (f"{way.label}: {_time(each)}." for way, each in zip(WAYS, timings.seconds, strict=True))
        self.frame.request("announce", " ".join(times))

    def draw(self, state: State) -> None:
        workload, timings = workload_of(state.run), state.timings
        is_running = _JOB in state.jobs
        self._draw(workload, timings if timings and timings.workload == workload else None, is_running)

    @memoised
    def _draw(self, workload: Workload, timings: Timings | None, is_running: bool) -> None:
        frame, (sizes, points, products) = self.frame, workload
        frame.attribute("loops-run", "disabled", not points)
        task = (
            f"{plural(points, 'training point')} through this {'-'.join(map(str, sizes))} network: "
            f"{plural(points * products, 'multiplication')}."
        )
        frame.text("loops-task", task if points else "There are no training points yet.")
        frame.html("loops-times", joined(_time_row(index, timings) for index in range(len(WAYS))))
        frame.html("loops-ways", joined(map(_code, WAYS)))
        result = "Measuring…" if is_running else "Press Run to time the three ways on your device."
        if timings:
            result = f"The largest difference between their results is {number(timings.difference, 1)}"
            result += ", which is only rounding." if 0 < timings.difference < 1e-9 else "."
        frame.text("loops-result", result)


def _time_row(index: int, timings: Timings | None) -> Markup:
    time, ratio, bar = NOTHING, "", Markup()
    if timings:
        seconds, quickest = timings.seconds[index], min(timings.seconds)
        time, bar = _time(seconds), tag("i", style=f"width:{seconds / max(timings.seconds):.1%}")
        ratio = (
            "· the quickest" if seconds == quickest else f"· {number(seconds / quickest, 2)} times as long"
        )
    label = tag("span", WAYS[index].label)
    return joined([label, tag("div", bar, cls="time-bar"), tag("span", tag("b", time), " ", ratio)])


def _code(way: Way) -> Markup:
    return tag("div", tag("h3", way.label), tag("pre", coloured(way.source), cls="code"), cls="way")


def _time(seconds: float) -> str:
    return f"{number(1000 * seconds, 2)} ms"
