"""Loading, saving and keeping, through the views."""

import json

import pytest

from nn_playground.data.tables.limits import MAX_BYTES, MEGABYTE
from nn_playground.data.tables.roles import guessed_target
from tests.driver import Driver
from tests.samples import HOSTILE, flowers, upload


def do(driver, *event):
    driver.send(*event)
    driver.settle()


def previewing(content, link="", answers=True):
    """If the dialog asks for the target, it gets the one that a script would."""
    driver = Driver(link)
    driver.reveal("table")
    do(driver, "table:file", *upload(content))
    if answers and (preview := driver.state.preview) and preview.sheet and not preview.choices:
        do(driver, "table:target", str(guessed_target(preview.sheet)))
    return driver


def choose(driver, slot, value):
    driver.enter(slot, value)
    driver.settle()


def test_the_preview_follows_the_choices_and_changes_nothing_until_it_is_used():
    driver = previewing(flowers())
    assert "left out id numbers categories text numbers that seem to identify" in driver.text("table-columns")
    assert "60 rows, 3 inputs → 3 classes" in driver.text("table-outcome")
    choose(driver, "table-target", 1)
    assert "5 inputs → petal (cm) identity output" in driver.text("table-outcome")
    do(driver, "table:input", "2")
    assert driver.state.settings.dataset == "moons"
    do(driver, "table:use")
    assert driver.metrics.run.problem.inputs == ("kind = côté", "kind = high", "kind = low")
    again = driver.reloaded()
    assert again.call("data") == driver.call("data")
    assert again.state.notices == ()


def test_an_ambiguous_target_can_be_read_either_way():
    driver = previewing(flowers(kinds=(1, 2, 3)))
    choose(driver, "table-task", "regression")
    do(driver, "table:use")
    assert driver.metrics.run.problem.head.name == "regression"


def test_a_choice_that_cannot_work_says_why_and_can_be_mended():
    driver = previewing(flowers())
    do(driver, "table:inputs", "none")
    assert "no input" in driver.text("table-error")
    do(driver, "table:use")
    assert driver.state.settings.table is None
    do(driver, "table:inputs", "usual")
    assert (driver.text("table-error"), driver.shown["table-use", "disabled"]) == ("", False)


def test_closing_the_preview_returns_it_to_the_table_in_use_which_can_be_removed():
    driver = previewing(flowers())
    do(driver, "table:use")
    do(driver, "table:file", *upload(flowers(9), "other.csv", "2"))
    do(driver, "table:closed")
    assert driver.text("table-name").startswith("flowers.tsv 60 rows")
    do(driver, "table:remove")
    assert (driver.state.settings.table, driver.stored("file ")) == (None, {})


@pytest.mark.parametrize(
    ("event", "file", "reason"),
    [
        ("table:file", upload(b"\x00\x01\x02" * 99, "odd.bin"), "odd.bin: "),
        ("table:file", ["", "big.csv", None], f"larger than {MAX_BYTES // MEGABYTE} MB"),
        ("files:run-file", upload('{"a": 1}', "odd.json"), "odd.json: This is not a run file"),
        ("files:run-file", ["", "big.json", None], "larger than"),
    ],
)
def test_a_refused_file_leaves_the_run_untouched(event, file, reason):
    driver, region = Driver(), event.partition(":")[0]
    driver.call("step", 5)
    before = driver.call("state")
    driver.reveal(region)
    do(driver, event, *file)
    assert reason in driver.text(f"{region}-error")
    assert driver.call("state") == before


def test_names_are_never_markup():
    driver = previewing(flowers(names=HOSTILE, kinds=HOSTILE))
    do(driver, "table:use")
    driver.reveal("code")
    assert "img src=x" in driver.text("table-columns") and "img src=x" in driver.text("code-text")
    assert not [slot for slot, aspect in driver.shown if aspect == "html" and "<img" in driver.html(slot)]


def test_the_host_sees_its_own_table_but_not_the_visitors():
    driver = Driver()
    driver.call("load", upload(flowers()), "soil", from_host=True)
    assert len(driver.call("data", from_host=True)["train"]["x"]) == 48
    assert "“id”" in driver.call("state", from_host=True)["notices"][0]
    driver.call("load", upload(flowers()), None)
    with pytest.raises(RuntimeError, match="not handed"):
        driver.call("data", from_host=True)
    assert driver.call("state", from_host=True)["notices"] == []
    with pytest.raises(RuntimeError, match="no method"):
        driver.call("resume", from_host=True)


def test_leaving_a_lesson_does_not_bring_back_a_table_that_was_removed_during_it():
    driver = previewing(flowers())
    do(driver, "table:use")
    driver.call("set", {"lesson": "xor"})
    do(driver, "table:remove")
    do(driver, "lesson:leave")
    assert (driver.state.work.source, driver.state.settings.table, driver.state.settings.dataset) == (
        None,
        None,
        "moons",
    )


def test_a_table_that_is_loaded_during_a_lesson_does_not_displace_the_students_own():
    driver = previewing(flowers())
    do(driver, "table:use")
    driver.call("step", 7)
    before = driver.call("state"), driver.call("data")
    driver.call("set", {"lesson": "xor"})
    do(driver, "table:file", *upload(flowers(9), "other.csv", "2"))
    do(driver, "table:use")
    do(driver, "lesson:leave")
    assert (driver.call("state"), driver.call("data")) == before


def test_a_run_file_moves_a_run_with_its_table_to_another_page():
    driver, other = Driver(), Driver("theme=dark&dataset=xor")
    driver.call("load", upload(flowers()), None)
    driver.call("step", 13)
    do(driver, "files:save-run")
    name, _, text = driver.last("download")
    do(other, "files:run-file", *upload(text, name))
    assert other.state.settings.theme == "dark"
    assert "after 13 steps" in other.text("notices")
    assert other.reloaded().call("data") == driver.call("data")
    for each in (driver, other):
        each.call("step", 20)
    assert other.call("state")["layers"] == driver.call("state")["layers"]
    with pytest.raises(RuntimeError, match="not handed"):
        other.call("data", from_host=True)


@pytest.mark.parametrize("link", ["lock=files", "hide=files", "lock=dataset"])
def test_locks_hold_against_files(link):
    source = Driver("dataset=xor")
    do(source, "files:save-run")
    driver = previewing(flowers(), link)
    do(driver, "table:use")
    do(driver, "files:run-file", *upload(source.last("download")[2]))
    assert driver.state.settings.dataset == "moons"


def test_work_that_no_link_can_carry_is_kept():
    driver = Driver("dataset=drawn&hidden=30,30")
    weights = "2-30-30-1:" + ",".join(str(index / 7001) for index in range(1051))
    driver.call("set", {"drawn": "gAgAAhAhAB" * 900, "weights": weights})
    link = driver.last("address")[0]
    assert "drawn=" not in link and "weights=" not in link
    assert driver.reloaded().state.settings == driver.state.settings


def test_a_kept_file_that_cannot_be_read_costs_only_itself():
    driver = previewing(flowers(), "lr=0.5")
    do(driver, "table:use")
    driver.store["file 1"] = upload(b"")
    copy = driver.state.work.source.copy
    driver.store[f"file {copy}"] = upload(b"", key=copy)
    again = driver.reloaded()
    assert (again.state.settings.lr, again.state.settings.dataset) == (0.5, "moons")
    assert "could not be read again" in again.text("notices")


def test_a_frame_without_storage_warns_as_soon_as_there_is_something_to_lose():
    driver = Driver("hidden=&weights=2-1:1,2,3")
    driver.frame(("environment", {"framed": True}), ("storage", "denied"))
    assert driver.state.notices == ()  # the link's own weights come back with it
    driver.call("set", {"weights": "2-1:1,2,4"})
    assert "a reload would lose your hand-set weights" in driver.text("notices")
    driver.call("set", {"dataset": "drawn", "drawn": "gAgAA"})
    assert "the points that you draw" in driver.text("notices")


def test_the_code_follows_the_settings_but_not_the_training():
    driver = Driver("compare=1&versus=activation:gelu")
    driver.reveal("code")
    shown = driver.html("code-text")
    assert "nn.ReLU()" in shown and "400 rows" in shown
    driver.call("step", 3)
    assert driver.html("code-text") == shown
    driver.send("inspector:inspect", "1")
    assert "nn.GELU()" in driver.text("code-text")
    choose(driver, "code-library", "nnlib")
    choose(driver, "code-weights", "trained")
    do(driver, "code:take", "notebook")
    name, _, text = driver.last("download")
    assert name == "moons_nnlib.ipynb"
    assert repr(float(driver.state.experiment.runs[1].network.parameters[0])) in json.dumps(json.loads(text))


@pytest.mark.parametrize("detour", ["&theme=dark", "#dataset=circles"])
def test_work_too_large_for_a_link_outlasts_an_edited_address_and_back(detour):
    driver = Driver("hidden=32,32&tab=parameters")
    driver.reveal("parameters")
    driver.send("parameters:choose", "0", "0", "0")
    driver.enter("parameter-value", "5")
    reloaded = driver.reloaded()
    link, layers = driver.call("link"), driver.call("state")["layers"]
    assert "weights=" not in link
    for page in (driver, reloaded):
        page.send("link", link + detour if detour[0] == "&" else detour)
        page.send("link", link)
        state = page.call("state")
        assert state["layers"] == layers and not any("without them" in text for text in state["notices"])
    [notice] = Driver(link).call("state")["notices"]
    assert "opens without them" in notice


def test_many_seeds_forgets_a_table_that_was_replaced():
    driver = Driver("sweep-seeds=1&sweep-steps=5")
    driver.call("load", upload(flowers()), None)
    driver.reveal("seeds")
    driver.click("sweep-run")
    driver.settle()
    assert driver.visible("sweep-results")
    driver.call("set", {"dataset": "xor"})
    assert driver.text("sweep-stale").startswith(
        f"These results are for runs set to “{driver.state.settings.table.name}"
    )
    driver.call("load", upload("a,y\n1,0\n2,1\n3,0\n4,1\n", key="2"), None)
    driver.send("seeds:replay", "0", "1")
    assert not driver.visible("sweep-results")
    assert driver.state.settings.table is driver.state.work.source.table
    assert "y: 1" in driver.text("prediction-key")


def test_thirty_long_names_that_repeat_are_classes():
    rows = (
        f"{row % 7},{row % 11},Solanum lycopersicum var. cerasiforme accession {row % 30}"
        for row in range(300)
    )
    driver = Driver()
    driver.call("load", upload("\n".join(["length,width,variety", *rows])), None)
    assert driver.state.run.network.sizes[-1] == 30
