"""The set-up on screen as the scene of a lesson step, and where in a draft it goes."""

import re

from ..settings.schema import FRAME_KEYS, PLACE_KEYS, TABLE_KEYS, Settings
from ..training.experiment import Experiment
from ..training.selection import Selection
from .lesson import MAX_TRAINED
from .own import Draft

NEW_LESSON = """---
format: 3
title: My lesson
summary: One sentence about what it teaches.
minutes: 5
---

## The first step

```scene
settings: dataset=circles&hidden=2
controls: width
watch: prediction
goal: test-accuracy >= 95%
```

Say what is on screen. Each [unit](term:) works out $z = w_1 x_1 + w_2 x_2 + b$.

### Predict

Can two hidden units draw a circle?

- [ ] Yes
- [x] No

### Try

Press **Play**, then raise **Width** until 95% of the test points are right.

### Why

Explain what the student has just seen.
"""
_SCENE = re.compile(r"\s*(```|~~~)+\s*scene\s*$", re.IGNORECASE)


def scene_text(settings: Settings, experiment: Experiment, selection: Selection, shared: Settings) -> str:
    """`shared` is what the lesson's header gives every step."""
    keys = [key for key in shared.differences(settings) if _belongs_in_a_scene(key, settings)]
    pairs = "&".join(f"{key}={settings.text(key).replace('%', '%25').replace('&', '%26')}" for key in keys)
    # Training repeats exactly, unless the student changed something on the way.
    can_repeat = len(experiment.phases) == 1 and experiment.step <= MAX_TRAINED
    fields = {
        "settings": pairs,
        "trained": experiment.step if can_repeat else 0,
        "controls": ", ".join(filter(settings.applies, settings.controls)),
        "select": ", ".join(_chosen(selection)),
    }
    return "".join(["```scene\n", *(f"{key}: {value}\n" for key, value in fields.items() if value), "```\n"])


def _belongs_in_a_scene(key: str, settings: Settings) -> bool:
    if key in (*FRAME_KEYS, *PLACE_KEYS, *TABLE_KEYS, "controls"):
        return False
    if key in ("weights", "cut") and settings[key].values:
        return bool(settings[key].sizes[1:-1] == settings.hidden)
    return settings.applies(key)


def _chosen(selection: Selection) -> list[str]:
    parts = ["network B"] if selection.which else []
    if selection.layer is not None:
        parts += [f"layer {selection.layer + 1}", f"unit {selection.unit + 1}"]
    if selection.array in ("weights", "biases"):
        parts.append("bias" if selection.array == "biases" else f"weight {selection.column + 1}")
    return parts + ([] if selection.point is None else [f"point {selection.point + 1}"])


def placed(draft: Draft, scene: str) -> tuple[int, str]:
    """The line before which to insert, and the text. A step that has a scene is followed by a new step."""
    lines, first = draft.words.split("\n"), draft.step_line
    later = [line for line in (draft.reading.steps if draft.reading else ()) if first and line > first]
    end = min(later, default=len(lines) + 1)
    if first and not any(map(_SCENE.match, lines[first:end])):
        return first + 1, f"\n{scene}"
    step = f"## A new step\n\n{scene}\nSay what is on screen.\n"
    return end, f"{step}\n" if later else f"\n{step}"
