"""Goals such as `test-accuracy >= 95% and depth = 1`, checked on the live network."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from ..refusal import Refusal, quoted
from ..settings.schema import DECLARATIONS, TRAINING_KEYS, Settings, parse
from ..settings.value_types import Number
from ..training.metrics import Metrics
from ..training.selection import Selection


class Situation(NamedTuple):
    networks: Sequence[Metrics]
    selection: Selection = Selection()  # the step's own, whatever the student has selected since
    sweep_runs: int = 0  # that "Many seeds" has finished in this step
    is_finished: bool = False  # whether the run has reached the end that the step sets


class Measure(NamedTuple):
    label: str
    form: str  # how the page writes it: "count", "number" or "share"
    # It gives None where it has no meaning, as accuracy has for regression.
    read: Callable[[Metrics, Situation], float | None]


def _r2(figures: Metrics, _: Situation) -> float | None:
    return None if figures.run.problem.head.correct else figures.test_score


def _active(figures: Metrics, situation: Situation) -> int | None:
    selection = situation.selection._replace(which=0).within((figures.run,))
    if selection.layer is None:
        return None
    return int(figures.active[selection.layer][selection.unit])


MEASURES = {
    "step": Measure("step", "count", lambda r, _: r.run.state.step),
    "epoch": Measure("epoch", "count", lambda r, _: r.run.state.epoch),
    "train-loss": Measure("train loss", "number", lambda r, _: r.train and r.train.loss),
    "test-loss": Measure("test loss", "number", lambda r, _: r.test and r.test.loss),
    "train-accuracy": Measure("train accuracy", "share", lambda r, _: r.train and r.train.accuracy),
    "test-accuracy": Measure("test accuracy", "share", lambda r, _: r.test and r.test.accuracy),
    "r2": Measure("R²", "number", _r2),
    "active": Measure("active points", "count", _active),
    "dead": Measure("dead units", "count", lambda r, _: sum(int(layer.dead.sum()) for layer in r.health)),
    "saturated": Measure(
        "saturated units", "count", lambda r, _: sum(int(layer.saturated.sum()) for layer in r.health)
    ),
    "depth": Measure("depth", "count", lambda r, _: len(r.run.settings.hidden)),
    "width": Measure("width", "count", lambda r, _: max(r.run.settings.hidden, default=0)),
    "parameters": Measure("parameters", "count", lambda r, _: len(r.run.network.parameters)),
    "sweep-runs": Measure("runs finished", "count", lambda _, situation: situation.sweep_runs),
}

_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CONDITION = re.compile(r"(b\.)?([a-z0-9-]+) ?(!=|<=|>=|=|<|>) ?([^ ]*|[^ ]+ %)")
_BOUND = Number(-1e12, 1e12)


class Condition(NamedTuple):
    which: int  # the network, when two are compared
    name: str  # of a measure or a setting
    sign: str
    value: Any

    def now(self, situation: Situation) -> Any:
        if self.which >= len(situation.networks):
            return None
        if self.name == FINISHED.name:
            return situation.is_finished
        figures = situation.networks[self.which]
        if self.name in MEASURES:
            return MEASURES[self.name].read(figures, situation)
        return self._setting(figures.run.settings)

    def holds(self, situation: Situation) -> bool:
        return self._holds_for(self.now(situation))

    def holds_in(self, settings: Settings) -> bool:
        """For a condition on a setting."""
        return any(self._holds_for(self._setting(each)) for each in settings.per_network()[self.which :][:1])

    def _setting(self, settings: Settings) -> Any:
        return settings.in_effect(self.name)

    def _holds_for(self, now: Any) -> bool:
        if now is None or (isinstance(now, str) and self.sign not in ("=", "!=")):  # batch=full has no order
            return False
        return _SIGNS[self.sign](now, self.value)

    def can_hold_between(self, low: float, high: float) -> bool:
        nearest = min(max(self.value, low), high)
        return low <= high and any(_SIGNS[self.sign](each, self.value) for each in (low, nearest, high))


Goal = tuple[Condition, ...]
FINISHED = Condition(0, "finished", "=", True)


@cache
def parse_goal(text: str) -> Goal:
    plain = " ".join(text.lower().replace("≥", ">=").replace("≤", "<=").replace("≠", "!=").split())
    return tuple(map(_condition, plain.split(" and "))) if plain else ()


def is_met(goal: Goal, situation: Situation) -> bool:
    return bool(goal) and all(condition.holds(situation) for condition in goal)


def is_about_a_sweep(goal: Goal) -> bool:
    """If so, the network on the page plays no part in it."""
    return all(condition.name == "sweep-runs" for condition in goal)


class Best(NamedTuple):
    """What a challenge asks to make as low, or as high, as can be."""

    name: str  # of a measure
    is_lowest: bool

    def now(self, situation: Situation) -> float | None:
        return MEASURES[self.name].read(situation.networks[0], situation)

    def beats(self, value: float, other: float) -> bool:
        return value < other if self.is_lowest else value > other


@cache
def parse_best(text: str) -> Best | None:
    match text.lower().split():
        case []:
            return None
        case ["lowest" | "highest" as end, name] if name in MEASURES:
            return Best(name, end == "lowest")
    raise Refusal(f"Write “lowest” or “highest”, and then one of: {', '.join(MEASURES)}.")


def _condition(text: str) -> Condition:
    if text == FINISHED.name:
        return FINISHED
    match = _CONDITION.fullmatch(text)
    if not match:
        raise Refusal(f"{quoted(text)} is not a condition such as “test-accuracy >= 95%”.")
    second, name, sign, raw = match.groups()
    if name in MEASURES:
        return Condition(int(bool(second)), name, sign, _bound(name, raw))
    if name not in TRAINING_KEYS:
        known = ", ".join(MEASURES)
        raise Refusal(
            f"A goal cannot test {quoted(name)}. It can test {known}, and the settings of training."
        )
    value = parse(name, raw)
    if value == "auto":
        raise Refusal("Name the start weights themselves: Auto counts as the ones that it chooses.")
    if sign not in ("=", "!=") and (
        isinstance(value, str) or not isinstance(DECLARATIONS[name].type, Number)
    ):
        raise Refusal(f"{name} can be compared with {quoted(raw)} only by = or !=.")
    return Condition(int(bool(second)), name, sign, value)


def _bound(name: str, raw: str) -> float:
    try:
        value: float = _BOUND.parse(raw.removesuffix("%")) / (100 if raw.endswith("%") else 1)
    except Refusal:
        raise Refusal(
            f"{name} must be compared with a number, such as 0.5, not with {quoted(raw)}."
        ) from None
    if MEASURES[name].form == "share" and not 0 <= value <= 1:
        raise Refusal(f"{name} lies between 0 and 1. For a percentage, write 95%.")
    return value
