"""Whatever is done in whatever order, Undo, a reload, the locks and the screen all keep their word."""

import re

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from panel import widgets

from nn_playground.session.kept.work_json import write_work
from nn_playground.settings.schema import FRAME_KEYS, TABS, TRAINING_KEYS
from tests.driver import Driver
from tests.samples import flowers, upload

REGIONS = [*TABS, "network-b", "prediction-b", "drawing"]
LOCKS = ["activation", "lr", "seed", "dataset", "depth", "noise", "optimizer", "init", "compare"]
LINKS = [
    "",
    "dataset=drawn&drawn=gAgAAhAhABiAfAI",
    "compare=1&versus=activation:tanh",
    "dataset=houses&keep=1",
    "norm=batch&gated=1&residual=1&dropout=0.2&keep=1&activation=custom",
]
SMALL = "points=25&hidden=3,3&sweep-seeds=1&sweep-steps=3"
TYPED = ["", "0", "3", "-2.5", "4,4", "2", "x"]
PICK = st.integers(0, 10**6)


def networks(work):
    """All that decides how training goes on, and what it has shown so far."""
    states = [run.state for run in work.experiment.runs]
    arrays = [
        *(each for state in states for each in (state.network.parameters, *state.memory, state.waiting)),
        *(each for run in work.experiment.runs for each in (run.origin, run.parked[run.cut])),
        *(record.losses for record in work.experiment.records),
    ]
    training = [run.settings.json(TRAINING_KEYS) for run in work.experiment.runs]
    return [np.asarray(each, float).tobytes() for each in arrays], [state.step for state in states], training


def whole(state):
    def of(work):
        sweep = work.sweep and [[each.losses.tobytes() for each in row.outcomes] for row in work.sweep.rows]
        table = work.settings.table and work.settings.table.x.tobytes()
        values = {key: value for key, value in work.settings.json().items() if key not in FRAME_KEYS}
        return values, networks(work), work.experiment.phases, work.spare, sweep, table

    return [of(work) for work in (state.work, state.set_aside) if work]


class Recording(Driver):
    """It also keeps what each plot has been sent."""

    def show_everything(self):
        self.marks = {}
        self.page.frame.columns = lambda source, data: self.marks.update({source.id: data})
        self.send("sidebar:more")
        self.reveal(*REGIONS)
        return self

    def screen(self):
        roots = {root.name: root for root in self.page.frame.document.roots if hasattr(root, "renderers")}
        plots = {
            name: [
                {
                    key: np.asarray(column).tobytes()
                    for key, column in self.marks.get(each.data_source.id, {}).items()
                    if len(column)
                }
                for each in root.renderers
            ]
            for name, root in roots.items()
        }
        return dict(self.shown), plots


class Playground(RuleBasedStateMachine):
    @initialize(link=st.sampled_from(LINKS), locks=st.sets(st.sampled_from(LOCKS), max_size=3))
    def open(self, link, locks):
        self.driver = Recording(f"{SMALL}&{link}&lock={','.join(sorted(locks))}").show_everything()
        self.locked = self.locked_values()

    def locked_values(self):
        own = self.driver.state.own_work.settings
        values = {key: len(own.hidden) if key == "depth" else own[key] for key in own.lock}
        return values, {
            key: value for key, value in own.versus if key in own.lock and own.compare and value != own[key]
        }

    def act(self, action):
        """If it made a step for Undo, that step restores the state exactly, and so does Redo."""
        driver = self.driver
        before, past = whole(driver.state), driver.state.past
        action()
        driver.call("pause")
        driver.settle()
        if len(driver.state.past) == len(past) + 1 and driver.state.past[:-1] == past:
            after = whole(driver.state)
            driver.send("transport:shortcut", "undo")
            assert whole(driver.state) == before
            driver.send("transport:shortcut", "redo")
            assert whole(driver.state) == after

    @rule(which=PICK, value=PICK)
    def use_a_widget(self, which, value):
        driver = self.driver
        slots = sorted(
            root.name for root in driver.page.frame.document.roots if not hasattr(root, "renderers")
        )
        slot = slots[which % len(slots)]
        widget = driver.widget(slot)  # even a disabled one: the session must hold the lock by itself
        if isinstance(widget, widgets.Button):
            return self.act(lambda: driver.click(slot))
        if isinstance(widget, widgets.IntSlider):
            options = range(widget.end + 1 if slot == "timeline" else min(widget.end + 1, 5))
        elif isinstance(widget, widgets.Select):
            options = widget.values
        elif isinstance(widget, widgets.CheckButtonGroup):
            options = [widget.values[:2], widget.values[1:4], []]
        else:
            options = [not widget.value] if isinstance(widget, widgets.Checkbox) else TYPED
        return self.act(lambda: driver.enter(slot, options[value % len(options)]))

    @rule(which=PICK)
    def press_a_button(self, which):
        markup = " ".join(str(value) for (_, aspect), value in self.driver.shown.items() if aspect == "html")
        events = [
            "transport:compare",
            "sidebar:clear-edits",
            *sorted(set(re.findall('data-action="([^"]*)"', markup))),
        ]
        events = [event for event in events if not event.startswith(("lesson:go", "lesson:open"))]
        self.act(lambda: self.driver.send(*events[which % len(events)].split()))

    @rule(name=st.sampled_from(["reset", "seed", "back", "forward", "undo", "redo"]))
    def press_a_key(self, name):
        self.driver.send("transport:shortcut", name)

    @rule(width=st.integers(1, 4), text=st.sampled_from(TYPED))
    def type_a_weight_and_change_the_width(self, width, text):
        self.driver.send("parameters:choose", "0", "0", "0")
        self.act(lambda: self.driver.enter("parameter-value", text))
        self.act(lambda: self.driver.enter("width", width, width - 1))

    @rule(plot=st.sampled_from(["network", "prediction"]), x=st.integers(60, 330), y=st.integers(20, 330))
    def point(self, plot, x, y):
        phases = [("down", x), ("move", x + 30), ("up", x), ("click", x), ("leave", x)]
        self.act(
            lambda: self.driver.frame(
                ("gesture",), *((f"{plot}:pointer", phase, at, y) for phase, at in phases)
            )
        )

    @rule(steps=st.integers(1, 12))
    def train(self, steps):
        self.driver.call("step", steps)

    @rule()
    def load_a_table(self):
        text = flowers(20, names=("petal (cm)", "soil", "label"))
        self.driver.send("table:file", *upload(text, key=str(len(self.driver.commands))))
        self.driver.settle()
        self.act(lambda: self.driver.send("table:use"))
        self.driver.send("table:closed")

    @rule(lesson=st.sampled_from(["gates", "neuron"]))
    def open_a_lesson(self, lesson):
        self.driver.reveal("lessons")
        self.driver.settle()
        self.act(lambda: self.driver.send("lesson:open", lesson))

    @precondition(lambda self: self.driver.state.lesson)
    @rule(event=st.sampled_from(["lesson:go 0", "lesson:go 1", "lesson:leave", "lesson:predict 0"]))
    def move_in_a_lesson(self, event):
        self.act(lambda: self.driver.send(*event.split()))

    @rule()
    def reload(self):
        old = self.driver
        old.frame(rested=True)
        new = Recording(old.last("address")[0], old)
        if old.saved:
            assert whole(new.state) == whole(old.state)
            assert new.state.progress == old.state.progress
            assert write_work(new.state.work, None) == write_work(new.reloaded().state.work, None)
        self.driver = new.show_everything()

    @invariant()
    def no_lock_is_broken(self):
        values, of_b = self.locked_values()
        assert values == self.locked[0]
        assert of_b == self.locked[1] or not self.driver.state.own_work.settings.compare

    @invariant()
    def the_screen_is_a_fresh_drawing_of_the_state(self):
        driver = self.driver
        driver.settle()
        driver.frame(rested=True)
        screen = driver.screen()
        for view in driver.page.views.values():
            view.drawn.clear()
        driver.frame()
        assert driver.screen() == screen
        assert not [slot for slot, value in screen[0].items() if re.search(r"\b(nan|inf)\b", str(value))]

    def teardown(self):
        """A page that has never drawn anything else agrees on all that it draws."""
        if not hasattr(self, "driver"):
            return
        fresh = Recording().show_everything()
        fresh.session._state = self.driver.state
        fresh.frame()
        hidden = {slot for (slot, aspect), value in fresh.shown.items() if aspect == "hidden" and value}
        for key, value in self.driver.shown.items():
            if key[1] == "hidden" or (key[1] in ("text", "html") and key[0] in ALWAYS_DRAWN - hidden):
                assert fresh.shown.get(key, value) == value, key


ALWAYS_DRAWN = {
    "notices",
    "loss-key",
    "loss-note",
    "train-loss",
    "score",
    "prediction-key",
    "matrices",
    "backprop",
}
ALWAYS_DRAWN |= {"output-table", "gradients-ratio", "network-status", "edits", "step-count", "code-text"}


@pytest.mark.parametrize(("examples", "steps"), [(2, 14), pytest.param(10, 25, marks=pytest.mark.full)])
def test_random_use(examples, steps):
    options = settings(
        max_examples=examples,
        stateful_step_count=steps,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Playground, settings=options)
