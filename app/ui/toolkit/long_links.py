"""What to hand out in place of a link that is too long to arrive whole."""

from markupsafe import Markup

from .markup import joined, tag

LONGEST_SAFE = 2048  # characters


def is_too_long(url: str) -> bool:
    return len(url) > LONGEST_SAFE


def breaks(url: str) -> str:
    return (
        f"This link has {len(url):,} characters. "
        f"Office and some mail programs break a link of more than {LONGEST_SAFE:,}."
    )


def lesson_advice(url: str, hosted: str) -> Markup:
    """`url` is empty if no link can hold the lesson. `hosted` opens its file from beside the page."""
    reason = breaks(url) if url else "This lesson is too large for a link."
    ways = " Hand out the lesson’s file, or put that file beside the playground and give this link: "
    return joined([reason, ways, tag("code", hosted, cls="address")])
