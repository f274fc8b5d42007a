"""How a text falls into steps, and a step into sections. Ordinary notes were not written for that."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from markdown_it.token import Token

from ...settings.value_types import Number
from ..lesson import MAX_STEPS
from .markdown import BOX
from .mistake import Findings, Mistake
from .prose import line_of, title_of

SECTIONS = ("predict", "try", "why")
WITH_QUESTIONS = (*SECTIONS, "question")  # from format 5 on, where a heading can also give points
_POINTS = Number(0, 1000)
_IN_A_HEADING = re.compile(
    r"(?:[(\[] ?([^ (\[]+?) ?(?:points?|pts?|marks?) ?[)\]]|^\w+\W+([\d.,]+) ?(?:points?|pts?|marks?))$",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"question\b(?: \d+(?:\.\d+|[a-z])?\b)?[ :.,–—-]*(.*)", re.IGNORECASE)
_SECRET = re.compile("(model )?(answer|solution|key|explanation|feedback)s?")

Tokens = Sequence[Token]
Part = tuple[Token, Tokens]  # the words of a heading, and what follows it


class Section(NamedTuple):
    name: str
    line: int = 0
    tokens: Tokens = ()
    title: str = ""  # of a question
    points: float | None = None

    def points_or(self, usual: float) -> float:
        return usual if self.points is None else self.points


def is_block(token: Token, *names: str) -> bool:
    return token.type == "fence" and token.info.strip().lower() in names


def split_steps(
    tokens: Tokens, known: Sequence[str], findings: Findings, is_notes: bool
) -> tuple[Token | None, Tokens, list[Part]]:
    """The heading that is the title of the whole, what comes before the first step, and the steps."""
    ranks = {at: rank for at, rank in _headings(tokens).items() if rank != 3 or not _name(tokens, at, known)}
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
) -> tuple[Tokens, list[Section]]:
    """The text before the first section, and the sections. Other headings are just text."""
    if not is_notes:
        _check_folds(tokens, [name for name in known if name != "hints"])
    starts: dict[int, str] = {}
    has_answers = any(BOX.match(token.content) for token in tokens)
    for at, rank in _headings(tokens).items():
        name, line, words = _name(tokens, at, known), line_of(tokens[at]), tokens[at + 1].content
        if "question" in known and (
            _SECRET.fullmatch(words.lower().strip(" :")) or (name == "why" and rank > 3)
        ):
            advice = "Put a key in an ```answer block, and what explains it under “### Why”."
            findings.mistake(line, f"Students would see this at once. {advice}")
        elif rank != 3:
            continue
        elif name in starts.values() and name != "question":
            if not is_notes:
                findings.mistake(line, f"This step has a “{words}” section already.")
        elif name:
            if name != "predict" or has_answers or not is_notes:
                starts[at] = name
        elif not is_notes and (close := get_close_matches(words.lower()[:40], known, 1, 0.55)):
            findings.remark(line, f"This is shown as a plain heading. Did you mean “{close[0].title()}”?")
    intro, parts = _split(tokens, list(starts))
    for heading, body in parts:
        if not body and not is_notes:
            findings.mistake(line_of(heading), f"The “{heading.content}” section is empty.")
    return intro, [
        _section(name, *part, findings) for name, part in zip(starts.values(), parts, strict=True) if part[1]
    ]


def _section(name: str, heading: Token, tokens: Tokens, findings: Findings) -> Section:
    words, points = _without_points(title_of(heading).text)
    question = _QUESTION.fullmatch(words)
    section = Section(name, line_of(heading), tokens, question[1][:100] if question else "")
    with findings.noting(section.line):
        if points and name in ("why", "hints"):
            raise Mistake(section.line, "Points go in the heading of a Question, a Predict or a Try section.")
        return section._replace(points=_POINTS.parse(points.replace(",", "."))) if points else section
    return section


def _without_points(heading: str) -> tuple[str, str]:
    words = " ".join(heading.split()).strip(" :")
    found = _IN_A_HEADING.search(words)
    if not found:
        return words, ""
    return words[: found.start() if found[1] else found.start(2)].strip(" :,–—-"), found[1] or found[2]


def _headings(tokens: Tokens) -> dict[int, int]:
    """The rank of each, by its place."""
    return {
        at: int(each.tag[1])
        for at, each in enumerate(tokens)
        if each.type == "heading_open" and not each.level
    }


def _name(tokens: Tokens, at: int, known: Sequence[str]) -> str:
    name = "".join(each.content for each in tokens[at + 1].children or []).strip(" :").lower()
    if "question" in known:
        name = "question" if _QUESTION.match(name) else _without_points(name)[0]
    return name if name in known else ""


def _split(tokens: Tokens, starts: Sequence[int]) -> tuple[Tokens, list[Part]]:
    ends = [*starts, len(tokens)]
    return tokens[: ends[0]], [
        (tokens[a + 1], tokens[a + 3 : b]) for a, b in zip(starts, ends[1:], strict=True)
    ]


def _check_folds(tokens: Tokens, known: Sequence[str]) -> None:
    """One that is left open would swallow the sections and the steps after it."""
    lines: list[int] = []
    for at, token in enumerate(tokens):
        if token.type == "container_fold_open":
            lines.append(line_of(token))
        is_end = token.type == "container_fold_close"
        begins_part = token.type == "heading_open" and (token.tag == "h2" or _name(tokens, at, known))
        if lines and (begins_part or (is_end and not token.markup.startswith(":::"))):
            raise Mistake(lines[-1], "This folded part has no closing line of :::.")
        if is_end:
            lines.pop()
