"""What a student has done in one lesson."""

import json
from dataclasses import dataclass, field, replace

from ..files.json_reader import JsonValue
from .lesson import Lesson

VERSION = 1
_SETS = ("visited", "reached", "explained")
_MOST_STEPS = 99


@dataclass(frozen=True)
class Progress:
    """Steps are counted from 0."""

    visited: frozenset[int] = frozenset()
    reached: frozenset[int] = frozenset()  # the steps whose goal has been met
    explained: frozenset[int] = frozenset()  # the steps whose answer is out
    predictions: dict[int, int] = field(default_factory=dict)  # the option chosen, by step

    def adding(self, index: int, *sets: str) -> "Progress":
        return replace(self, **{name: getattr(self, name) | {index} for name in sets})

    def forgetting(self, index: int) -> "Progress":
        predictions = {step: option for step, option in self.predictions.items() if step != index}
        return Progress(self.visited, self.reached - {index}, self.explained - {index}, predictions)

    def is_done(self, lesson: Lesson, index: int) -> bool:
        step = lesson.steps[index]
        if step.goal:
            return index in self.reached
        return index in (self.explained if step.why or step.options else self.visited)


def write_progress(progress: Progress) -> str:
    sets = {name: sorted(getattr(progress, name)) for name in _SETS}
    return json.dumps({"version": VERSION, "predictions": sorted(progress.predictions.items())} | sets)


def read_progress(text: str) -> Progress:
    """Raises ValueError if the text is damaged."""
    saved = JsonValue(json.loads(text), "progress")
    saved["version"].whole(1, VERSION)

    def numbers(values: JsonValue) -> list[int]:
        return [each.whole(0, _MOST_STEPS) for each in values.items(0, _MOST_STEPS)]

    visited, reached, explained = (frozenset(numbers(saved[name])) for name in _SETS)
    pairs = map(numbers, saved["predictions"].items(0, _MOST_STEPS))
    return Progress(visited, reached, explained, {step: option for step, option in pairs})  # noqa: C416
