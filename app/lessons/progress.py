"""What a student has done in one lesson."""

from dataclasses import dataclass, field

from .lesson import Lesson, Step


@dataclass
class Progress:
    lesson: Lesson
    index: int = 0  # of the step on screen
    visited: set[int] = field(default_factory=set)
    predictions: dict[int, int] = field(default_factory=dict)  # the option chosen, by step
    reached: set[int] = field(default_factory=set)  # the steps whose goal has been met
    explained: set[int] = field(default_factory=set)  # the steps whose answer is out

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_explained(self) -> bool:
        return self.index in self.explained

    def predict(self, option: int) -> bool:
        """Returns whether it counts: a prediction can change only until the answer is out."""
        if self.is_explained or not 0 <= option < len(self.step.options):
            return False
        self.predictions[self.index] = option
        if not self.step.task:  # there is nothing to try first
            self.explain()
        return True

    def reach(self) -> None:
        self.reached.add(self.index)
        self.explain()

    def explain(self) -> None:
        self.explained.add(self.index)

    def forget(self) -> None:
        """Begin the present step afresh."""
        self.predictions.pop(self.index, None)
        self.reached.discard(self.index)
        self.explained.discard(self.index)

    def is_done(self, index: int) -> bool:
        step = self.lesson.steps[index]
        if step.goal:
            return index in self.reached
        return index in (self.explained if step.why or step.options else self.visited)
