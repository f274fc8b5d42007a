"""Formulas that a student types, as values of settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from nnlib.formula import FormulaError

from ..grammar import isolated
from ..refusal import Refusal
from .value_types import ValueType


@contextmanager
def refusing_mistakes(lead: str = "") -> Iterator[None]:
    try:
        yield
    except FormulaError as mistake:
        raise Refusal(lead + isolated(str(mistake)).removesuffix(".") + ("." if lead else "")) from None


@dataclass(frozen=True)
class FormulaText(ValueType):
    variable: str
    check: Callable[[str], object]  # raises FormulaError
    can_be_empty: bool = False

    def parse(self, raw: object) -> str:
        text = " ".join(str(raw).split())
        if text or not self.can_be_empty:
            with refusing_mistakes():
                self.check(text)
        return text

    def describe(self) -> str:
        return f"a NumPy expression in {self.variable}"
