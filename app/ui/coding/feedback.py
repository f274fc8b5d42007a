"""What a check found, as HTML and as words for a screen reader. None of its text is trusted."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from ...code.feedback import Check, Feedback, Table
from ...sandbox.interpreter import Failure, Line, Source
from ..toolkit.markup import action, joined, tag

_IN_EDITOR = Source("").name


def feedback_markup(feedback: Feedback, view: str) -> Markup:
    """One mistake in full, as later ones often follow from it. `view` takes the clicks on line numbers."""
    if feedback.failure:
        return failure_markup(feedback.failure, view)
    wrong = [check for check in feedback.checks if not check.passed]
    if not wrong:
        return joined(result(check.message, True) for check in feedback.checks)
    rights = [check.message for check in feedback.checks if check.passed]
    rights += wrong[0].rights
    parts = [tag("ul", *(tag("li", "✓ ", worded(each)) for each in rights), cls="rights")]
    parts += _mistake(wrong[0], view)
    parts += [tag("p", "✗ ", worded(check.message), cls="trouble") for check in wrong[1:]]
    return joined(parts)


def failure_markup(failure: Failure, view: str) -> Markup:
    lines = (_frame(each, view) for each in failure.lines)
    return joined([result(failure.message, False), tag("ol", *lines, cls="traceback")])


def printed_markup(text: str) -> Markup:
    return joined([tag("p", "Your code printed", cls="hint"), tag("pre", text)] if text else [])


def result(message: str, is_right: bool) -> Markup:
    sign, colour = ("✓ ", "good") if is_right else ("✗ ", "trouble")
    return tag("p", sign, worded(message), cls=f"result {colour}")


def worded(text: str) -> Markup:
    """What lies between backticks is code."""
    return joined(tag("code", part) if at % 2 else part for at, part in enumerate(text.split("`")))


def spoken(feedback: Feedback) -> str:
    if feedback.failure:
        return f"The code could not be run. {feedback.failure.text}"
    wrong = next((check for check in feedback.checks if not check.passed), None)
    if wrong is None:
        return " ".join(["Checked.", *(check.message for check in feedback.checks)]).replace("`", "")
    line = f"See line {wrong.line}." if wrong.line else ""
    return f"Not right yet. {wrong.message} {wrong.explanation} {line}".replace("`", "").strip()


def wrong_line(feedback: Feedback) -> int | None:
    if feedback.failure:
        return next((line.number for line in feedback.failure.lines[::-1] if line.source == _IN_EDITOR), None)
    return next((check.line for check in feedback.checks if not check.passed), None)


def _mistake(check: Check, view: str) -> Iterator[Markup]:
    yield result(check.message, False)
    yield tag("p", worded(check.explanation))
    if check.line:
        yield tag("p", _line(check.line, view), " is marked in the editor.")
    yield tag("pre", check.traceback)
    tables, titles = list(map(_table, check.tables)), [table.title for table in check.tables]
    if "Expected" in titles[1:]:  # It stays beside the array that it is compared with.
        pair = slice(titles.index("Expected", 1) - 1, titles.index("Expected", 1) + 1)
        tables[pair] = [tag("div", *tables[pair], cls="arrays")]
    yield tag("div", *tables, cls="arrays")


def _line(number: int, view: str) -> Markup:
    return action(f"Line {number}", f"{view}:line", number, cls="quiet")


def _frame(line: Line, view: str) -> Markup:
    place = _line(line.number, view) if line.source == _IN_EDITOR else f"In {line.source}:"
    return tag("li", place, tag("code", line.text))


def _table(table: Table) -> Markup:
    values = np.atleast_2d(table.values)
    wrong = np.broadcast_to(False if table.wrong is None else table.wrong, values.shape)
    rows = (tag("tr", *map(_cell, *row)) for row in zip(values.tolist(), wrong.tolist(), strict=True))
    return tag("table", tag("caption", worded(table.title)), tag("tbody", *rows))


def _cell(value: float, is_wrong: bool) -> Markup:
    text = f"{value + 0.0:.4g}".replace("-", "−")
    if not is_wrong:
        return tag("td", text)
    return tag("td", tag("u", text), tag("span", " (wrong)", cls="unseen"), data_wrong=True)
