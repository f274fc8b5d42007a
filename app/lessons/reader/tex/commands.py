"""The commands that differ only in a character, a size or a name."""

from typing import NamedTuple

from .markup import Kind
from .symbols import Font


def _each(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


FUNCTIONS = _each(
    "arccos arcsin arctan arg cos cosh cot coth csc deg dim exp hom ker lg ln log sec sin sinh tan tanh "
    "arcctg arctg ch cosec cotg ctg cth sh tg th"
)
FUNCTIONS_WITH_LIMITS = _each("det gcd inf lim max min plim Pr sup")

_FONTS = {
    "mathrm mathup rm": "",
    "mathbf bold bf": "BOLD",
    "mathit mathnormal it mit": "ITALIC",
    "boldsymbol bm pmb mathbfit": "BOLD ITALIC",
    "mathbb mathbbm mathds Bbb": "DOUBLE-STRUCK",
    "mathcal mathscr cal scr": "SCRIPT",
    "mathfrak frak": "FRAKTUR",
    "mathsf sf": "SANS-SERIF",
    "mathsfit": "SANS-SERIF ITALIC",
    "mathtt tt": "MONOSPACE",
}
FONTS = {name: Font(words.split()) for names, words in _FONTS.items() for name in _each(names)}
FONT_SWITCHES = _each("rm bf it cal sf tt")  # these take no argument, and last to the end of the group

# The values are styled by prose.css.
TEXTS = dict.fromkeys(_each("text textrm textnormal textup textmd textsf mbox hbox"), "text") | {
    r"\textbf": "text bold",
    r"\textit": "text italic",
    r"\emph": "text italic",
    r"\texttt": "text code",
}
FRAMES = {r"\boxed": "boxed", r"\overline": "overline", r"\underline": "underline", r"\cancel": "cancel"}
SIZES = dict(
    zip(
        _each("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"),
        (50, 70, 80, 90, 100, 120, 144, 173, 207, 249),
        strict=True,
    )
)
COLOURS = ("blue", "orange", "red", "green", "gray")

# The scriptlevel of MathML, and whether fractions and sums are large.
STYLES = {
    r"\displaystyle": (0, True),
    r"\textstyle": (0, False),
    r"\scriptstyle": (1, False),
    r"\scriptscriptstyle": (2, False),
}

ACCENTS = dict(
    zip(_each("hat tilde bar vec dot ddot check breve acute grave mathring"), "ˆ˜¯→˙¨ˇ˘´`˚", strict=True)
)
WIDE_ACCENTS = dict(
    zip(
        _each("widehat widetilde widecheck overrightarrow overleftarrow overleftrightarrow"),
        "\u0302\u0303\u030c→←↔",
        strict=True,
    )
)
BRACES = {r"\overbrace": ("mover", "⏞"), r"\underbrace": ("munder", "⏟")}
BRACES |= {r"\underrightarrow": ("munder", "→"), r"\underleftarrow": ("munder", "←")}
# What stands around the two parts of “a \over b” and its relatives.
STACKS = {r"\over": "", r"\atop": "", r"\choose": "()", r"\brack": "[]", r"\brace": "{}"}
ARROWS = dict(
    zip(
        _each(
            "xrightarrow xleftarrow xleftrightarrow xRightarrow xLeftarrow xLeftrightarrow xmapsto "
            "xlongequal xhookrightarrow xhookleftarrow xrightleftharpoons xtwoheadrightarrow"
        ),
        "→←↔⇒⇐⇔↦=↪↩⇌↠",
        strict=True,
    )
)

_EIGHTEENTHS = {
    ", thinspace": 3,
    ": > medspace": 4,
    "; thickspace": 5,
    "! negthinspace": -3,
    "negmedspace": -4,
    "negthickspace": -5,
    "space nobreakspace": 6,
    "enspace": 9,
    "quad": 18,
    "qquad": 36,
    "nonumber notag allowbreak nobreak relax": 0,
}
SPACES = {name: width / 18 for names, width in _EIGHTEENTHS.items() for name in _each(names)}
SPACES |= dict.fromkeys(("~", "\\ ", "\\\n"), 1 / 3)
EMS_PER_UNIT = {"em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "px": 0.075, "mm": 0.285, "cm": 2.85, "in": 7.2}

KINDS: dict[str, Kind] = {
    r"\mathord": "ordinary",
    r"\mathinner": "ordinary",
    r"\mathop": "operator",
    r"\mathbin": "binary",
    r"\mathrel": "relation",
    r"\mathopen": "open",
    r"\mathclose": "close",
    r"\mathpunct": "punctuation",
}
_SIDES: dict[str, Kind] = {"": "ordinary", "l": "open", "r": "close", "m": "relation"}
BIG = {
    f"\\{name}{side}": (f"{height}em", kind)
    for name, height in (("big", 1.2), ("Big", 1.8), ("bigg", 2.4), ("Bigg", 3))
    for side, kind in _SIDES.items()
}

# Commands that are short for others: how many arguments each takes, and what it stands for.
MACROS = {
    r"\dfrac": (2, r"{\displaystyle\frac{#1}{#2}}"),
    r"\cfrac": (2, r"{\displaystyle\frac{#1}{#2}}"),
    r"\tfrac": (2, r"{\textstyle\frac{#1}{#2}}"),
    r"\binom": (2, r"{#1\choose#2}"),
    r"\dbinom": (2, r"{\displaystyle{#1\choose#2}}"),
    r"\tbinom": (2, r"{\textstyle{#1\choose#2}}"),
    r"\stackrel": (2, r"\mathrel{\overset{#1}{#2}}"),
    r"\substack": (1, r"\begin{subarray}{c}#1\end{subarray}"),
    r"\matrix": (1, r"\begin{matrix}#1\end{matrix}"),
    r"\pmatrix": (1, r"\begin{pmatrix}#1\end{pmatrix}"),
    r"\cases": (1, r"\begin{cases}#1\end{cases}"),
    r"\displaylines": (1, r"\begin{gathered}#1\end{gathered}"),
    r"\cr": (0, r"\\"),
    r"\newline": (0, r"\\"),
    r"\argmax": (0, r"\operatorname*{arg\,max}"),
    r"\argmin": (0, r"\operatorname*{arg\,min}"),
    r"\limsup": (0, r"\operatorname*{lim\,sup}"),
    r"\liminf": (0, r"\operatorname*{lim\,inf}"),
    r"\bmod": (0, r"\mathbin{\operatorname{mod}}"),
    r"\mod": (0, r"\quad\operatorname{mod}"),
    r"\pmod": (1, r"\quad(\operatorname{mod}#1)"),
    r"\pod": (1, r"\quad(#1)"),
    r"\bra": (1, r"\langle#1\rvert"),
    r"\ket": (1, r"\lvert#1\rangle"),
    r"\braket": (1, r"\langle#1\rangle"),
    r"\textcolor": (2, r"{\color{#1}#2}"),
    r"\fbox": (1, r"\boxed{\text{#1}}"),
    r"\mathstrut": (0, r"\vphantom("),
    r"\strut": (0, r"\vphantom{\big(}"),
    r"\mathclap": (1, "{#1}"),
    r"\underbar": (0, r"\underline"),
    r"\dddot": (0, r"\overset{\ldots}"),
    r"\idotsint": (0, r"\int\cdots\int"),
    r"\operatornamewithlimits": (0, r"\operatorname*"),
    r"\eqalign": (1, r"\begin{aligned}#1\end{aligned}"),
    r"\sideset": (3, r"{}#1#3\nolimits#2"),
    r"\skew": (1, ""),
    r"\injlim": (0, r"\operatorname*{inj\,lim}"),
    r"\projlim": (0, r"\operatorname*{proj\,lim}"),
    r"\varliminf": (0, r"\mathop{\underline{\lim}}"),
    r"\varlimsup": (0, r"\mathop{\overline{\lim}}"),
    r"\label": (1, ""),
    r"\TeX": (0, r"\text{TeX}"),
    r"\LaTeX": (0, r"\text{LaTeX}"),
}


class Environment(NamedTuple):
    columns: str  # how each is aligned, repeated as needed. Empty if the formula says so itself.
    look: str = "matrix"  # styled by prose.css
    left: str = ""
    right: str = ""
    style: str = r"\textstyle"


_ALIGNED = Environment("rl", "aligned", style=r"\displaystyle")
_GATHERED = Environment("c", "aligned", style=r"\displaystyle")
ENVIRONMENTS = {
    **dict.fromkeys(("aligned", "align", "split"), _ALIGNED),
    **dict.fromkeys(("gathered", "gather", "equation", "multline"), _GATHERED),
    "eqnarray": Environment("rcl", style=r"\displaystyle"),
    "matrix": Environment("c"),
    "pmatrix": Environment("c", left="(", right=")"),
    "bmatrix": Environment("c", left="[", right="]"),
    "Bmatrix": Environment("c", left="{", right="}"),
    "vmatrix": Environment("c", left="|", right="|"),
    "Vmatrix": Environment("c", left="‖", right="‖"),
    "smallmatrix": Environment("c", style=r"\scriptstyle"),
    "cases": Environment("l", left="{"),
    "dcases": Environment("l", left="{", style=r"\displaystyle"),
    "rcases": Environment("l", right="}"),
    "array": Environment("", "array"),
    "subarray": Environment("", "stack", style=r"\scriptstyle"),
}
