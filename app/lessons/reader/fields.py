"""The `key: value` lines of a lesson's header and of its steps' scenes."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import unquote

from ...refusal import quoted
from ...settings.schema import DECLARATIONS, FRAME_KEYS, PLACE_KEYS, parse
from .mistake import Mistake, blaming

_CHOSEN = re.compile(r"(layer|unit|weight|point) ([1-9][0-9]{0,5})|bias|network b")


class Field(NamedTuple):
    text: str
    line: int


class Fields:
    """Only `settings` may come more than once, so that a long one can be spread over lines."""

    def __init__(self, lines: Iterable[str], first_line: int, keys: Sequence[str]) -> None:
        self._first_line = first_line
        self._fields: dict[str, Field] = {}
        self.settings: list[Field] = []
        for line, text in enumerate(lines, first_line):
            if not text.strip() or text.lstrip().startswith("#"):
                continue
            key, colon, value = (part.strip() for part in text.partition(":"))
            if not colon:
                raise Mistake(line, f"{quoted(text.strip())} is not of the form “key: value”.")
            key = one_of(key.lower(), keys, "key", line)
            if key in self._fields:
                raise Mistake(line, f"{key} is given twice: see line {self._fields[key].line}.")
            if len(value) > 1 and value[0] == value[-1] in "\"'" and value[0] not in value[1:-1]:
                value = value[1:-1]  # As in YAML, which editors take a header to be.
            if key == "settings":
                self.settings.append(Field(value, line))
            else:
                self._fields[key] = Field(value, line)

    def __getitem__(self, key: str) -> Field:
        return self._fields.get(key, Field("", self._first_line - 1))


def one_of(word: str, known: Sequence[str], noun: str, line: int) -> str:
    if word in known:
        return word
    close = get_close_matches(word[:40], known, 1)
    advice = f"Did you mean “{close[0]}”?" if close else f"Choose from: {', '.join(known)}."
    raise Mistake(line, f"{quoted(word)} is not a known {noun}. {advice}")


def words(field: Field) -> list[str]:
    return [" ".join(part.split()) for part in field.text.lower().split(",") if part.strip()]


def names(field: Field, known: Sequence[str], noun: str) -> list[str]:
    return [one_of(word, known, noun, field.line) for word in words(field)]


def read_settings(fields: Iterable[Field]) -> dict[str, str]:
    """Each line is the part of a link after `#`, or a whole link."""
    found = {}
    for text, line in fields:
        for pair in filter(str.strip, text.rpartition("#")[2].split("&")):
            key, equals, value = (unquote(part).strip() for part in pair.partition("="))
            key = key.lower()
            if not equals:
                raise Mistake(line, f"{quoted(pair.strip())} is not of the form key=value.")
            if key in FRAME_KEYS + PLACE_KEYS:
                raise Mistake(line, f"A lesson cannot set {key}: that is left to the link that opens it.")
            if key != "v" or value not in ("1", "2"):
                with blaming(line):
                    parse(one_of(key, list(DECLARATIONS), "setting", line), value)
                found[key] = value
    return found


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
