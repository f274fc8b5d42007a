"""Damaged links and files of every kind: each must be read or refused, soon and in little memory.

    .venv/bin/python -m benchmarks.fuzz [--cases 2000] [--seed 1]

The readers run on the host, where their memory can be traced. The tests run a few cases without the caps.
"""

import argparse
import io
import random
import re
import sys
import tracemalloc
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from html.parser import HTMLParser
from time import process_time
from typing import NamedTuple

from nn_playground.files.run_file import read_run, write_run
from nn_playground.jobs import finish
from nn_playground.lessons.grades import Grades, grade_all, read_paper
from nn_playground.lessons.hand_in import write_hand_in
from nn_playground.lessons.lesson import Lesson
from nn_playground.lessons.marking.decisions import Decision, read_decisions, write_decisions
from nn_playground.lessons.marking.feedback import feedback_zip
from nn_playground.lessons.marking.filling import filling_of
from nn_playground.lessons.marking.gradebook import read_gradebook
from nn_playground.lessons.marking.sheet import Desk, Options, chosen_sheet, grades_csv, sheets_of
from nn_playground.lessons.marking.submissions import Submission, unpacked
from nn_playground.lessons.progress import Progress
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.reader.mistake import Mistake, decoded
from nn_playground.refusal import Refusal
from nn_playground.settings.links import read_link, write_link
from nn_playground.settings.schema import DEFAULTS
from nn_playground.site.course import BUILT_IN
from nn_playground.site.images import provide_images
from nn_playground.training.experiment import Experiment

from . import course_systems, grading, tables
from .harness import report

MOST_SECONDS = 3
MOST_MEGABYTES = 100
WORDS = [
    *(b"", b"0", b"-1", b"64", b"2000", b"1e308", b"1e-320", b"1e999", b"9" * 400, b"nan", b"null", b"true"),
    *(b"[]", b"{}", b'"', b"\0", b"\xff\xfe", b"%", b"$", b"\\", b"<b>", b"\n", b"\r", b",", b";", b"\t"),
    *("٣²½İß".encode(), b"XFD1048576"),
    *(b"<script>x</script>", b"javascript:x", b"//example.org/a.png", b'" onclick="x', b"![a](b)", b"\\def"),
]
LINKS = [
    "dataset=spirals&classes=4&hidden=3,2&compare=1&versus=hidden:9;lr:0.1&inputs=x1,x2&hide=lr&stop=9",
    "dataset=drawn&drawn=gAgABiAkAA&hidden=&weights=2-1:1,1,-1.5&cut=2-1:0&sweep-values=1,2&slice=1,2",
    "dataset=curve&target=x*sin(4*x)&activation=custom&formula=where(z>0,z**2,exp(z)-1)&slope=2*z"
    "&hidden=2,2&norm=batch&gated=1&residual=1&dropout=0.2&decay=50&split=100",
]
TF_LINK = b"activation=tanh&batchSize=10&dataset=gauss&learningRate=0.03&networkShape=4,2&seed=0.4&sinX=true"
ILLUSTRATED = rb"""---
format: 2
title: A $\hat y$ title
chapter: One
minutes: 3
---
## Step
```scene
settings: hidden=2
goal: test-accuracy >= 95%
best: lowest parameters
```
![alt](a.png "title") [link](https://example.org "title") [unit](term:unit) [place](#lesson=xor) `code`

| a | $\color{red}\text{b}\hspace{1em}$ |
|:-|-:|
| ![alt][b] | $$\def\x#1{#1^2}\x y$$ |
### Try
1. <https://example.org>

[a.png]: data:image/png;base64,AAAA
[b]: <data:image/svg+xml;base64,AAAA>
"""
# All that a lesson's HTML may hold, besides MathML's elements, which begin with m.
TAGS = (
    "p a span em strong code pre ul ol li blockquote hr br img table thead tbody tr th td h1 h2 h3 h4 h5 h6"
    " details summary div b i sub sup none"
)
NOTES = rb"""# Notes
<!-- a comment -->
\newcommand{\vw}[1]{\mathbf{#1}}
### One
<div><b>For $5</b>, \(\vw x\) is $ \hat y_i $ <img src="a.png" alt="a"> <svg><g></g></svg></div>

| $|w|$ | \[ \color{red} \frac12 \] |
|---|---|

```math
\begin{cases} \boxed{a} & \text{if } b \\ \sqrt[3]{c} \end{cases} \tag{1}
```
"""
ATTRIBUTES = {
    "src": r"data:image/[a-z+]+;base64,[\w+/=]+",
    "href": r"(?is)(https?:|mailto:).*|(?![a-z][a-z0-9+.-]*:)[^\s]*",
    "style": r"(?!.*(url|position|image))([a-z-]+:[\w #%.,()+-]+;? ?)*",
    "class": r"term|prose|language-\S*|((tml|chr|wbk|ff)-[\w-]+ ?|math(cal|scr) ?|(up|down)strike|menclose)+",
}


def check_harmless(lesson: Lesson) -> None:
    """Raises if any of its HTML could run or load something."""

    class Checker(HTMLParser):
        def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
            assert tag in TAGS.split() or (tag.startswith("m") and tag not in ("meta", "marquee")), tag
            for name, value in attributes:
                assert not name.startswith(("on", "data-action", "data-open")), name
                assert re.fullmatch(ATTRIBUTES.get(name, "(?s).*"), value or ""), (name, value)

    Checker().feed(lesson.title_html + lesson.summary_html)
    for step in lesson.steps:
        Checker().feed(
            "".join([step.title_html, step.intro, step.question, *step.options, step.task, step.why])
        )


def grade(data: bytes) -> None:
    grades = finish(grade_all([read_paper("file", data)], {grading.LESSON.id: grading.LESSON}))
    grades_csv(grades)
    if grades.refused:
        raise Refusal(grades.refused[0].problem)


CLASS = [course_systems.Enrolled("Zoë", f"Student{'abc'[at]}", 4100 + at, f"s{at}") for at in range(3)]


def downloads() -> list[bytes]:
    names = course_systems.canvas_name, course_systems.moodle_name, course_systems.blackboard_name
    files = {who: write_hand_in(who.name, grading.LESSON, Progress(student_id=who.id)) for who in CLASS}
    own = {
        course_systems.canvas_name(who, file="a.zip"): course_systems.zipped({"a": files[who]})
        for who in CLASS
    }
    return [
        *(course_systems.zipped({name(who): files[who] for who in CLASS}) for name in names),
        course_systems.zipped(own),
    ]


def gradebooks() -> list[bytes]:
    title = grading.LESSON.title
    books = course_systems.canvas_book(CLASS, title, 10), course_systems.moodle_book(CLASS, 10)
    blackboard = course_systems.blackboard_book(CLASS, title, 10)
    return [*books, blackboard, blackboard.decode("utf-16").encode(), b"Name;ID\nZo\xeb Studenta;s0\n"]


def grade_download(data: bytes) -> Grades:
    papers = [read_paper(*each) for each in finish(unpacked([Submission("all.zip", data)]))]
    grades = finish(grade_all(papers, {grading.LESSON.id: grading.LESSON}))
    if not grades.graded:
        raise Refusal(grades.refused[0].problem if grades.refused else "It holds only receipts.")
    with zipfile.ZipFile(
        io.BytesIO(finish(feedback_zip(chosen_sheet(sheets_of(grades, Desk()), Options()), True)))
    ) as pages:
        assert all(".." not in name.split("/") and name[0] != "/" for name in pages.namelist())
    return grades


@cache
def graded_class() -> Grades:
    return grade_download(downloads()[0])


def fill_gradebook(data: bytes) -> None:
    """Whatever is read must come back byte for byte if no cell is changed."""
    book = read_gradebook(data)
    assert book.cells.changed(0, {}, is_new=False) == data
    students = chosen_sheet(sheets_of(graded_class(), Desk(book=book)), Options())
    assert filling_of(book, students, Options()).data


def damaged_download(data: bytes, rng: random.Random) -> bytes:
    """In its bytes, or in its files' names."""
    if rng.random() < 0.5:
        return damaged(data, rng)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return course_systems.zipped(
        {
            f"{damaged(name.encode(), rng)[:9000].decode(errors='replace')}{at}": files[name]
            for at, name in enumerate(files)
        }
    )


def damaged(data: bytes, rng: random.Random) -> bytes:
    """Most changes replace a whole word or number, as those get furthest into a reader."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        start, end = rng.choice([word.span() for word in re.finditer(rb"[\w.-]+", data)] or [(0, 0)])
        far = min(len(data), end + rng.randrange(60))
        data = rng.choices(
            [
                data[:start] + rng.choice(WORDS) + data[end:],
                data[:start] + data[far:],
                data[:start] + data[start:far] * rng.choice([2, 30, 300]) + data[far:],
                data[:start] + rng.choice(WORDS)[:1] * 5000 + data[start:],
                data[:start] + rng.randbytes(3) + data[start:],
                data[:start],
            ],
            [12, 3, 3, 1, 1, 1],
        )[0]
    return data


def damaged_workbook(data: bytes, rng: random.Random) -> bytes:
    """Inside the archive, whose checksums would catch any other damage."""
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as book, zipfile.ZipFile(saved, "w") as copy:
        chosen = rng.choice([*book.namelist(), *["xl/worksheets/sheet1.xml"] * 10])
        for name in book.namelist():
            copy.writestr(name, damaged(book.read(name), rng) if name == chosen else book.read(name))
    return saved.getvalue()


def open_link(data: bytes) -> None:
    settings = read_link(data.decode(errors="replace")).settings
    Experiment.start(settings)
    write_link(settings)


def open_table(data: bytes) -> None:
    Experiment.start(DEFAULTS.with_values({"dataset": "table", "table": finish(tables.load(data))}))


def open_run(data: bytes) -> None:
    finish(read_run(data))


def run_files() -> list[bytes]:
    table = {"dataset": "table", "table": finish(tables.load(tables.plain(12))), "hidden": ()}
    experiments = [Experiment.start(read_link(link).settings) for link in LINKS]
    experiments.append(Experiment.start(DEFAULTS.with_values(table)))
    return [finish(write_run(finish(each.trained(3)), each.settings)).encode() for each in experiments]


class Reader(NamedTuple):
    read: Callable[[bytes], object]
    samples: Callable[[], list[bytes]]
    damage: Callable[[bytes, random.Random], bytes] = damaged

    def cases(self, count: int, seed: int) -> Iterator[bytes]:
        rng, samples = random.Random(seed), self.samples()
        return (self.damage(rng.choice(samples), rng) for _ in range(count))

    def accepts(self, data: bytes) -> bool:
        """Any exception but a refusal with a message is a fault, and is let through."""
        try:
            self.read(data)
        except (Refusal, Mistake) as reason:
            if not str(reason):
                raise
            return False
        return True


READERS = {
    "link": Reader(open_link, lambda: [*map(str.encode, LINKS), TF_LINK]),
    "lesson": Reader(
        lambda data: check_harmless(read_lesson("fuzz", decoded(data))),
        lambda: [path.read_bytes() for path in sorted(BUILT_IN.glob("*.md"))[::3]] + [ILLUSTRATED, NOTES] * 4,
    ),
    "hand-in": Reader(grade, lambda: [write_hand_in("Ada", grading.LESSON, grading.solved(1)).encode()]),
    "download": Reader(grade_download, downloads, damaged_download),
    "gradebook": Reader(fill_gradebook, gradebooks),
    "marks file": Reader(
        read_decisions, lambda: [write_decisions({"mark-a-b": Decision("Good", 1.5, 2)}).encode()]
    ),
    "text table": Reader(open_table, lambda: [tables.plain(20), tables.german(20), tables.messages(20)]),
    "workbook": Reader(open_table, lambda: [tables.workbook(12)], damaged_workbook),
    "run file": Reader(open_run, run_files),
}


def main() -> int:
    provide_images()  # Reading a lesson tries out its scenes.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000, help="for each reader")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    met = []
    for name, reader in READERS.items():
        reader.accepts(reader.samples()[0])  # imports are paid for once
        accepted, slowest = 0, 0.0
        cases = list(reader.cases(options.cases, options.seed))
        for data in cases:
            start = process_time()
            accepted += reader.accepts(data)
            slowest = max(slowest, process_time() - start)
        tracemalloc.start()  # on a second pass, as it slows everything
        for data in cases:
            reader.accepts(data)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{name}: {accepted:,} read, {options.cases - accepted:,} refused")
        met += [report("  slowest, s", slowest, most=MOST_SECONDS), report("  MB", peak, most=MOST_MEGABYTES)]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
