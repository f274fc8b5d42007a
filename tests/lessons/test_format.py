"""Lesson files: what is read from them, and how mistakes in them are reported."""

import codecs
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fuzz import check_harmless
from nn_playground.jobs import finish
from nn_playground.lessons.goals import MEASURES, Situation, is_met, parse_goal
from nn_playground.lessons.lesson import PARTS, from_json, to_json
from nn_playground.lessons.reader import file
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.reader.header import HEADER_KEYS
from nn_playground.lessons.reader.mistake import Mistake, decoded
from nn_playground.lessons.reader.steps import SCENE_KEYS
from nn_playground.site.course import BUILT_IN, read_course
from nn_playground.site.errors import BuildError
from tests.student import built_in, trained

MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text(encoding="utf-8")
EXAMPLE = MANUAL.partition("````markdown\n")[2].partition("````")[0]


def read(text):
    return read_lesson("mine", decoded(text.encode()))


def intro(prose):
    return read(f"---\nformat: 1\ntitle: T\n---\n## S\n{prose}").steps[0].intro


def test_every_key_is_in_the_manual():
    for name in [*MEASURES, *PARTS, *HEADER_KEYS, *SCENE_KEYS]:
        assert f"`{name}`" in MANUAL


def test_every_step_has_its_claims_tested():
    tests = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("**/test_*.py"))
    tested = {(name, int(number)) for name, number in re.findall(r'learn\("([a-z-]+)", (\d+)\)', tests)}
    lessons = [each for each in built_in().values() if not each.is_exercise]  # test_exercises.py does those
    assert tested == {(lesson.id, n + 1) for lesson in lessons for n in range(len(lesson.steps))}


def test_a_folded_part_holds_prose_and_its_title_stays_text():
    markup = intro("Before.\n::: In $x$ <b>\nA **bold** $y$.\n:::\nAfter.")
    title, inside, after = re.search("<summary>(.*)</summary>(.*)</details>(.*)", markup, re.DOTALL).groups()
    assert "<mi>x</mi>" in title and title.endswith("&lt;b&gt;")
    assert "<strong>bold</strong>" in inside and "<mi>y</mi>" in inside and after == "<p>After.</p>"


def test_finished_needs_an_end():
    with pytest.raises(Mistake, match="needs an end"):
        read(EXAMPLE.replace("&stop=500", "").replace("goal: ", "goal: finished and "))


def test_the_course_survives_its_journey_as_json():
    assert from_json(to_json(built_in().values())) == built_in()


def test_the_manuals_example_is_read_and_is_true():
    [step] = read(EXAMPLE).steps
    assert step.scene == {
        "dataset": "moons",
        "points": "25",
        "noise": "0.3",
        "hidden": "16,16",
        "stop": "500",
    }
    assert (step.controls, step.watch) == (["points", "l2"], ["loss"])
    assert (step.options, step.right) == (["Keep falling", "Fall, then rise"], 1)
    assert "<mi>n</mi>" in step.intro
    start, early, end = (trained(step.settings(), steps) for steps in (0, 5, 500))
    assert len(end.run.network.parameters) == 337
    assert early.test.loss < start.test.loss < end.test.loss
    assert is_met(parse_goal(step.goal), Situation([end]))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: "\n\n" + text.rstrip(),
        lambda text: text.replace("title: Overfitting", 'Title:\t"Overfitting"\n# a comment'),
        lambda text: text.replace("- [ ]", "* []").replace("- [x]", "* [X]").replace("### Why", "### WHY"),
        lambda text: text.replace("hidden=16,16&", "http://localhost/#v=1&hidden=16%2C16\nsettings: "),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("# ", "#\xa0").replace("- [ ] ", "-\xa0[\xa0]\xa0"),
    ],
)
def test_files_read_the_same_however_they_were_saved(saved):
    assert read(saved(EXAMPLE)) == read(EXAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("0.3\n---", "0.3", 1, "no closing line"),
        ("format: 5", "colour: red\nformat: 6", 3, "reads formats 1 to 5"),
        ("format: 5\n", "", 1, "format: 5"),
        ("title: Overfitting", "title:", 3, "needs a line"),
        ("summary:", "sumary:", 4, "Did you mean “summary”"),
        ("summary: A", "title: A", 4, "twice: see line 3"),
        ("summary: A network can learn the noise.", "order: soon", 4, "not a number"),
        ("noise=0.3", "noise=7", 5, "noise: “7” is not a number from 0 to 1"),
        ("## Too few points", "##", 8, "needs a title"),
        ("stop=500", "stpo=500", 11, "Did you mean “stop”"),
        ("### Try", "::: A hint\n\n### Try", 26, "no closing line of :::"),
        ("### Why", "### Why\n::: A hint", 31, "no closing line of :::"),
        ("controls:", "allow: edt\ncontrols:", 12, "Did you mean “edit”"),
        ("stop=500", "stop", 11, "key=value"),
        ("stop=500", "theme=dark", 11, "cannot set theme"),
        ("stop=500", "dataset=table", 11, "no table"),
        ("stop=500", "weights=2-1:1,2,3", 11, "2-16-16-1"),
        ("stop=500", "sweep=width&sweep-values=relu", 11, "does not suit sweep=width"),
        ("stop=500", "sweep=depth&sweep-values=1,9", 11, "does not suit sweep=depth"),
        ("stop=500", "sweep-values=1,2", 11, "does not suit sweep=activation"),
        ("stop=500", "compare=1&versus=weights:2-1:1,2,3", 11, "2-16-16-1"),
        ("stop=500", "dataset=houses&slice=1,5", 11, "4 inputs"),
        ("stop=500", "dataset=xor-gate", 12, "points has no effect"),
        ("stop=500", "dataset=sine", 14, "train-accuracy is not measured"),
        ("points, l2", "points, widht", 12, "“widht” is not a known control. Did you mean “width”?"),
        ("watch: loss", "watch loss", 13, "key: value"),
        ("watch: loss", "watch: depth", 13, "part or control of this step"),
        ("watch: loss", "watch: inspector", 13, "name its tab"),
        ("watch: loss", "run: keep", 13, "no run to keep"),
        ("watch: loss", "trained: -1", 13, "whole number"),
        ("watch: loss", "select: layer 1, unit 17", 13, "no such unit"),
        ("watch: loss", "select: unit 1", 13, "which layer"),
        ("watch: loss", "select: layer 0", 13, "cannot be selected"),
        ("stop=500", "code=x%3D1", 14, "cannot have code"),
        ("100%", "100", 14, "write 95%"),
        ("test-loss > 1", "b.test-loss > 1", 14, "no network B"),
        ("test-loss > 1", "active > 1", 14, "select:"),
        ("test-loss > 1", "__import__('os')", 14, "not a condition"),
        ("### Try\n\nPress **Play**.", "", 14, "needs a “### Try”"),
        ("```scene", "```secne", 10, "```scene"),
        ("```scene", "```", 10, "```scene"),
        ("> 1\n```", "> 1", 10, "no closing"),
        ("This network", "```scene\n```\nThis network", 17, "only one scene"),
        ("What will the **test** loss do?", "", 19, "takes a question"),
        ("- [x]", "- [ ]", 23, "exactly one"),
        ("- [x]", "-", 24, "An answer begins"),
        ("### Try", "### Trie", 14, "needs a “### Try”"),
        ("### Why", "###Why", 30, "needs a space"),
        ("### Why", "### Try", 30, "already"),
        ("The network bends its border around single noisy points.", "", 30, "empty"),
    ],
)
def test_a_mistake_has_a_line_and_a_reason(old, new, line, reason):
    assert old in EXAMPLE
    with pytest.raises(Mistake, match=re.escape(reason)) as caught:
        read(EXAMPLE.replace(old, new).replace("\n", "\r\n"))
    assert caught.value.line == line


def test_all_mistakes_are_found_at_once():
    text = EXAMPLE.replace("summary:", "sumary:").replace("l2", "widht, dpeth").replace("- [x]", "- [ ]")
    text = text.replace("stop=500", "stpo=500&lr=x").replace("test-loss >", "test-los >")
    reading = finish(file.read("", text + "\n## More\n```scene\nwatch: los\ntrained: -1\n```\n$\\oops$"))
    assert [line for line, _ in reading.mistakes] == [4, 11, 11, 12, 12, 14, 23, 36, 37]
    assert [line for line, _ in reading.remarks] == [39]


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("$n = 25$", "more\n$\\alpah$", 18, "\\alpah is not a known command"),
        ("$n = 25$", "$\\frac{1}{2$", 17, "expected '}'"),
        ("$n = 25$", "$\\left( x$", 17, "cannot be shown"),
        ("$n = 25$", "\n\n$$\na \\\\\n\\oops \\\\\nb\n$$\n\n", 19, "\\oops is not a known command"),
        ("$n = 25$", "$a\n+b$ $\\oops$", 18, "\\oops is not a known command"),
        ("$n = 25$", "more\n\\begin{align} a", 18, "shown as text"),
        ("$n = 25$", "$x^2", 17, "shown as text"),
        ("$n = 25$", "<!-- open", 17, "comment is shown"),
        ("Too few points", "$\\oops$", 8, "not a known command"),
        ("title: Overfitting", "title: $\\oops$", 3, "not a known command"),
        ("$n = 25$", "![a](b.png)", 17, "did not come with"),
        ("$n = 25$", "![a](https://example.org/a.png)", 17, "own folder"),
        ("$n = 25$", "![a](//example.org/a.png)", 17, "own folder"),
        ("$n = 25$", "![a](../a.png)", 17, "own folder"),
        ("Fall, then", "\\alpha, then", 24, "shown as text"),
    ],
)
def test_what_cannot_be_shown_is_marked_and_listed_and_the_rest_opens(old, new, line, reason):
    reading = finish(file.read("", EXAMPLE.replace(old, new)))
    [(blamed, remark)] = reading.remarks
    assert blamed == line and reason in remark
    everything = to_json([reading.lesson])
    assert "<mark" in everything and "<img" not in everything and "[x]" not in everything
    assert reading.lesson.steps[0].right == 1


def test_the_built_in_lessons_are_shown_whole(caplog):
    assert read_course() and not caplog.records


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 4), ("utf-16", 1), ("utf-16-le", 1)])
def test_other_encodings_are_refused_by_name(encoding, line):
    with pytest.raises(Mistake, match="UTF-8") as caught:
        read_lesson("mine", decoded(EXAMPLE.replace("the noise", "it’s noise").encode(encoding)))
    assert caught.value.line == line


@pytest.mark.parametrize(
    "prose",
    [
        "<script>alert(1)</script>",
        "a <img src=x onerror=alert(1)> b",
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{&lt;img src=x&gt;}$",
        r"$<script>$ $\operatorname{<img src=x>}$ $x \tag{<script>}$",
        "[x](javascript:alert(1))",
    ],
)
def test_prose_cannot_add_markup(prose):
    assert not re.search(r"<script|<img|<[^>]*href=|<[^m][^>]* style=", intro(prose))
    check_harmless(read(prose))


def test_titles_hold_formulas_and_have_a_plain_form():
    text = EXAMPLE.replace("Overfitting", r"<b> *and* $\eta^2$ for \$5").replace("the noise", "$x_1$")
    lesson = read(text.replace("Too few points", r"*Few* [points](a.html) in $\mathbb{R}$"))
    assert (lesson.title, lesson.summary) == ("<b> *and* η2 for $5", "A network can learn x1.")
    assert re.fullmatch(r"&lt;b&gt; \*and\* <math.*<msup>.*</math> for \$5", lesson.title_html)
    assert "<msub>" in lesson.summary_html
    assert lesson.steps[0].title == "Few points in ℝ"
    assert re.fullmatch("Few points in <math.*</math>", lesson.steps[0].title_html)


def test_tex_in_code_and_paths_is_left_alone():
    assert intro(r"`\alpha` or `` \(x^2\) `` in C:\tmp\pi, \[1\]").endswith(r"C:\tmp\pi, [1]</p>")
    assert intro("`a\n\\alpha`") == "<p><code>a \\alpha</code></p>"


@pytest.mark.parametrize(
    ("prose", "direction"),
    [
        ("ReLU היא פונקציה פשוטה מאוד `relu of the sum of all` $a + b + c + d + e$", "rtl"),
        ("اضغط على الزر **Play** ثم انظر\n### Try\nهنا\n### Why\nلأن", "rtl"),
        ("The Hebrew for network is רשת.", "ltr"),
    ],
)
def test_a_lesson_runs_the_way_of_most_of_its_words(prose, direction):
    assert read(f"---\nformat: 1\ntitle: T\n---\n## S\n{prose}").direction == direction


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("a\u202eb", "a\u202eb\u202c"),
        ("a&#x202e;b", "a\u202eb\u202c"),
        ("a\u2069\u2067\u202eb", "a\u2067\u202eb\u202c\u2069"),
        ("a\u2066C++\u2069b", "a\u2066C++\u2069b"),
    ],
)
def test_a_direction_control_ends_with_the_text_that_holds_it(written, kept):
    [step] = read(EXAMPLE.replace("Too few points", written).replace("Keep falling", written)).steps
    assert step.title_html == step.options[0] == kept
    assert step.title.isascii()


def test_money_is_not_mathematics_and_links_keep_the_page():
    assert intro("From $5 to $10, or \\$x\\$.") == "<p>From $5 to $10, or $x$.</p>"
    assert 'target="_blank"' in intro("[notes](notes.html)")
    assert "target" not in intro("[next](#lesson=xor)")


PIECES = [
    "\n",
    "## ",
    "### Why\n",
    "```",
    "---\n",
    "$",
    "$$",
    "{",
    "}",
    "\\",
    "^",
    "_",
    "- [x] ",
    "  - ",
    "> ",
    ":",
]
PIECES += ["&", "=", "%", "#", "\0", "9" * 30, "run: keep\n", "\\frac", "\\begin{matrix}", "|", "[a]: b\n"]


@settings(max_examples=400, deadline=None)
@given(st.data())
def test_any_damaged_file_is_read_or_refused(data):
    content = EXAMPLE.encode()
    for _ in range(data.draw(st.integers(1, 4))):
        start, gone = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 12))
        new = data.draw(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=4))
        content = content[:start] + new + content[start + gone :]
    try:
        lesson = read_lesson("mine", decoded(content))
    except Mistake as mistake:
        assert 1 <= mistake.line <= len(content.splitlines()) + 1
    else:
        assert from_json(to_json([lesson])) == {"mine": lesson}


def test_a_folder_adds_and_replaces(tmp_path):
    (tmp_path / "XOR.md").write_bytes(codecs.BOM_UTF8 + EXAMPLE.encode())
    (tmp_path / "last.md").write_text(EXAMPLE)
    (tmp_path / "first.md").write_text(EXAMPLE.replace("format: 5", "format: 5\norder: 5"))
    for aside in ("README.md", "._xor.md", "_draft.md", "notes.txt"):
        (tmp_path / aside).write_text("not a lesson")
    course = read_course([BUILT_IN, tmp_path])
    assert [lesson.id for lesson in course] == ["first", *built_in(), "last"]
    assert course[1 + list(built_in()).index("xor")].title == "Overfitting"
    assert [lesson.id for lesson in read_course([tmp_path])] == ["first", "last", "xor"]


def test_a_folder_that_cannot_be_used_says_why(tmp_path):
    with pytest.raises(BuildError, match="not a folder"):
        read_course([tmp_path / "missing"])
    with pytest.raises(BuildError, match="holds no lesson"):
        read_course([tmp_path])
    (tmp_path / "my lesson.md").write_text(EXAMPLE)
    with pytest.raises(BuildError, match="letters, digits and hyphens"):
        read_course([tmp_path])


@pytest.mark.parametrize("command", ["build", "serve"])
def test_a_mistake_stops_the_build(tmp_path, command):
    (tmp_path / "overfit.md").write_text(EXAMPLE.replace("l2", "widht"))
    arguments = [
        sys.executable,
        "-m",
        "nn_playground.site",
        command,
        tmp_path / "site",
        "--lessons",
        tmp_path,
    ]
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert f"{tmp_path / 'overfit.md'}, line 12: “widht” is not a known control." in result.stderr
    assert not (tmp_path / "site").exists()
