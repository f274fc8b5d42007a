"""Frames around the layers whose gradients the student's code gets wrong, and a line that names them."""

from ....grammar import and_list
from ...toolkit.markup import joined, tag
from ...toolkit.view import Part, memoised
from .diagram import Diagram


class WrongGradients(Part):
    @memoised
    def draw_wrong(self, diagram: Diagram, arrays: frozenset[str]) -> None:
        """`arrays` has names such as "hidden weights"."""
        columns, top = diagram.columns, diagram.top
        height = self.frame.sizes["network"][1] - top
        frames, wrong = [], []
        for kind, first, last in (("hidden", columns[0], columns[-2]), ("output", columns[-2], columns[-1])):
            names = [name for name in ("weights", "biases") if f"{kind} {name}" in arrays]
            if names and first is not last:
                left, right = first.right + 6, last.right + 3
                place = f"left:{left:.0f}px;top:{top:.0f}px;width:{right - left:.0f}px;height:{height:.0f}px"
                frames.append(tag("div", style=place))
                wrong.append(f"the {kind} {and_list(names)}")
        self.frame.html("network-wrong-frames", joined(frames))
        self.frame.text("network-wrong", f"✗ Wrong gradients of {', and of '.join(wrong)}" if wrong else "")
