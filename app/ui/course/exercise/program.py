"""The whole program that an exercise is a part of."""

from ....code.exercise import Exercise
from ....session.commands.exercises import attempt_of, earlier, exercise_of
from ....session.state import State
from ....settings.code import defined_names
from ...coding.listing import built_in_parts, own_part
from ...toolkit.markup import joined
from ...toolkit.view import View, memoised


class ProgramView(View):
    def draw(self, state: State) -> None:
        if exercise := exercise_of(state):
            self._draw(exercise, attempt_of(state).source, earlier(state))

    @memoised
    def _draw(self, exercise: Exercise, source: str, before: str) -> None:
        replaced = defined_names(before).union(defined_names(source), exercise.functions)
        parts = [own_part(before, "yours, from before"), own_part(source, "this exercise")]
        parts.append(built_in_parts(exercise.design, replaced, can_rewrite=False))
        self.frame.html("program-parts", joined(parts))
