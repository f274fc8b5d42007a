"""Over many visits, in two tabs, by two people: whatever they made can be reached, unless they deleted it."""

import time
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.driver import Driver
from tests.lessons.own import HOMEWORK, dropped, hand_in
from tests.samples import flowers, upload
from tests.session.test_my_work import do, listed, saved_file

TAB = st.integers(0, 1)
PICK = st.integers(0, 10**6)
LINKS = st.sampled_from(
    ["", "dataset=xor&points=20", "dataset=drawn&drawn=gAgAAhAhAB", "lesson=xor", "play=1"]
)
TEXTS = st.sampled_from(
    [HOMEWORK, HOMEWORK.replace("Down", "Left").replace("Up", "Right").replace("95%", "9%")]
)


def network(driver):
    """It is known by its weights, and never by the key that the page gives it."""
    return driver.state.experiment.runs[0].network.parameters.tobytes()


class Visits(RuleBasedStateMachine):
    @initialize(link=LINKS)
    def open(self, link):
        self.days = 0
        self.clock = patch("time.time", lambda real=time.time: real() + self.days * 86400)
        self.clock.start()
        self.tabs = [first := Driver(link), first.new_tab()]
        self.networks, self.answers = set(), {}  # answers: by attempt, how many

    def tab(self, which):
        """It comes to the front, and hears what the other has stored meanwhile."""
        self.tabs[1 - which].frame(rested=True)
        news, self.tabs[1 - which].written = self.tabs[1 - which].written, set()
        self.tabs[which].frame(("stored", sorted(news)))
        self.tabs[which].call("pause", from_host=True)
        self.tabs[which].settle()
        return self.tabs[which]

    def replace_tab(self, which, new):
        new.written |= self.tabs[which].written
        self.tabs[which] = new

    @rule(which=TAB, count=st.integers(1, 4))
    def train(self, which, count):
        """The network that it goes on from is not lost, but continued."""
        tab = self.tab(which)
        self.networks.discard(network(tab))
        for _ in range(count):
            tab.click("step")
            tab.settle()
        self.networks.add(network(tab))

    @rule(which=TAB, link=LINKS, way=st.sampled_from(["follow", "new tab", "reload", "duplicate"]))
    def go(self, which, link, way):
        tab = self.tab(which)
        if way == "follow":
            tab.send("link", link)
        elif way == "new tab":
            self.replace_tab(which, tab.new_tab(link))
        else:
            self.replace_tab(which if way == "reload" else 1 - which, tab.reloaded())

    @rule(days=st.sampled_from([1, 8, 400]))
    def wait(self, days):
        self.days += days

    @rule(which=TAB, text=TEXTS)
    def open_the_homework(self, which, text):
        dropped(text, driver=self.tab(which))

    @rule(which=TAB, step=st.integers(0, 2))
    def move_in_a_lesson(self, which, step):
        tab = self.tab(which)
        do(tab, *(("lesson:leave",) if step == tab.state.step_index else ("lesson:go", str(step))))

    @rule(which=TAB, name=st.sampled_from(["Ada", "Bo"]))
    def answer_and_hand_in(self, which, name):
        tab = self.tab(which)
        if not tab.state.lesson:
            dropped(driver=tab)
        if tab.state.lesson_progress.student not in ("", name):
            do(tab, "hand-in:afresh")
        do(tab, "lesson:predict", "0")
        assert f'"name":"{name}"' in hand_in(tab, name)
        progress = tab.state.lesson_progress
        self.answers[progress.key] = progress.lesson, name, len(progress.answers)

    @rule(which=TAB, rows=st.integers(20, 22))
    def load_a_table(self, which, rows):
        tab = self.tab(which)
        do(tab, "table:file", *upload(flowers(rows), key=f"{time.time()}"))
        do(tab, "table:target", "3")
        do(tab, "table:use")
        do(tab, "table:closed")

    @rule(which=TAB, pick=PICK, action=st.sampled_from(["open", "open", "rename", "delete", "save and open"]))
    def use_my_work(self, which, pick, action):
        tab = self.tab(which)
        if not (keys := [key for key in listed(tab) if ":" not in key]):
            return
        key = keys[pick % len(keys)]
        if action == "delete":
            self.networks -= self.networks_in(tab, key)
            gone = [(each.lesson, each.student) for each in tab.state.all_progress if each.key == key]
            self.answers = {key: each for key, each in self.answers.items() if each[:2] not in gone}
        if action == "save and open":
            do(tab, "my-work:file", *saved_file(tab))
        else:
            do(tab, f"my-work:{action}", key, *(["Mine"] if action == "rename" else []))

    @staticmethod
    def networks_in(tab, key):
        """All that a later visitor finds by opening a row, in a copy of the browser."""
        visitor = Driver()
        visitor.store = dict(tab.store)
        visitor = visitor.new_tab()
        progress = [each for each in visitor.state.all_progress if each.key == key]
        found = set()
        for run in progress[0].runs.values() if progress else [key]:
            do(visitor, "my-work:open", run)
            found.add(network(visitor))
        return found

    def teardown(self):
        if not hasattr(self, "tabs"):
            return
        try:
            self.tab(0), self.tab(1)
            visitor = self.tabs[0].new_tab()
            keys = [key for key in listed(visitor) if ":" not in key]
            assert self.networks <= set().union(*(self.networks_in(visitor, key) for key in keys))
            kept = visitor.state.all_progress
            for lesson, name, count in self.answers.values():
                assert any(
                    (each.lesson, each.student) == (lesson, name) and len(each.answers) >= count
                    for each in kept
                )
            needed = {f"file {key}" for entry in visitor.state.kept.runs.values() for key in entry.files}
            assert needed == set(visitor.stored("file "))
        finally:
            self.clock.stop()


@pytest.mark.full
def test_random_visits():
    options = settings(
        max_examples=25,
        stateful_step_count=30,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Visits, settings=options)
