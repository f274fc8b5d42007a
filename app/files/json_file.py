"""A JSON file that says which format it has, and which version of it."""

import json
import re
from itertools import accumulate
from typing import NamedTuple

from ..data.tables.limits import MEGABYTE
from ..refusal import Refusal
from .json_reader import JsonValue

_MOST_VALUES = 1_600_000
_MOST_MARKS = 100_000  # brackets and quotation marks
_DEEPEST = 12


class JsonFormat(NamedTuple):
    name: str
    noun: str
    version: int
    megabytes: int
    origin: str  # a sentence on where such files come from

    @property
    def max_bytes(self) -> int:
        return self.megabytes * MEGABYTE

    @property
    def too_large(self) -> str:
        return f"This file is larger than {self.megabytes} MB, which no {self.noun} is."

    def write(self, content: dict[str, object]) -> str:
        """Raises ValueError for a number that is not finite."""
        head = {"format": self.name, "version": self.version}
        return json.dumps(head | content, allow_nan=False, separators=(",", ":"))

    def read(self, data: bytes) -> JsonValue:
        foreign = Refusal(f"This is not a {self.noun}. {self.origin}")
        if len(data) > self.max_bytes:
            raise Refusal(self.too_large)
        if not data:
            raise Refusal("This file is empty.")
        if self.name.encode() not in data and self.name.encode("utf-16-le") not in data:
            raise foreign
        text = data.decode(json.detect_encoding(data), errors="replace")
        self.check_size(text)
        try:
            content = json.loads(text)
        except json.JSONDecodeError as error:
            where = f"line {error.lineno:,}, column {error.colno:,}"
            raise Refusal(
                f"This {self.noun} is damaged or cut short: its JSON breaks off at {where}."
            ) from None
        except ValueError:
            raise Refusal(f"This {self.noun} is damaged: it cannot be read as JSON.") from None
        if not isinstance(content, dict) or content.get("format") != self.name:
            raise foreign
        saved = JsonValue(content, self.noun)
        if (version := saved["version"].whole(1, 10**9)) > self.version:
            raise Refusal(
                f"This {self.noun} has version {version}, and this page reads up to version {self.version}. "
                "Open it in the newer playground that saved it."
            )
        return saved

    def check_size(self, text: str) -> None:
        """Before parsing, which cannot be done in pieces, and in which deep nesting is fatal to Pyodide."""
        if text.count(",") > _MOST_VALUES or sum(map(text.count, '[]{}"')) > _MOST_MARKS:
            raise Refusal(f"This {self.noun} is damaged: it holds more values than any {self.noun} has.")
        outside_strings = "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])
        depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", outside_strings))
        if max(depths, default=0) > _DEEPEST:
            raise Refusal(f"This {self.noun} is damaged: its values are nested too deeply.")
