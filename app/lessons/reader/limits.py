"""How much a lesson may hold. It may be a stranger's, and must not be able to hold up the page."""

from ..own import MAX_BYTES, TOO_LARGE
from .mistake import Mistake

MAX_CHARACTERS = 100_000  # without the pictures
MAX_LINES = 3000
MAX_COLUMNS = 20  # of a table
MAX_FORMULA = 5000  # characters
MAX_EXPANDED = 200_000  # characters of formulas and links, as a macro or a reference can stand for many


def check_size(text: str, words: str) -> None:
    """`words` is the text without its pictures."""
    if len(text) > MAX_BYTES:
        raise Mistake(1, TOO_LARGE)
    if len(words) > MAX_CHARACTERS or words.count("\n") > MAX_LINES:
        raise Mistake(1, f"A lesson has at most {MAX_CHARACTERS:,} characters and {MAX_LINES:,} lines.")
    for number, line in enumerate(words.split("\n"), 1):
        if not line.strip(" \t|:>-") and line.count("|") > MAX_COLUMNS + 1:
            raise Mistake(number, f"A table has at most {MAX_COLUMNS} columns.")
