"""Frames around the layers whose gradients the student's code gets wrong."""

from ....grammar import and_list
from ...toolkit.markup import joined, tag
from ...toolkit.view import Part, memoised
from .diagram import Diagram
from .layout import HEADING_HEIGHT


class WrongGradients(Part):
    @memoised
    def draw_wrong(self, diagram: Diagram, arrays: frozenset[str]) -> None:
        """`arrays` has names such as "hidden weights"."""
        columns, top = diagram.columns, HEADING_HEIGHT * self.em
        height = self.frame.sizes["network"][1] - top
        frames = []
        for kind, first, last in (("hidden", columns[0], columns[-2]), ("output", columns[-2], columns[-1])):
            names = [name for name in ("weights", "biases") if f"{kind} {name}" in arrays]
            if names and first is not last:
                left, right = first.x.max() + first.size / 2 + 6, last.x.max() + last.size / 2 + 3
                place = f"left:{left:.0f}px;top:{top:.0f}px;width:{right - left:.0f}px;height:{height:.0f}px"
                words = tag("b", "✗ Wrong gradients of the ", f"{kind} {and_list(names)}")
                frames.append(tag("div", words, style=place))
        self.frame.html("network-wrong", joined(frames))
