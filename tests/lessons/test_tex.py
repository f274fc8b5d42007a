"""TeX to MathML: the structure that comes out, and what is refused."""

import json
import re
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nn_playground.lessons.reader.formulas import Formulas
from nn_playground.refusal import Refusal
from nn_playground.site import typesetter
from tests.lessons.lecture import FORMULAS

# The elements of MathML Core that take a fixed number of children, and the others in use.
PARTS = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2)
PARTS |= {"msubsup": 3, "munderover": 3, **dict.fromkeys(["mi", "mn", "mo", "mtext", "mspace"], 0)}
CONTAINERS = {"math", "mrow", "msqrt", "mstyle", "mpadded", "mphantom", "mtable", "mtr", "mtd", "menclose"}


def mathml(tex, block=True):
    return Formulas().mathml(tex, block)


def outline(tex, block=True):
    """The structure without plain rows and spaces: `a^2` gives `msup(a 2)`."""

    def of(node):
        inside = " ".join(filter(None, map(of, node)))
        if node.tag in ("math", "mrow", "mstyle"):
            return f"[{inside}]" if sum(bool(of(child)) for child in node) > 1 else inside
        if PARTS.get(node.tag) == 0:
            return (node.text or "").strip("\u2061").replace("\ufe00", "")
        return f"{node.tag}({inside})"

    return of(fromstring(mathml(tex, block)))


def assert_is_mathml_core(markup):
    for node in fromstring(markup).iter():
        assert node.tag in CONTAINERS or len(node) == PARTS[node.tag] or PARTS[node.tag] == 0
        assert node.get("mathvariant", "normal") == "normal"


@pytest.mark.parametrize("tex", FORMULAS)
def test_lecture_tex_becomes_mathml_core(tex):
    markup = mathml(tex)
    assert_is_mathml_core(markup)
    assert not re.search(r"\\|&amp;", markup)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"x^2_i", "msubsup(x i 2)"),
        (r"x_\min", "msub(x min)"),
        (r"x^23", "[msup(x 2) 3]"),
        (r"\frac12", "mfrac(1 2)"),
        (r"{a + 1 \over 2.5}", "mfrac([a + 1] 2.5)"),
        (r"\sqrt[3]x", "mroot(x 3)"),
        (r"\mathbf{x}\boldsymbol{\theta}", "[𝐱 𝜽]"),
        (r"\mathbb R \mathbbm 1 \mathcal L \mathfrak R", "[ℝ 𝟙 ℒ ℜ]"),
        (r"\operatorname*{argmin}_k", "munder(argmin k)"),
        (r"\sum_i^n \int_0^1", "[munderover(∑ i n) msubsup(∫ 0 1)]"),
        (r"\hat y_i", "msub(mover(y ˆ) i)"),
        (r"\underbrace{a}_{b}", "munder(munder(a ⏟) b)"),
        (r"\text{5\% of a\_b}", "5%\xa0of\xa0a_b"),
        ("a % a remark\n+ b", "[a + b]"),
        (r"\newcommand{\sq}[1]{#1^2} \sq x \def\L{y} \L", "[msup(x 2) y]"),
        (
            r"\begin{aligned} a &= 1 \\[2pt] b &= 22 \\ \end{aligned}",
            "mtable(mtr(mtd(a) mtd([= 1])) mtr(mtd(b) mtd([= 22])))",
        ),
        (r"\begin{eqnarray} a &=& b \end{eqnarray}", "mtable(mtr(mtd(a) mtd(=) mtd(b)))"),
        (r"\begin{cases} a & b \end{cases}", "[{ mtable(mtr(mtd(a) mtd(b)))]"),
    ],
)
def test_a_formula_has_the_structure_that_tex_gives_it(tex, expected):
    assert outline(tex) == expected


def test_limits_go_beside_a_sum_in_a_line_of_text():
    assert outline(r"\sum_i \sum\limits_i", block=False) == "[msub(∑ i) munder(∑ i)]"


def test_macros_last_through_their_own_lesson_only():
    one, other = Formulas(), Formulas()
    assert one.mathml(r"\newcommand{\R}{q} \DeclareMathOperator{\sgn}{sign} \def\p#1{(#1)}", False) == ""
    for _ in range(2):
        assert "ℝ" in other.mathml(r"\R", False)
        assert re.sub(r"<[^>]*>|\u2061", "", one.mathml(r"\sgn\p\R", False)) == "sign(q)"


def test_the_usual_colours_follow_the_theme():
    assert "color:var(--positive)" in mathml(r"\textcolor{blue}{a}")


@pytest.mark.parametrize(
    ("tex", "reason"),
    [
        (r"\href{a}{b}", r"\href is not a known command"),
        (r"\eqref{a}", "a reference"),
        (r"\begin{tikzpicture} \end{tikzpicture}", "No such environment"),
        (r"\begin{matrix} a \end{cases}", "Mismatch"),
        (r"\begin{matrix} a", "Expected"),
        ("a &= b", "got '&'"),
        ("a}", "got '}'"),
        (r"\frac{1}", "end of input"),
        (r"x^\operatorname T", "Put braces"),
        ("x^a^b", "Double superscript"),
        (r"x \right)", r"\right"),
        ("95% of", r"write \%"),
        ("95%\n", r"write \%"),
        (r"\newcommand{\a}[1][x]{#1}", "optional"),
        (r"\char0", "control character"),
        (r"\def\a{\a}\a", "longer than"),
        (r"\def\a#1{\a{#1#1}}\a x", "longer than"),
        ("x" * 5001, "longer than"),
        ("{" * 2400 + "}" * 2400, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_anything_else_is_refused(tex, reason):
    with pytest.raises(Refusal, match=re.escape(reason)):
        mathml(tex)


def test_a_count_of_columns_cannot_fill_the_memory():
    assert outline(r"\begin{alignedat}{999999999} a \end{alignedat}") == "mtable(mtr(mtd(a)))"


@pytest.mark.parametrize(
    "inside",
    ["<script/>", "<mi onclick='x'/>", "<mi style='background:url(x)'/>", "<mi style='position:fixed'/>"],
)
def test_only_listed_markup_gets_from_the_library_to_the_page(inside, monkeypatch):
    answer = json.dumps({"mathml": f"<math>{inside}</math>", "defines": False})
    monkeypatch.setattr(typesetter, "typeset", lambda _: answer)
    with pytest.raises(Refusal, match="cannot have"):
        mathml("x")


TOKENS = sorted(
    {token for tex in FORMULAS for token in re.findall(r"\\begin\{\w+\}|\\end\{\w+\}|\\\w+|\\?.", tex)}
)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(TOKENS) | st.sampled_from("{}^_x"), max_size=8))
def test_any_formula_is_refused_or_well_formed(tokens):
    try:
        markup = mathml(" ".join(tokens))
    except Refusal as reason:
        assert str(reason)
    else:
        assert_is_mathml_core(markup)
