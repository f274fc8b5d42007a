"""A student's source as a setting. Nothing here runs it, or even parses it."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache

from .value_types import ValueType

MAX_CODE = 100_000  # characters
# Between the earlier answers and that of the open exercise, whose lines are counted as in its editor.
THIS_EXERCISE = "\n\n# This exercise:\n"
_PACKED = "~"


class CodeText(ValueType):
    def parse(self, raw: object) -> str:
        try:
            source = _unpacked(raw[1:]) if isinstance(raw, str) and raw.startswith(_PACKED) else raw
        except (ValueError, zlib.error):
            raise self.refusal(raw) from None
        if not isinstance(source, str) or len(source) > MAX_CODE:
            raise self.refusal(raw)
        return source.encode(errors="replace").decode() if source.strip() else ""

    def describe(self) -> str:
        return f"Python of at most {MAX_CODE:,} characters, plain or as the page packs it"

    def text(self, value: str) -> str:
        return value and _packed(value)

    def json(self, value: str) -> str:
        return _packed(value) if value.startswith(_PACKED) else value


@lru_cache(maxsize=4)
def _packed(source: str) -> str:
    return _PACKED + urlsafe_b64encode(zlib.compress(source.encode(), 9)).decode().rstrip("=")


def _unpacked(text: str) -> str:
    unpacker = zlib.decompressobj()
    source = unpacker.decompress(urlsafe_b64decode(text + "=="), 4 * MAX_CODE)
    if not unpacker.eof:
        raise ValueError("It is cut short, or too long.")
    return source.decode()


@lru_cache(maxsize=16)
def defined_names(source: str) -> frozenset[str]:
    """Those that a line defines at its very start. The sandbox later tells whether there are others."""
    return frozenset(map("".join, re.findall(r"^(?:def +(\w+)|(\w+) *[=:])", source, re.MULTILINE)))
