"""What a loss is measured in."""

from nnlib.heads import REGRESSION

from ...data.problem import Problem
from ...settings.schema import Settings
from ...training.run import Run
from .markup import shortened


def loss_unit(run: Run) -> str:
    """To follow “in”, or a number."""
    return unit_for(run.problem, run.settings)


def unit_for(problem: Problem, settings: Settings) -> str:
    if settings.is_replaced("loss"):
        return "your code’s units"
    if problem.head is not REGRESSION and settings.loss != "squared":
        return "nats"
    if problem.head is not REGRESSION:
        return "squared probability"
    if problem.has_scaled_target:
        return "squared standard deviations"
    return f"squared units of {shortened(problem.outputs[0], 20)}"


def loss_in_full(run: Run) -> str:
    """All that is needed to work the same number out by hand."""
    if run.settings.is_replaced("loss"):
        return "The loss is what your code’s loss function returns."
    head, has_several = run.network.head, run.network.sizes[-1] > 1
    if head.torch == REGRESSION.torch:
        over = "points and outputs" if has_several else "points"
        scaled = " The target is standardised first." if run.problem.has_scaled_target else ""
        words = f"(answer − target)² over the {over}, with no factor ½, in {loss_unit(run)}.{scaled}"
    else:
        over = "points and labels" if has_several and head.name != "softmax" else "points"
        words = (
            f"−ln(probability of the right answer) over the {over}, in nats, as ln is the natural logarithm."
        )
    return f"The loss is the mean of {words}"
