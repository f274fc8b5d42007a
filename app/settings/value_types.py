"""The types of value that a setting can hold.

A type reads a value as a link spells it or as JSON gives it, and writes it back in both forms.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from nnlib.layers import Options
from nnlib.network import count_parameters

from ..refusal import Refusal, quoted

_DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII)


def spell(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(number).removesuffix(".0").replace("e+", "e")


def word(raw: object) -> str:
    return str(raw).strip().lower().replace("−", "-")


def items(raw: object) -> Sequence[object]:
    if isinstance(raw, list | tuple):
        return raw
    return str(raw).split(",") if str(raw).strip() else []


class ValueType:
    def parse(self, raw: object) -> Any:
        raise NotImplementedError

    def describe(self) -> str:
        """What is allowed, as the end of the sentence "It must be …"."""
        raise NotImplementedError

    def text(self, value: Any) -> str:
        return str(value)

    def json(self, value: Any) -> object:
        return self.text(value) if isinstance(value, tuple) else value

    def refusal(self, raw: object) -> Refusal:
        return Refusal(f"{quoted(raw)} is not {self.describe()}")


@dataclass(frozen=True)
class Choice(ValueType):
    labels: Mapping[str, str]

    def parse(self, raw: object) -> str:
        if word(raw) not in self.labels:
            raise self.refusal(raw)
        return word(raw)

    def describe(self) -> str:
        return "one of " + ", ".join(filter(None, self.labels))


class Choices(Choice):
    """One choice for all layers, or one for each, which stays a text with commas."""

    def parse(self, raw: object) -> str:
        names = Series(Choice(self.labels), most=100).parse(raw)
        if not names or ("auto" in names and len(names) > 1):
            raise self.refusal(raw)
        return ",".join(names if len(set(names)) > 1 else names[:1])

    def describe(self) -> str:
        return f"{super().describe()}; or one for each hidden layer, with commas"

    def label(self, value: str) -> str:
        return " + ".join(self.labels[name] for name in value.split(","))


@dataclass(frozen=True)
class Number(ValueType):
    low: float
    high: float
    whole: bool = False
    words: tuple[str, ...] = field(default=())  # allowed in place of a number

    def parse(self, raw: object) -> Any:
        text = word(raw)
        if text in self.words:
            return text
        number = float(text) if _DECIMAL.fullmatch(text) else math.nan
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            raise self.refusal(raw)
        return int(number) if self.whole else number

    def describe(self) -> str:
        noun = "a whole number" if self.whole else "a number"
        return " or ".join([f"{noun} from {spell(self.low)} to {spell(self.high)}", *self.words])

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else spell(value)


@dataclass(frozen=True)
class Flag(ValueType):
    words: tuple[str, ...] = ()  # allowed besides 0 and 1

    def parse(self, raw: object) -> Any:
        if word(raw) not in ("0", "1", "false", "true", *self.words):
            raise self.refusal(raw)
        return word(raw) if word(raw) in self.words else word(raw) in ("1", "true")

    def describe(self) -> str:
        return " or ".join(["0", "1", *self.words])

    def text(self, value: bool | str) -> str:
        return value if isinstance(value, str) else str(int(value))


@dataclass(frozen=True)
class Series(ValueType):
    """Values of one type, with commas between them."""

    item: ValueType
    most: int
    least: int = 0
    distinct: bool = False

    def parse(self, raw: object) -> tuple[Any, ...]:
        parts = [] if raw == "none" else items(raw)
        if not self.least <= len(parts) <= self.most:
            raise self.refusal(raw)
        if isinstance(raw, str) and not all(map(word, parts)):
            raise Refusal(f"{quoted(raw)} is not complete: each comma needs a value on both sides")
        values = [self.item.parse(part) for part in parts]
        return tuple(dict.fromkeys(values) if self.distinct else values)

    def describe(self) -> str:
        count = f"{self.least} to {self.most} " if self.least < self.most else f"{self.most} "
        return f"a list of {'' if self.distinct else count}values with commas, each {self.item.describe()}"

    def text(self, value: tuple[Any, ...]) -> str:
        return ",".join(map(self.item.text, value))

    def json(self, value: tuple[Any, ...]) -> object:
        return list(value)


@dataclass(frozen=True)
class Pattern(ValueType):
    regex: str
    meaning: str

    def parse(self, raw: object) -> str:
        if not isinstance(raw, str) or not re.fullmatch(self.regex, raw, re.ASCII):
            raise self.refusal(raw)
        return raw

    def describe(self) -> str:
        return self.meaning


class Shaped(NamedTuple):
    """Numbers that make sense only for a network of one shape."""

    sizes: tuple[int, ...] = ()
    values: tuple[Any, ...] = ()

    def for_shape(self, sizes: tuple[int, ...]) -> tuple[Any, ...]:
        return self.values if sizes == self.sizes else ()


@dataclass(frozen=True)
class PerParameter(ValueType):
    """`2-1:…`: the layer sizes, then a value for every parameter, or the positions of some."""

    positions: bool

    def parse(self, raw: object) -> Shaped:
        if isinstance(raw, Shaped):
            return raw if raw.values else Shaped()
        if raw == "":
            return Shaped()
        shape, _, numbers = str(raw).partition(":")
        sizes = Series(Number(1, 10_000, whole=True), most=10, least=2).parse(shape.split("-"))
        # A norm and a gate have parameters of their own, which follow all the weights and biases.
        every_option = (
            Options(norm=norm, gated=gated) for gated in (False, True) for norm in ("none", "layer")
        )
        counts = [count_parameters(sizes, options) for options in every_option]
        if self.positions:
            series = Series(Number(0, counts[-1] - 1, whole=True), most=counts[-1], least=1, distinct=True)
        else:
            count = len(items(numbers)) if len(items(numbers)) in counts else counts[0]
            series = Series(Number(-1e100, 1e100), most=count, least=count)
        return Shaped(sizes, series.parse(numbers))

    def describe(self) -> str:
        content = "positions of parameters, from 0" if self.positions else "every weight and bias"
        return f"the layer sizes with dashes, a colon, then {content}, with commas"

    def text(self, value: Shaped) -> str:
        return _spelt(value) if value.values else ""


@lru_cache(maxsize=8)  # The address and autosave both ask again and again, for up to 30,000 numbers.
def _spelt(value: Shaped) -> str:
    return f"{'-'.join(map(str, value.sizes))}:{','.join(map(spell, value.values))}"
