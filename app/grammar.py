"""Small pieces of sentences."""

import re
import unicodedata
from collections.abc import Iterable

_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_JOINERS = "\u200c\u200d"  # Persian and Sinhala spell with these


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def and_list(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def isolated(text: str) -> str:
    """A user's text, in a form that cannot change the order of the words around it."""
    if text.isascii():
        return text
    text = _DIRECTION_CONTROLS.sub("", text)
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text


def stem_of(text: str, most_bytes: int = 90) -> str:
    """Its words with hyphens, for a file. File systems limit a name's bytes, and a letter can take four."""
    # The \w of a regular expression would leave out vowel signs and tone marks.
    letters = (c if unicodedata.category(c)[0] in "LMN" or c in _JOINERS else " " for c in text[:1000])
    whole = unicodedata.normalize("NFC", "-".join("".join(letters).split()))
    end = len(whole.encode()[:most_bytes].decode(errors="ignore"))
    while 0 < end < len(whole) and unicodedata.category(whole[end])[0] == "M":
        end -= 1  # a letter is never parted from its marks
    return whole[:end].rstrip("-")
