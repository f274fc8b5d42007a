"""Someone who follows one step of a lesson on the real views, with no browser."""

import re
from functools import cache
from html import unescape

import numpy as np

from nn_playground.site.course import read_course
from nn_playground.ui.toolkit.controls import SPECS
from tests.bench import Bench
from tests.driver import Driver


def plain(markup):
    """Without tags; a formula becomes its characters with no spaces."""
    return " ".join(unescape(re.sub("<[^>]*>", "", markup)).split())


@cache
def built_in():
    return {lesson.id: lesson for lesson in read_course()}


def words_of(step):
    words = plain(" ".join([step.intro, step.question, step.task, step.why]))
    return words.replace("\N{FUNCTION APPLICATION}", "")  # MathML's, and invisible


def scene_of(lesson, number):
    return built_in()[lesson].steps[number - 1].settings()


def trained(settings, steps, **changes):
    """The first network's reading after this many steps, for checks that need no page."""
    experiment = Bench(settings.changed(changes))
    experiment.advance(steps)
    return experiment.metrics[0]


def is_straight(x, z):
    """Whether z is a weighted sum of the columns of x, plus a constant."""
    design = np.column_stack([x, np.ones(len(x))])
    return np.allclose(design @ np.linalg.lstsq(design, z)[0], z, atol=1e-9)


class Student(Driver):
    def __init__(self, lesson, number):
        super().__init__(f"lesson={lesson}&lesson-step={number}")
        self._arrive()

    def go_on(self):
        """Press Next."""
        self.send("lesson:go", str(self.state.step_index + 1))
        self._arrive()

    def _arrive(self):
        self.settle()
        self.step = self.state.lesson_step
        self.scene = self.step.settings()
        if "tab" in self.step.scene:
            self.reveal(self.scene.tab)

    @property
    def reached(self):
        return self.state.settings.lesson_step - 1 in self.state.lesson_progress.reached

    @property
    def answer(self):
        return plain(self.step.options[self.step.right])

    @property
    def a(self):
        return self.state.experiment.metrics[0]

    @property
    def b(self):
        return self.state.experiment.metrics[1]

    def reads(self, *phrases):
        """Ties a check to the words that it proves, so that neither can change alone."""
        for phrase in phrases:
            assert phrase in words_of(self.step)

    def set(self, control, value):
        """Use a control, which the step must show."""
        assert self.visible(f"{control}-row")
        spec = SPECS[control]
        entry = list(spec.row.stops).index(value) if spec.row.widget == "slider" else value
        self.enter(control + spec.slot_ending, entry)

    def type(self, value, place=None):
        """Into a number that the diagram shows: the dark one, or that at (layer, unit, source)."""
        pattern = '"([^"]*)"[^>]*data-chosen' if place is None else '"(0 {} {} {})"'.format(*place)
        [weight] = re.findall(f"data-weight={pattern}", self.html("network-numbers"))
        self.send("weights:type", weight, str(value))

    def play_again(self):
        self.click("reset")
        self.play()

    def play(self, limit=3000):
        """Press Play, and wait for the step's own stop, or else for its goal."""
        settings = self.state.settings
        self.call("set", {"speed": 25})
        self.click("play")
        while self.state.playing and self.state.experiment.step < limit:
            if self.reached and not settings.stop:
                break
            self.tick()
        self.call("pause")

    def sweep(self):
        """Press Run, and return the rows by the values in the scene."""
        self.click("sweep-run")
        self.settle()
        rows = self.state.work.sweep.rows
        names = self.scene.sweep_values.split(",") if self.scene.sweep_values else [row.label for row in rows]
        return dict(zip(names, rows, strict=True))
