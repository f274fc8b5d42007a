"""What the instructor has decided by hand, and the file that carries it to a colleague or a terminal."""

from collections.abc import Mapping
from typing import NamedTuple

from ...files.json_file import JsonFormat
from ...refusal import Refusal
from .gradebook import number_in

MAX_COMMENT = 2000
FORMAT = JsonFormat(
    "nn-playground-marks",
    noun="marks file",
    version=1,
    megabytes=20,
    origin="The page saves one under Grades, with “Save marks file”.",
)


class Decision(NamedTuple):
    """A mark and its comment. The choice of a student's row, or the acceptance of an ID, has only a text."""

    text: str = ""
    points: float | None = None
    out_of: float = 0.0  # what the question was worth then


Decisions = Mapping[str, Decision]


def typed_points(text: str, least: float, most: float) -> float | None:
    """None if nothing was typed."""
    text = text.strip().replace("−", "-").removeprefix("+")
    points = number_in(f"0{text}" if text.startswith((".", ",")) else text)
    if text and (points is None or not least <= points <= most):
        raise Refusal(f"Type a number from {least:g} to {most:g}.")
    return points


def write_decisions(decisions: Decisions) -> str:
    return FORMAT.write({"marks": [[key, *each] for key, each in sorted(decisions.items())]})


def read_decisions(data: bytes) -> dict[str, Decision]:
    rows = (each.items(4) for each in FORMAT.read(data)["marks"].items(0, 100_000))
    return {
        key.text(200): Decision(
            text.text(MAX_COMMENT),
            None if points.value is None else points.number(-1e6, 1e6),
            out_of.number(0, 1e6),
        )
        for key, text, points, out_of in rows
    }
