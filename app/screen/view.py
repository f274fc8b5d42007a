"""What all views have in common."""

from ..model.maps import Maps
from ..model.reading import Reading
from .session import Session
from .stage import Stage


class View:
    """Makes its widgets and figures once. `draw` then brings them up to date, on every frame."""

    def __init__(self, session: Session, stage: Stage) -> None:
        self.session, self.stage = session, stage
        self._drawn: dict[str, tuple[object, ...]] = {}

    def draw(self) -> None:
        raise NotImplementedError

    def work(self) -> bool:
        """Do a frame's share of any long job, even while hidden. Returns whether more remains."""
        return False

    def changed(self, part: str, *inputs: object) -> bool:
        """Whether anything that this part depends on differs from when it was last asked."""
        if self._drawn.get(part) == inputs:
            return False
        self._drawn[part] = inputs
        return True

    def forget(self) -> None:
        """Let go of the readings and maps last drawn, which for a large network are tens of megabytes."""
        for part, inputs in list(self._drawn.items()):
            if any(isinstance(each, Reading | Maps) for each in inputs):
                del self._drawn[part]

    @property
    def em(self) -> float:
        return self.session.surroundings.em

    def describe(self, slot: str, text: str) -> None:
        """Give a plot its text equivalent."""
        self.stage.attribute(slot, "aria-label", text)

    @property
    def calm(self) -> bool:
        """Whether this is a frame in which to do what need not be done on every one."""
        return self.every(30)

    def every(self, frames: int) -> bool:
        """True in one of so many frames while training runs fast, and otherwise in all."""
        session, speed = self.session, self.session.settings.speed
        in_slow_motion = not isinstance(speed, str) and speed < 1
        return not session.playing or in_slow_motion or session.ticks % frames == 0
