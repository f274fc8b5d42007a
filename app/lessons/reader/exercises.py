"""The blocks with which a step asks for code. None of that code is run, or even parsed, here."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from ...code.exercise import KNOWN, MAX_SOURCE, Exercise
from ...code.program import Design
from ...refusal import quoted
from ..attempt import MAX_HINTS
from .fields import Field, Fields, one_of
from .mistake import Findings, Mistake
from .prose import render

BLOCKS = ("exercise", "starter", "solution", "inputs")
KEYS = ("write", "uses", "forbid", "download")
_MOST_NAMES = 20
_NAME = r"[A-Za-z]\w{0,59}"


def take_blocks(tokens: Sequence[Token], version: int) -> tuple[dict[str, Field], list[Token]]:
    """Each block's text and first line, and the other tokens. Before format 4, these blocks are listings."""
    blocks: dict[str, Field] = {}
    rest = []
    for token in tokens:
        name = token.info.strip().lower()
        if version < 4 or token.type != "fence" or name not in BLOCKS or not token.map:
            rest.append(token)
            continue
        line = token.map[0] + 1
        if name in blocks:
            raise Mistake(line, f"This step has a ```{name} block already. Begin a new step with ##.")
        if "\n```" in token.content:
            raise Mistake(line, "This block has no closing line of ```.")
        if len(token.content) > MAX_SOURCE:
            raise Mistake(line, f"A block of code has at most {MAX_SOURCE:,} characters.")
        blocks[name] = Field(token.content.replace("\xa0", " "), line)
    if blocks and "exercise" not in blocks:
        raise Mistake(min(each.line for each in blocks.values()), "This block needs an ```exercise block.")
    return blocks, rest


def read_exercise(blocks: dict[str, Field], design: Design, hints: list[str], findings: Findings) -> Exercise:
    text, line = blocks["exercise"]
    count = len(findings.mistakes)
    fields = Fields(text.split("\n"), line + 1, KEYS, findings)
    functions = _names(fields["write"], _NAME, "the name of a function")
    if not functions and len(findings.mistakes) == count:
        raise Mistake(line, "Say which function the student writes, as in “write: activation”.")
    if "starter" not in blocks:
        raise Mistake(
            line, "An exercise needs a ```starter block, with the code that the student begins with."
        )
    own = [name for name in functions if name not in KNOWN]
    if own and not blocks.keys() >= {"solution", "inputs"}:
        reason = f"The program has no function {own[0]}, so this needs a ```solution and an ```inputs block."
        raise Mistake(fields["write"].line, reason)
    if "inputs" in blocks and not own:
        raise Mistake(blocks["inputs"].line, "The program’s own functions are tried on inputs of its own.")
    needed = {"starter": functions, "solution": functions, "inputs": [f"{name}_inputs" for name in own]}
    code = dict.fromkeys(needed, "")
    for block in (block for block in needed if block in blocks):
        code[block] = blocks[block].text
        for name in needed[block]:
            if not re.search(rf"^def {name} *\(", code[block], re.MULTILINE):
                raise Mistake(blocks[block].line, f"This block needs a line that begins with “def {name}(”.")
    download = fields["download"]
    return Exercise(
        functions=functions,
        design=design,
        hints=hints,
        uses=_names(fields["uses"], _NAME, "the name of a function"),
        forbidden=_names(fields["forbid"], r"\w+|\S", "one word or one sign"),
        has_download=one_of(download.text.lower() or "no", ("yes", "no"), "answer", download.line) == "yes",
        **code,
    )


def read_hints(line: int, tokens: Sequence[Token]) -> list[str]:
    """Each item of one list."""
    outer = [
        token.type.removeprefix("bullet").removeprefix("ordered") for token in tokens if token.level == 0
    ]
    if outer != ["_list_open", "_list_close"]:
        raise Mistake(line, "Hints takes one list, with a line of “- …” for each hint.")
    edges = [at for at, token in enumerate(tokens) if token.level == 1]
    if len(edges) > 2 * MAX_HINTS:
        raise Mistake(line, f"An exercise has at most {MAX_HINTS} hints.")
    return [render(tokens[a + 1 : b]) for a, b in zip(edges[::2], edges[1::2], strict=True)]


def _names(field: Field, pattern: str, noun: str) -> list[str]:
    names = list(dict.fromkeys(filter(None, map(str.strip, field.text.split(",")))))
    for name in names:
        if not re.fullmatch(pattern, name, re.ASCII):
            raise Mistake(field.line, f"{quoted(name)} is not {noun}.")
    if len(names) > _MOST_NAMES:
        raise Mistake(field.line, f"This list can have up to {_MOST_NAMES} entries.")
    return names
