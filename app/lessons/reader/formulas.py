"""TeX to MathML. Temml does the work, and only what is listed here gets from it to the page."""

import json
import re
import sys
from importlib import import_module
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from ...refusal import Refusal
from .direction import without_controls
from .limits import MAX_FORMULA

TOO_LONG = f"It is longer than {MAX_FORMULA:,} characters, or its macros make it so"
# Whatever runs this Python also runs static/js/worker/typesetter.js: the page's worker, or else Deno.
_HOST = "js" if sys.platform == "emscripten" else "nn_playground.site.typesetter"
_ELEMENT = re.compile(
    "m(ath|row|i|n|o|text|space|frac|sqrt|root|style|padded|phantom|enclose|table|tr|td|sub|sup|subsup"
    "|under|over|underover|multiscripts|prescripts)|none|span"
)
_ATTRIBUTE = re.compile(
    "class|style|display|displaystyle|scriptlevel|math(variant|size|color|background)|accent|accentunder|form"
    "|fence|separator|stretchy|symmetric|largeop|movablelimits|[lr]space|(min|max)size|width|height|depth"
    "|voffset|linethickness|linebreak|notation|columnalign|(column|row)(span|spacing)"
)
_PARTS = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2)
_PARTS |= {"msubsup": 3, "munderover": 3}
_VALUE = re.compile(r"[\w #%.:;+-]*")  # with no brackets, a style cannot name an address
_STYLE = re.compile(
    r"((padding|margin|border|font|math|text|background)[a-z-]*|color|display|width|height|justify-content):.*|"
)
# The usual colours follow the page's theme.
_COLOURS = {
    "#0000ff": "var(--positive)",
    "#ff8000": "color-mix(in srgb, var(--negative) 70%, var(--ink))",
    "#ffa500": "color-mix(in srgb, var(--negative) 70%, var(--ink))",
    "#ff0000": "var(--trouble)",
    "#00ff00": "var(--good)",
    "#808080": "var(--muted)",
    "#000000": "var(--ink)",
    "black": "var(--ink)",
}
_COLOUR = re.compile(f"(?<=color:)({'|'.join(_COLOURS)})", re.IGNORECASE)
_ONLY_DISPLAYED = re.compile(r"\\tag\b|\\begin\{(equation|align|alignat|gather|multline|split)\*?\}")
# TeX would take the rest of the line for a comment, and drop it without a word.
_PER_CENT = re.compile(r"\d ?%|(?<!\\)%[^\n]*\Z")


class Formulas:
    """Those of one lesson, in the order of its text: a macro lasts from its definition to the end."""

    def __init__(self) -> None:
        self._definitions: list[str] = []

    def mathml(self, tex: str, display: bool) -> str:
        """Empty for a formula that only defines macros."""
        if len(tex) > MAX_FORMULA:
            raise Refusal(TOO_LONG)
        if _PER_CENT.search(tex):
            raise Refusal(r"For a per cent sign, write \%")
        tex = re.sub("[\u200b-\u200f\u061c]", "", without_controls(tex))
        display = display or bool(_ONLY_DISPLAYED.search(tex))
        request = json.dumps({"tex": tex, "display": display, "definitions": self._definitions})
        answer = json.loads(import_module(_HOST).typeset(request))
        if "error" in answer:
            reason = re.split(" at position | at end of input", answer["error"])[0].strip(" .")
            reason = re.sub("Unsupported function name: (.*)", r"\1 is not a known command", reason)
            reason = reason.replace("'EOF'", "the end")
            raise Refusal(TOO_LONG if reason.startswith("Too many expansions") else reason[:200])
        if not display and "linebreak=" in answer["mathml"]:  # which browsers ignore
            return self.mathml(tex, True)
        if answer["defines"]:
            self._definitions.append(tex)
        try:
            math = fromstring(answer["mathml"])
            for element in math.iter():
                _admit(element)
            markup = tostring(math, "unicode", short_empty_elements=False)
        except (ParseError, RecursionError, UnicodeError):
            raise Refusal("It holds a control character, or is nested too deeply") from None
        return "" if answer["defines"] and not "".join(math.itertext()).strip() else markup


def _admit(element: Element) -> None:
    element.attrib.pop("id", None)  # of a \label
    if element.get("class") == "tml-eqn":  # Steps are shown one at a time, so each would count from 1.
        del element.attrib["class"]
    if len(element) != _PARTS.get(element.tag, len(element)):
        raise Refusal("Put braces around each index, and around each part of a fraction")
    style = element.get("style", "")
    if not (
        _ELEMENT.fullmatch(element.tag)
        and all(_ATTRIBUTE.fullmatch(name) and _VALUE.fullmatch(value) for name, value in element.items())
        and all(_STYLE.fullmatch(each.strip()) for each in style.split(";"))
    ):
        raise Refusal("It needs a link, a reference or an effect that a lesson cannot have")
    if style:
        element.set("style", _COLOUR.sub(lambda colour: _COLOURS[colour[0].lower()], style))
