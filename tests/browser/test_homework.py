"""An instructor's own lesson in the built page: from the editor, through a student, to the grades."""

import csv
import shutil

import pytest

from nn_playground.lessons.own import pack
from tests import hosts
from tests.course import course, frame
from tests.lessons.own import HOMEWORK, PIXEL, did_the_homework, hand_in
from tests.waiting import eventually, settle

pytestmark = pytest.mark.full

ILLUSTRATED = HOMEWORK.replace("moves the line.", "moves the line: $b < 0$. ![A dot](dot.gif)")


def drop(tab, *paths):
    """As the desktop does it, so that a folder is a folder."""
    devtools = tab.context.new_cdp_session(tab.page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": kind, "x": 700, "y": 300, "data": data})


def saved(tab, button, folder):
    with tab.page.expect_download() as download:
        tab.button(button).click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def shows_the_picture(page, where):
    page.wait_for_function(f"document.querySelector('{where} img')?.naturalWidth === 1")


def test_a_lesson_is_mended_shared_done_and_graded(visit, tmp_path):
    (tmp_path / "draft.md").write_text(ILLUSTRATED.replace("width", "widht"))
    (tmp_path / "dot.gif").write_bytes(PIXEL)
    teacher = visit("dataset=spirals")
    drop(teacher, tmp_path / "draft.md", tmp_path / "dot.gif")
    shows_the_picture(teacher.page, "#editor-preview")
    teacher.button("Line 30").click()
    box = teacher.page.get_by_role("textbox", name="The lesson’s text")
    teacher.page.wait_for_function("document.activeElement.selectionEnd > 0")
    teacher.page.keyboard.type("controls: width")
    teacher.page.get_by_text("No mistakes").wait_for()
    teacher.button("Insert the present set-up").click()
    teacher.slot("editor-preview").get_by_text("A new step").wait_for()
    assert "settings: dataset=spirals\n" in box.input_value()
    box.press("Control+z")
    teacher.slot("editor-preview").get_by_text("A new step").wait_for(state="detached")
    assert "base64" in saved(teacher, "Save lesson file", tmp_path).read_text()
    teacher.page.get_by_text("No mistakes").wait_for()
    link = teacher.slot("editor-link").input_value()

    student = visit(link.partition("#")[2])
    shows_the_picture(student.page, "#lesson")
    student.slot("lesson-own").wait_for()
    student.button("Down").click()
    student.button("Next").click()
    student.page.get_by_text("Use few units").wait_for()
    student.button("Play").click()
    student.page.get_by_text("Your best: parameters 33").wait_for()
    student.page.reload()
    student.ready().button("Hand in").click()
    student.page.get_by_role("textbox", name="Your name").fill("Ada")
    first = saved(student, "Save hand-in file", tmp_path / "handed in/Ada")
    shutil.copy(first, first.with_stem(f"{first.stem} (1)"))
    (tmp_path / "handed in/essay.txt").write_text("a,b\n1,2\n")

    teacher.page.reload()  # The draft is all that it has of the lesson.
    teacher.ready()
    drop(teacher, tmp_path / "handed in")
    teacher.page.get_by_text("Files graded: 1. Not graded: 2.").wait_for()
    teacher.button("Save").click()
    row, *_ = csv.DictReader(saved(teacher, "Save as CSV", tmp_path).read_text("utf-8-sig").splitlines())
    assert (row["name"], row["goals met"], row["right answers"], row["note"]) == ("Ada", "1", "1", "")
    teacher.button("Students").click()
    teacher.button("Ada").click()
    teacher.until("s.settings.dataset === 'circles' && s.testAccuracy >= 0.95")


def test_a_frame_opens_a_file_beside_the_site_and_posts_the_hand_in(browser, site, tmp_path):
    folder = tmp_path / "host"
    shutil.copytree(site, folder / "playground")
    (folder / "homework.md").write_text(ILLUSTRATED)
    (folder / "moved.md").write_text(HOMEWORK)
    (folder / "dot.gif").write_bytes(PIXEL)

    def elsewhere(request, content):
        request.send_response(302)
        request.send_header("Location", f"{url}homework.md".replace("127.0.0.1", "localhost"))
        request.end_headers()

    with hosts.host(folder, {"moved.md": elsewhere}) as url:
        body = frame(f"{url}playground/#lesson-file=../homework.md&hide=files,lessons")
        with course(browser, tmp_path, body) as page:
            inside = page.ready().frame()
            shows_the_picture(inside, "#lesson")
            inside.get_by_role("button", name="Hand in").click()
            inside.get_by_role("textbox", name="Your name").fill("Ada")
            inside.get_by_role("button", name="Send to the course page").click()
            message = page.page.wait_for_function("heard.find(each => each.event === 'hand-in')").json_value()
            assert '"name":"Ada"' in message["file"] and page.errors() == []
            assert "could not be downloaded" in page.ask("set", {"lesson-file": "../moved.md"})["error"]
            text = HOMEWORK.replace("Homework 1", "Loaded")
            page.page.evaluate("text => ask(0, 'load', 'any', new TextEncoder().encode(text))", text)
            assert inside.locator("[data-slot=lesson-title]").inner_text() == "Loaded"


def test_two_tabs_that_edit_one_draft_lose_neither_text(visit):
    tab = visit()
    first, second = tab.page, tab.context.new_page()

    def stored(*words):
        texts = """new Promise((resolve) => {
          const range = IDBKeyRange.bound("lesson ", "lesson!");
          indexedDB.open("nn-playground-store").onsuccess = ({ target }) =>
            target.result.transaction("records").objectStore("records").getAll(range).onsuccess =
              ({ target }) => resolve(target.result.map((each) => JSON.parse(each).text).sort().join());
        })"""
        eventually(first, f"async () => await {texts} === {','.join(words)!r}")

    tab.button("Lessons").click()
    tab.button("Write a lesson").click()
    first.get_by_text("No mistakes").wait_for()
    first.locator("#editor-text").fill("one")
    stored("one")
    second.goto(first.url)
    second.get_by_role("button", name="Lessons").click()
    second.get_by_role("button", name="Edit one").click()
    second.get_by_text("No mistakes").wait_for()
    second.locator("#editor-text").fill("two")
    stored("one", "two")  # The first tab goes on in a draft of its own.
    second.close()
    first.locator("#editor-text").fill("three")
    stored("three", "two")


def test_pictures_of_one_name_are_all_added_below_the_header_and_can_be_undone(visit):
    tab = visit()
    tab.button("Lessons").click()
    tab.button("Write a lesson").click()
    tab.page.get_by_text("No mistakes").wait_for()
    box, shown = tab.page.locator("#editor-text"), tab.page.locator("#editor-preview img")

    def add(*sizes):
        files = [{"name": "a.gif", "mimeType": "image/gif", "buffer": PIXEL + bytes(size)} for size in sizes]
        tab.page.locator("#picture-picker").set_input_files(files)

    add(0, 1)
    add(2)
    shown.nth(2).wait_for()
    settle(tab)  # The text box's word of the first two can reach Python after it has added the third.
    shown.nth(2).wait_for()
    assert len(set(shown.evaluate_all("all => all.map(each => each.src)"))) == 3
    box.press("Control+z")
    shown.nth(2).wait_for(state="detached")
    tab.page.keyboard.press("Escape")  # The window may be closed before a large picture has been read.
    add(3)
    tab.page.wait_for_function("document.querySelector('#editor-text').value.includes('a-4.gif')")
    assert box.input_value().startswith("---\nformat")


def test_the_table_keeps_to_the_chosen_version_through_a_link_a_reload_and_a_correction(visit, tmp_path):
    (tmp_path / "homework.md").write_text(HOMEWORK.replace("95%", "95% and width = 1"))
    (tmp_path / "ada.hand-in.json").write_text(hand_in(did_the_homework()))
    tab = visit(size=(1366, 650))
    table = tab.slot("grades-table")
    drop(tab, tmp_path / "ada.hand-in.json")
    tab.page.get_by_text("Give that lesson’s file").wait_for()
    drop(tab, tmp_path / "homework.md")
    table.get_by_text("2 of 3").wait_for()
    tab.page.evaluate("text => location.hash = `lesson-text=${text}`", pack(HOMEWORK))
    tab.page.get_by_role("button", name="Received").wait_for()
    tab.page.reload()
    tab.ready().button("Grades").click()
    table.get_by_text("2 of 3").wait_for()
    tab.slot("grades-versions").locator("li", has_text="homework.md").get_by_text("Read or edit").click()
    tab.page.get_by_text("No mistakes").wait_for()
    tab.page.locator("#editor-text").fill(HOMEWORK.replace("95%", "90%"))
    tab.page.keyboard.press("Escape")
    tab.button("Grades").click()
    table.get_by_text("3 of 3").wait_for()
    tab.page.get_by_role("button", name="From your file").click()
    table.get_by_text("2 of 3").wait_for()
