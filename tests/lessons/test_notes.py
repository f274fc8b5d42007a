"""Markdown that was written for other programs opens as a lesson."""

import re

import pytest

from benchmarks.fuzz import check_harmless
from nn_playground.jobs import finish
from nn_playground.lessons.reader.file import read
from tests.lessons.own import Author, dropped

HEADER = "---\nformat: 2\ntitle: T\n---\n## S\n"


def plain(markup):
    """A formula stands between ‹ and ›, or between « and » if it is displayed."""

    def formula(found):
        signs = re.sub("<[^>]*>|\u2061", "", found[0])
        return f" «{signs}» " if 'display="block"' in found[0] else f"‹{signs}›"

    return " ".join(re.sub("<[^>]*>", "", re.sub("<math.*?</math>", formula, markup)).split())


def opened(text):
    reading = finish(read("", text))
    assert (reading.mistakes, reading.remarks) == ([], [])
    check_harmless(reading.lesson)
    return reading.lesson


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("$$u$$ goes in, and out comes $$v$$", "‹u› goes in, and out comes ‹v›"),
        ("So\n$$u$$\nholds, as does\n$$\nu\n+ v\n=\n1\n$$\ntoo", "So «u» holds, as does «u+v=1» too"),
        ("So $$\n\\begin{matrix} u \\end{matrix}\n$$ holds", "So «u» holds"),
        ("> $$\n> u\n> $$", "«u»"),
        ("$$ u $$ (eq:one)\n\n$$\nv\n\n$$ {#eq-two}", "«u» «v»"),
        (r"\(u_1 * v_2 * w\), \\( u \\) and \[u\]", "‹u1∗v2∗w›, ‹u› and «u»"),
        ("So\n\\[\nu\n- v\n\\]", "So «u−v»"),
        (r"\(see above\) and \[12\]", "(see above) and [12]"),
        (r"$ u $, $ f(u) $, $ \max u$ and $ u^2 $", "‹u›, ‹f(u)›, ‹maxu› and ‹u2›"),
        (r"4$\times$4, $2\times$3 and 10$^2$", "4‹×›4, ‹2×›3 and 10‹2›"),
        ("It costs $7, so $u$ is $8 or $9.", "It costs $7, so ‹u› is $8 or $9."),
        ("$`u`$ and {math}`v`", "‹u› and ‹v›"),
        ("```math\nu\n```\n```{math}\n:label: one\nv\n```", "«u» «v»"),
        ("\\begin{align}\nu &= 1 \\\\\n\n v &= 2 \\label{v}\n\\end{align}", "«u=1v=2»"),
        ("| $|u|$ | b |\n|-|-|\n| $P(u | v)$ | $|v|$ |\n|$5|$10|", "‹|u|› b ‹P(u|v)› ‹|v|› $5 $10"),
        ("$\\newcommand{\\bu}{\\mathbf{u}}$\n\n\\def\\two{2}\n\n$\\bu^\\two$", "‹𝐮2›"),
        ("a <!-- b --> c\n<!--\n## d\n\n```scene\n-->\n`<!-- e -->`", "a c &lt;!-- e --&gt;"),
    ],
)
@pytest.mark.parametrize("header", [HEADER, ""])
def test_formulas_and_comments_are_found(header, written, shown):
    [step] = opened(header + written).steps
    assert plain(step.intro) == shown


@pytest.mark.parametrize(
    "money",
    ["$5 and $10", "$5-$10", "5$ or 10$", "$ 5 and $ 10", "5 $ or 10 $", "$HOME and $PATH", "US$5/US$6"],
)
def test_money_stays_money(money):
    assert opened(money).steps[0].intro == f"<p>{money}</p>"


@pytest.mark.parametrize(
    ("text", "title", "steps"),
    [
        ("# Week\n### A\na\n#### B\nb\n### C\nc", "Week", {"A": "a B b", "C": "c"}),
        ("# Week\nw\n## A\n### B\nb", "Week", {"Week": "w", "A": "B b"}),
        ("# A\n## B\nb\n# C\nc\n## Empty", "A", {"A": "B b", "C": "c Empty"}),
        ("Week\n===\nA\n---\na", "Week", {"A": "a"}),
        ("Only, words.", "Only words", {"Only words": "Only, words."}),
        ("---\nlayout: post\ntags:\n  - x\n---\n## A\na", "A", {"A": "a"}),
        ("---\ntitle: 'Week: 1'\nformat: html\n---\n## A\na", "Week: 1", {"A": "a"}),
        ('+++\ntitle = "Week"\n+++\n## A\na', "Week", {"A": "a"}),
        ("---\nmath:\n  '\\b': '\\mathbf{#1}'\n---\n## A\n$\\b u$", "A", {"A": "‹𝐮›"}),
        ("## A\n### Predict\nCall it.\n```yaml\nrun: x\n```", "A", {"A": "Predict Call it. run: x"}),
        ("## A\n<a name='a'></a>\n\n<div><i>$u$<br>v</div> <pad>", "A", {"A": "‹u› v &lt;pad&gt;"}),
    ],
)  # fmt: skip
def test_notes_fall_into_steps(text, title, steps):
    lesson = opened(text)
    assert (lesson.title, {step.title: plain(step.intro) for step in lesson.steps}) == (title, steps)


def test_notes_with_too_many_headings_lose_no_text():
    lesson = opened("Start\n" + "".join(f"## Part\ntext{number}\n" for number in range(40)))
    words = re.findall(r"text\d+", "".join(step.intro for step in lesson.steps))
    assert len(lesson.steps) == 30 and words == [f"text{number}" for number in range(40)]


def test_only_predict_try_and_why_are_special():
    text = "## A\n```scene\ngoal: step > 1\n```\n### Note\nn\n### Predict\nq\n- [ ] a\n<!-- c -->\n- [x] b\n"
    [step] = opened(text + "### Try\nt\n### Why\nw\n### More\nm").steps
    assert [plain(each) for each in (step.intro, step.task, step.why)] == ["Note n", "t", "w More m"]
    assert (step.options, step.right, step.goal) == (["a", "b"], 1, "step > 1")


def test_a_mistake_in_a_scene_stops_notes_too():
    reading = finish(read("", "# A\n```scene\ncontrols: widht\n```\na"))
    assert reading.lesson is None and reading.mistakes[0][0] == 3


def test_dropped_notes_open_and_the_editor_lists_apart_what_is_not_shown():
    text = "## A\n$\\oops$ and $u$\n\n<svg><text>1</text></svg>\n"
    assert plain(dropped(text).html("lesson-intro")) == r"\oops and ‹u› &lt;svg&gt;"
    author = Author()
    author.use("editor:new")
    author.type(text)
    listed = author.text("editor-mistakes")
    assert re.fullmatch("✓ No mistakes. Not shown as written.*Line 2 .*oops.*Line 4 .*<svg>.*", listed)
