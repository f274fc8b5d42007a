"""What the page cannot work out for itself, when a student's code takes the place of its own."""

from enum import Flag, auto
from functools import lru_cache
from typing import NamedTuple, Protocol

from nnlib.arrays import Array
from nnlib.heads import Head

from ..code.program import FUNCTIONS, program_text
from ..settings.code import defined_names
from ..settings.schema import Settings


class Own(Flag):
    """The parts of the program that are the student's."""

    NOTHING = 0
    START = auto()
    ACTIVATION = auto()
    SUMS = auto()
    LOSS = auto()
    SLOPE = auto()
    BACKWARD = auto()
    UPDATE = auto()
    FORWARD = ACTIVATION | SUMS
    FIGURES = FORWARD | LOSS  # With any of these, not even the loss is known without the sandbox.
    GRADIENTS = FIGURES | SLOPE | BACKWARD
    STEP = GRADIENTS | UPDATE


_PARTS = {
    "start_weights": Own.START,
    "activation": Own.ACTIVATION,
    "linear": Own.SUMS,
    "forward": Own.SUMS,
    "loss": Own.LOSS,
    "activation_slope": Own.SLOPE,
    "update": Own.UPDATE,
} | dict.fromkeys(("loss_gradient", "linear_backward", "backward"), Own.BACKWARD)


def own_parts(settings: Settings, head: Head) -> Own:
    return _own_parts(settings.code, program_text(settings, head)) if settings.code else Own.NOTHING


@lru_cache(maxsize=16)
def _own_parts(source: str, program: str) -> Own:
    """Any function may call a helper of the program, so to replace one is to replace them all."""
    parts = Own.NOTHING
    for name in defined_names(source) & defined_names(program) - {"train_step"}:
        parts |= _PARTS[name] if name in FUNCTIONS else Own.STEP
    return parts


class Points(Protocol):
    """Rows that a view shows the network's answers for."""

    @property
    def inputs(self) -> Array: ...


class Wants(NamedTuple):
    """What the views need besides the losses."""

    points: Points | None = None
    gradients: bool = False
    next_step: bool = False


class Pass(NamedTuple):
    """What the code made of some rows. It holds only what the page asked for."""

    logits: Array | None = None
    sums: list[Array] | None = None  # of the hidden layers
    outputs: list[Array] | None = None  # of the hidden layers
    loss: float | None = None
    gradients: Array | None = None  # as one vector


class Reading(NamedTuple):
    train: Pass = Pass()
    test: Pass = Pass()
    validation: Pass = Pass()
    points: Pass = Pass()
    next_parameters: Array | None = None
    wants: Wants = Wants()
