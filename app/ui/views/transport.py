"""The top bar: Play, Step and Reset, the speed, the counters and the timeline."""

from collections.abc import Callable

from ..frame import Frame
from ..markup import brief, number, percent
from ..session import Session
from ..view import View
from ..widgets import Button, Select, Slider

_SPEEDS: dict[float | str, str] = {
    0.02: "Very slow",
    0.1: "Slow motion",
    1.0: "Every step",
    5.0: "5 steps/frame",
    25.0: "25 steps/frame",
    "max": "Max",
}
_NOTCHES = 200


class TransportView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        commands: dict[str, tuple[str, Callable[[], None]]] = {
            "play": (
                "Play",
                lambda: session.pause() if session.playing or session.pending_steps > 1 else session.play(),
            ),
            "step": ("Step", session.step),
            "reset": ("Reset", session.reset),
        }
        self._buttons = {name: Button(frame, name, *command) for name, command in commands.items()}
        self._speed = Select(frame, "speed", _SPEEDS, lambda speed: session.change({"speed": speed}))
        self._timeline = Slider(frame, "timeline", range(_NOTCHES + 1), self._scrub)
        self._was_playing = False
        self._shortcuts = {name: command for name, (_, command) in commands.items()}
        self._shortcuts["seed"] = session.new_seed
        frame.on("shortcut", self._shortcut)
        frame.on("play-early", self._play_early)

    def _play_early(self) -> None:
        """Play was pressed while Python loaded, before anything knew of locks."""
        if self.session.allows("play"):
            self.session.play()

    def _shortcut(self, name: str) -> None:
        if name in ("back", "forward"):
            if self.session.allows("timeline"):
                steps = [moment.step for moment in self.session.experiment.timeline.moments]
                now = self.session.experiment.step
                earlier, later = (
                    [step for step in steps if step < now],
                    [step for step in steps if step > now],
                )
                self.session.rewind(max(earlier, default=now) if name == "back" else min(later, default=now))
        elif self.session.allows(name):
            self._shortcuts[name]()

    def _step_at(self, notch: float) -> float:
        moments = self.session.experiment.timeline.moments
        return moments[0].step + (moments[-1].step - moments[0].step) * notch / _NOTCHES

    def _scrub(self, notch: int) -> None:
        self.session.rewind(self._step_at(notch))

    def draw(self) -> None:
        session, frame, settings = self.session, self.frame, self.session.settings
        state = session.experiment.runs[0].state
        frame.text("step-count", f"{state.step:,}")
        frame.text("epoch-count", f"{state.epoch:,}")
        running = session.playing or session.pending_steps > 1
        if self.changed("buttons", running, settings):
            self._buttons["play"].update(label="Pause" if running else "Play")
            speed = settings.speed
            self._speed.show(
                speed,
                _SPEEDS if speed in _SPEEDS else _SPEEDS | {speed: f"{brief(float(speed))} steps/frame"},
            )
            for name, control in (*self._buttons.items(), ("speed", self._speed)):
                control.update(disabled=not session.allows(name))
                frame.show(name, session.offers(name))
            frame.show("timeline", session.offers("timeline"))
        self._draw_timeline()
        if self._was_playing and not session.playing:
            reading = session.experiment.metrics[0]
            accuracy = (
                f", test accuracy {percent(reading.test.accuracy)}"
                if reading.test and reading.test.accuracy
                else ""
            )
            frame.command(
                "announce",
                f"Paused at step {state.step}. Training loss {number(reading.losses[0])}{accuracy}.",
            )
        self._was_playing = session.playing

    def _draw_timeline(self) -> None:
        experiment, slider = self.session.experiment, self._timeline
        first, last = experiment.timeline.moments[0].step, experiment.timeline.moments[-1].step
        notch = slider.widget.value
        # Leave the handle where the user put it, as long as that means the step on screen.
        if first == last or experiment.timeline.nearest(self._step_at(notch)).step != experiment.step:
            notch = round(_NOTCHES * (experiment.step - first) / (last - first)) if last > first else _NOTCHES
        if self.calm or notch != slider.widget.value:
            slider.show(notch, f"step {experiment.step} of {last}")
        slider.update(disabled=first == last or not self.session.allows("timeline"))
