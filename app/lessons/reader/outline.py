"""How a text falls into steps, and a step into sections. Ordinary notes were not written for that."""

from collections.abc import Sequence
from difflib import get_close_matches

from markdown_it.token import Token

from ..lesson import MAX_STEPS
from .markdown import BOX
from .mistake import Findings, Mistake
from .prose import line_of

SECTIONS = ("predict", "try", "why")

Tokens = Sequence[Token]
Part = tuple[Token, Tokens]  # the words of a heading, and what follows it


def split_steps(
    tokens: Tokens, findings: Findings, is_notes: bool
) -> tuple[Token | None, Tokens, list[Part]]:
    """The heading that is the title of the whole, what comes before the first step, and the steps."""
    ranks = {
        at: rank for at, rank in _headings(tokens).items() if rank != 3 or not _name(tokens, at, SECTIONS)
    }
    title = None
    if [at for at, rank in ranks.items() if rank == 1] == [first := min(ranks, default=0)]:
        title = tokens[first + 1]
        del ranks[first]
    deepest = 2 if 2 in ranks.values() else min(ranks.values(), default=0)
    starts = [at for at, rank in ranks.items() if rank == deepest or (is_notes and rank < deepest)]
    if is_notes:  # A heading with no text of its own goes into the step under it.
        starts = [at for at in starts if at + 3 < len(tokens) and at - 3 not in starts][: MAX_STEPS - 1]
    opening, parts = _split(tokens, starts)
    opening = [*opening[:first], *opening[first + 3 :]] if title else opening
    if len(parts) + bool(opening) > MAX_STEPS:
        findings.mistake(
            line_of(parts[MAX_STEPS - bool(opening)][0]), f"A lesson has at most {MAX_STEPS} steps."
        )
    return title, opening, parts[:MAX_STEPS]


def split_sections(
    tokens: Tokens, known: Sequence[str], findings: Findings, is_notes: bool
) -> tuple[Tokens, dict[str, tuple[int, Tokens]]]:
    """The text before the first section, and each one's line and text. Other headings are just text."""
    if not is_notes:
        _check_folds(tokens)
    starts: dict[str, int] = {}
    has_answers = any(BOX.match(token.content) for token in tokens)
    for at in (at for at, rank in _headings(tokens).items() if rank == 3):
        name, line, words = _name(tokens, at, known), line_of(tokens[at]), tokens[at + 1].content
        if name in starts:
            if not is_notes:
                findings.mistake(line, f"This step has a “{words}” section already.")
        elif name:
            if name != "predict" or has_answers or not is_notes:
                starts[name] = at
        elif not is_notes and (close := get_close_matches(words.lower()[:40], known, 1, 0.55)):
            findings.remark(line, f"This is shown as a plain heading. Did you mean “{close[0].title()}”?")
    intro, parts = _split(tokens, list(starts.values()))
    for heading, body in parts:
        if not body and not is_notes:
            findings.mistake(line_of(heading), f"The “{heading.content}” section is empty.")
    return intro, {
        name: (line_of(words), body) for name, (words, body) in zip(starts, parts, strict=True) if body
    }


def _headings(tokens: Tokens) -> dict[int, int]:
    """The rank of each, by its place."""
    return {
        at: int(each.tag[1])
        for at, each in enumerate(tokens)
        if each.type == "heading_open" and not each.level
    }


def _name(tokens: Tokens, at: int, known: Sequence[str]) -> str:
    name = "".join(each.content for each in tokens[at + 1].children or []).strip(" :").lower()
    return name if name in known else ""


def _split(tokens: Tokens, starts: Sequence[int]) -> tuple[Tokens, list[Part]]:
    ends = [*starts, len(tokens)]
    return tokens[: ends[0]], [
        (tokens[a + 1], tokens[a + 3 : b]) for a, b in zip(starts, ends[1:], strict=True)
    ]


def _check_folds(tokens: Tokens) -> None:
    """One that is left open would swallow the sections and the steps after it."""
    lines: list[int] = []
    for at, token in enumerate(tokens):
        if token.type == "container_fold_open":
            lines.append(line_of(token))
        is_end = token.type == "container_fold_close"
        begins_part = token.type == "heading_open" and (token.tag == "h2" or _name(tokens, at, SECTIONS))
        if lines and (begins_part or (is_end and not token.markup.startswith(":::"))):
            raise Mistake(lines[-1], "This folded part has no closing line of :::.")
        if is_end:
            lines.pop()
