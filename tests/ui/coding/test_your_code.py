"""The Your code tab, and the feedback that it shares with the exercises."""

import numpy as np
import pytest

from nn_playground.code.feedback import Check, Feedback, Table
from nn_playground.sandbox.interpreter import Failure, Line
from nn_playground.ui.coding.feedback import feedback_markup, printed_markup
from tests.code.test_checker import NO_SLOPE
from tests.driver import Driver, numbers

SIGNS = "def update(parameter, gradient, memory, rate):\n    return parameter - rate * np.sign(gradient)\n"


def opened(link="tab=code"):
    page = Driver(link)
    page.reveal("code")
    page.send("code:side", "yours")
    page.reveal("your-code")
    return page


def asked(page, request):
    """What the editor was asked to do, in order."""
    return [rest for name, *rest in page.commands if name == "codeBox" and rest[1] == request]


def type_in(page, text):
    page.send("your-code:typed", asked(page, "show")[-1][2], text)


def checked(text, link="tab=code"):
    page = opened(link)
    type_in(page, text)
    page.send("your-code:check")
    page.settle()
    return page


def test_the_editor_is_never_sent_its_own_text():
    page = opened()
    type_in(page, "a")
    type_in(page, "ab")
    page.send("transport:shortcut", "reset")
    assert [text for *_, text in asked(page, "show")] == [""]
    assert page.state.work.code_text == "ab"


def test_text_is_stored_before_the_page_may_forget_it_even_during_play():
    page = opened()
    page.send("transport:shortcut", "play")
    page.tick(2)
    type_in(page, "# a thought")
    assert asked(page, "saved")[-1][3] == "# a thought"
    assert any("# a thought" in text for text in page.store.values())


def test_text_that_the_page_kept_through_a_reload_reaches_the_new_editor():
    before = opened()
    page = before.reloaded()
    page.send("your-code:typed", asked(before, "show")[-1][2], "# unsaved")
    page.reveal("code", "your-code")
    assert asked(page, "show")[-1][3] == "# unsaved" and page.visible("your-code")


def test_rewrite_copies_a_function_with_its_slope_and_the_copy_passes():
    page = opened("tab=code&activation=tanh")
    page.send("your-code:rewrite", "activation")
    page.send("your-code:rewrite", "update")
    text = asked(page, "show")[-1][3]
    assert [line.split("(")[0] for line in text.splitlines() if line.startswith("def")] == [
        "def activation",
        "def activation_slope",
        "def update",
    ]
    page.call("set", {"optimizer": "sgd"})  # The program no longer has Adam's EPSILON.
    assert "def update" not in page.text("your-code-program").replace("  ", " ")
    page.send("your-code:check")
    page.settle()
    assert page.text("your-code-feedback").count("✓") == 3 and page.state.settings.code == text


def test_play_checks_and_trains_what_has_been_typed():
    page = opened()
    type_in(page, SIGNS)
    before = page.state.run.network.parameters
    page.send("transport:shortcut", "step")
    page.settle()
    moved = np.abs(page.state.run.network.parameters - before)
    assert page.state.experiment.step == 1
    assert np.allclose(moved[moved > 0], page.state.settings.lr)


def test_play_does_not_train_the_built_in_in_the_place_of_code_that_cannot_be_loaded():
    page = opened()
    type_in(page, "def update(:\n")
    page.send("transport:shortcut", "play")
    page.settle()
    assert page.state.experiment.step == 0 and "SyntaxError" in page.text("your-code-feedback")
    assert asked(page, "mark")[-1][3] == [[1, {"data-wrong": ""}]]
    assert "could not be run" in page.last("announce")[0]


def test_going_back_to_the_built_in_keeps_the_text_and_play_stays_there():
    page = checked(SIGNS)
    page.send("your-code:leave")
    page.send("transport:shortcut", "step")
    page.settle()
    assert (page.state.settings.code, page.state.work.code_text, page.state.experiment.step) == ("", SIGNS, 1)


def test_one_click_races_the_code_against_the_built_in():
    page, plain = opened("tab=code&stop=20"), Driver()
    type_in(page, SIGNS)
    page.send("your-code:race")
    page.settle()
    plain.call("step", 20)
    own, built_in = (run.network.parameters for run in page.state.experiment.runs)
    assert np.allclose(built_in, plain.state.run.network.parameters) and not np.allclose(own, built_in)
    page.send("your-code:leave")
    assert not page.state.settings.compare


def test_a_race_with_no_last_step_keeps_playing():
    page = checked("def loss_gradient(logits, y):\n    return (sigmoid(logits) - y) / len(y)\n")
    page.send("your-code:race")
    page.tick(10)
    assert page.state.playing and page.state.experiment.step > 0


def test_code_from_a_link_is_there_to_read_and_does_not_run():
    link = checked(SIGNS).call("link").partition("#")[2]
    page = Driver(link)
    page.reveal("code", "your-code")
    page.settle()
    assert asked(page, "show")[-1][3] == SIGNS and page.visible("your-code")
    assert page.text("your-code-feedback") == ""


def test_wrong_gradients_are_marked_and_played_beside_the_right_curve():
    page, plain = checked(NO_SLOPE, "tab=code&stop=60&speed=25"), Driver()
    assert "slope" in page.text("your-code-feedback")
    assert page.text("network-wrong") == "✗ Wrong gradients of the hidden weights and biases"
    assert "mistake" in page.text("whose-code")
    page.send("transport:shortcut", "play")
    page.settle()
    plain.call("step", 60)
    right = plain.metrics.losses[0]
    assert numbers(page.text("loss-key")) == [pytest.approx(right, rel=0.05)]
    page.send("your-code:leave")
    page.settle()
    assert page.text("network-wrong") == "" and "built-in" not in page.text("loss-key")


def test_all_that_comes_from_the_code_stays_text():
    bad = "<img src=x onerror=alert(1)>"
    table = Table(bad, np.array([1.0, np.nan]), np.array([False, True]))
    wrong = Check("loss", False, bad, "", f"`{bad}`", (bad,), (table,), 1, bad)
    failure = Failure("exception", bad, (Line(bad, 1, bad, bad),))
    pieces = [feedback_markup(each, "view") for each in (Feedback((wrong, wrong)), Feedback(failure=failure))]
    for markup in [*pieces, printed_markup(bad)]:
        assert "<img" not in markup and "&lt;img" in markup
    assert pieces[0].count("(wrong)") == 1
