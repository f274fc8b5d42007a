"""The top bar: Play, Step and Reset, the speed, the counters, the timeline, Undo and the tools."""

from functools import partial

from ....session import history, writing
from ....session.commands import compare, training
from ....session.commands.settings import new_seed, use_control
from ....session.state import State
from ....settings.schema import Settings
from ....training.timeline import Timeline
from ...toolkit.markup import brief
from ...toolkit.view import SPOKEN, View, memoised
from ...toolkit.widgets import Button, Select, Slider

_SPEEDS: dict[float | str, str] = {
    0.02: "Very slow",
    0.1: "Slow motion",
    1.0: "Every step",
    5.0: "5 steps/frame",
    25.0: "25 steps/frame",
    "max": "Max",
}
_NOTCHES = 200
_SHORTCUTS = {"reset": training.reset, "seed": new_seed, "undo": history.undo, "redo": history.redo}


class TransportView(View):
    def make(self) -> None:
        session, frame = self.session, self.frame
        self._buttons = {
            name: Button(frame, name, name.capitalize(), partial(self.on_shortcut, name))
            for name in ("play", "step", "reset")
        }
        self._speed = Select(frame, "speed", _SPEEDS, lambda speed: session.do(use_control, {"speed": speed}))
        self._timeline = Slider(frame, "timeline", range(_NOTCHES + 1), self._scrub)
        self._past_at_touch: int | None = None  # its id, which keeps no old run alive

    def on_shortcut(self, name: str) -> None:
        session, state = self.session, self.session.state
        if name == "play" and _is_running(state):
            session.do(training.pause)
        elif name in ("play", "step"):
            writing.run(session, training.play if name == "play" else training.step)
        elif name in ("back", "forward"):
            now, steps = state.experiment.step, [moment.step for moment in state.experiment.timeline.moments]
            earlier, later = [step for step in steps if step < now], [step for step in steps if step > now]
            session.do(
                training.rewind, max(earlier, default=now) if name == "back" else min(later, default=now)
            )
        else:
            session.do(_SHORTCUTS[name])
            changes = {"undo": state.past, "redo": state.future}.get(name)
            if changes:
                self.frame.request("announce", f"{name.capitalize()}: {changes[-1].label}")

    def on_touch(self) -> None:
        """A finger begins to drag."""
        self._past_at_touch = id(self.session.state.past)

    def on_touch_cancelled(self) -> None:
        if self._past_at_touch not in (None, id(self.session.state.past)):
            self.session.do_unlocked(history.take_back)
        self._past_at_touch = None

    def on_play_early(self) -> None:
        """Play was pressed while Python loaded."""
        writing.run(self.session, training.play)

    def on_compare(self) -> None:
        self.session.do(compare.toggle)

    def on_theme(self, theme: str) -> None:
        self.session.do(use_control, {"theme": theme})

    def _scrub(self, notch: int) -> None:
        self.session.do(training.rewind, _step_at(self.session.state.experiment.timeline, notch))

    def draw(self, state: State) -> None:
        frame, run = self.frame, state.experiment.runs[0]
        frame.text("step-count", f"{run.state.step:,}")
        frame.text("epoch-count", f"{run.state.epoch:,}")
        undo, redo = (changes[-1].label if changes else "" for changes in (state.past, state.future))
        self._draw_buttons(state.settings, _is_running(state), undo, redo)
        self._draw_timeline(state.experiment.timeline, run.state.step, state.settings.allows("timeline"))

    @memoised
    def _draw_buttons(self, settings: Settings, running: bool, undo: str, redo: str) -> None:
        frame, speed = self.frame, settings.speed
        self._buttons["play"].update(label="Pause" if running else "Play")
        self._speed.show(
            speed, _SPEEDS if speed in _SPEEDS else _SPEEDS | {speed: f"{brief(float(speed))} steps/frame"}
        )
        for name, control in (*self._buttons.items(), ("speed", self._speed)):
            control.update(disabled=not settings.allows(name))
            frame.show(name, settings.offers(name))
        frame.show("timeline", settings.offers("timeline"))
        frame.show("undo-buttons", settings.offers("undo"))
        for name, label in (("undo", undo), ("redo", redo)):
            frame.attribute(name, "disabled", not settings.allows("undo"))
            frame.aria(name, "disabled", not label)  # not `disabled`, which would drop the focus
            frame.attribute(name, "title", f"{name.capitalize()}: {label}" if label else f"Nothing to {name}")
        for part in ("lessons", "compare", "files", "share"):
            frame.show(f"{part}-button", settings.offers(part))
            frame.attribute(f"{part}-button", "disabled", not settings.allows(part))
        frame.aria("compare-button", "pressed", settings.compare)
        frame.show("themes", settings.offers("theme"))
        for theme in ("auto", "light", "dark"):
            frame.aria(f"theme-{theme}", "pressed", theme == settings.theme)
            frame.attribute(f"theme-{theme}", "disabled", not settings.allows("theme"))

    def _draw_timeline(self, timeline: Timeline, step: int, allowed: bool) -> None:
        first, last, slider = timeline.moments[0].step, timeline.moments[-1].step, self._timeline
        notch = slider.widget.value
        # Leave the handle where the user put it, as long as that means the step on screen.
        if step >= last or timeline.nearest(_step_at(timeline, notch)).step != step:
            notch = max(0, round(_NOTCHES * (step - first) / (last - first))) if step < last else _NOTCHES
        if self.frame.is_due(SPOKEN) or notch != slider.widget.value:
            slider.show(notch, f"step {step} of {max(step, last)}")
        slider.update(disabled=first == last or not allowed)


def _is_running(state: State) -> bool:
    """A single step is over too soon for the button to flicker, unless its batch is huge."""
    return state.playing or state.pending_steps > (not state.experiment.runs[0].has_large_batch)


def _step_at(timeline: Timeline, notch: float) -> float:
    first, last = timeline.moments[0].step, timeline.moments[-1].step
    return first + (last - first) * notch / _NOTCHES
