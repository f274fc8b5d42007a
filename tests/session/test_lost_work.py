"""Ways in which work could get lost between two features."""

import pytest

from nn_playground.session import history
from nn_playground.settings.schema import DEFAULTS
from tests.driver import Driver
from tests.samples import flowers, upload


def layers(driver):
    return driver.call("state")["layers"]


def type_weight(driver, text="7"):
    driver.send("parameters:choose", "0", "0", "0")
    driver.enter("parameter-value", text)
    return layers(driver)


def stroke(driver, y):
    driver.frame(("gesture",))
    for phase, x in (("down", 150), ("move", 200), ("move", 250), ("up", 250)):
        driver.frame(("prediction:pointer", phase, x, y))
    return driver.state.settings.drawn


def undo(driver):
    driver.send("transport:shortcut", "undo")


def do(driver, *event):
    driver.send(*event)
    driver.settle()


def test_work_comes_back_from_a_lesson_after_a_reload():
    driver = Driver("dataset=drawn")
    drawn = stroke(driver, 100)
    type_weight(driver)
    driver.call("step", 12)
    before = driver.call("state")
    driver.call("set", {"lesson": "xor", "lesson-step": 2})
    again = driver.reloaded()
    assert again.text("lesson-count").startswith("Step 2")
    again.send("lesson:leave")
    assert (again.call("state"), again.state.settings.drawn) == (before, drawn)


def test_a_new_seed_says_that_it_replaced_typed_weights_and_offers_them_back():
    driver = Driver()
    typed = type_weight(driver)
    driver.send("transport:shortcut", "seed")
    assert driver.text("notices").startswith("That replaced your hand-set weights. Bring it back")
    undo(driver)
    assert (layers(driver), driver.text("notices")) == (typed, "")


def test_under_keep_weights_the_typed_weights_widen_too():
    driver = Driver("keep=1&hidden=3")
    type_weight(driver)
    loss = driver.call("state")["trainLoss"]
    driver.enter("width", 5)
    for each in (driver.reloaded(), Driver(driver.call("link"))):
        assert (each.call("state")["trainLoss"], each.text("edits")) == (
            pytest.approx(loss),
            "Hand-set weights",
        )
        each.enter("width", 2)
        each.click("reset")
        assert each.call("state")["trainLoss"] == pytest.approx(loss)


@pytest.mark.parametrize("change", [{"activation": "tanh"}, {"lr": 0.1}])
def test_strokes_outlast_a_rewind_and_a_change(change):
    driver = Driver("dataset=drawn")
    for y in (100, 200):
        drawn = stroke(driver, y)
        driver.call("step", 10)
    driver.enter("timeline", 20)
    assert len(driver.call("data")["train"]["x"]) == len(drawn) // 10
    driver.call("set", change)
    assert len(driver.call("data")["train"]["x"]) == len(drawn) // 5


def test_a_drawing_outlasts_other_data_an_edited_address_and_back():
    driver = Driver("dataset=drawn")
    drawn = stroke(driver, 100)
    driver.enter("dataset", "moons")
    link = driver.call("link")
    for address in (link.replace("lr=0.03", "lr=0.1"), link):
        driver.send("link", address)
    driver.enter("dataset", "drawn")
    assert driver.state.settings.drawn == drawn


def run_file(link, **changes):
    source = Driver(link)
    source.call("set", changes)
    do(source, "files:save-run")
    return upload(source.last("download")[2], "saved.json", "2")


def test_a_run_file_replaces_only_what_it_uses_and_says_so():
    driver = Driver("dataset=drawn")
    drawn = stroke(driver, 100)
    driver.call("load", upload(flowers()), None)
    table, unused = driver.state.settings.table, run_file("dataset=xor", drawn="gAgAA")
    do(driver, "files:run-file", *unused)
    assert driver.state.settings.values(["dataset", "drawn", "table"]) == {
        "dataset": "xor",
        "drawn": drawn,
        "table": table,
    }
    do(driver, "files:run-file", *run_file("dataset=drawn&drawn=gAgAA"))
    assert "That replaced your drawing." in driver.text("notices")
    undo(driver)
    assert driver.state.settings.drawn == drawn


def test_a_lesson_and_the_student_each_keep_their_own_sweep():
    driver = Driver("sweep-seeds=1&sweep-steps=5")
    driver.reveal("seeds")
    tables = []
    for place in ({}, {"lesson": "xor", "lesson-step": 3, "sweep-seeds": 2, "sweep-steps": 5}):
        driver.call("set", place)
        driver.click("sweep-run")
        driver.settle()
        tables.append(driver.text("sweep-table"))
    driver.send("lesson:go", "3")
    assert not driver.visible("sweep-results")
    driver = driver.reloaded()
    driver.reveal("seeds")
    for event in (("lesson:go", "2"), ("lesson:leave",)):
        driver.send(*event)
        assert driver.text("sweep-table") == tables.pop()


def test_other_columns_keep_the_split_the_scaling_and_the_axes():
    rows = "".join(f"{n % 7},{n % 5 + 0.5},{n % 3 + 0.1},{n % 11 + 0.2},{n % 2}\n" for n in range(40))
    driver = Driver()
    driver.call("load", upload("a,b,c,d,y\n" + rows), "y")
    driver.call("set", {"split": 60, "standardize": 0, "slice": [4, 2]})
    driver.reveal("table")
    do(driver, "table:input", "0")
    do(driver, "table:use")
    settings = driver.state.settings
    assert (settings.split, settings.standardize) == (60, False)
    assert [settings.table.inputs[axis - 1] for axis in settings.slice] == ["d", "b"]


def test_two_downloads_at_once_both_arrive():
    driver = Driver("points=2000")
    driver.frame(
        ("files:save-dataset",), ("files:save-run",), ("code:take", "script"), ("code:take", "notebook")
    )
    driver.settle()
    assert len({command[1] for command in driver.commands if command[0] == "download"}) == 4


def test_one_drag_and_one_stroke_are_one_undo_each():
    driver = Driver("dataset=drawn")
    first = stroke(driver, 100)
    driver.call("step", 15)
    trained = driver.call("state")
    driver.enter("width", 6, 5, 4)
    stroke(driver, 200)
    undo(driver)
    assert (driver.state.settings.drawn, driver.state.settings.hidden) == (first, (5, 5))
    undo(driver)
    assert driver.call("state") == trained
    driver.call("redo")
    assert driver.state.settings.hidden == (5, 5)


def test_undoing_a_change_of_display_leaves_training_where_it_is():
    driver = Driver()
    driver.call("set", {"threshold": 1})
    driver.call("step", 30)
    driver.call("undo")
    assert (driver.state.settings.threshold, driver.state.experiment.step) == (False, 30)


def test_a_loaded_and_a_removed_table_can_be_undone_and_the_page_holds_their_files():
    driver = Driver()
    driver.call("load", upload(flowers()), None)
    driver.call("step", 5)
    trained = driver.call("state"), driver.call("data")
    driver.call("load", upload(flowers(30), key="2"), None)
    do(driver, "table:remove")
    assert driver.last("bookmark")[1] == ["1", "2"] and "file 2" not in driver.store
    for _ in range(2):
        undo(driver)
    assert (driver.call("state") | {"notices": []}, driver.call("data")) == (
        trained[0] | {"notices": []},
        trained[1],
    )
    assert driver.reloaded().call("data") == trained[1]


def test_the_history_is_bounded_in_memory_and_still_brings_back_the_networks():
    driver = Driver("hidden=64,64,64,64&points=10")
    for _ in range(5):
        driver.call("step", 30)
        trained = layers(driver)
        driver.click("reset")
    held = sum(change.work["experiment"].timeline.bytes for change in driver.state.past)
    assert len(driver.state.past) == 5 and held <= history.MAX_BYTES
    for _ in range(5):
        undo(driver)
        assert (driver.state.experiment.step, layers(driver)) == (30, trained)


def test_work_that_lessons_set_aside_counts_towards_that_bound():
    driver = Driver("hidden=64,64,64,64&points=10")
    for _ in range(4):
        driver.call("step", 40)
        trained = layers(driver)
        driver.call("set", {"lesson": "neuron"})
        driver.send("lesson:leave")
        driver.click("reset")
    set_aside = [change.state.get("set_aside") for change in driver.state.past]
    held = [work.experiment.timeline.bytes for work in set_aside if work]
    assert len(held) == 4 and sum(held) <= history.MAX_BYTES
    for _ in range(2):
        undo(driver)
    driver.send("lesson:leave")
    assert (driver.state.experiment.step, layers(driver)) == (40, trained)


def test_training_is_saved_at_least_every_second(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("nn_playground.session.kept.autosave.perf_counter", lambda: clock[0])
    driver = Driver()
    driver.click("play")
    driver.commands.clear()
    for _ in range(200):
        clock[0] += 1 / 60
        driver.tick()
    assert (
        sum(
            command[0] == "store" and f"work {driver.state.work.key}" in command[1]
            for command in driver.commands
        )
        == 3
    )
    assert 200 - 62 <= Driver("", driver).state.experiment.step <= 200


def test_progress_lasts_across_visits_and_can_be_cleared():
    driver = Driver("lesson=neuron")
    driver.send("lesson:predict", "0")
    driver.send("lesson:explain")
    driver.saved = None  # another tab
    later = Driver("", driver)
    later.reveal("lessons")
    later.settle()
    assert "1 of" in later.text("lessons-list")
    later.send("lessons:clear")
    assert (later.stored("progress "), "1 of" in later.text("lessons-list")) == ({}, False)


def test_without_storage_the_warning_comes_with_the_first_step_and_outlasts_a_link():
    driver = Driver()
    driver.send("storage", "denied")
    assert driver.text("notices") == ""
    driver.click("step")
    driver.send("link", "dataset=xor")
    assert "a reload would lose your training" in driver.text("notices")


@pytest.mark.parametrize("text", ["{", "[]", '{"version": 2}', '{"version": 3}'])
def test_saved_work_that_cannot_be_read_opens_the_link_and_says_so(text):
    earlier = Driver()
    earlier.saved = text
    driver = Driver("dataset=xor", earlier)
    assert driver.state.settings == DEFAULTS.changed({"dataset": "xor"})
    assert "could not be brought back" in driver.text("notices")


def test_same_as_a_keeps_to_a_lock():
    driver = Driver("compare=1&versus=activation:tanh&lock=activation")
    driver.reveal("compare")
    driver.click("second-copy")
    assert "“Same as A” needs Activation, which this page keeps fixed." in driver.text("notices")
    assert driver.state.settings.second.activation == "tanh"


def test_a_link_in_a_lesson_keeps_what_the_page_hides_and_its_theme():
    driver = Driver("lesson=neuron&hide=share&theme=dark")
    driver.send("lesson:follow", "#lesson=xor")
    assert driver.state.settings.values(["lesson", "hide", "theme"]) == {
        "lesson": "xor",
        "hide": ("share",),
        "theme": "dark",
    }


def test_a_step_that_needs_a_locked_control_says_so():
    driver = Driver("lesson=xor&lesson-step=2&lock=width")
    assert driver.text("lesson-fixed") == "This step needs Width, which this page keeps fixed."


def test_back_and_forward_resume_and_a_pasted_link_says_what_it_replaced():
    driver, places = Driver(), []
    for link in ("dataset=xor", "dataset=circles&lr=0.1"):
        driver.send("link", link)
        driver.call("step", 12)
        places.append((driver.last("address")[0], layers(driver)))
    assert driver.text("notices").startswith("That replaced your trained network.")
    for address, trained in places * 2:
        driver.send("link", address, True)
        assert layers(driver) == trained
    driver.send("link", places[0][0])
    assert driver.state.experiment.step == 0
