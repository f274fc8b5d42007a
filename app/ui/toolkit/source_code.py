"""Python as HTML, with its keywords, strings and comments in colour."""

import re

from markupsafe import Markup

from .markup import joined, tag

_TOKENS = re.compile(
    r"""(?P<string>"{3}.*|"[^"]*"|'(?:\\.|[^'\\])*')|(?P<comment>\#.*)"""
    r"|(?P<keyword>\b(?:and|as|class|def|else|for|from|if|import|in|not|or|return|with)\b)"
)


def coloured(code: str) -> Markup:
    parts: list[object] = []
    end = 0
    for token in _TOKENS.finditer(code):
        parts += [code[end : token.start()], tag("span", token[0], cls=token.lastgroup)]
        end = token.end()
    return joined([*parts, code[end:]])


def code_block(code: str) -> Markup:
    return tag("pre", tag("code", coloured(code.strip())), cls="code")
