"""Where each parameter lies in one flat vector, the θ of the textbooks.

An optimizer treats all parameters alike, so it is given the vector. The pieces are given names.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .core import Parameter, Values


def is_matrix(name: str) -> bool:
    """Weights are (units, inputs). Every other array that a layer keeps is (1, units)."""
    return name.endswith("weights")


class Place(NamedTuple):
    layer: int
    name: str
    parameter: Parameter
    span: slice  # its part of the vector, row after row


class Layout:
    """Weights and biases come first, layer by layer, so they keep their places under every option."""

    def __init__(self, layers: Sequence[dict[str, Parameter]]) -> None:
        listed = [(layer, name) for layer, parameters in enumerate(layers) for name in parameters]
        self.depth, self.size = len(layers), 0
        self.places: list[Place] = []
        for layer, name in sorted(listed, key=lambda entry: entry[1] not in ("weights", "biases")):
            parameter = layers[layer][name]
            start, self.size = self.size, self.size + prod(parameter.shape)
            self.places.append(Place(layer, name, parameter, slice(start, self.size)))
        self._by_name = {(place.layer, place.name): place for place in self.places}

    def start(self) -> Array:
        """A vector in which every parameter has its starting value."""
        vector = np.empty(self.size)
        for place in self.places:
            vector[place.span] = place.parameter.start
        return vector

    def split(self, vector: Array) -> list[Values]:
        """Each layer's part of the vector, by name. These are views: nothing is copied."""
        stack = vector.shape[:-1]
        layers: list[Values] = [{} for _ in range(self.depth)]
        for layer, name, parameter, span in self.places:
            layers[layer][name] = vector[..., span].reshape(stack + parameter.shape)
        return layers

    def join(self, layers: Sequence[Values]) -> Array:
        """The reverse of `split`."""
        parts = [layers[place.layer][place.name] for place in self.places]
        flat = (*parts[0].shape[:-2], -1)
        return np.concatenate([part.reshape(flat) for part in parts], axis=-1)

    def position(self, layer: int, name: str, row: int, column: int) -> int:
        """Where one number lies. A parameter with one number for each unit has only row 0."""
        place = self._by_name[layer, name]
        return int(place.span.start + row * place.parameter.shape[1] + column)

    def locate(self, position: int) -> tuple[int, str, int, int]:
        """The reverse of `position`."""
        [place] = [place for place in self.places if place.span.start <= position < place.span.stop]
        row, column = divmod(position - place.span.start, place.parameter.shape[1])
        return place.layer, place.name, row, column
