"""The link, the snippet and the QR code for the present set-up, with choices that apply only to them."""

from functools import partial
from time import perf_counter
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from markupsafe import Markup

from ...embedding import iframe
from ...jobs import Job
from ...refusal import Refusal
from ...settings.links import describe_left_out, write_link
from ...settings.schema import CONTROLS, DECLARATIONS, Settings
from ...settings.value_types import Choice
from ..controls import control_label
from ..frame import Frame
from ..markup import tag
from ..session import Session
from ..view import View
from ..widgets import Checkbox, Field, Select, Toggles

_LONGEST_QR = 1500  # characters; a denser code cannot be read from the back of a hall
_QUIET_ZONE = 4


class ShareView(View):
    def __init__(self, session: Session, frame: Frame) -> None:
        super().__init__(session, frame)
        self._choices: dict[str, Any] = {}
        names = {name: control_label(name) for name in CONTROLS}
        self._controls: dict[str, Select | Checkbox | Toggles] = {
            "play": Checkbox(frame, "share-play", "Start playing", partial(self._choose, "play")),
            "hide": Toggles(frame, "share-hide", names, partial(self._choose, "hide")),
            "lock": Toggles(frame, "share-lock", names, partial(self._choose, "lock")),
        }
        for key in ("layout", "theme"):
            kind = DECLARATIONS[key].kind
            assert isinstance(kind, Choice)
            self._controls[key] = Select(frame, f"share-{key}", kind.labels, partial(self._choose, key))
        self._stop = Field(
            frame, "share-stop", lambda text: self._choose("stop", text.strip() or 0), placeholder="never"
        )
        self._library: Job[None] | None = Job(frame.extras.fetch("qr"))
        self._no_library = ""
        self._enlarged = False
        frame.on("share-qr-size", self._toggle_size)

    def _choose(self, key: str, raw: object) -> None:
        self._choices[key] = DECLARATIONS[key].kind.parse(raw)

    def _toggle_size(self) -> None:
        self._enlarged = not self._enlarged
        self.frame.attribute("share-qr", "aria-pressed", str(self._enlarged).lower())

    def work(self) -> bool:
        if self._library:
            try:
                self._library.work(perf_counter())
            except Refusal as reason:
                self._no_library = str(reason)
            if self._library.done or self._no_library:
                self._library = None
        return self._library is not None

    def draw(self) -> None:
        settings = self.session.settings.with_values(self._choices)
        if self.changed("all", settings, self._library, self.session.events):
            for key, control in self._controls.items():
                control.show(settings[key])
            self._stop.show(str(settings.stop or ""))
            self._draw_texts(settings)

    def _draw_texts(self, settings: Settings) -> None:
        link, frame = write_link(settings), self.frame
        url = f"{self.session.environment.address}#{link.fragment}"
        frame.text("share-link", url)
        frame.text("share-snippet", iframe(url, settings.layout))
        warning = f"A link cannot carry {describe_left_out(link.left_out)}. A run file can."
        frame.text("share-warning", warning if link.left_out else "")
        frame.show("share-run-file", bool(link.left_out) and self.session.allows("files"))
        frame.show("share-local", urlsplit(url).hostname in ("localhost", "127.0.0.1"))
        if len(url) > _LONGEST_QR:
            frame.html("share-qr", tag("p", "This link is too long for a QR code."))
        elif self._library or self._no_library:
            frame.html("share-qr", tag("p", self._no_library or "Making the QR code…"))
        else:
            frame.html("share-qr", _qr_code(url))


def _qr_code(url: str) -> Markup:
    """Black on white in either theme, which is what cameras expect."""
    import segno

    # Trying all eight masks for the prettiest takes most of the time, and any of them scans.
    modules = np.array(segno.make(url, error="l", micro=False, mask=2).matrix)
    squares = "".join(f"M{column} {row}h1v1h-1z" for row, column in np.argwhere(modules) + _QUIET_ZONE)
    name = "QR code of the link. Press to fill the screen with it."
    side = len(modules) + 2 * _QUIET_ZONE
    shapes = tag("rect", width=side, height=side, fill="#fff"), tag("path", d=squares, fill="#000")
    return tag(
        "svg",
        *shapes,
        viewBox=f"0 0 {side} {side}",
        shape_rendering="crispEdges",
        role="img",
        aria_label=name,
    )
