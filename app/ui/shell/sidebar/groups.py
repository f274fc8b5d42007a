"""More settings, grouped by what a student is thinking about."""

from typing import NamedTuple


class Group(NamedTuple):
    title: str
    keys: tuple[str, ...]


GROUPS = {
    "inputs": Group("The inputs", ("inputs", "scale")),
    "layers": Group("The layers", ("hidden", "norm", "residual", "gated", "frozen", "keep")),
    "start": Group("How it starts", ("init", "seed", "weight-seed")),
    "learning": Group("How it learns", ("loss", "decay", "stop-loss")),
    "testing": Group("Testing it", ("split", "validation", "patience")),
    "overfitting": Group("Against overfitting", ("l1", "l2", "dropout", "show-dropped")),
    "drawing": Group("What is drawn", ("threshold", "test-points", "bias-input")),
}
