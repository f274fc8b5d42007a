"""Single characters: their commands, their part in a formula, and their bold or script forms."""

import unicodedata
from functools import cache
from html import escape

from latex2mathml.symbols_parser import convert_symbol

from ....refusal import Refusal
from .markup import Atom, Kind, element, sign

Font = frozenset[str]  # words from Unicode's names, such as BOLD. No words means upright.

# Where the library's table has nothing, or differs from what TeX draws.
_CHARACTERS = {
    **{"-": "−", "*": "∗", "'": "′", r"\|": "‖", r"\cdot": "⋅", r"\setminus": "∖", r"\emptyset": "∅"},
    **{r"\epsilon": "ϵ", r"\varepsilon": "ε", r"\phi": "ϕ", r"\varphi": "φ", r"\hbar": "ℏ"},
    **{r"\iff": "⟺", r"\implies": "⟹", r"\bullet": "∙", r"\backslash": "\\", r"\colon": ":"},
    **{r"\sim": "∼", r"\ast": "∗", r"\intop": "∫"},
    **{"\\" + character: character for character in "{}%$&#_"},
}
_SUMS, _INTEGRALS = "∑∏∐⋀⋁⋂⋃⨀⨁⨂⨄⨆", "∫∬∭⨌∮∯∰"
_KINDS: dict[Kind, str] = {
    "ordinary": "|‖/\\.∞∂∇∀∃∄∅¬⊤⊥′″∠△□■√ℓ…⋮⋱⊺◻",
    "binary": "+−±∓×÷⋅·∗⋆∘∙⊙⊕⊖⊗⊘∩∪⊎⊓⊔∧∨∖⋄†‡≀⊞⊠⋉⋊",
    "relation": ":",
    "open": "([{⟨⌊⌈⟦",
    "close": ")]}⟩⌋⌉⟧!?",
    "punctuation": ",;",
    "operator": "⋯",
}
_KIND_OF = {character: kind for kind, characters in _KINDS.items() for character in characters}
_KIND_OF |= {r"\lvert": "open", r"\lVert": "open", r"\rvert": "close", r"\rVert": "close"}
_KIND_OF |= {r"\colon": "punctuation", r"\perp": "relation"}
_DELIMITERS = "()[]{}⟨⟩⌊⌋⌈⌉⟦⟧|‖/\\↑↓↕⇑⇓"
_FONT_WORDS = {"BOLD", "ITALIC", "SCRIPT", "FRAKTUR", "DOUBLE-STRUCK", "SANS-SERIF", "MONOSPACE"}
_HINTS = {
    "%": r"% begins a comment. For the sign itself, write \%",
    "#": r"write \# for the sign #",
    "$": r"write \$ for a dollar sign",
}


def character_of(token: str) -> str | None:
    if token in _CHARACTERS or not token.startswith("\\"):
        return _CHARACTERS.get(token, token)
    code = convert_symbol(token)
    # The table also lists accents, as combining marks, which mean nothing alone.
    return chr(int(code, 16)) if code and unicodedata.category(chr(int(code, 16)))[0] != "M" else None


def delimiter(token: str) -> str:
    character = {"<": "⟨", ">": "⟩", ".": "", r"\mid": "|"}.get(token, character_of(token))
    if not token or character is None or character not in _DELIMITERS:
        raise Refusal(f"{token or 'its end'} is not a bracket")
    return character


def symbol(token: str, font: Font | None, display: bool) -> Atom:
    character = character_of(token)
    if token in _HINTS or character is None or unicodedata.category(character)[0] == "C":
        raise Refusal(
            _HINTS.get(token, f"{token if token.isprintable() else ascii(token)} is not a known command")
        )
    if character in _SUMS + _INTEGRALS:
        return Atom(sign(character, movablelimits="false"), "operator", display and character in _SUMS)
    is_sign = unicodedata.category(character) == "Sm"
    kind = _KIND_OF.get(token) or _KIND_OF.get(character, "relation" if is_sign else "ordinary")
    if kind != "ordinary" or character in _DELIMITERS:
        return Atom(
            sign(character, largeop="false" if character in "⊙⊕⊗" else ""), kind
        )  # or Firefox enlarges them
    if "Α" <= character <= "Ω" or character == "∇":  # TeX leaves these upright
        font = (font or Font()) - {"ITALIC"}
    if font is None or font == {"ITALIC"}:  # A browser slants a lone letter by itself.
        return Atom(element("mi", escape(character)))
    return Atom(element("mi", escape(styled(character, font)), mathvariant="normal"))


def styled(text: str, font: Font | None) -> str:
    """Chromium has no bold or script style for formulas. Unicode has such letters instead."""
    if not font:
        return text
    letters = _styled_letters()
    return "".join(letters.get((each, font)) or letters.get((each, font - {"ITALIC"}), each) for each in text)


@cache
def _styled_letters() -> dict[tuple[str, Font], str]:
    letters = {}
    # Some, such as ℝ, were in Unicode before the rest, and lie among the letterlike symbols.
    for letter in map(chr, [*range(0x2102, 0x2135), *range(0x1D400, 0x1D800)]):
        form, _, plain = unicodedata.decomposition(letter).partition(" ")
        words = unicodedata.name(letter, "").replace("BLACK-LETTER", "FRAKTUR").split()
        if form == "<font>" and (font := Font(_FONT_WORDS.intersection(words))):
            letters[chr(int(plain, 16)), font] = letter
    return letters
