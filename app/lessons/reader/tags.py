"""The HTML in ordinary notes. No tag gets to the page as it was written."""

import html
import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

_KEPT = {"b", "strong", "i", "em", "sub", "sup", "code"}
_LAYOUT = re.compile("a|p|div|span|center|font|small|u|figure|figcaption|details|summary|hr|h[1-6]")
_UNSHOWN = re.compile("svg|script|style|iframe|video|audio|object|canvas|table|math|[ou]l")


def without_html(tokens: Sequence[Token]) -> Iterator[Token]:
    """An element that has no counterpart in Markdown becomes one token of the type `unshown`."""
    opened: list[str] = []
    skipping = ""
    for token in tokens:
        tag = re.match(r"<(/?)(\w+)", token.content.lower()) if token.type == "html_inline" else None
        closes, name = tag.groups() if tag else ("", "")
        if skipping:
            skipping = "" if closes and name == skipping else skipping
        elif name == "br":
            yield Token("hardbreak", "br", 0)
        elif name == "img" and (source := re.search(r"""\ssrc=["']?([^"'>]+)""", token.content)):
            words = re.search(r'\salt="([^"]*)', token.content)
            alt = Token("text", "", 0, content=html.unescape(words[1]) if words else "")
            yield Token("image", "img", 0, attrs={"src": source[1]}, children=[alt])
        elif name in _KEPT and not closes:
            opened.append(name)
            yield Token("tag_open", name, 1)
        elif name in _KEPT:
            if opened[-1:] == [name]:
                yield Token("tag_close", opened.pop(), -1)
        elif _UNSHOWN.fullmatch(name) and not closes:
            skipping = name
            yield Token("unshown", "", 0, content=f"<{name}>")
        elif not _LAYOUT.fullmatch(name):
            yield token
    yield from (Token("tag_close", name, -1) for name in reversed(opened))
