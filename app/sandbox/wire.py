"""Values as text, on their way into the sandbox and out of it.

A value is a row of words, each led by a letter for its type. Unlike JSON, it can be refused for its depth
before it is read, and arrays keep every bit.
"""

from binascii import a2b_base64, b2a_base64
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

MOST_NUMBERS = 4_000_000  # in one message
MOST_PRINTED = 4000  # characters, for one call
_MOST_WORDS = 200_000
_DEEPEST = 12
_MOST_DIGITS = 40  # enough for the state of a generator
_ARRAY_TYPES = {np.dtype(code).str for code in "?bBhHiIqQefd"}


class TooLarge(ValueError):
    pass


@dataclass(frozen=True)
class Rng:
    """It arrives as a `np.random.Generator`."""

    seed: int | list[int] | dict[str, Any]  # or the state of a generator's `bit_generator`


@dataclass(frozen=True)
class Other:
    """In place of a value that cannot travel."""

    kind: str


@dataclass(frozen=True)
class Written:
    """A value that has been written already, as a part of another."""

    text: str


def write(value: object) -> str:
    """A loop, as an inner function that called itself would keep megabytes until the garbage is collected."""
    words: list[str] = []
    numbers, waiting = 0, [(value, 0)]
    while waiting:
        value, depth = waiting.pop()
        if depth > _DEEPEST or len(words) + len(waiting) > _MOST_WORDS:
            raise TooLarge
        if isinstance(value, np.generic) and value.dtype.str in _ARRAY_TYPES:
            value = value.item()
        if isinstance(value, np.ndarray) and value.dtype.str in _ARRAY_TYPES:
            if (numbers := numbers + _room(value.shape)) > MOST_NUMBERS:
                raise TooLarge
            words.append(f"a{value.dtype.str}:{','.join(map(str, value.shape))}:{_base64(value.tobytes())}")
        else:
            word, parts = _word_and_parts(value)
            words.append(word)
            waiting += [(part, depth + 1) for part in reversed(parts[: _MOST_WORDS + 1])]
    return " ".join(words)


def _word_and_parts(value: object) -> tuple[str, list[object]]:
    match value:
        case None:
            return "n", []
        case bool():
            return f"b{value:d}", []
        case int() if abs(value) < 10**_MOST_DIGITS:
            return f"i{value:d}", []
        case float():
            return f"f{float(value)!r}", []
        case str():
            return f"s{_base64(value.encode(errors='replace'))}", []
        case list() | tuple():
            return f"{'l' if isinstance(value, list) else 't'}{len(value)}", list(value)
        case dict() if all(isinstance(key, str) for key in value):
            return f"d{len(value)}", [part for pair in value.items() for part in pair]
        case Written():
            return value.text, []
        case Rng():
            return "r", [value.seed]
        case Other():
            return "o", [value.kind]
        case np.ndarray():
            return "o", [f"array of {value.dtype.name}"]
    return "o", [type(value).__name__]


def read(text: str) -> Any:
    """Raises ValueError for anything that `write` could not have made."""
    words = text.split(" ", _MOST_WORDS + 1)
    if len(words) > _MOST_WORDS + 1:
        raise TooLarge
    return _next_value(iter(words), 0)


def _next_value(words: Iterator[str], depth: int) -> Any:
    word = next(words, "")
    if depth > _DEEPEST:
        raise TooLarge
    kind, rest = word[:1], word[1:]
    match kind:
        case "a":
            return _array(*rest.partition(":")[::2])
        case "n":
            return None
        case "b":
            return rest == "1"
        case "i" if len(rest) <= _MOST_DIGITS + 1:
            return int(rest)
        case "f":
            return float(rest)
        case "s":
            return a2b_base64(rest).decode(errors="replace")
        case "l" | "t":
            items = [_next_value(words, depth + 1) for _ in range(int(rest))]
            return items if kind == "l" else tuple(items)
        case "d":
            return {
                str(_next_value(words, depth + 1)): _next_value(words, depth + 1) for _ in range(int(rest))
            }
        case "r":
            return Rng(_next_value(words, depth + 1))
        case "o":
            return Other(str(_next_value(words, depth + 1))[:60])
    raise ValueError("This is no value.")


def _array(code: str, rest: str) -> Any:
    sizes, _, content = rest.partition(":")
    shape = [int(size) for size in sizes[:200].split(",") if size]
    if code not in _ARRAY_TYPES or min(shape, default=0) < 0 or _room(shape) > MOST_NUMBERS:
        raise ValueError("This is no array.")
    return np.frombuffer(a2b_base64(content), code).reshape(shape).copy()


def _room(shape: tuple[int, ...] | list[int]) -> int:
    """An empty array counts too, as a sum along its empty axis is not empty."""
    return prod(size or 1 for size in shape)


def _base64(content: bytes) -> str:
    return b2a_base64(content, newline=False).decode()
