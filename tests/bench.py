"""A state that commands are applied to directly, for tests that need no views."""

from dataclasses import replace
from math import inf

import numpy as np

from nn_playground.jobs import finish
from nn_playground.session.commands import settings, training
from nn_playground.session.state import State
from nn_playground.session.work import Work


class Bench:
    """Attributes that it lacks are those of its experiment."""

    def __init__(self, set_up, experiment=None):
        self.state = State(Work(set_up, experiment) if experiment else Work.start(set_up))

    def __getattr__(self, name):
        return getattr(self.state.experiment, name)

    @property
    def settings(self):
        return self.state.settings

    def do(self, command, *arguments, **named):
        self.state = command(self.state, *arguments, **named)

    @np.errstate(all="ignore")
    def advance(self, steps, deadline=inf):
        self.do(training.take_steps, finish(self.trained(steps, deadline)))

    def change(self, **values):
        """Returns whether training went back to step 0."""
        step = self.step
        self.do(settings.change, values)
        return self.step < step

    def rewind(self, step):
        self.do(training.rewind, step)

    def overwrite(self, parameters):
        edited = self.edited(0, self.runs[0].network.with_parameters(parameters), "edit", self.settings)
        self.state = self.state.with_work(replace(self.state.work, experiment=edited))
