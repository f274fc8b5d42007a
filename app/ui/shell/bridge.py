"""The functions that the outside calls: at build time, at start-up, and for each message from the page.

The first two build the same document, with the same ids. So the page can mount the one from the build while
Python is still loading, and Python never has to send it.
"""

import json
from functools import cache

from .page import Page


def first_screen() -> tuple[str, bytes]:
    frame = Page().frame
    return frame.flush(document=frame.whole_document(), commands=[])


@cache
def _page() -> Page:
    page = Page()
    page.frame.assume_sent()
    page.frame.flush()
    return page


def prepare() -> None:
    """Build the page before any event, so that a snapshot of memory can hold it."""
    _page()


def handle(text: str) -> tuple[str, bytes]:
    request, page = json.loads(text), _page()
    again = page.next_frame(request["events"], request["tick"], request["rested"])
    return page.frame.flush(
        again=again, unanswered=page.unanswered, heard=bool(request["events"]), urgent=page.interrupted
    )
