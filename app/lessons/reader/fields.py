"""The `key: value` lines of a lesson's header and of its steps' scenes."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple
from urllib.parse import unquote

from ...refusal import quoted
from ...settings.schema import DECLARATIONS, FRAME_KEYS, PLACE_KEYS, TABLE_KEYS, parse
from ...settings.value_types import Number
from ..student import SEED_KEYS, STUDENT
from .mistake import Findings, Mistake

_CHOSEN = re.compile(r"(layer|unit|weight|point) ([1-9][0-9]{0,5})|bias|network b")


class Field(NamedTuple):
    text: str
    line: int


class Fields:
    """Only `settings` may come more than once, so that a long one can be spread over lines."""

    def __init__(
        self, lines: Iterable[str], first_line: int, keys: Sequence[str], findings: Findings
    ) -> None:
        self._first_line, self._findings = first_line, findings
        self._fields: dict[str, Field] = {}
        self.settings: list[Field] = []
        for line, text in enumerate(map(str.strip, lines), first_line):
            if text and not text.startswith("#"):
                with findings.noting():
                    self._add(text, line, keys)

    def __getitem__(self, key: str) -> Field:
        return self._fields.get(key, Field("", self._first_line - 1))

    def names(self, key: str, known: Sequence[str], noun: str) -> list[str]:
        found = []
        for word in words(self[key]):
            with self._findings.noting():
                found.append(one_of(word, known, noun, self[key].line))
        return found

    def number(self, key: str, kind: Number) -> Any:
        """None if it is not given."""
        with self._findings.noting(self[key].line):
            return kind.parse(self[key].text) if self[key].text else None

    def read_settings(self) -> dict[str, str]:
        """Each line is the part of a link after `#`, or a whole link."""
        found: dict[str, str] = {}
        for text, line in self.settings:
            for pair in filter(str.strip, text.rpartition("#")[2].split("&")):
                with self._findings.noting(line):
                    found |= _setting(pair, line)
        return found

    def _add(self, text: str, line: int, keys: Sequence[str]) -> None:
        key, colon, value = (part.strip() for part in text.partition(":"))
        if not colon:
            raise Mistake(line, f"{quoted(text)} is not of the form “key: value”.")
        if key.lower() == "points":
            raise Mistake(line, "Points go in a section’s heading, as in “### Try (2 points)”.")
        key = one_of(key.lower(), keys, "key", line)
        if key in self._fields:
            raise Mistake(line, f"{key} is given twice: see line {self._fields[key].line}.")
        if len(value) > 1 and value[0] == value[-1] in "\"'" and value[0] not in value[1:-1]:
            value = value[1:-1]  # As in YAML, which editors take a header to be.
        if key == "settings":
            self.settings.append(Field(value, line))
        else:
            self._fields[key] = Field(value, line)


def one_of(word: str, known: Sequence[str], noun: str, line: int) -> str:
    if word in known:
        return word
    close = get_close_matches(word[:40], known, 1)
    advice = f"Did you mean “{close[0]}”?" if close else f"Choose from: {', '.join(known)}."
    raise Mistake(line, f"{quoted(word)} is not a known {noun}. {advice}")


def words(field: Field) -> list[str]:
    return [" ".join(part.split()) for part in field.text.lower().split(",") if part.strip()]


def _setting(pair: str, line: int) -> dict[str, str]:
    key, equals, value = (unquote(part).strip() for part in pair.partition("="))
    key = key.lower()
    if not equals:
        raise Mistake(line, f"{quoted(pair.strip())} is not of the form key=value.")
    if key in FRAME_KEYS + PLACE_KEYS + TABLE_KEYS:
        advice = f" For one step, write a line such as “{key}: …”." if key in ("hide", "lock") else ""
        raise Mistake(line, f"A lesson cannot set {key}: that is left to the link that opens it.{advice}")
    if key in SEED_KEYS and value.lower() == STUDENT:
        return {key: STUDENT}
    if key == "v" and value in ("1", "2"):
        return {}
    parse(one_of(key, list(DECLARATIONS), "setting", line), value)
    return {key: value}


def read_selection(field: Field) -> dict[str, int | str]:
    """`layer 2, unit 3, weight 1, point 5`, counted from 1 as on screen."""
    chosen: dict[str, int | str] = {}
    for word in words(field):
        match = _CHOSEN.fullmatch(word)
        if not match:
            forms = "layer 1, unit 2, weight 3, bias, point 4 or network B"
            raise Mistake(field.line, f"{quoted(word)} cannot be selected. The forms are: {forms}.")
        if match[1] == "weight":
            chosen |= {"array": "weights", "column": int(match[2]) - 1}
        elif match[1]:
            chosen[match[1]] = int(match[2]) - 1
        else:
            chosen |= {"array": "biases", "column": 0} if word == "bias" else {"which": 1}
    if chosen.keys() & {"unit", "array"} and "layer" not in chosen:
        raise Mistake(field.line, "Say which layer, as in “layer 1, unit 2”.")
    return chosen
