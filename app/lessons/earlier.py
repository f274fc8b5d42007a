"""In release 0.2.0 the lesson `digits` used the small digits. Work from then is judged by what it asked."""

from ..settings.schema import Settings
from .lesson import Step

_SCENE = {"dataset": "digits", "hidden": "", "lr": "0.01"}
# By title: what the step added to that scene, and its goal.
_STEPS = {
    "A picture is a list of numbers": ({"stop": "1000"}, "finished and test-accuracy >= 90%"),
    "What the weights look like": ({"l2": "0.01", "stop": "500"}, "finished"),
}


def as_it_was(step: Step, solved_with: Settings) -> Step:
    if (solved_with.dataset, step.settings().dataset) != ("digits", "mnist") or step.title not in _STEPS:
        return step
    scene, goal = _STEPS[step.title]
    return step._replace(scene=_SCENE | scene, goal=goal)
