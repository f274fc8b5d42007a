"""Pieces of MathML, and the space between them. Browsers disagree about that, so it is written out."""

from collections.abc import Sequence
from html import escape
from typing import Literal, NamedTuple

# TeX's classes. An "operator" is a named function or a large sign such as the sum.
Kind = Literal["ordinary", "operator", "binary", "relation", "open", "close", "punctuation", "space"]


class Atom(NamedTuple):
    markup: str  # one element
    kind: Kind = "ordinary"
    limits: bool = False  # whether its scripts go above and below it


def element(tag: str, *children: str, **attributes: str) -> str:
    """The children are markup already. An empty attribute is left out."""
    written = "".join(
        f' {name.replace("_", "-")}="{escape(value)}"' for name, value in attributes.items() if value
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>"


def sign(character: str, stretchy: bool = False, **attributes: str) -> str:
    stretches = str(stretchy).lower()
    return element("mo", escape(character), lspace="0", rspace="0", stretchy=stretches, **attributes)


def space(ems: float) -> str:
    # A negative width means nothing in MathML Core.
    return (
        element("mspace", width=f"{ems:.3f}em")
        if ems >= 0
        else element("mspace", style=f"margin-left:{ems:.3f}em")
    )


def fenced(left: str, inside: str, right: str) -> str:
    """Between brackets that grow with it. Either may be empty."""
    opening, closing = (
        sign(character, stretchy=True, symmetric="true", form=form) if character else ""
        for character, form in ((left, "prefix"), (right, "postfix"))
    )
    return element("mrow", opening, inside, closing)


def row(atoms: Sequence[Atom], in_script: bool) -> str:
    parts: list[str] = []
    before: Kind | None = None
    for index, (markup, kind, _) in enumerate(atoms):
        if kind == "binary" and not _stands_between(before, atoms[index + 1 :]):
            kind = "ordinary"  # as the minus of “x = -1”
        if kind != "space":
            if before and (gap := _gap(before, kind, in_script)):
                parts.append(space(gap / 18))
            before = kind
        parts.append(markup)
    return element("mrow", *parts)


def _stands_between(before: Kind | None, rest: Sequence[Atom]) -> bool:
    after = next((atom.kind for atom in rest if atom.kind != "space"), None)
    return before in ("ordinary", "close") and after in ("ordinary", "operator", "open", "binary")


def _gap(left: Kind, right: Kind, in_script: bool) -> int:
    """In eighteenths of an em."""
    if left == "open" or right in ("close", "punctuation"):
        return 0
    if left == "punctuation":
        return 0 if in_script else 3
    if "relation" in (left, right):
        return 0 if in_script or left == right else 5
    if "binary" in (left, right):
        return 0 if in_script else 4
    return 3 if "operator" in (left, right) and right != "open" else 0
