"""SCORM packages, and what the page reports from one. tests/full/test_scorm.py runs one in a browser."""

import io
import json
import re
import zipfile
from base64 import b64decode
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_playground.lessons.scorm.record import DATA, MOST_STEPS, PLACE, SCORE, STATUS, Standing, to_report
from nn_playground.lessons.student import seed_of
from nn_playground.site import scorm
from nn_playground.site.course import BUILT_IN, read_course
from nn_playground.site.errors import BuildError
from tests.driver import Driver
from tests.lessons.own import Author, hand_in, train
from tests.lessons.packaged import WEEK_1


def small_site():
    """With the same kinds of file as a real one."""
    files = {"licences.txt": b"MIT", "tables/birds.csv": b"a,b"}

    def asset(name):
        stem, ending = name.split(".")
        path = f"assets/{stem}.{sha256(name.encode()).hexdigest()[:12]}.{ending}"
        files[path] = name.encode()
        return path

    images = {
        name: {"url": asset(f"{name}.bin")} for name in ("mnist", "mnist-all", "fashion", "fashion-all")
    }
    python = {"extras": {"lessons": {"url": asset("lessons.bin")}}, "images": images}
    python |= {"launcher": asset("launch.js"), "tables": ["tables/birds.csv"]}
    manifest = f'<script id="manifest" type="application/json">{json.dumps({"python": python})}</script>'
    return files | {"index.html": f'{manifest}<button data-file="{asset("nnlib.zip")}">'.encode()}


def author_of(text):
    author = Author()
    author.site_files |= small_site()
    author.use("editor:new")
    author.type(text)
    author.reveal("scorm")
    return author


def saved(text, what):
    author = author_of(text)
    author.use("scorm:save", what)
    return b64decode(author.last("download")[2]["base64"])


def members(package):
    archive = zipfile.ZipFile(io.BytesIO(package))
    return {re.sub(r"\.[0-9a-f]{12}", "", name): archive.read(name) for name in archive.namelist()}


def contents_of(package):
    return json.loads(
        re.search(rb'type="application/json">(.*?)</script>', members(package)["launch.html"])[1]
    )


class InCourse(Driver):
    """`kept` is what the course system has of the student."""

    def __init__(self, kept, text=WEEK_1, lesson="", student="s-17", earlier=None):
        self.kept, self.launch, self.is_down = (
            kept,
            {"text": text, "lesson": lesson, "student": student},
            False,
        )
        super().__init__(earlier=earlier, in_course=True)
        self.settle()

    def _answer(self, question, argument):
        if question != "course":
            return super()._answer(question, argument)
        order, values = argument
        if order == "write" and self.is_down:
            self.is_down, self.complained = False, True
            return False
        self.kept |= values or {}
        return {"launch": self.launch, "read": dict(self.kept)}.get(order, True)

    def answer(self, text):
        self.send("lesson:go", "0")
        self.send("questions:type", "0", "0", text)
        self.send("questions:check", "0", "0")
        self.settle()

    def reach_the_goal(self):
        self.send("lesson:go", "1")
        train(self, 1)


@pytest.mark.parametrize(("what", "lesson"), [("lesson", "week.md"), ("copy", "week.md"), ("course", "")])
def test_the_editor_and_the_command_line_make_the_same_package(what, lesson, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(scorm, "assemble", lambda folders: small_site())
    (tmp_path / "week.md").write_text(WEEK_1, encoding="utf-8")
    scorm.write_package(tmp_path / "week.zip", [BUILT_IN], lesson, what == "copy")
    assert (tmp_path / "week.zip").read_bytes() == saved(WEEK_1, what)
    assert ("suits practice" in capsys.readouterr().out) == (what != "copy")


def test_a_package_holds_what_its_lesson_needs_and_no_zip_file():
    files = members(saved(WEEK_1, "lesson"))
    top = {"imsmanifest.xml", "index.html", "launch.html", "licences.txt", "tables/birds.csv"}
    assert files.keys() == top | {"assets/launch.js", "assets/nnlib.bin"}
    assert b".zip" not in files["index.html"]


@pytest.mark.parametrize(
    ("controls", "sets"),
    [("lr", {"mnist"}), ("images", {"mnist", "mnist-all"}), ("dataset", {"mnist", "fashion"})],
)
def test_it_holds_the_images_that_a_step_uses_or_offers(controls, sets):
    scene = f"settings: dataset=mnist&images=300&hidden=\ncontrols: {controls}"
    text = f"## Digits\n\n```scene\n{scene}\n```\n\nLook.\n"
    names = {name[7:-4] for name in members(saved(text, "lesson")) if "mnist" in name or "fashion" in name}
    assert names == sets


def test_the_students_copy_has_no_key_in_it_and_reports_only_a_status():
    package = saved(WEEK_1, "copy")
    assert not [name for name, content in members(package).items() if re.search(b"secret|: 17", content)]
    student = InCourse(kept := {}, contents_of(package)["text"])
    student.reach_the_goal()
    assert SCORE not in kept and kept[STATUS] == "incomplete" and "Hand in" in student.text("notices")


def test_a_lessons_text_cannot_end_the_script_that_holds_it():
    text = WEEK_1 + "\n`</script><!--`\n"
    assert contents_of(saved(text, "lesson"))["text"] == text


@pytest.mark.parametrize(
    ("content", "said"), [(b"", "could not be downloaded"), (b"Log in", "arrived damaged")]
)
def test_no_package_is_made_of_a_file_that_did_not_arrive_whole(content, said):
    author = author_of(WEEK_1)
    author.site_files[next(name for name in author.site_files if "nnlib" in name)] = content
    author.use("scorm:save", "lesson")
    assert said in author.text("scorm-failure") and "download" not in [each[0] for each in author.commands]


@pytest.mark.parametrize(
    ("target", "lesson", "as_copy", "said"),
    [("a.md", "", False, "end in .zip"), ("a.zip", "xro", False, "xor"), ("a.zip", "xor", True, "goes with")],
)
def test_the_command_line_refuses_before_it_builds(tmp_path, target, lesson, as_copy, said):
    with pytest.raises(BuildError, match=said):
        scorm.write_package(tmp_path / target, [BUILT_IN], lesson, as_copy)


def test_the_course_systems_id_gives_the_seed_and_is_handed_in():
    student = InCourse({})
    assert student.state.settings.seed == seed_of("s-17")
    assert '"s-17"' in hand_in(student)


def test_points_from_two_computers_add_up():
    first = InCourse(kept := {})
    assert (kept[SCORE], kept["cmi.core.score.max"], kept[STATUS]) == ("0", "100", "incomplete")
    first.reach_the_goal()
    assert kept[SCORE] == "25" and "25%" in first.text("notices")

    second = InCourse(kept)
    assert kept[SCORE] == "25" and second.state.step_index == 1
    assert "done this step before" in second.text("notices")
    second.answer("17")
    assert kept[SCORE] == "75" and "done this step before" not in second.text("notices")
    first.answer("16")
    assert kept[SCORE] == "75"


def test_a_corrected_package_keeps_the_points_of_a_step_that_has_moved():
    InCourse(kept := {}).reach_the_goal()
    InCourse(kept, WEEK_1.replace("## Count", "## Welcome\n\nHello.\n\n## Sums")).send("lesson:go", "1")
    kept.pop(SCORE)
    InCourse(kept, WEEK_1.replace("## Count", "## Welcome\n\nHello.\n\n## Sums"))
    assert kept[SCORE] == "25"


def test_a_lesson_with_no_points_is_scored_by_its_steps():
    student = InCourse(kept := {}, "## One\n\nRead.\n\n## Two\n\nRead on.\n")
    assert (kept[SCORE], kept[STATUS]) == ("50", "incomplete")
    student.send("lesson:go", "1")
    student.settle()
    assert (kept[SCORE], kept[STATUS]) == ("100", "completed")


def test_a_report_that_fails_is_sent_again():
    student = InCourse(kept := {})
    student.is_down = True
    student.answer("17")
    assert student.complained and kept[SCORE] == "50" and "not received" not in student.text("notices")


def test_with_no_course_system_the_lesson_opens_and_says_so():
    student = InCourse(kept := {}, student="")
    assert student.state.lesson and "not reported" in student.text("notices") and not kept


def test_the_whole_course_opens_its_list_and_fits_in_the_suspend_data():
    student = InCourse(kept := {}, text="")
    assert student.last("open") == ["lessons"]
    student.send("lesson:open", "xor", "2")
    student.settle()
    assert kept[PLACE] == "xor.2" and InCourse(kept, text="").state.settings.lesson == "xor"
    assert sum(len(lesson.steps) for lesson in read_course()) <= MOST_STEPS


@given(st.integers(1, 700), st.lists(st.randoms(use_true_random=True), min_size=2, max_size=3), st.text())
def test_the_score_never_drops_and_the_data_always_fits(steps, computers, found):
    kept, last = {DATA: found, SCORE: ""}, 0.0
    for computer in computers:
        standings = [Standing(f"{at:05}", 3, computer.randint(0, 3) / 3, True) for at in range(steps)]
        kept |= to_report(standings, kept, has_score=True)
        own = 100 * sum(each.share for each in standings) / steps
        assert len(kept[DATA]) <= 4096 and max(last, own - 0.06) <= float(kept[SCORE]) <= 100
        last = float(kept[SCORE])
