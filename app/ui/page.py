"""The whole page: it takes the events of one frame, trains, and lets each visible view draw."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np

from .api import Api
from .frame import Frame
from .keeper import Keeper
from .session import Environment, Session
from .view import View
from .views.chrome import ChromeView
from .views.loss import LossView
from .views.network import NetworkView
from .views.prediction import PredictionView
from .views.sidebar import SidebarView
from .views.transport import TransportView

# A view is imported and made when its region first comes on screen, and draws only while it is.
# region: (module, class, arguments)
_ON_DEMAND: dict[str, tuple[str, str, tuple[int, ...]]] = {
    "network-b": ("network", "NetworkView", (1,)),
    "prediction-b": ("prediction", "PredictionView", (1,)),
    "share": ("share", "ShareView", ()),
    "unit": ("unit", "UnitView", ()),
    "output": ("output", "OutputView", ()),
    "gradients": ("gradients", "GradientsView", ()),
    "space": ("space", "SpaceView", ()),
    "backprop": ("backprop", "BackpropView", ()),
    "parameters": ("parameters", "ParametersView", ()),
    "compare": ("compare", "CompareView", ()),
    "seeds": ("seeds", "SeedsView", ()),
    "drawing": ("drawing", "DrawingView", ()),
    "table": ("table", "TableView", ()),
    "files": ("files", "FilesView", ()),
    "code": ("code", "CodeView", ()),
    "lesson": ("lesson", "LessonView", ()),
    "lessons": ("lesson_list", "LessonListView", ()),
}

# The picture made at build time is for a window of 1440 × 900.
_FIRST_SIZES = {"network": (680, 520), "prediction": (380, 380), "loss": (380, 190)}


class Page:
    def __init__(self) -> None:
        session, frame = self.session, self.frame = Session(), Frame()
        frame.sizes = dict(_FIRST_SIZES)
        self._api = Api(session, frame)
        self.unanswered = False  # whether a call of the page API is still being worked on
        self.interrupted = False  # whether the last frame's events paused or restarted the run
        with frame.document.models.freeze():
            self._regions: dict[str, View] = {
                "network": NetworkView(session, frame),
                "prediction": PredictionView(session, frame),
                "loss": LossView(session, frame),
            }
            self._always: list[View] = [
                TransportView(session, frame),
                SidebarView(session, frame),
                ChromeView(session, frame),
            ]
            self._draw()
        self._always.insert(0, Keeper(session, frame))  # its warning is among the notices that follow
        frame.on("patch", lambda slider, patch: frame.receive(patch))
        frame.on("link", session.open_link)
        frame.on("sizes", self._resized)
        frame.on("environment", self._moved)

    def _resized(self, sizes: dict[str, list[int]]) -> None:
        for region, (width, height) in sizes.items():
            self.frame.sizes.pop(region, None)
            if width > 0 and height > 0:
                self.frame.sizes[region] = (width, height)

    def _moved(self, environment: dict[str, Any]) -> None:
        self.session.environment = Environment(**environment)
        self.frame.use_theme(self.session.environment.dark)

    @np.errstate(all="ignore")  # a picture of huge weights may overflow; training looks out for itself
    def next_frame(self, events: Sequence[Sequence[Any]], tick: bool, rested: bool) -> str | None:
        """Returns when the page should ask again: "soon", "after a rest", or None."""
        session = self.session
        runs, timeline = session.experiment.runs, session.experiment.timeline
        was_playing = session.playing
        for name, *arguments in events:
            session.events += not name.endswith("-pointer")
            with session.reporting():
                self._handler(name)(*arguments)
        if tick or session.pending_steps:
            session.tick()
        busy = self.unanswered = self._api.work()
        paused, restarted = was_playing and not session.playing, session.experiment.timeline is not timeline
        self.interrupted = bool(events) and (paused or restarted)
        busy |= not session.count_dead()
        if (session.lesson_request or session.settings.lesson) and self.view("lesson") not in self._always:
            self._always.append(self.view("lesson"))
        for view in self._regions.values():
            busy |= view.work()
        moved = session.experiment.runs != runs
        session.at_rest = not session.playing and not moved and (rested or session.at_rest)
        self._draw()
        if busy or session.playing or session.pending_steps:
            return "soon"
        return None if session.at_rest else "after a rest"

    def _handler(self, name: str) -> Any:
        """An event for a view that is not made yet, named `<region>:<event>`, makes it."""
        region, _, event = name.rpartition(":")
        if region:
            self.view(region)
        return self.frame.handlers.get(event, lambda *arguments: None)

    def view(self, region: str) -> View:
        if region not in self._regions:
            module, name, arguments = _ON_DEMAND[region]
            kind = getattr(import_module(f".views.{module}", __package__), name)
            with self.frame.document.models.freeze():
                self._regions[region] = kind(self.session, self.frame, *arguments)
        return self._regions[region]

    def _draw(self) -> None:
        for region in list(self.frame.sizes):
            if region in self._regions or region in _ON_DEMAND:
                self.view(region).draw()
        for view in self._always:
            view.draw()
