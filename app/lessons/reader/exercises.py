"""The blocks with which a step asks for code. None of that code is run, or even parsed, here."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from ...code.exercise import KNOWN, MAX_SOURCE, Exercise
from ...code.program import Design
from ...refusal import quoted
from ..attempt import MAX_HINTS
from .fields import Field, Fields
from .mistake import Findings, Mistake
from .outline import is_block
from .prose import line_of, render
from .questions import IN_A_COPY

BLOCKS = ("exercise", "starter", "solution", "inputs")
KEYS = ("write", "uses", "forbid", "download")
_MOST_NAMES = 20
_NAME = r"[A-Za-z]\w{0,59}"


def take_blocks(
    tokens: Sequence[Token], version: int, findings: Findings
) -> tuple[dict[str, Field], list[Token]]:
    """Each block's text and first line, and the other tokens. Before format 4, these blocks are listings."""
    blocks: dict[str, Field] = {}
    rest = []
    for token in tokens:
        if version < 4 or not is_block(token, *BLOCKS):
            rest.append(token)
            continue
        name, line = token.info.strip().lower(), line_of(token)
        if "\n```" in token.content:
            raise Mistake(line, "This block has no closing line of ```.")
        if name in blocks:
            findings.mistake(line, f"This step has a ```{name} block already. Begin a new step with ##.")
        if len(token.content) > MAX_SOURCE:
            findings.mistake(line, f"A block of code has at most {MAX_SOURCE:,} characters.")
        blocks.setdefault(name, Field(token.content.replace("\xa0", " "), line))
    if blocks and "exercise" not in blocks:
        findings.mistake(min(each.line for each in blocks.values()), "This block needs an ```exercise block.")
    return blocks, rest


def read_exercise(
    blocks: dict[str, Field], design: Design, hints: list[str], is_copy: bool, findings: Findings
) -> Exercise:
    text, line = blocks["exercise"]
    count = len(findings.mistakes)
    fields = Fields(text.split("\n"), line + 1, KEYS, findings)
    functions = _names(fields["write"], _NAME, "the name of a function", findings)
    if not functions and len(findings.mistakes) == count:
        findings.mistake(line, "Say which function the student writes, as in “write: activation”.")
    if "starter" not in blocks:
        findings.mistake(
            line, "An exercise needs a ```starter block, with the code that the student begins with."
        )
    own = [name for name in functions if name not in KNOWN]
    if own and not ("inputs" in blocks and (is_copy or "solution" in blocks)):
        reason = f"The program has no function {own[0]}, so this needs a ```solution and an ```inputs block."
        findings.mistake(fields["write"].line, reason)
    if "inputs" in blocks and functions and not own:
        findings.mistake(blocks["inputs"].line, "The program’s own functions are tried on inputs of its own.")
    if is_copy and "solution" in blocks:
        findings.mistake(blocks["solution"].line, IN_A_COPY)
    needed = {"starter": functions, "solution": functions, "inputs": [f"{name}_inputs" for name in own]}
    code = dict.fromkeys(needed, "")
    for block in (block for block in needed if block in blocks):
        code[block], start = blocks[block]
        for name in needed[block]:
            if not re.search(rf"^def {name} *\(", code[block], re.MULTILINE):
                findings.mistake(start, f"This block needs a line that begins with “def {name}(”.")
    return Exercise(
        functions=functions,
        design=design,
        hints=hints,
        uses=_names(fields["uses"], _NAME, "the name of a function", findings),
        forbidden=_names(fields["forbid"], r"\w+|\S", "one word or one sign", findings),
        has_download="yes" in fields.names("download", ("yes", "no"), "answer"),
        is_secret=is_copy,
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


def _names(field: Field, pattern: str, noun: str, findings: Findings) -> list[str]:
    names = list(dict.fromkeys(filter(None, map(str.strip, field.text.split(",")))))
    if len(names) > _MOST_NAMES:
        findings.mistake(field.line, f"This list can have up to {_MOST_NAMES} entries.")
        return []
    wrong = [name for name in names if not re.fullmatch(pattern, name, re.ASCII)]
    for name in wrong:
        findings.mistake(field.line, f"{quoted(name)} is not {noun}.")
    return [name for name in names if name not in wrong]
