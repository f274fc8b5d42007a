"""A command is a pure function from one state to the next, with a few facts about it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, Generic, ParamSpec

from .state import State

Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Command(Generic[Arguments]):
    function: Callable[Concatenate[State, Arguments], State]
    name: str  # for Undo and for messages. Without one, the settings that it changes are named.
    control: str  # what must be neither hidden nor locked, besides the controls of those settings
    undo: bool  # whether Undo can take it back
    discards: bool  # whether it can replace a drawing, weights or a table without that being its purpose

    def __call__(self, state: State, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> State:
        return self.function(state, *arguments, **named)


def command(
    name: str = "", control: str = "", undo: bool = False, discards: bool = False
) -> Callable[[Callable[Concatenate[State, Arguments], State]], Command[Arguments]]:
    return lambda function: Command(function, name, control, undo, discards)
