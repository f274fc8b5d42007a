"""The link, the snippet and the QR code for the present set-up, with choices that apply only to them."""

from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from markupsafe import Markup

from ....embedding import HEIGHTS, iframe
from ....jobs import Job
from ....lessons.lesson import OWN_PREFIX
from ....lessons.own import unpack
from ....lessons.reader.mistake import decoded
from ....session.downloads import download
from ....session.own_lessons import file_name
from ....session.state import State
from ....session.view_state import ViewState
from ....settings.links import describe_left_out, write_link
from ....settings.schema import CONTROLS, DECLARATIONS, DEFAULTS, FRAME_KEYS, ROWS, Settings
from ....settings.value_types import Choice
from ...toolkit.long_links import breaks, is_too_long, lesson_advice
from ...toolkit.markup import joined, tag
from ...toolkit.view import View, memoised
from ...toolkit.widgets import Checkbox, Field, Select, Toggles

_LONGEST_QR = 1500  # characters; a denser code cannot be read from the back of a hall
_QUIET_ZONE = 4
_WIDTHS = {0: "No preview", 390: "390 px, a phone"} | {
    width: f"{width} px" for width in (600, 720, 800, 1000, 1200)
}


@dataclass(frozen=True)
class ShareState(ViewState):
    lasts = True
    settings: tuple[tuple[str, Any], ...] = ()  # those that apply only to the shared link
    large_qr: bool = False
    preview_width: int = 0  # 0 shows no preview
    no_qr: str = "Making the QR code…"


class ShareView(View):
    def make(self) -> None:
        session, frame = self.session, self.frame
        self._controls: dict[str, Select | Checkbox | Toggles] = {
            "play": Checkbox(frame, "share-play", "Start playing", partial(self._choose, "play")),
            "hide": Toggles(frame, "share-hide", CONTROLS, partial(self._choose, "hide")),
            "lock": Toggles(frame, "share-lock", CONTROLS, partial(self._choose, "lock")),
            "controls": Toggles(frame, "share-controls", ROWS, partial(self._choose, "controls")),
        }
        self._width = Select(
            frame, "share-width", _WIDTHS, lambda width: session.show(ShareState, preview_width=width)
        )
        for key in ("layout", "theme", "focus"):
            kind = DECLARATIONS[key].type
            assert isinstance(kind, Choice)
            self._controls[key] = Select(frame, f"share-{key}", kind.labels, partial(self._choose, key))
        self._stop = Field(
            frame, "share-stop", lambda text: self._choose("stop", text.strip() or 0), placeholder="never"
        )
        self.on_retry()

    def on_retry(self) -> None:
        def fetching() -> Job[None]:
            yield from self.session.bundles.fetch("qr")
            self.session.show(ShareState, no_qr="")

        self.session.jobs.start("qr", fetching(), lambda reason: self.session.show(ShareState, no_qr=reason))

    def _choose(self, key: str, raw: object) -> None:
        choices = dict(self.session.state.view(ShareState).settings) | {
            key: DECLARATIONS[key].type.parse(raw)
        }
        self.session.show(ShareState, settings=tuple(choices.items()))

    def on_qr_size(self) -> None:
        self.session.show(ShareState, large_qr=not self.session.state.view(ShareState).large_qr)

    def on_closed(self) -> None:
        self.session.show(ShareState, large_qr=False, preview_width=0)
        # A closed dialog is not drawn, but a frame in it would run on.
        self.frame.html("share-preview", Markup())

    def on_copy(self, name: str) -> None:
        """It comes after what was typed before it, so the page copies a text that includes that."""
        if not self._stop.is_refused:
            self.frame.request("copyField", f"share-{name}")

    def on_save_lesson(self) -> None:
        """Just what the link holds. A kept lesson of the same title may be the one with the key."""
        if (lesson := self.session.state.lesson) and lesson.packed:
            text = decoded(unpack(lesson.packed))
            download(self.session, file_name(lesson.title), "text/markdown", text)

    def draw(self, state: State) -> None:
        view = state.view(ShareState)
        self.frame.aria("share-qr", "pressed", view.large_qr)
        steps = state.lesson.steps if state.lesson and state.lesson.is_own else []
        self.frame.show("share-keys", any(each.key for step in steps for each in step.questions))
        address, title = state.environment.address, state.lesson.title if state.lesson else ""
        self._draw(state.settings, view.settings, address, title, view.no_qr, view.preview_width)

    @memoised
    def _draw(
        self,
        own: Settings,
        choices: tuple[tuple[str, Any], ...],
        address: str,
        title: str,
        no_qr: str,
        width: int,
    ) -> None:
        settings = own.with_values(dict(choices))
        for key, control in self._controls.items():
            control.show(settings[key])
        self._stop.show(str(settings.stop or ""))
        link, frame = write_link(settings), self.frame
        url = f"{address}#{link.fragment}"
        frame.text("share-link", url)
        frame.text("share-snippet", iframe(url, settings.layout))
        self._width.show(width)
        frame.html("share-preview", _preview(url, width, HEIGHTS[settings.layout]))
        warning = f"A link cannot carry {describe_left_out(link.left_out)}. A run file can."
        frame.text("share-warning", warning if link.left_out else "")
        is_in_link = own.lesson.startswith(OWN_PREFIX) and not own.lesson_file
        needs_file = is_in_link and (is_too_long(url) or not own.lesson_text)
        if needs_file:
            frame_keys = [
                f"&{key}={settings.text(key)}" for key in DEFAULTS.differences(settings) if key in FRAME_KEYS
            ]
            hosted = f"{address}#lesson-file={file_name(title)}{''.join(frame_keys)}"
            advice = lesson_advice(url if own.lesson_text else "", hosted)
        else:
            advice = joined([f"{breaks(url)} A run file holds the same set-up." if is_too_long(url) else ""])
        frame.html("share-advice", advice)
        frame.show("share-lesson-file", needs_file and bool(own.lesson_text) and own.allows("files"))
        needs_run = bool(link.left_out) or (is_too_long(url) and not needs_file)
        frame.show("share-run-file", needs_run and own.allows("files"))
        frame.show("share-local", urlsplit(url).hostname in ("localhost", "127.0.0.1"))
        if len(url) > _LONGEST_QR:
            frame.html("share-qr", tag("p", "This link is too long for a QR code."))
        elif no_qr:
            frame.html("share-qr", tag("p", no_qr))
        else:
            frame.html("share-qr", _qr_code(url))


def _preview(url: str, width: int, height: int) -> Markup:
    """The real page, so that it cannot differ from what students get. A script scales it to fit."""
    if not width:
        return Markup()
    page = tag("iframe", src=url, title="Preview of the frame", width=width, height=height, id="share-frame")
    return tag("div", page, style=f"aspect-ratio:{width}/{height};max-width:{width}px")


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
