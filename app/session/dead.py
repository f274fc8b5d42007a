"""Finding the dead units of a network on screen."""

from .state import State

Unit = tuple[int, int]  # its layer, and its place in that


def dead_places(state: State, which: int) -> list[Unit]:
    found = state.experiment.records[which].dead
    return found.places(state.experiment.runs[which].settings.hidden) if found else []


def next_dead(state: State, which: int, after: Unit | None) -> Unit | None:
    """After the last comes the first."""
    places = dead_places(state, which)
    return next((place for place in places if after and place > after), places[0] if places else None)
