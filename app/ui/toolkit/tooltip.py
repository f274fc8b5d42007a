"""The values under the pointer."""

from markupsafe import Markup

from .frame import Frame


class Tooltip:
    def __init__(self, frame: Frame, region: str) -> None:
        self._frame, self._region, self._slot = frame, region, f"{region}-tooltip"
        self.at: tuple[float, float] | None = None  # in pixels from the region's top left

    def follow(self, phase: str, x: float, y: float) -> None:
        self.at = None if phase == "leave" else (x, y)

    def show(self, content: Markup) -> None:
        if self.at:
            (x, y), (width, height) = self.at, self._frame.sizes.get(self._region, (0, 0))
            # On the side of the pointer that has more room.
            across = f"left:{x + 14:.0f}px" if x < width / 2 else f"right:{width - x + 14:.0f}px"
            down = f"top:{y + 14:.0f}px" if y < height / 2 else f"bottom:{height - y + 14:.0f}px"
            self._frame.attribute(self._slot, "style", f"{across};{down}")
            self._frame.html(self._slot, content)
            self._frame.show(self._slot, True)

    def hide(self) -> None:
        self._frame.show(self._slot, False)
