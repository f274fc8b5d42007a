"""What a run was trained with, stretch by stretch, so that its loss curve can be named truly."""

from itertools import groupby, pairwise
from typing import NamedTuple

MAX_PHASES = 200


class Phase(NamedTuple):
    step: int  # at which it began
    change: str  # what the user did then
    words: dict[str, str]  # the settings of network A from then on, by key


Phases = tuple[Phase, ...]


def with_phase(phases: Phases, phase: Phase) -> Phases:
    """One that began at the same step or later was never trained with, or has been rewound."""
    kept = (*(each for each in phases if each.step < phase.step), phase)
    return kept if len(kept) <= MAX_PHASES else (kept[0], *kept[2:])


def values_over_time(phases: Phases, key: str, otherwise: str) -> str:
    """As in “rate 0.03 then rate 1”. `otherwise` is for the phases in which the setting did not apply."""
    values = [value for value, _ in groupby(phase.words.get(key, otherwise) for phase in phases) if value]
    return f"{values[0]} then others, ending with {values[-1]}" if len(values) > 3 else " then ".join(values)


def changes_by_hand(phases: Phases) -> list[str]:
    by_hand = (later.change for earlier, later in pairwise(phases) if earlier.words == later.words)
    return list(dict.fromkeys(change for change in by_hand if not change.startswith("B: ")))


def name_curve(phases: Phases, now: dict[str, str]) -> str:
    """How a run differed from now, as in: was set to “rate 0.03 then rate 1”. In quotes, any phrase fits."""
    parts = [
        told for key, present in now.items() if (told := values_over_time(phases, key, present)) != present
    ]
    clauses = {"was set to": parts, "had the change": changes_by_hand(phases)}
    return " and ".join(f"{verb} “{', '.join(words)}”" for verb, words in clauses.items() if words)
