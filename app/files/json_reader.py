"""Reading JSON that anyone may have written. Whatever is wrong is refused by its path."""

from base64 import b64decode, b64encode
from typing import Any, TypeVar

import numpy as np

from nnlib.arrays import Array

from ..refusal import Refusal

Value = TypeVar("Value")


class JsonValue:
    def __init__(self, value: Any, what: str, path: str = "") -> None:
        self.value, self._what, self._path = value, what, path

    def __getitem__(self, key: str) -> "JsonValue":
        return JsonValue(
            self.of_type(dict, "an object").get(key), self._what, f"{self._path}.{key}".lstrip(".")
        )

    def damaged(self, wanted: str) -> Refusal:
        fault = "is missing" if self.value is None else f"should be {wanted}"
        return Refusal(f"This {self._what} is damaged: {self._path} {fault}.")

    def of_type(self, kind: type[Value], wanted: str) -> Value:
        if not isinstance(self.value, kind):
            raise self.damaged(wanted)
        return self.value

    def items(self, least: int, most: int | None = None) -> list["JsonValue"]:
        most = least if most is None else most
        wanted = f"a list of {least:,} to {most:,}" if most > least else f"a list of {least:,}"
        if not least <= len(self.of_type(list, wanted)) <= most:
            raise self.damaged(wanted)
        return [
            JsonValue(item, self._what, f"{self._path}[{index}]") for index, item in enumerate(self.value)
        ]

    def text(self, longest: int = 2000) -> str:
        wanted = f"text of at most {longest:,} characters"
        if len(self.of_type(str, wanted)) > longest:
            raise self.damaged(wanted)
        return str(self.value).encode(errors="replace").decode()  # JSON can spell half a character

    def whole(self, least: int, most: int) -> int:
        if not _is_number(self.value) or self.value % 1 or not least <= self.value <= most:
            raise self.damaged(f"a whole number from {least:,} to {most:,}")
        return int(self.value)

    def number(self, least: float = -np.inf, most: float = np.inf) -> float:
        if not _is_number(self.value):
            raise self.damaged("a finite number")
        if not least <= self.value <= most:
            raise self.damaged(f"a number from {least:,} to {most:,}")
        return float(self.value)

    def unpacked(self, count: int = -1) -> Array:
        """The reverse of `packed`. A count of −1 takes any number of them."""
        try:
            return np.frombuffer(b64decode(self.of_type(str, "packed numbers")), "<f8").reshape(count).copy()
        except ValueError:
            raise self.damaged("packed numbers") from None

    def numbers(self, count: int | None = None) -> Array:
        """From a list, or packed."""
        wanted = "a list of finite numbers" if count is None else f"a list of {count:,} finite numbers"
        if isinstance(self.value, str):
            if not np.isfinite(numbers := self.unpacked(-1 if count is None else count)).all():
                raise self.damaged(wanted)
            return numbers
        values = self.of_type(list, wanted)
        if count not in (None, len(values)) or not all(map(_is_number, values)):
            raise self.damaged(wanted)
        return np.array(values, float)


def packed(numbers: Array) -> str:
    """Every digit of many numbers, far quicker than as a JSON list."""
    return b64encode(numbers.astype("<f8").tobytes()).decode()


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and bool(abs(value) <= 1.7e308)  # NaN fails this too
