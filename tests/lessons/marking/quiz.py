"""A small marked homework, three students, and the command that grades them."""

from functools import cache

from benchmarks.course_systems import Enrolled, zipped
from nn_playground.lessons.answers import written_key
from nn_playground.lessons.hand_in import write_hand_in
from nn_playground.lessons.own import as_own
from nn_playground.lessons.progress import Progress
from nn_playground.lessons.question import responses_to
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.site.grading import Request, grade

QUIZ = """---
format: 5
title: Quiz 1
---

## One weight

```scene
settings: hidden=2&seed=student
```

### Question (2 points)

What is the first weight?

```answer
number: weight of layer 1, unit 1, weight 1
```

### Question (0.5 points)

What is 6 times 7?

```answer
number: 42
```

### Question (2.5 points)

Why?

```answer
text: The secret reason.
```
"""
ADA, BO, EVE = CLASS = [
    Enrolled("Ada", "Lovelace", 4101, "s1"),
    Enrolled("Bo", "Ström", 4102, "s2"),
    Enrolled("Eve", "Short", 4103, "s3"),
]


@cache
def lesson():
    return as_own(read_lesson("", QUIZ), QUIZ)


def answers(who, product="42", why="", typed=None, time=0.0):
    """A hand-in file with the right weight for the ID that is typed. With the product, that is 2.5 points."""
    typed = who.id if typed is None else typed
    [step] = lesson().for_student(typed).steps
    texts = written_key(step, step.questions[0]), product, why
    responses = tuple(
        each._replace(text=text) for each, text in zip(responses_to(step.questions), texts, strict=True)
    )
    return write_hand_in(
        who.name, lesson(), Progress(student_id=typed, responses={0: responses}, times={0: time})
    )


def command(folder, files, book=None, **options):
    """The file that `nn-playground grade` writes."""
    (folder / "quiz.md").write_text(QUIZ)
    (folder / "all.zip").write_bytes(zipped(files))
    if book:
        (folder / "book.csv").write_bytes(book)
    grade(
        Request(folder / "all.zip", [folder / "quiz.md"], gradebook=book and folder / "book.csv", **options)
    )
    return (folder / "grades.csv").read_bytes()
