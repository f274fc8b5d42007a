"""The one way in which bad input is turned down."""

from .grammar import isolated


class Refusal(ValueError):
    """Its message is written for the user, and is always shown as plain text."""


def quoted(value: object, limit: int = 40) -> str:
    """The user's own words, short enough for a message."""
    text = str(value)
    return f"“{isolated(text[:limit])}{'…' if len(text) > limit else ''}”"
