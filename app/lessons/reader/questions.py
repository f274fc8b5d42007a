"""A step's prediction and its questions, and the figures that its text shows."""

import html
import re

from markdown_it.token import Token

from ...refusal import Refusal
from ..answers import key_of, read_tolerance
from ..figures import MAX_NUMBERS, figure_of
from ..lesson import Step
from ..question import MAX_OPTIONS, Question, choice_text
from .fields import Field, Fields, one_of
from .markdown import BOX
from .mistake import Findings, Mistake
from .outline import Section, Tokens, is_block
from .prose import line_of, render

KINDS = ("number", "matrix", "shape", "text", "choices")
IN_A_COPY = "A student’s copy holds no key, solution or Why. Take “copy: student” out of the header."
_UNSAID = Field("", 0)
_FIGURE = re.compile(r"\{\{([^{}]{1,100})\}\}")
_GIVEAWAY = re.compile(r"\W*(answer|solution|key|tolerance)\W{0,2}[:=]\W*\w", re.IGNORECASE)


def options_start(tokens: Tokens) -> int | None:
    """Where the list begins with which these tokens end."""
    lists = [at for at, token in enumerate(tokens) if token.type == "bullet_list_open" and token.level == 0]
    return lists[-1] if lists and tokens[-1].type == "bullet_list_close" else None


def read_prediction(section: Section, is_copy: bool) -> tuple[str, list[str], int | None]:
    """A question, then a list in which `[x]` marks the right answer."""
    tokens, start = section.tokens, options_start(section.tokens)
    if not start:
        raise Mistake(
            section.line, "Predict takes a question, then answers as lines of “- [ ] …” and one “- [x] …”."
        )
    options, marked = _options(tokens[start:], is_copy)
    if len(options) < 2 or (len(marked) != 1 and not is_copy):
        raise Mistake(line_of(tokens[start]), "Give two or more answers, and mark exactly one with [x].")
    return render(tokens[:start]), options, min(marked, default=None)


def _options(tokens: Tokens, is_copy: bool) -> tuple[list[str], set[int]]:
    options: list[str] = []
    marked = set()
    for token in (token for token in tokens if token.type == "inline"):
        first = token.children[0] if token.children else token
        box = BOX.match(first.content)
        if not box or first.type != "text":
            raise Mistake(
                line_of(token), "An answer begins with “- [ ] ”, or “- [x] ” if it is the right one."
            )
        first.content = first.content[box.end() :]
        if box[1].strip():
            if is_copy:
                raise Mistake(line_of(token), IN_A_COPY)
            marked.add(len(options))
        # An answer is a button, which cannot hold a link or a term.
        token.children = [each for each in token.children or [] if not each.type.startswith("link_")]
        options.append(render([token]))
    return options, marked


def read_question(section: Section, step: Step | None, is_copy: bool, findings: Findings) -> Question:
    """Its key is tried on the step's scene, if there is a sound one."""
    blocks = [each for each in section.tokens if is_block(each, "answer")]
    tokens = [each for each in section.tokens if not is_block(each, "answer")]
    for block in blocks[1:]:
        findings.mistake(line_of(block), "A question has one answer. Begin another with “### Question”.")
    _look_for_giveaways(tokens, findings)
    kind, key, tolerance = _read_block(blocks[0], findings) if blocks else ("choices", _UNSAID, _UNSAID)
    question = Question(kind, section.title, "", [], key.text, tolerance.text, section.points_or(1))
    if kind == "choices":
        return _with_options(question, section.line, tokens, key, is_copy)
    for token in [each for each in tokens if BOX.match(each.content)][:1]:
        findings.mistake(line_of(token), "A question has either choices or an ```answer block with a key.")
    if not tokens:
        findings.mistake(section.line, "This question has no text.")
    if is_copy and (key.text or tolerance.text):
        raise Mistake(key.line, IN_A_COPY)
    if kind != "text" and not is_copy:
        if not key.text:
            raise Mistake(key.line, f"Write the right answer after “{kind}:”.")
        with findings.noting(key.line):
            if step:
                key_of(step, question)
        with findings.noting(tolerance.line):
            read_tolerance(tolerance.text)
    return question._replace(text=render(tokens))


def _look_for_giveaways(tokens: Tokens, findings: Findings) -> None:
    for token in (each for each in tokens if each.type == "inline"):
        for line, text in enumerate(token.content.split("\n"), line_of(token)):
            if _GIVEAWAY.match(text):
                findings.mistake(
                    line, "Students would see this line. Put the key in an ```answer block, as “number: 0.5”."
                )


def _read_block(block: Token, findings: Findings) -> tuple[str, Field, Field]:
    """The kind, the key and the tolerance. A matrix or a text may go on over several lines."""
    lines, first, opened = block.content.split("\n"), line_of(block) + 1, None
    for at, text in enumerate(lines):
        name = text.partition(":")[0].strip().lower()
        if name in (*KINDS, "tolerance", "points"):
            opened = at if name in ("matrix", "text") else None
        elif opened is not None and not text.lstrip().startswith("#"):
            lines[opened], lines[at] = f"{lines[opened]}\n{text}", ""
    count = len(findings.mistakes)
    fields = Fields(lines, first, (*KINDS, "tolerance"), findings)
    kinds = [kind for kind in KINDS if fields[kind].line >= first]
    if len(kinds) != 1:
        if len(findings.mistakes) > count and not kinds:
            raise Mistake(*findings.mistakes[-1])
        raise Mistake(first - 1, f"Give exactly one of: {', '.join(KINDS)}. An example is “number: 0.5”.")
    if fields["tolerance"].text and kinds[0] not in ("number", "matrix"):
        findings.mistake(fields["tolerance"].line, "Only a number or a matrix has a tolerance.")
    return kinds[0], fields[kinds[0]], fields["tolerance"]


def _with_options(question: Question, line: int, tokens: Tokens, how_many: Field, is_copy: bool) -> Question:
    if not (start := options_start(tokens)):
        raise Mistake(
            line, "After its text, a question needs lines of “- [ ] …” and “- [x] …”, or an ```answer block."
        )
    options, marked = _options(tokens[start:], is_copy)
    if not 2 <= len(options) <= MAX_OPTIONS or not (marked or is_copy):
        advice = f"Give 2 to {MAX_OPTIONS} answers, and mark each right one with [x]."
        raise Mistake(line_of(tokens[start]), advice)
    stated = how_many.text and one_of(how_many.text.lower(), ("one", "several"), "word", how_many.line)
    if stated == "one" and len(marked) > 1:
        raise Mistake(how_many.line, "More than one answer is marked with [x], so write “choices: several”.")
    kind = "choices" if stated == "several" or len(marked) > 1 else "choice"
    return question._replace(kind=kind, text=render(tokens[:start]), options=options, key=choice_text(marked))


def take_figures(tokens: Tokens) -> list[Field]:
    """Each `{{figure}}` becomes a place that the page fills in for each student."""
    found = []
    for token in (each for each in tokens if each.type == "inline"):
        for text in (each for each in token.children or [] if each.type == "text"):
            if names := _FIGURE.findall(text.content):
                found += [Field(name, line_of(token)) for name in names]
                markup = _FIGURE.sub(r'<data value="\1">\1</data>', html.escape(text.content))
                text.type, text.content = "html_inline", markup
    return found


def try_figure(step: Step, name: str) -> None:
    if (count := figure_of(step, name).size) > MAX_NUMBERS:
        raise Refusal(f"This figure has {count:,} numbers, and a text can show up to {MAX_NUMBERS}.")
