"""What all views have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import ref

import numpy as np

from ...analysis.maps import Maps
from ...session.session import Session
from ...session.state import State
from ...training.metrics import Metrics
from .frame import Frame

Arguments = ParamSpec("Arguments")
SomeView = TypeVar("SomeView", bound="View")
Drawing = Callable[Concatenate[SomeView, Arguments], None]

SHEET = 5  # frames for which a sheet of numbers may stand during fast play: nobody reads sixty a second
SPOKEN = 30  # the same for what only a screen reader hears


class View:
    """`make` makes its widgets and figures, once. `draw` then brings them up to date, on every frame.

    The page's event `name:some-event` calls the method `on_some_event` of the view with that name.
    Only such methods, and the callbacks of widgets, use the session.
    """

    def __init__(self, session: Session, frame: Frame) -> None:
        self.session, self.frame = session, frame
        self.drawn: dict[str, list[object]] = {}  # the arguments that each memoised method last had
        self.make()

    def make(self) -> None:
        pass

    def draw(self, state: State) -> None:
        raise NotImplementedError

    @property
    def em(self) -> float:
        return self.frame.em

    def describe(self, slot: str, words: Callable[[], str]) -> None:
        """Give a plot its text equivalent."""
        if self.frame.is_due(SPOKEN):
            self.frame.attribute(slot, "aria-label", words())


class Part(View):
    """Draws some of a view. It shares that view's memory of what was drawn, and so forgets with it."""

    def __init__(self, view: View) -> None:
        super().__init__(view.session, view.frame)
        self.drawn = view.drawn


def memoised(draw: Drawing[SomeView, Arguments]) -> Drawing[SomeView, Arguments]:
    """Skips a drawing method whose arguments, sizes and colours are what they were the last time."""

    @wraps(draw)
    def draw_if_changed(view: SomeView, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> None:
        frame, name = view.frame, draw.__name__
        key = [frame.look, *map(_comparable, (*arguments, *named.values()))]
        if view.drawn.get(name) != key:
            put_off = frame.put_off
            draw(view, *arguments, **named)
            view.drawn[name] = key if frame.put_off == put_off else []  # what was put off is still to do

    return draw_if_changed


def _comparable(argument: Any) -> object:
    if isinstance(argument, np.ndarray):
        return argument.tobytes()
    # These are tens of megabytes for a large network, so no view may keep an old one alive.
    return ref(argument) if isinstance(argument, Metrics | Maps) else argument
