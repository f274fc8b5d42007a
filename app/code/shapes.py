"""The ways in which courses lay out their arrays. nnlib's own is "rows"."""

from typing import NamedTuple

from nnlib.arrays import Array


class Shapes(NamedTuple):
    words: str
    example_axis: int = 0
    has_inputs_first: bool = False  # whether the weights are (inputs, units)
    linear: str = ""  # what these two functions return, where it differs from nnlib's
    linear_backward: str = ""

    def examples(self, array: Array) -> Array:
        """From nnlib's layout to this one, or back."""
        return array.T if self.example_axis else array

    def weights(self, array: Array) -> Array:
        """From nnlib's layout to this one, or back."""
        return array.T if self.has_inputs_first else array

    def biases(self, array: Array) -> Array:
        return array[:, None] if self.example_axis else array


SHAPES = {
    "rows": Shapes("each row is one example"),
    "columns": Shapes(
        "each column is one example",
        example_axis=1,
        linear="weights @ x + biases",
        linear_backward="weights.T @ grad, grad @ x.T, grad.sum(axis=1, keepdims=True)",
    ),
    "inputs-first": Shapes(
        "each row is one example, and weights are (inputs, units)",
        has_inputs_first=True,
        linear="x @ weights + biases",
        linear_backward="grad @ weights.T, x.T @ grad, grad.sum(axis=0)",
    ),
}
