"""The student's copy of a lesson: all that a student is shown before answering, and nothing else."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from ...jobs import Job
from ...refusal import Refusal, quoted
from ..lesson import VERSION, Lesson, Step
from ..question import Question, plain
from .file import lines_of, read
from .header import read_header
from .markdown import BOX, DEFINITION, MARKDOWN
from .mistake import Findings
from .outline import WITH_QUESTIONS, Section, Tokens, is_block, split_sections, split_steps
from .pictures import join_pictures, picture_name, split_pictures
from .prose import line_of
from .questions import options_start

_STEP_BLOCKS = ("scene", "exercise", "starter", "inputs")
_COMMENT = re.compile(r"[ \t]*(<!--(?:(?!<!--).)*?-->)", re.DOTALL)
_TEX_COMMENT = re.compile(r"[ \t]*(?<!\\)%.*")
# A docstring or a comment, or else a string that may hold a # and stays.
_PYTHON_NOTE = re.compile(
    r'''(?m)^[ \t]*r?("""|\'\'\')[\s\S]*?\1|[ \t]*#.*|(?P<kept>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')'''
)

Changes = dict[int, str | None]  # by line, from 0. None takes the line out.


def students_copy(text: str) -> Job[str]:
    lesson = (yield from read("", text)).lesson
    if lesson is None:
        raise Refusal("Mend the mistakes first.")
    if lesson.is_copy:
        raise Refusal("This is the student’s copy already.")
    if lesson.version < VERSION:
        raise Refusal(f"The student’s copy needs a header with “format: {VERSION}” and a title.")
    words, pictures = split_pictures(re.sub(r"\r\n?", "\n", text))
    lines = lines_of(words)
    end = read_header(lines, Findings()).end
    header = [line for line in lines[: end - 1] if line and not line.lstrip().startswith("#")]
    body = _without_comments("\n".join(lines[end:]))
    known: dict[str, Any] = {
        "references": {normalizeReference(n): {"href": n, "title": ""} for n in pictures}
    }
    body = _without_unused_macros(_without_keys(body, lesson, known), "\n".join(header))
    used = _addresses(MARKDOWN.parse(body, dict(known)))
    links = [
        f'[{label}]: <{each["href"]}> "{_escaped(each["title"])}"'
        for label, each in known["references"].items()
        if "map" in each and each["href"] in used
    ]
    names = set(map(picture_name, used))
    held = {n: data for n, data in pictures.items() if n in names or not data.startswith("data:image/")}
    copy = "\n".join([*header, "copy: student", "---", "", body, *(["", *links] if links else []), ""])
    copy = join_pictures(copy, held)
    _check(lesson, (yield from read("", copy)).lesson)
    return copy


def _escaped(title: str) -> str:
    return re.sub(r'["\\&]', r"\\\g<0>", title)


def _all(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _all(token.children or [])


def _addresses(tokens: Tokens) -> set[str]:
    return {str(each.attrs[name]) for each in _all(tokens) for name in ("href", "src") if name in each.attrs}


def _span(token: Token) -> range:
    return range(*token.map or (0, 0))


def _code_lines(tokens: Tokens) -> set[int]:
    return {at for each in tokens if each.type in ("fence", "code_block") for at in _span(each)}


def _without_comments(body: str) -> str:
    """Of Markdown and of TeX. One that stands in code is shown, so it stays."""
    tokens, lines = MARKDOWN.parse(body), body.split("\n")
    for token in tokens:
        for formula in _all([token]):
            if "math" in formula.type or formula.info.strip(" {}") == "math":
                for comment in _TEX_COMMENT.findall(formula.content):
                    for at in _span(token):
                        lines[at] = lines[at].removesuffix(comment)
    code, spans = _code_lines(tokens), [each.content for each in _all(tokens) if each.type == "code_inline"]
    shielded = (line.replace("<!--", "<\0!--") if at in code else line for at, line in enumerate(lines))
    return _COMMENT.sub(
        lambda found: found[0] if any(found[1] in span for span in spans) else "", "\n".join(shielded)
    ).replace("<\0!--", "<!--")


def _without_keys(body: str, lesson: Lesson, known: dict[str, Any]) -> str:
    """The definitions of links go too, and are left in `known`."""
    tokens, lines = MARKDOWN.parse(body, known), body.split("\n")
    changes: Changes = {}
    for token in tokens:
        changes |= _in_block(token, lines)
    _, opening, parts = split_steps(tokens, WITH_QUESTIONS, Findings(), is_notes=False)
    sections: list[Section] = []
    for step in [opening, *(each for _, each in parts)]:
        has_hints = any(is_block(each, "exercise") for each in step)
        names = (*WITH_QUESTIONS, "hints") if has_hints else WITH_QUESTIONS
        sections += split_sections(step, names, Findings(), is_notes=False)[1]
    starts = [*(line_of(title) for title, _ in parts), *(each.line for each in sections), len(lines) + 1]
    questions = (question for step in lesson.steps for question in step.questions)
    for section in sections:
        span = range(section.line - 1, min(line for line in starts if line > section.line) - 1)
        if section.name == "why":
            changes |= dict.fromkeys(span) | _blocks_of_the_step(section, lines, changes)
        elif section.name in ("predict", "question"):
            changes |= _in_question(section, next(questions, None) if section.name == "question" else None)
    for link in [*known["references"].values(), *known.get("duplicate_refs", [])]:
        changes |= dict.fromkeys(range(*link.get("map", (0, 0))))
    return _changed(lines, changes, _code_lines(tokens))


def _in_block(token: Token, lines: Sequence[str]) -> Changes:
    span = _span(token)
    if is_block(token, "solution", "answer"):
        return dict.fromkeys(span)
    if is_block(token, "scene", "exercise"):
        inside = zip(span[1:], token.content.split("\n"), strict=False)
        return {at: None for at, text in inside if text.lstrip().startswith("#")}
    if is_block(token, "inputs"):
        code = _PYTHON_NOTE.sub(lambda found: found["kept"] or "", "\n".join(lines[at] for at in span))
        return dict.fromkeys(span) | {span[0]: re.sub(r"\n\s*\n", "\n", code)}
    return {}


def _blocks_of_the_step(why: Section, lines: Sequence[str], changes: Changes) -> Changes:
    """A scene or an exercise may stand anywhere in its step, even under Why."""
    blocks = (each for each in why.tokens if is_block(each, *_STEP_BLOCKS))
    return {at: changes.get(at, lines[at]) for block in blocks for at in _span(block)}


def _in_question(section: Section, question: Question | None) -> Changes:
    """The options are written anew, so that nothing in their layout marks the right one."""
    kind = question.kind if question else "choice"
    block = {"choice": "", "choices": "choices: several"}.get(kind, f"{kind}:")
    block = block and f"\n```answer\n{block}\n```\n"
    tokens = [each for each in section.tokens if not is_block(each, *_STEP_BLOCKS, "solution", "answer")]
    if not (kind.startswith("choice") and (start := options_start(tokens))):
        return {_span(each)[0]: block for each in section.tokens if is_block(each, "answer")}
    options = (" ".join(each.content.split()) for each in tokens[start:] if each.type == "inline")
    listed = (f"{tokens[start].markup} {BOX.sub('[ ] ', each, count=1)}\n" for each in options)
    span = _span(tokens[start])
    return dict.fromkeys(span) | {span[0]: "".join(listed) + block}


def _changed(lines: Sequence[str], changes: Mapping[int, str | None], code: set[int]) -> str:
    """With single blank lines, so that no gap tells how much was taken out."""
    kept = [""]
    for at, line in enumerate(lines):
        if (new := changes.get(at, line)) is not None:
            for each in new.split("\n"):
                if each.strip() or kept[-1] or (at in code and at not in changes):
                    kept.append(each.rstrip())
    return "\n".join(kept).strip("\n")


def _without_unused_macros(body: str, header: str) -> str:
    def emptied(found: re.Match[str]) -> str:
        names = re.findall(r"\\(?:\w*command|DeclareMathOperator|def)\W*?(\\[a-zA-Z]+)", found[0])
        uses = (re.findall(rf"{re.escape(name)}(?![a-zA-Z])", header + body) for name in names)
        return r"\def\unused{}" if names and all(len(each) == 1 for each in uses) else found[0]

    return re.sub(DEFINITION, emptied, body)


def _check(lesson: Lesson, copy: Lesson | None) -> None:
    """The reader refuses a copy that holds a key. This sees to it that nothing else has gone."""
    steps = copy.steps if copy else []
    differing = [
        step for at, step in enumerate(lesson.steps) if [_shown(step)] != [*map(_shown, steps[at:][:1])]
    ]
    if differing:
        where = f"The step {quoted(differing[0].title, 60)}" if copy else "The lesson"
        raise Refusal(
            f"{where} would read differently in the student’s copy. Look for a comment that is shown, "
            "or for a command of TeX that is defined under Why and used outside it."
        )


def _shown(step: Step) -> object:
    def words(*markup: str) -> list[str]:
        return [plain(each).replace(" ", "") for each in markup]

    questions = [(each.kind, each.points, words(each.text, *each.options)) for each in step.questions]
    exercise = step.exercise and (step.exercise.starter, words(*step.exercise.hints))
    prose = words(step.title_html, step.intro, step.question, *step.options, step.task)
    return prose, questions, exercise, step.scene, step.goal, step.points
