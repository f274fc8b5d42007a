"""A student's progress in one lesson, as the browser stores it."""

import json
from dataclasses import replace
from typing import Any

from ..dates import LATEST
from ..files.json_reader import JsonValue
from .attempt import read_attempt
from .progress import CHOICES, SETS, Progress, StepDigest
from .question import read_responses
from .solution import Solution

VERSION = 4
_TEXTS = ("key", "lesson", "site", "name", "student")
_MOST = 9999


def write_progress(progress: Progress) -> str:
    content: dict[str, object] = {
        name: getattr(progress, name) for name in (*_TEXTS, "student_id", "time", "latest", "steps")
    }
    content |= {name: sorted(getattr(progress, name)) for name in SETS}
    content |= {
        name: sorted(getattr(progress, name).items()) for name in (*CHOICES, "runs", "times", "revealed")
    }
    content["responses"] = [
        [index, [each._asdict() for each in step]] for index, step in progress.responses.items()
    ]
    solutions = [[index, *solution] for index, solution in progress.solutions.items()]
    attempts = [[index, attempt._asdict()] for index, attempt in progress.attempts.items()]
    return json.dumps({"version": VERSION} | content | {"solutions": solutions, "attempts": attempts})


def read_progress(text: str) -> Progress:
    """Raises ValueError if the text is damaged. Version 1 does not say whose it is, or of which lesson."""
    saved = JsonValue(json.loads(text), "progress")

    def listed(name: str) -> list[JsonValue]:
        return saved[name].items(0, _MOST)

    def by_step(name: str, parts: int = 1) -> dict[int, list[JsonValue]]:
        return {
            step.whole(0, _MOST): rest for step, *rest in (each.items(1 + parts) for each in listed(name))
        }

    parts: dict[str, Any] = {name: frozenset(each.whole(0, _MOST) for each in listed(name)) for name in SETS}
    for name in CHOICES:
        parts[name] = {step: option.whole(0, _MOST) for step, [option] in by_step(name).items()}
    parts["solutions"] = {
        step: Solution(
            task.text(10**5), None if best.value is None else best.number(), kept.of_type(dict, "an object")
        )
        for step, (task, best, kept) in by_step("solutions", 3).items()
    }
    version = saved["version"].whole(1, VERSION)
    if version < 4:
        parts["revealed"] = dict.fromkeys(parts["explained"], 0.0)
    else:
        parts["revealed"] = {step: time.number(0, LATEST) for step, [time] in by_step("revealed").items()}
        parts["responses"] = {step: read_responses(each) for step, [each] in by_step("responses").items()}
        parts["student_id"] = saved["student_id"].text()
    progress = Progress(**parts, latest=saved["latest"].whole(0, _MOST))
    if version == 1:
        steps = tuple(StepDigest(each.text()) for each in listed("titles"))
        return replace(progress, steps=steps, time=saved["turn"].whole(0, LATEST))
    texts: dict[str, Any] = {name: saved[name].text() for name in _TEXTS}
    return replace(
        progress,
        **texts,
        time=saved["time"].number(0, LATEST),
        steps=tuple(map(_read_digest, listed("steps"))),
        attempts={step: read_attempt(each) for step, [each] in by_step("attempts").items()}
        if version > 2
        else {},
        runs={step: key.text() for step, [key] in by_step("runs").items()},
        times={step: time.number(0, LATEST) for step, [time] in by_step("times").items()},
    )


def _read_digest(saved: JsonValue) -> StepDigest:
    title, question, options, task = saved.items(4)
    if question.value is None:
        return StepDigest(title.text())
    question_digest, task_digest, *others = (
        each.whole(0, 2**32) for each in (question, task, *options.items(0, _MOST))
    )
    return StepDigest(title.text(), question_digest, tuple(others), task_digest)
