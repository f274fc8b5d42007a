"""TeX to MathML: the structure that comes out, and what is refused."""

import re
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nn_playground.lessons.reader.mistake import Mistake
from nn_playground.lessons.reader.tex import commands
from nn_playground.lessons.reader.tex.parser import mathml
from tests.lessons.lecture import FORMULAS

# The elements of MathML Core that take a fixed number of children, and the others in use.
PARTS = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2)
PARTS |= {"msubsup": 3, "munderover": 3, **dict.fromkeys(["mi", "mn", "mo", "mtext", "mspace"], 0)}
CONTAINERS = {"math", "mrow", "msqrt", "mstyle", "mpadded", "mphantom", "mtable", "mtr", "mtd"}


def outline(tex, block=True):
    """The structure without plain rows and spaces: `a^2` gives `msup(a 2)`."""

    def of(node):
        inside = " ".join(filter(None, map(of, node)))
        if node.tag in ("math", "mrow", "mstyle") and "data-tex" not in node.attrib:
            return f"[{inside}]" if sum(bool(of(child)) for child in node) > 1 else inside
        if PARTS.get(node.tag) == 0:
            return node.text or ""
        return f"{node.get('data-tex', node.tag)}({inside})"

    return of(fromstring(mathml(tex, block, 1)))


def assert_is_mathml_core(markup):
    for node in fromstring(markup).iter():
        assert node.tag in CONTAINERS or len(node) == PARTS[node.tag]
        assert node.get("mathvariant", "normal") == "normal"


@pytest.mark.parametrize("tex", FORMULAS)
def test_lecture_tex_becomes_mathml_core(tex):
    markup = mathml(tex, True, 1)
    assert_is_mathml_core(markup)
    assert not re.search(r"\\|&amp;", markup)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"x^2_i", "msubsup(x i 2)"),
        (r"x^23", "[msup(x 2) 3]"),
        (r"\frac12", "mfrac(1 2)"),
        (r"{a + 1 \over 2.5}", "mfrac([a + 1] 2.5)"),
        (r"\sqrt[3]x", "mroot(x 3)"),
        (r"\root 3 \of x", "mroot(x 3)"),
        (r"\genfrac(]{0pt}{1}{a}{b} \verb|a_<|", "[[( mfrac(a b) ]] a_<]"),
        (r"f'_k", "msub([f ′] k)"),
        (r"\mathbf{x1}\boldsymbol{x\theta\Sigma}", "[[𝐱 𝟏] [𝒙 𝜽 𝚺]]"),
        (r"\mathbb R \mathbb E \mathcal L \mathcal N \mathfrak R \bm{\mathcal X}", "[ℝ 𝔼 ℒ 𝒩 ℜ 𝓧]"),
        (r"{\bf a} b", "[𝐚 b]"),
        (r"\arg\max_k", "munder(arg\u2009max k)"),
        (r"\operatorname*{argmin}_k \operatorname{tr}_k", "[munder(argmin k) msub(tr k)]"),
        (r"\sum_i^n \int_0^1 \sum\nolimits_i", "[munderover(∑ i n) msubsup(∫ 0 1) msub(∑ i)]"),
        (r"\hat y_i", "msub(mover(y ˆ) i)"),
        (r"\underbrace{a}_{b}", "munder(munder(a ⏟) b)"),
        (r"\boxed{a}", "boxed(a)"),
        (r"\not= \not\in", "[≠ ∉]"),
        (r"\text{if $x$ is 5\%}", "[if\xa0 x \xa0is\xa05%]"),
        ("a % a remark\n+ b", "[a + b]"),
        (r"\newcommand{\sq}[1]{#1^2} \sq x \def\L{y} \L", "[msup(x 2) y]"),
        (
            r"\begin{aligned} a &= 1 \\[2pt] bb &= 22 \\ \end{aligned}",
            "aligned(mtr(r(a) l([= 1])) mtr(r([b b]) l([= 22])))",
        ),
        (r"\begin{cases} a & b \end{cases}", "[{ matrix(mtr(l(a) l(b)))]"),
        (r"\begin{array}{r|c} \hline a & b \end{array}", "array(rule-above(r rule-right(a) c(b)))"),
    ],
)
def test_a_formula_has_the_structure_that_tex_gives_it(tex, expected):
    assert outline(tex) == expected


def test_limits_go_beside_a_sum_in_a_line_of_text():
    assert outline(r"\sum_i \max_k \sum\limits_i", block=False) == "[msub(∑ i) msub(max k) munder(∑ i)]"


@pytest.mark.parametrize(
    ("tex", "spaced"),
    [
        (r"\ln p", "ln p"),
        (r"2\ln(p)", "2 ln(p)"),
        ("a=-b-c", "a = −b − c"),
        ("f(-x,y):=|x|/2", "f(−x, y) := |x|/2"),
        ("x_{i=1}", "xi=1"),
    ],
)
def test_signs_are_spaced_as_in_tex(tex, spaced):
    assert re.sub("<[^>]*>", "", mathml(tex, False, 1).replace("</mspace>", " ")) == spaced


@pytest.mark.parametrize(
    ("tex", "reason"),
    [
        (r"\href{a}{b}", r"\href is not a known command"),
        (r"\begin{tikzpicture} \end{tikzpicture}", "not a known environment"),
        (r"\begin{matrix} a \end{cases}", "must end with"),
        (r"\begin{matrix} a", "never closed"),
        (r"\begin{array}{p{1cm}} a \end{array}", "l, c or r"),
        ("a &= b", "belongs in an environment"),
        ("a}", "braces"),
        (r"\frac{1}", "lacks a part"),
        ("x^", "lacks a part"),
        ("x^a^b", "twice"),
        (r"\left x \right)", "not a bracket"),
        (r"x \right)", r"has no \left"),
        ("95% of", r"write \%"),
        ("95%\n", r"write \%"),
        (r"\text{\alpha}", "cannot stand inside"),
        (r"\color{teal} x", "the colours are"),
        (r"\hspace{far}", "needs a length"),
        ("a\u202eb", r"\u202e"),
        (r"\def\a{\a}\a", "longer than"),
        ("{" * 2000, "nested too deeply"),
    ],
)
def test_anything_else_is_refused(tex, reason):
    with pytest.raises(Mistake, match=re.escape(reason)):
        mathml(tex, True, 1)


@pytest.mark.parametrize("name", sorted(commands.MACROS.keys() - {r"\textcolor"}))
def test_every_shorthand_expands_to_known_commands(name):
    assert_is_mathml_core(mathml(name + "{a}{b}{c}", True, 1))


TOKENS = sorted(
    {token for tex in FORMULAS for token in re.findall(r"\\begin\{\w+\}|\\end\{\w+\}|\\\w+|\\?.", tex)}
)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(TOKENS) | st.sampled_from("{}^_x"), max_size=8))
def test_any_formula_is_refused_or_well_formed(tokens):
    try:
        markup = mathml(" ".join(tokens), True, 7)
    except Mistake as mistake:
        assert mistake.line == 7
    else:
        assert_is_mathml_core(markup)
