"""Work between visits, tabs, computers and people."""

import json
import re
import time

import pytest

from nn_playground.session.kept import autosave
from tests.driver import Driver
from tests.lessons.own import HOMEWORK, did_the_homework, dropped, file, hand_in
from tests.samples import flowers, upload


def steps(driver, count=3):
    for _ in range(count):
        driver.click("step")
        driver.settle()
    return layers(driver)


def layers(driver):
    return driver.call("state")["layers"]


def do(driver, *event):
    driver.send(*event)
    driver.settle()


def listed(driver):
    """The keys of the rows of My work, with their words."""
    driver.reveal("my-work")
    driver.settle()
    rows = re.findall(r'<li id="kept-([^"]*)">(.*?)</li>', driver.html("my-work-list"))
    return {
        key: " ".join(re.sub('<input[^>]*value="([^"]*)"|<[^>]*>', r" \1 ", row).split()) for key, row in rows
    }


def saved_file(driver, key=""):
    do(driver, "my-work:save", key)
    name, _, text = driver.last("download")
    return file(name, text)


def test_play_on_a_return_visit_and_a_year_strand_nothing(monkeypatch):
    first = Driver("dataset=xor")
    trained, later = steps(first), first.new_tab()
    assert "Go on with it" in later.text("notices") and later.visible("my-work-button")
    steps(later)
    real = time.time
    monkeypatch.setattr(time, "time", lambda: real() + 400 * 86400)
    for _ in range(autosave._MOST_UNLISTED + 3):
        (demonstration := later.new_tab("play=1")).tick(2)
        demonstration.call("pause")
    last = later.new_tab("dataset=spirals")
    assert set(listed(last)) == {first.state.work.key, later.state.work.key}
    assert len(last.stored("work ")) == 2 + autosave._MOST_UNLISTED + 1  # and the one that was open last
    do(last, "my-work:open", first.state.work.key)
    assert (layers(last), last.state.settings.dataset) == (trained, "xor")


def test_a_first_visit_lists_nothing_and_stores_nothing():
    driver = Driver()
    assert not (listed(driver) or driver.store or driver.visible("my-work-button"))


def test_another_link_a_run_file_and_another_table_each_leave_the_old_run_behind():
    driver, made = Driver("dataset=xor"), {}

    def train():
        trained = steps(driver)
        made[driver.state.work.key] = trained

    train()
    do(driver, "files:save-run")
    run_file = upload(driver.last("download")[2], "saved.json", "9")
    do(driver, "link", "dataset=circles")
    train()
    do(driver, "files:run-file", *run_file)
    train()
    for rows in (30, 40):
        do(driver, "table:file", *upload(flowers(rows), key=str(rows)))
        do(driver, "table:target", "3")
        do(driver, "table:use")
        train()
    later = driver.new_tab()
    assert len(made) == 5 and set(listed(later)) == set(made)
    for key, trained in made.items():
        do(later, "my-work:open", key)
        assert layers(later) == trained


def test_a_named_run_and_one_that_was_opened_again_outlast_a_restart():
    driver = Driver()
    trained, key = steps(driver), driver.state.work.key
    do(driver, "my-work:rename", key, "  <b>Best</b>  one ")
    driver.enter("width", 2)
    assert listed(driver)[key].startswith("&lt;b&gt;Best&lt;/b&gt; one") and len(listed(driver)) == 2
    do(driver, "my-work:rename", key, "")
    do(driver, "my-work:open", key)
    driver.click("reset")
    do(later := driver.new_tab(), "my-work:open", key)
    assert layers(later) == trained


def test_deleting_asks_and_takes_the_table_out_of_the_browser():
    driver = Driver()
    driver.call("load", upload(flowers()), None)
    [key] = listed(driver)
    do(driver, "link", "dataset=xor")  # which is given the table in passing
    later = driver.new_tab()
    do(later, "my-work:ask", key)
    assert "Delete it for good?" in listed(later)[key] and later.stored("file ")
    do(later, "my-work:delete", key)
    assert not (listed(later) or later.stored("file ", f"work {key}"))


def test_deleting_the_run_on_screen_clears_the_screen():
    driver = Driver("dataset=drawn&drawn=gAgAAhAhAB")
    steps(driver)
    do(driver, "my-work:delete", driver.state.work.key)
    do(driver, "transport:shortcut", "undo")
    assert (driver.state.experiment.step, driver.state.settings.drawn, listed(driver)) == (0, "", {})


def test_two_tabs_on_one_run_each_keep_their_own():
    first = Driver()
    steps(first)
    second = first.reloaded()  # a duplicate has the same bookmark
    theirs = steps(second)
    do(first, "stored", sorted(second.written))
    first.written.clear()
    ours = steps(first, 1)
    do(second, "stored", sorted(first.written))
    assert (layers(first.reloaded()), layers(second.reloaded())) == (ours, theirs)
    assert len(listed(first.new_tab())) == 2


def test_undo_does_not_write_over_later_work():
    driver = Driver("dataset=xor")
    steps(driver)
    key = driver.state.work.key
    do(driver, "link", "dataset=circles")
    do(driver, "my-work:open", key)
    trained = steps(driver)
    for _ in range(2):
        do(driver, "transport:shortcut", "undo")
    steps(driver, 1)
    do(later := driver.new_tab(), "my-work:open", key)
    assert layers(later) == trained


@pytest.mark.parametrize("way", ["list", "link", "link to the step", "address", "my work", "offer", "back"])
@pytest.mark.parametrize("is_own", [False, True])
def test_a_lesson_resumes_at_the_same_step_with_the_same_run(way, is_own):
    driver = dropped() if is_own else Driver("lesson=xor")
    name = driver.state.lesson.id
    do(driver, "lesson:go", "1")
    trained, address = steps(driver), driver.last("address")[0]
    do(driver, "lesson:leave")
    link = f"lesson-text={driver.state.own_course[name].packed}" if is_own else "lesson=xor"
    links = {"link": link, "link to the step": f"{link}&lesson-step=2", "address": address}
    later = driver if way == "back" else driver.new_tab(links.get(way, ""))
    later.reveal("lessons")
    later.settle()
    events = {
        "list": ("lessons:open-kept", *later.kept_lessons) if is_own else ("lesson:open", name),
        "my work": ("my-work:open", later.state.progress[name].key),
        "offer": ("my-work:go-on",),
        "back": ("lesson:resume",),
    }
    if way in events:
        do(later, *events[way])
    assert (later.state.step_index, layers(later)) == (1, trained)


def test_each_step_keeps_its_run_until_it_is_started_again():
    driver = dropped()
    do(driver, "lesson:go", "1")
    start, trained = layers(driver), steps(driver)
    for index in "201":
        do(driver, "lesson:go", index)
    assert layers(driver) == trained and len(listed(driver)) == 2  # the progress, and the lesson's file
    for index in "101":
        do(driver, "lesson:go", index)
    assert layers(driver) == start


def test_a_host_that_sends_its_lesson_again_changes_nothing():
    driver = Driver()
    driver.send("environment", {"framed": True})
    driver.call("load", file("a.md", HOMEWORK), None, "lesson", from_host=True)
    do(driver, "lesson:go", "1")
    trained = steps(driver)
    for again in (driver.reloaded(), driver.new_tab()):
        again.call("load", file("a.md", HOMEWORK), None, "lesson", from_host=True)
        assert (again.state.step_index, layers(again)) == (1, trained)


def test_a_reload_keeps_the_reason_for_a_divergence():
    driver = Driver("dataset=houses&standardize=0&optimizer=sgd&lr=10")
    driver.click("play")
    driver.settle()
    assert driver.state.experiment.failure in driver.text("notices") != ""
    assert driver.reloaded().text("notices") == driver.text("notices")


def test_the_next_student_sees_whose_work_it_is_and_starts_afresh(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: time.mktime((2027, 3, 4, 15, 6, 0, 0, 0, -1)))
    ada = did_the_homework()
    her_file, her_key = hand_in(ada), ada.state.lesson_progress.key
    monkeypatch.undo()
    bo = dropped(driver=ada.new_tab())
    assert "“Ada” on it. Not yours? Start afresh" in bo.text("notices")
    bo.send("hand-in:open")
    bo.reveal("hand-in")
    assert "“Ada”" in bo.text("hand-in-owner") and "4 Mar 2027, 15:06" in bo.text("hand-in-steps")
    bo.enter("hand-in-name", "Bo")
    bo.send("hand-in:save")
    assert "download" not in [command[0] for command in bo.commands] and bo.visible("hand-in-claim")

    do(bo, "hand-in:afresh")
    assert bo.text("notices") == ""
    assert [(step["answer"], step["goal"]) for step in json.loads(hand_in(bo, "Bo"))["steps"]] == [
        (None, None)
    ] * 3
    do(bo, "lesson:go", "1")
    assert bo.state.experiment.step == 0
    bo.send("lesson:explain")

    again = bo.new_tab()
    assert "handed in as Ada · set aside" in listed(again)[her_key]
    do(again, "my-work:open", her_key)
    assert hand_in(again) == her_file and "handed in as Bo · set aside" in " ".join(listed(again).values())


def test_a_fresh_start_in_one_tab_ends_the_lesson_in_another():
    ada = did_the_homework()
    bo = dropped(driver=ada.new_tab())
    do(bo, "hand-in:afresh")
    do(ada, "stored", sorted(bo.written))
    assert ada.state.lesson is None and not dropped(driver=ada.new_tab()).state.lesson_progress.has_work


def test_a_student_can_correct_their_name():
    driver = did_the_homework()
    hand_in(driver, "Ad")
    driver.enter("hand-in-name", "Ada")
    driver.send("hand-in:save")
    driver.send("hand-in:claim")
    assert json.loads(hand_in(driver))["name"] == "Ada"


@pytest.mark.parametrize(
    ("old", "new", "reached", "answer"),
    [
        ("Make it AND.", "Make an AND gate.", {0, 1, 2}, 0),
        ("## Wait", "## Be patient", {0, 1, 2}, 0),
        (">= 95%", ">= 90%", {0, 1, 2}, 0),
        (">= 95%", ">= 95% and width = 2", {0, 2}, 0),
        ("dataset=circles", "dataset=spirals", {0, 2}, 0),
        ("## Wait\n\n```scene\ngoal: step >= 5", "## Other\n\n```scene\ngoal: dead = 9", {0, 1}, 0),
        ("- [x] Down\n- [ ] Up", "- [ ] Up\n- [x] Down", {0, 1, 2}, 1),
        ("[x] Down", "[x] Downwards", {0, 1, 2}, 0),
        ("Which way?\n\n- [x] Down\n- [ ] Up", "How many?\n\n- [x] One\n- [ ] Two", {0, 1, 2}, None),
    ],
)
def test_a_rewritten_lesson_keeps_only_what_still_holds(old, new, reached, answer):
    driver = did_the_homework()
    whole = driver.state.lesson_progress
    assert old in HOMEWORK
    later = dropped(HOMEWORK.replace(old, new), driver=driver.new_tab())
    progress = later.new_tab().state.progress[whole.lesson]
    assert (progress.reached, progress.answers.get(0)) == (reached, answer)
    assert any(each.marked == whole.marked for each in later.state.all_progress)


def test_everything_travels_to_another_computer_in_one_file():
    home = Driver()
    home.call("load", upload(flowers()), None)
    own = steps(home)
    handed_in, in_lesson = hand_in(did_the_homework(dropped(driver=home))), layers(home)
    lab = did_the_homework()
    other = hand_in(lab, "Bo")
    lab = lab.new_tab()
    for _ in range(2):
        do(lab, "my-work:file", *saved_file(home))
        assert len(listed(lab)) == 4  # the run, the lesson's file, and two students' progress
    assert lab.text("my-work-news").startswith(
        "That file held 1 run, the progress in 1 lesson and 1 lesson file."
    )
    lab = lab.new_tab()
    do(lab, "my-work:open", home.state.own_work.key)
    assert layers(lab) == own
    dropped(driver=lab)
    assert (layers(lab), hand_in(lab)) == (in_lesson, handed_in)
    do(lab, "my-work:open", lab.state.kept.other_progress[0].key)
    assert hand_in(lab, "Bo") == other


def test_work_done_in_two_places_joins_up():
    home = dropped()
    home.send("lesson:predict", "0")
    lab = Driver()
    do(lab, "my-work:file", *saved_file(home))
    do(dropped(driver=lab), "lesson:go", "2")
    steps(lab, 5)
    home.call("set", {"weights": "2-1:1,1,-1.5"})
    do(home, "my-work:file", *saved_file(lab))
    assert home.state.lesson_progress.reached == {0, 2} and not home.state.kept.other_progress


def test_full_size_carries_the_run_the_table_and_the_progress():
    frame = Driver("hide=files")
    frame.send("environment", {"framed": True})
    frame.call("load", upload(flowers()), None, from_host=True)
    own = steps(frame)
    frame.call("load", file("a.md", HOMEWORK), None, "lesson", from_host=True)
    did_the_homework(frame)
    do(frame, "address:full-size")
    tab = Driver(frame.last("address")[0], carried=file("work", frame.last("fullSize")[0]))
    for each in (tab, tab.reloaded()):
        assert (layers(each), each.text("notices")) == (layers(frame), "")
        assert each.state.lesson_progress.reached == {0, 1, 2}
        do(each, "lesson:leave")
        assert layers(each) == own


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved.update(version=2),
        lambda saved: saved.update(records={"entry x": "AAAA"}),
        lambda saved: saved.update(files=[["a"]]),
        lambda saved: saved.update(lessons=3),
        lambda saved: saved.pop("open"),
    ],
)
def test_a_damaged_work_file_changes_nothing(damage):
    driver = Driver()
    steps(driver)
    do(driver, "my-work:save")
    damage(saved := json.loads(driver.last("download")[2]))
    other = Driver()
    other.reveal("my-work")
    do(other, "my-work:file", *file("x.json", json.dumps(saved)))
    assert other.text("my-work-problem").startswith("x.json: This work file") and not other.store


def test_with_no_room_the_page_asks_and_deletes_nothing():
    driver = Driver()
    steps(driver)
    before = dict(driver.store)
    do(driver, "storage", "full")
    assert "no room left" in driver.text("notices") and driver.store == before
    do(driver, "storage", "works")
    assert driver.text("notices") == ""


def test_the_browser_is_asked_to_persist_once_there_is_something_to_lose():
    driver = Driver("lesson=neuron")
    assert ["persist"] not in driver.commands
    steps(driver)
    assert driver.commands.count(["persist"]) == 1
