"""Noticing that training has blown up, and saying why."""

import math

import numpy as np

from nnlib.formula import FormulaError, parse

from .metrics import Metrics
from .readings import Own
from .run import Run

GROWTH = 1e6
_SMALLEST_BASELINE = 0.01  # hand-set weights can start at a loss of almost 0


def ceiling(metrics: Metrics) -> float:
    """The highest training loss that still counts as training, for a run that starts here."""
    return GROWTH * max(_SMALLEST_BASELINE, metrics.train.loss if metrics.train else 0)


def is_finite(metrics: Metrics) -> bool:
    parameters = metrics.run.network.parameters
    losses = (score.loss for score in (metrics.train, metrics.test) if score)
    return math.isfinite(parameters.dot(parameters) + sum(losses))


def has_diverged(metrics: Metrics, limit: float) -> bool:
    return not is_finite(metrics) or metrics.losses[0] > limit


def likely_cause(run: Run) -> str:
    settings = run.settings
    if run.own & Own.STEP:
        return f"a mistake in your code, or too high a learning rate ({settings.lr:g}). Look at both"
    if settings.optimizer in ("sgd", "momentum") and settings.lr * settings.l2 > 2:
        return (
            f"learning rate × L2 penalty is {settings.lr * settings.l2:g}; above 2, each step throws the "
            "weights further past zero. Lower either one"
        )
    if settings.applies("standardize") and settings.standardize is not True:
        return "the data are not standardised, so the gradients are huge. Turn on Standardise"
    if settings.init == "large" and not settings.is_replaced("init"):
        return "the starting weights are too large for this learning rate. Choose other start weights"
    return f"the learning rate, {settings.lr:g}, is too high. Lower it"


def formula_fault(metrics: Metrics) -> str:
    """Where the student's own activation is not finite for the sums that this network has, if it is not."""
    try:
        for plan, sums in zip(metrics.run.network.plans, metrics.trace.pre, strict=True):
            if plan.activation and plan.activation.name == "custom":
                parse(plan.activation.formula).check(sums.ravel())
    except FormulaError as fault:
        return str(fault).removesuffix(".")
    return ""


@np.errstate(all="ignore")
def explain(metrics: Metrics, name: str, before: Metrics) -> str:
    symptom = "grew more than a millionfold" if is_finite(metrics) else "became too large to compute"
    step, fault = metrics.run.state.step, formula_fault(before) or formula_fault(metrics)
    cause = f"{fault}. Change the formula" if fault else likely_cause(metrics.run)
    return (
        f"Training diverged at step {step}: the loss{name} {symptom}. The picture shows step {step - 1}. "
        f"Likely cause: {cause}, then press Reset."
    )
