"""A student's whole way through the playground, with no picture and no pointer."""

import json
import re

import pytest

from nn_playground.settings.schema import TABS
from tests.driver import numbers
from tests.listener import Listener
from tests.waiting import settle

pytestmark = pytest.mark.full
BACK = "Shift+Tab"


def test_choosing_data_training_and_changing_a_weight(visit):
    tab = visit("lr=1&stop=60")
    ear = Listener(tab)
    ear.use("button: Circles")
    assert ear.focus == "button: Circles, pressed"
    ear.hears("Now at step 0. Training loss")
    ear.go_to("slider: Depth")
    ear.press("Alt+p")
    assert len(ear.hears("Paused at step 60.")) <= 2
    ear.use("button: Say how training is going", BACK)
    [report], state = ear.hears("The training loss"), tab.state()
    assert f"It gets {round(400 * (1 - state['trainAccuracy']))} of the 400" in report
    layer, unit = state["dead"][0]
    assert re.search(rf"Dead: in layer {layer + 1}, units? {unit + 1}\b", report)

    assert ear.use("button: Skip to the plots", BACK).startswith("plot: Network of 2, 8, 8, 1 units")
    ear.press("d")
    ear.hears(f"Layer {layer + 1}, unit {unit + 1} of 8, dead")
    ear.press("w")
    weight = state["layers"][layer]["weights"][unit][0]
    assert numbers(ear.hears("Weight from")[-1].partition(":")[2])[0] == pytest.approx(weight, rel=0.01)
    assert ear.press("Enter").startswith("textbox:")
    tab.page.keyboard.type("2.5")
    assert ear.press("Enter").startswith("plot: Network")
    ear.hears(": 2.5")
    assert tab.state()["layers"][layer]["weights"][unit][0] == 2.5
    assert re.search(r"of the picture is class \d.* training points wrong", ear.go_to("plot: Prediction"))
    assert "The training loss is about the same as at step 48" in ear.go_to("plot: Loss")


def test_a_lesson_an_exercise_and_handing_in(visit):
    tab = visit()
    ear = Listener(tab)
    ear.use("button: Lessons")
    tab.page.get_by_role("button", name="Logic gates").wait_for()
    assert ear.use("button: Logic gates").startswith("heading: Step 1 of")
    ear.use("button: Exactly one")
    ear.hears("Not what you predicted. The explanation follows")
    assert ear.use("button: Next").startswith("heading: Step 2 of")
    ear.go_to("slider: Bias of the output")
    tab.page.keyboard.type("-3/2\n")
    ear.hears("Goal reached.")

    ear.use("button: Lessons")
    assert ear.use("button: Write a neuron").startswith("heading: Step 1 of 2")
    tab.page.get_by_role("textbox", name="Your code").wait_for()
    ear.go_to("textbox: Your code, in Python")
    ear.press("Control+End", "Control+Enter")
    ear.hears("Not right yet. The result is missing.")
    ear.press("Escape")
    tab.page.wait_for_timeout(2100)  # CodeMirror's own way out has closed by then.
    assert ear.press("Tab") == "button: Check"
    ear.press(BACK, "Control+a")
    tab.page.keyboard.type("def neuron(x, weights, bias):\nreturn x @ weights + bias")
    ear.press("Control+Enter")
    ear.hears("Checked.")

    ear.use("button: Hand in", BACK)
    ear.go_to("textbox: Your name")
    assert tab.page.get_by_role("textbox", name="Your name").get_attribute("autocomplete") == "name"
    tab.page.keyboard.type("Ada")
    with tab.page.expect_download() as download:
        ear.use("button: Save hand-in file")
    ear.hears("ada-write-neuron")
    assert "x @ weights + bias" in json.dumps(json.loads(download.value.path().read_text("utf-8")))
    assert ear.press("Escape") == "button: Hand in"


def test_nothing_floods(visit):
    tab = visit("hidden=2&lr=0.3")
    ear = Listener(tab)

    def train():
        tab.until(f"s.step > {tab.state()['step'] + 35}")  # Descriptions change every 30 frames.

    ear.press("Tab", "Alt+p")
    ear.hears("Training.")
    for stop in ("slider: Timeline", "plot: Network", "slider: Weight from", "plot: Prediction"):
        train()
        ear.go_to(stop)
        tab.page.wait_for_timeout(600)  # So soon after a key, a change counts as the answer to it.
        tab.page.evaluate("heard.length = 0")
        train()
        assert tab.page.evaluate("heard") == [], stop
    for name in TABS.keys() - {"compare"}:
        tab.call("set", {"tab": name})
        settle(tab)
        tab.page.evaluate("heard.length = 0")  # A tab may say something as it opens.
        tab.until(f"s.step > {tab.state()['step'] + 10}")
        assert tab.page.evaluate("heard") == [], name
    before = ear.focus
    ear.press("Alt+p")
    ear.hears("Paused")
    assert ear.focus != before

    for _ in range(30):
        tab.page.keyboard.down("ArrowRight")  # All but the first are repeats.
    tab.page.keyboard.up("ArrowRight")
    assert len(ear.hears("Training point 30,")) < 10


def test_no_control_drops_the_focus(visit):
    tab = visit("lr=wrong&hidden=2")
    ear = Listener(tab)
    for words in (
        "Dismiss this notice",
        "Dismiss the task",
        "Follow a point",
        "Done",
        "Plot accuracy",
        "More tabs",
    ):
        ear.use(f"button: {words}")
    ear.go_to("button: Remove", BACK)
    ear.press("Enter", "Enter", "Enter")
    for menu in ("Optimizer", "Activation by name", "Dataset"):
        ear.go_to(f"combobox: {menu}", BACK)
        assert ear.press("ArrowDown").startswith(f"combobox: {menu}")


def test_single_keys_can_be_turned_off(visit):
    tab = visit()
    ear = Listener(tab)
    ear.press("Tab", "s", "?")
    assert ear.go_to("checkbox: Use single keys").endswith("checked")
    ear.press("Space", "Escape", "s")
    assert tab.state()["step"] == 1
    tab.page.reload()
    step = tab.ready().state()["step"]
    tab.page.keyboard.press("s")
    assert tab.state()["step"] == step
    tab.page.keyboard.press("Alt+p")
    tab.until("s.playing")
