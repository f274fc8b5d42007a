"""The time to take the example homework from Canvas's zip to its gradebook, in the page.

    .venv/bin/python -m benchmarks.marking [--students 200]

The made-up students make slips, upload twice and come late. Each has a text of their own, which is marked
by keyboard. Every point in the saved gradebook is checked.
"""

import argparse
import csv
import random
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Page

from nn_playground.lessons.reader.examples import HOMEWORK
from tests.lessons.homework import POINTS, SLIPS, TEXT, lesson_of, made_up_hand_in

from .course_systems import Enrolled, canvas_book, canvas_name, zipped
from .harness import open_page, playground, report

MOST_SECONDS = 240
_TEXT_POINTS = 2


def write_class(folder: Path, count: int) -> list[int | None]:
    """The lesson, the zip and the gradebook. Returns each row's points, but for those of the text."""
    rng, files = random.Random(1), {}
    people = [Enrolled("Student", f"Number{at:03}", 4000 + at, f"s{at:06}") for at in range(count + 1)]
    points: list[int | None] = []
    for at, who in enumerate(people[:-1]):  # The last hands in nothing.
        slips = [slip for slip in SLIPS if slip != "transposed" and rng.random() < 0.2]
        text = made_up_hand_in(who.name, who.id, slips).replace(TEXT, f"{TEXT} That is my answer, {at}.")
        # No two have the same code, so that no cache can help.
        files[canvas_name(who, 2, at % 9 == 1)] = text.replace("def standardize", f"# {at}\\ndef standardize")
        if at % 10 == 2:
            files[canvas_name(who, 1)] = made_up_hand_in(who.name, who.id, list(SLIPS))
        points.append(POINTS - _TEXT_POINTS - sum(SLIPS[slip] for slip in slips))
    (folder / "homework.md").write_text(HOMEWORK, encoding="utf-8")
    (folder / "submissions.zip").write_bytes(zipped(files))
    (folder / "export.csv").write_bytes(canvas_book(people, lesson_of().title, POINTS))
    return [*points, None]


def give_files(page: Page, folder: Path, count: int) -> None:
    page.get_by_role("button", name="Lessons", exact=True).click()
    page.get_by_role("button", name="Grade hand-in files").click()
    for picker, name in {
        "lesson": "homework.md",
        "gradebook": "export.csv",
        "grades": "submissions.zip",
    }.items():
        page.locator(f"#{picker}-picker").set_input_files(folder / name)
    page.get_by_text(f"Files graded: {count}.").wait_for(timeout=600_000)


def mark_texts(page: Page, count: int) -> None:
    """With 0, 1 and 2 points in turn, without waiting for the page."""
    page.get_by_role("button", name=f"Answers ({count} to mark)").click()
    page.locator(".mark .points").first.focus()
    page.keyboard.type("".join(f"{at % 3}\n" for at in range(count)))
    page.get_by_role("button", name="Answers", exact=True).wait_for(timeout=600_000)


def check_gradebook(page: Page, points: list[int | None]) -> None:
    page.get_by_role("button", name="Save", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save gradebook").click()
    rows = list(csv.reader(download.value.path().read_text("utf-8").splitlines()))[3:]
    expected = ["" if each is None else str(each + at % 3) for at, each in enumerate(points)]
    assert [row[6] for row in rows] == expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    count = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch, playground() as (browser, url):
        points = write_class(Path(scratch), count)
        page = open_page(browser, url)
        start = perf_counter()
        give_files(page, Path(scratch), count)
        print(f"graded after {perf_counter() - start:.0f} s")
        mark_texts(page, count)
        print(f"texts marked after {perf_counter() - start:.0f} s")
        check_gradebook(page, points)
        return not report("from zip to gradebook, s", perf_counter() - start, most=MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
