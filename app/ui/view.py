"""What all views have in common."""

from weakref import ref

from ..analysis.maps import Maps
from ..training.metrics import Metrics
from ..training.run import Run
from .frame import Frame
from .session import Session

_HEAVY = (Metrics, Maps)  # tens of megabytes for a large network, so no view may keep an old one alive
_LEGIBLE = 5  # frames for which a sheet of numbers may stand: nobody reads sixty a second


class View:
    """Makes its widgets and figures once. `draw` then brings them up to date, on every frame."""

    def __init__(self, session: Session, frame: Frame) -> None:
        self.session, self.frame = session, frame
        self._drawn: dict[str, list[object]] = {}

    def draw(self) -> None:
        raise NotImplementedError

    def work(self) -> bool:
        """Do a frame's share of any long job, even while hidden. Returns whether more remains."""
        return False

    def changed(self, part: str, *inputs: object) -> bool:
        """Whether anything that this part depends on differs from when it was last asked."""
        key = [ref(each) if type(each) in _HEAVY else each for each in inputs]
        if self._drawn.get(part) == key:
            return False
        self._drawn[part] = key
        return True

    def sheet_changed(self, run: Run, *choices: object) -> bool:
        """A sheet of numbers follows the user's choices at once, and training at a pace fit for reading."""
        due = self.changed("choices", *choices) or self._every(_LEGIBLE)
        return due and self.changed("sheet", run, self.session.playing, *choices)

    @property
    def em(self) -> float:
        return self.session.environment.em

    def describe(self, slot: str, text: str) -> None:
        """Give a plot its text equivalent."""
        self.frame.attribute(slot, "aria-label", text)

    @property
    def calm(self) -> bool:
        """Whether this is a frame in which to do what need not be done on every one.

        Behind a `changed`, that must depend on `session.playing` too, or a pause would not catch up.
        """
        return self._every(30)

    def _every(self, frames: int) -> bool:
        """True in one of so many frames while training runs fast, and otherwise in all."""
        session, speed = self.session, self.session.settings.speed
        in_slow_motion = not isinstance(speed, str) and speed < 1
        return not session.playing or in_slow_motion or session.ticks % frames == 0
