"""With a student's code, the page names only what really trains."""

import re

import pytest

from nn_playground.session.kept.work_json import entry_of
from nn_playground.session.view_state import SolutionCurve
from nn_playground.settings.describe import network_name, training_words
from tests.driver import numbers
from tests.ui.coding import test_exercise as exercise
from tests.ui.coding.test_your_code import NO_SLOPE, SIGNS, checked, opened, type_in

ABSOLUTE = "def activation(z):\n    return np.abs(z)\n"
START = (
    "def start_weights(inputs, units, rng):\n    return rng.normal(size=(units, inputs)), np.zeros(units)\n"
)
LOSS = "def loss(logits, y):\n    return np.mean((logits - y) ** 2)\n"
MENUS = {"optimizer": "optimizer", "activation": "activation-menu", "init": "init", "loss": "loss-menu"}


def step(page, count=1):
    for _ in range(count):
        page.send("transport:shortcut", "step")
        page.settle()


@pytest.mark.parametrize(
    ("key", "text"), [("optimizer", SIGNS), ("activation", ABSOLUTE), ("init", START), ("loss", LOSS)]
)
def test_only_the_replaced_function_s_menu_is_off_until_the_built_in_is_back(key, text):
    page = checked(text)
    page.send("sidebar:more")
    menu, chosen = page.widget(MENUS[key]), page.state.settings[key]
    assert [each for each, slot in MENUS.items() if page.widget(slot).disabled] == [key]
    assert list(menu.options) == ["Your code"]
    assert training_words(page.state.settings)[key].startswith("your ")
    page.call("code", "")
    assert not menu.disabled and len(menu.options) > 1 and menu.value == chosen


def test_an_optimizer_that_does_not_train_is_neither_marked_nor_named():
    page = checked(SIGNS)
    step(page)
    page.call("set", {"optimizer": "sgd"})
    assert len(page.state.experiment.phases) == 1
    race = page.state.settings.changed({"compare": True, "versus": {"code": "", "optimizer": "adam"}})
    assert network_name(race, 0) == "A: your code, your update"
    assert network_name(race, 1) == "B: built-in code, Adam"


def test_the_diagram_and_the_gallery_do_not_speak_of_a_replaced_activation():
    page = checked(ABSOLUTE, "tab=code&activation=tanh")
    page.reveal("network", "activations")
    page.settle()
    assert page.text("network-status") == "0 of 16 units dead"
    assert "units" in page.html("network-shape") and "Tanh" not in page.html("network-shape")
    assert page.widget("activation").disabled and page.text("activation-value") == "Your code"
    buttons = re.findall("<button[^>]*>", page.html("activations"))
    assert buttons and all("disabled" in each and 'pressed="true"' not in each for each in buttons)


def test_my_work_tells_code_that_trained_from_text_in_the_editor():
    page = opened()
    type_in(page, SIGNS)
    assert entry_of(page.state.work, "", None).detail.endswith(", with unused code in the editor")
    page.send("your-code:check")
    page.settle()
    assert entry_of(page.state.work, "", None).detail.endswith(", with your code")


def test_the_solution_s_loss_says_its_step_while_it_is_behind():
    page = exercise.opened()
    exercise.answer(page, NO_SLOPE)
    step(page)
    behind = page.state.view(SolutionCurve).record
    step(page, 2)
    now = page.state.view(SolutionCurve).record.losses[-1]
    assert now[0] == 3 and numbers(page.text("loss-key")) == [float(f"{now[1]:.3g}")]
    page.view("loss").draw(page.state.with_view(SolutionCurve, record=behind))
    assert page.text("loss-key") == f"The solution at step 1: train {behind.losses[-1, 1]:#.3g}"


def test_a_first_pass_is_done_and_a_practice_function_promises_no_training():
    page = exercise.opened("write-neuron", 1)
    exercise.answer(page, "def neuron(x, weights, bias):\n    return np.dot(x, weights) + bias\n")
    assert page.text("lesson-status") == "✓ Done"
    assert "The network does not call this function" in page.text("exercise-feedback")
    page.send("transport:shortcut", "play")
    assert page.state.playing and "learning rate" not in page.text("notices")
