"""A page for each student with their marks and the instructor's comments. It needs no other file."""

import io
import zipfile
from collections.abc import Sequence
from html import escape

from ...grammar import stem_of
from ...jobs import Job
from .senders import MOODLE
from .sheet import Item, Student

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.45 system-ui, sans-serif; }
section { border-top: 1px solid #aab2be; }
h2 { display: flex; justify-content: space-between; gap: 1rem; font-size: 1.05rem; }
h2 > :last-child { flex: none; }
dl { display: grid; grid-template-columns: 8rem minmax(0, 1fr); gap: 0.4rem 1rem; }
dt { color: #5b6675; }
dd { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
"""


def feedback_zip(students: Sequence[Student], shows_key: bool) -> Job[bytes]:
    data, names = io.BytesIO(), set[str]()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in students:
            name = stem = _stem(student)
            while name.casefold() in names:
                name = f"{stem}-{len(names)}" if name == stem else f"{name}-"
            names.add(name.casefold())
            archive.writestr(f"{name}.html", feedback_page(student, shows_key).encode(errors="replace"))
            yield
    return data.getvalue()


def _stem(student: Student) -> str:
    """It begins as the student's file did, which is how a course system knows whose feedback it is."""
    hand_in, sender = student.grade.hand_in, student.grade.sender
    if not sender:
        return stem_of(f"{student.name} {hand_in.student_id} feedback".lower())
    prefix = "".join(
        each if each.isprintable() and each not in ':*?"<>|\\' else "-" for each in sender.prefix
    )
    return f"{prefix}_/feedback" if sender.system == MOODLE else f"{prefix}_feedback"


def feedback_page(student: Student, shows_key: bool) -> str:
    title, name, adjustment = escape(student.grade.lesson.title), escape(student.name), student.adjustment
    total = f"{student.points:g} of {student.possible:g} points"
    parts = [
        f"{_HEAD}<title>{title}: {name}</title>\n<h1 dir=auto>{title}</h1>",
        f"<p><bdi>{name}</bdi>: <b>{total}</b>{' so far' if student.unmarked else ''}</p>",
        *(_item(item, shows_key) for item in student.items),
    ]
    if adjustment.points or adjustment.text:
        points = f"{adjustment.points:+g}" if adjustment.points else ""
        parts.append(_section("The whole homework", points, {"Comment": adjustment.text}))
    return "\n".join(parts) + "\n</html>\n"


def _item(item: Item, shows_key: bool) -> str:
    result = item.result
    points = "Not marked yet" if item.points is None else f"{item.points:g} of {result.possible:g}"
    parts = {
        "Question": result.question,
        "Your answer": result.given or ("" if result.verdict else "None"),
        "Expected": result.expected if shows_key or result.kind == "goal" else "",
        "Result": "" if item.is_by_hand else item.doubt or result.reason,
        "Comment": item.decision.text,
    }
    return _section(result.title, points if result.possible else "No points", parts)


def _section(title: str, points: str, parts: dict[str, str]) -> str:
    rows = "".join(
        f"<dt>{label}</dt><dd dir=auto>{escape(text)}</dd>" for label, text in parts.items() if text
    )
    return f"<section><h2><bdi>{escape(title)}</bdi> <span>{points}</span></h2><dl>{rows}</dl></section>"
