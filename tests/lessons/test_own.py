"""A lesson that is not part of the site: every way in, the editor, and what a stranger's text cannot do."""

import random
import zlib
from base64 import b64encode, urlsafe_b64encode

import pytest

from benchmarks.fuzz import check_harmless
from nn_playground.lessons.own import pack
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.reader.mistake import Mistake
from nn_playground.site.course import read_course
from tests.driver import Driver
from tests.lessons.own import HOMEWORK, PIXEL, Author, did_the_homework, dropped, file, train
from tests.student import built_in

SHOWN = f'<img src="data:image/gif;base64,{b64encode(PIXEL).decode()}" alt="A dot"'
ILLUSTRATED = HOMEWORK.replace("moves the line.", "moves the line. ![A dot](figures/dot.gif)")
LONG = HOMEWORK + "\n" + random.Random(1).randbytes(9000).hex(" ", 4)  # too much for a link


def with_prose(prose):
    return read_lesson("x", f"---\nformat: 2\ntitle: T\n---\n## S\n{prose}")


def by_link(link, **site_files):
    driver = Driver()
    driver.site_files |= site_files
    driver.send("link", link)
    driver.settle()
    return driver


def by_script(text):
    driver = Driver()
    driver.call("load", file("homework.md", text), None, "lesson")
    return driver


@pytest.mark.parametrize(
    "way_in",
    [
        dropped,
        by_script,
        lambda text: by_link(f"lesson-text={pack(text)}"),
        lambda text: by_link("lesson-file=week%201/hw.md", **{"week 1/hw.md": text.encode()}),
    ],
)
def test_it_opens_marked_and_comes_back_after_a_reload_and_by_its_link(way_in):
    driver = way_in(HOMEWORK)
    assert driver.text("lesson-heading") == "AND by hand" and driver.visible("lesson-own")
    driver.send("lesson:go", "1")
    train(driver, 20, hidden="3")
    assert driver.reloaded().call("state") == driver.call("state")
    elsewhere = by_link(driver.call("link"), **driver.site_files)
    assert (elsewhere.text("lesson-heading"), elsewhere.state.settings.hidden) == ("Small circles", (3,))
    driver.send("lesson:leave")
    assert "lesson" not in driver.call("link")


def test_one_that_is_too_long_for_a_link_survives_a_reload_and_is_listed_on_the_next_visit():
    driver = did_the_homework(dropped(LONG))
    assert driver.reloaded().text("lesson-heading") == "Wait"
    assert "Ask for its file" in by_link(driver.call("link")).text("notices")
    driver.reveal("share")
    assert "too large for a link" in driver.text("share-advice")
    driver.saved = None
    later = Driver("", driver)
    later.reveal("lessons")
    later.settle()
    [key] = later.kept_lessons
    later.send("lessons:remove", key)
    assert not later.kept_lessons
    later.send("lessons:bring-back")
    later.send("lessons:open-kept", key)
    later.settle()
    assert later.state.lesson.title == "Homework 1" and later.state.lesson_progress.reached == {0, 1, 2}


def test_a_mended_lesson_keeps_its_progress_and_undo_survives_its_lost_steps():
    driver = did_the_homework()
    dropped(HOMEWORK.partition("## Small")[0].replace("moves", "slides"), driver=driver)
    assert "slides" in driver.text("lesson-intro") and 0 in driver.state.lesson_progress.reached
    driver.call("undo")
    assert driver.text("lesson-heading") == "AND by hand"


def test_a_file_beside_the_site_brings_its_pictures_and_opens_again_with_no_network():
    files = {"../hw/one.md": ILLUSTRATED.encode(), "../hw/figures/dot.gif": PIXEL}
    driver = by_link("lesson-file=../hw/one.md", **files)
    driver.site_files.clear()
    assert SHOWN in driver.html("lesson-intro")
    assert SHOWN in driver.reloaded().html("lesson-intro")


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("lesson-file=gone.md", "could not be downloaded"),
        ("lesson-file=https://example.org/a.md", "on this host"),
        ("lesson-file=//example.org/a.md", "on this host"),
        ("lesson-file=/%5Cexample.org/a.md", "on this host"),
        ("lesson-file=/%09/example.org/a.md", "on this host"),
        (f"lesson-text={pack(HOMEWORK)[:-9]}", "cut short"),
        (f"lesson-text={pack(HOMEWORK.replace('width', 'widht'))}", "line 30"),
        (
            "lesson-text=" + urlsafe_b64encode(zlib.compress(b"\n" * 5 * 10**6, 9)).decode().rstrip("="),
            "3 MB",
        ),
    ],
    ids=range(8),
)
def test_a_bad_link_says_why_and_its_other_settings_open(link, reason):
    driver = by_link(f"{link}&dataset=xor")
    assert reason in driver.text("notices")
    assert (driver.state.lesson, driver.state.settings.dataset) == (None, "xor")
    assert "lesson" not in driver.call("link")


def test_it_cannot_pass_for_a_built_in_lesson():
    forged = HOMEWORK.replace("Homework 1", built_in()["xor"].title)
    assert by_link(f"lesson=xor&lesson-text={pack(forged)}").state.lesson == built_in()["xor"]
    driver = dropped(forged)
    assert driver.visible("lesson-own") and list(driver.state.progress) != ["xor"]
    assert driver.last("post")[0]["lesson"].startswith("own_")


def test_a_host_can_name_a_file_but_never_gets_the_visitors_text():
    driver = dropped()
    assert pack(HOMEWORK) not in str([driver.call(method, from_host=True) for method in ("link", "state")])
    driver.site_files["b.md"] = HOMEWORK.replace("Homework 1", "B").encode()
    driver.call("set", {"lesson-file": "b.md", "lesson-step": 2})
    assert (driver.state.lesson.title, driver.text("lesson-heading")) == ("B", "Small circles")
    driver.call("set", {"lesson": "xor"})
    assert driver.state.settings.lesson_file == "" and not driver.visible("lesson-own")


def test_a_locked_page_takes_no_lesson():
    driver = dropped(driver=Driver("lock=lessons"))
    assert driver.state.lesson is None and "keeps fixed" in driver.text("notices")


@pytest.mark.parametrize(
    "prose",
    [
        pytest.param("a" + "\u0301\u0316" * 45_000, id="accents"),
        "<script>alert(1)</script> <img src=x onerror=alert(1)> <style>*{}</style>",
        "[a](javascript:alert(1)) <javascript:alert(1)> [b](data:text/html,x)",
        "[c](ms-msdt:x) [d](JAVA&#9;SCRIPT:x)",
        '[a](http://example.org "x\\" onmouseover=\\"y") [b](term:bias "\\"><b>")',
        '```x" onclick="y\nz\n```',
        r'$\text{<img src=x>} \operatorname{"><b>}$',
    ],
)
def test_markup_stays_text(prose):
    check_harmless(with_prose(prose))


@pytest.mark.parametrize(
    ("prose", "reason"),
    [
        ("[a](term:wieght)", "Did you mean “weight”"),
        ("word " * 21_000, "100,000 characters"),
        ("a\n\n" * 1600, "3,000 lines"),
        ("|a" * 30 + "\n" + "|-" * 30, "20 columns"),
        (
            r"$\def\a{xxxxxxxxx}\def\b{\a\a\a\a\a\a\a\a}\b\b\b\b\b\b\b\b\b\b\b\b\b\b\b\b\b\b$ " * 200,
            "formulas",
        ),
        ("[a] " * 99 + f"\n\n[a]: http://example.org/{'x' * 9000}", "links"),
        ("![a](p) " * 99 + f"\n\n[p]: data:image/png;base64,{'A' * 200_000}", "too often"),
    ],
    ids=range(7),
)
def test_what_would_hold_up_the_page_is_refused(prose, reason):
    with pytest.raises(Mistake, match=reason):
        with_prose(prose)


def test_pictures_come_from_the_file_the_drop_or_the_folder_and_from_nowhere_else(tmp_path, caplog):
    data = f"data:image/gif;base64,{b64encode(PIXEL).decode()}"
    for prose in (
        f"![A dot]({data})",
        f"![A dot][one]\n\n[one]: <{data}>",
        f"![A dot](a.gif)\n\n[a.gif]: {data}",
    ):
        assert SHOWN in with_prose(prose).steps[0].intro
    assert SHOWN in dropped(ILLUSTRATED, file("dot.gif", PIXEL)).html("lesson-intro")
    (tmp_path / "lessons/figures").mkdir(parents=True)
    (tmp_path / "lessons/one.md").write_text(ILLUSTRATED)
    (tmp_path / "private.gif").write_bytes(PIXEL)
    (tmp_path / "lessons/figures/dot.gif").symlink_to(tmp_path / "private.gif")
    assert "<img" not in read_course([tmp_path / "lessons"])[0].steps[0].intro
    assert "line 13" in caplog.text
    (tmp_path / "private.gif").replace(tmp_path / "lessons/figures/dot.gif")
    assert SHOWN in read_course([tmp_path / "lessons"])[0].steps[0].intro


def test_a_file_with_mistakes_opens_in_the_editor_with_a_line_for_each_and_costs_no_run():
    author = Author()
    train(author, 7)
    author.use("editor:files", file("h.md", HOMEWORK.replace("lr=0", "lr=x").replace("width", "widht")), [])
    assert author.last("open") == ["editor"] and author.state.experiment.step == 7
    assert [line for line, _ in author.state.draft.reading.mistakes] == [9, 30]
    assert "Line 30 “widht” is not a known control" in author.text("editor-mistakes")
    author.use("editor:try")
    assert author.text("editor-message") == "Mend the mistakes first."
    author.type(HOMEWORK, 33)
    assert author.text("editor-preview") == "Small circles Try Use few units."
    assert by_link(author.text("editor-link")).state.lesson.title == "Homework 1"
    author.use("editor:try")
    assert author.text("lesson-heading") == "Small circles"


def test_every_draft_is_kept_even_with_mistakes_and_no_other_lesson_displaces_it():
    author = Author()
    for text in (HOMEWORK, "half a thought \ud83d"):
        author.use("editor:new")
        assert "No mistakes" in author.text("editor-mistakes")
        author.type(text)
    dropped(HOMEWORK.replace("moves", "slides"), driver=author)
    kept = [(each["title"], each["text"]) for each in author.kept_lessons.values() if each["is_draft"]]
    assert kept == [("Homework 1", HOMEWORK), ("half a thought", "half a thought ?")]


@pytest.mark.parametrize(
    "link",
    [
        "dataset=spirals&classes=3&hidden=3,2&compare=1&versus=lr:0.1&tab=unit&theme=dark&lock=lr",
        "dataset=curve&target=x%2B1&activation=custom&formula=where(z>0,z,0)&controls=lr,width",
        "dataset=and-gate&hidden=&weights=2-1:1,1,-1.5&cut=2-1:0",
        "",
    ],
)
@pytest.mark.parametrize("body", ["## One\n\nWords.\n", "## One\n```scene\n```\nWords.\n## Two\nMore.\n"])
def test_an_inserted_scene_gives_back_the_network_on_screen(link, body):
    author = Author(link)
    train(author, 6)
    author.select(layer=0, unit=0, array="biases", point=2)
    before, selection = author.call("state"), author.state.selection
    author.use("editor:new")
    author.type(f"---\nformat: 2\ntitle: T\nsettings: dataset=xor&l2=0.1\n---\n{body}", 7)
    author.use("editor:scene")
    author.use("editor:try")
    after = author.call("state")
    assert author.state.lesson and (after["layers"], after["step"]) == (before["layers"], 6)
    assert author.state.selection == selection and after["settings"]["tab"] == before["settings"]["tab"]


def test_a_picture_that_is_added_travels_in_the_saved_file():
    author = Author()
    author.use("editor:new")
    author.type(ILLUSTRATED)
    author.use("editor:pictures", [file("dot.gif", PIXEL)])
    author.use("editor:save")
    name, _, text = author.last("download")
    assert name == "homework-1.md" and "base64" not in author.box
    assert SHOWN in dropped(text).html("lesson-intro")
