"""The one way in which bad input is turned down, and the one in which work is put off."""

from .grammar import isolated


class Refusal(ValueError):
    """Its message is written for the user, and is always shown as plain text."""


class NotFetched(Exception):
    """A dataset's archive has yet to be downloaded. Whoever can wait fetches it, and tries again."""

    def __init__(self, archive: str) -> None:
        super().__init__(archive)
        self.archive = archive


def quoted(value: object, limit: int = 40) -> str:
    """The user's own words, short enough for a message."""
    text = str(value)
    return f"“{isolated(text[:limit])}{'…' if len(text) > limit else ''}”"
