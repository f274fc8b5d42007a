"""Score the checker on a folder of answers to the built-in exercises.

    .venv/bin/python -m tests.code.score FOLDER

A file is named after its step, as in `write-backward.3.txt`. Each answer in it stands under a line
`## right: its style` or `## wrong: its mistake`. The answers run in this process, so give only your own.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from nn_playground.code.checker import check_exercise
from nn_playground.jobs import finish
from tests.stand_in import sandbox
from tests.student import built_in


class Scored(NamedTuple):
    is_right: bool
    label: str
    passed: bool
    mistake: str
    message: str


def scored(file):
    lesson, number = file.stem.rsplit(".", 1)
    exercise = built_in()[lesson].steps[int(number) - 1].exercise
    _, *parts = re.split(r"^## (right|wrong):? *(.*)\n", file.read_text("utf-8"), flags=re.MULTILINE)
    for kind, label, source in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        feedback = finish(check_exercise(sandbox(), exercise, source))
        if failure := feedback.failure:
            yield Scored(kind == "right", label, False, failure.kind.replace("exception", ""), failure.text)
        else:
            [check] = feedback.checks
            message = f"{check.message} {check.explanation}"
            yield Scored(kind == "right", label, check.passed, check.mistake, message)


def main(folder):
    answers = []
    for file in sorted(Path(folder).glob("*.txt")):
        print(file.stem)
        for each in scored(file):
            answers.append(each)
            if each.passed != each.is_right:
                print(f"  !! {'PASSED' if each.passed else 'REFUSED'}: {each.label} -> {each.message}")
            elif not each.is_right:
                print(f"  {each.label} -> [{each.mistake or 'NOT NAMED'}] {each.message}")
    right, wrong = ([each for each in answers if each.is_right is kind] for kind in (True, False))
    named = sum(bool(each.mistake) for each in wrong)
    print(f"Right answers refused: {sum(not each.passed for each in right)} of {len(right)}")
    print(f"Wrong answers passed: {sum(each.passed for each in wrong)} of {len(wrong)}")
    print(f"Wrong answers with a named mistake: {named} of {len(wrong)} ({named / max(1, len(wrong)):.0%})")


if __name__ == "__main__":
    main(sys.argv[1])
