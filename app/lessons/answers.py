"""Marking an answer to a question against its key, and naming the slip in a wrong one."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from nnlib.arrays import Array

from ..refusal import Refusal, quoted
from ..settings.typed_numbers import parse_matrix, parse_number
from .figures import MAX_NUMBERS, figure_of, names_a_figure, parse_figure
from .lesson import Step
from .question import Question, chosen, plain

_USUAL_SHARE = 0.01
_ROUNDING = 1e-9
_UNREADABLE = "The answer cannot be read."


class Marked(NamedTuple):
    is_right: bool
    diagnosis: str = ""


def follows_the_seed(step: Step, question: Question) -> bool:
    """In a student's copy, which has no keys to tell by, any number may."""
    if not step.is_personal or question.kind not in ("number", "matrix"):
        return False
    return not question.key or (names_a_figure(question.key) and parse_figure(question.key).follows_the_seed)


def read_answer(kind: str, text: str, shape: tuple[int, ...] = ()) -> Array:
    """Of a number, a matrix or a shape. `shape` decides if a matrix can be read in two ways."""
    if kind == "matrix":
        return parse_matrix(text, [(shape[0], shape[1])] if shape else [])
    if kind == "shape":
        inside = text.lower().replace("torch.size", "").strip("()[] \t\n,")
        if not re.fullmatch(r"[0-9]{1,9}((\s*(,|;|x|×|\*|by)\s*|\s+)[0-9]{1,9}){0,7}", inside):
            raise Refusal(f"{quoted(text)} is not a shape such as (64, 784).")
        return np.array(re.findall("[0-9]+", inside), float)
    digits = re.sub(r"\s", "", text) if not re.search(r"\d\s+\d(?!\d\d\b)", text) else text
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3}){1,4}|[0-9]{1,15}", digits):  # a count can be in the millions
        return np.array(float(digits.replace(",", "")))
    try:
        number = re.sub(r"^([-−+]?[0-9]*),([0-9]+)", r"\1.\2", digits.removesuffix("%"))
        return np.array(parse_number(number) / (100 if digits.endswith("%") else 1))
    except Refusal:
        raise Refusal(f"{quoted(text)} is not a number such as 0.25, 1/4 or 1e-3.") from None


def unreadable(question: Question, text: str) -> str:
    """Why an answer cannot be read. It is empty if it can, or if there is none."""
    try:
        if text.strip() and question.kind in ("number", "matrix", "shape"):
            read_answer(question.kind, text)
    except Refusal as reason:
        return str(reason)
    return ""


def key_of(step: Step, question: Question) -> Array:
    """Of a number, a matrix or a shape."""
    kind, text = question.kind, question.key
    if not names_a_figure(text):
        key = read_answer(kind, text)
    elif kind == "shape":
        key = np.array(figure_of(step, text).shape, float)
        if not key.size:
            raise Refusal("This figure is one number, so it has no shape.")
    else:
        key = figure_of(step, text)
        if kind == "number" and key.size > 1:
            raise Refusal(f"This figure has {key.size:,} numbers. Name one of them, or ask for a matrix.")
        key = key.reshape(()) if kind == "number" else np.atleast_2d(key)
    if key.size > MAX_NUMBERS:
        raise Refusal(f"This matrix has {key.size:,} numbers, and an answer can have up to {MAX_NUMBERS}.")
    return key


def read_tolerance(text: str) -> list[tuple[float, bool]]:
    """Each of `0.01 or 2%`, and whether it is a share of the key."""
    parts = [each.strip().lstrip("±+/- ") for each in text.split(" or ") if each]
    return [(float(read_answer("number", each)), "%" in each) for each in parts]


def _allowance(question: Question, key: Array) -> float:
    """How far each number may be from the key. A share is of the key's largest number."""
    is_whole = key.dtype.kind == "i" or (not names_a_figure(question.key) and not (key % 1).any())
    usual = 0.0 if is_whole or question.kind == "shape" else _USUAL_SHARE
    largest, stated = float(np.abs(key).max()), read_tolerance(question.tolerance) or [(usual, True)]
    return max(size * largest if is_share else size for size, is_share in stated) + _ROUNDING * largest


def mark(step: Step, question: Question, text: str) -> Marked:
    """Not for a text answer."""
    if not text.strip():
        return Marked(False)
    if question.options:
        given, right = chosen(text), chosen(question.key)
        if given == right or question.kind == "choice":
            return Marked(given == right)
        return Marked(False, "A right choice is missing." if given < right else "A wrong choice is ticked.")
    key = key_of(step, question)
    try:
        answer = read_answer(question.kind, text, key.shape if key.ndim == 2 else ())
    except Refusal:
        return Marked(False, _UNREADABLE)
    if question.kind == "number" and text.count(",") == 1:  # In 1,250, the comma may be a decimal one.
        with suppress(Refusal):
            other = read_answer("number", text.replace(",", "."))
            answer = min(answer, other, key=lambda each: float(abs(abs(each) - abs(key))))
    if question.kind == "matrix" and 1 in key.shape and 1 in answer.shape and answer.size == key.size:
        answer = answer.reshape(key.shape)  # a list of numbers is as right in a row as in a column
    return _compared(step, question, answer, key)


def _compared(step: Step, question: Question, answer: Array, key: Array) -> Marked:
    allowed = _allowance(question, key)

    def is_near(other: Array, times: float = 1) -> bool:
        return answer.shape == other.shape and bool((abs(answer - other) <= times * allowed).all())

    if is_near(key):
        return Marked(True)
    if question.kind == "shape":
        slips = {
            "The lengths are in the wrong order.": sorted(answer) == sorted(key),
            "It has the wrong number of axes.": answer.size != key.size,
        }
    else:
        slips = {
            "The rows and columns are swapped.": is_near(key.T),
            "The matrix has the wrong shape.": answer.shape != key.shape,
            "The sign is wrong.": is_near(-key),
            "It is twice the right answer.": is_near(2 * key, 2),
            "It is half the right answer.": is_near(key / 2, 0.5),
            "It is near, but not near enough. It may have been rounded too early.": is_near(key, 5),
        }
    return Marked(False, next((words for words, holds in slips.items() if holds), ""))


def written(question: Question, text: str) -> str:
    """An answer as plain text."""
    if not question.options:
        return text.strip()
    return "; ".join(plain(each) for at, each in enumerate(question.options) if at in chosen(text))


def written_key(step: Step, question: Question) -> str:
    if question.options or question.kind == "text":
        return written(question, question.key)
    key = key_of(step, question)
    return str(tuple(map(int, key))) if question.kind == "shape" else spelt(key)


def spelt(numbers: Array) -> str:
    if numbers.ndim:
        return f"[{', '.join(map(spelt, numbers))}]"
    return f"{numbers + 0:.0f}" if numbers % 1 == 0 else f"{numbers:.4g}"


# How the reader leaves a place for a figure. No text of a lesson can spell it.
_PLACE = re.compile(r'<data value="([^"]*)">[^<]*</data>')


def with_figures(step: Step, markup: str, as_text: bool = False) -> str:
    """A lesson's HTML with the figures of this student's network in their places."""

    def shown(place: re.Match[str]) -> str:
        numbers = figure_of(step, place[1])
        if as_text or numbers.size == 1:
            return f'<bdi dir="ltr">{spelt(numbers.squeeze()).replace("-", "−")}</bdi>'
        cells = ([f"<mtd><mn>{spelt(each)}</mn></mtd>" for each in row] for row in np.atleast_2d(numbers))
        rows = "".join(f"<mtr>{''.join(row)}</mtr>" for row in cells).replace("-", "−")
        return f'<math class="figure-matrix"><mtable>{rows}</mtable></math>'

    return _PLACE.sub(shown, markup)
