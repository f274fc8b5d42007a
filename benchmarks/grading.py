"""The time to grade 200 hand-in files, in the page and on the command line.

    .venv/bin/python -m benchmarks.grading

Each file has five goals, which are all judged on fresh points, with networks from 1 × 8 to 2 × 32.
A sixth must be trained again. It differs in every file, so replays take all the work that they may.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from nn_playground.jobs import finish
from nn_playground.lessons.goals import Situation
from nn_playground.lessons.hand_in import write_hand_in
from nn_playground.lessons.own import as_own
from nn_playground.lessons.progress import Progress
from nn_playground.lessons.reader.file import read_lesson
from nn_playground.lessons.solution import solution_of
from nn_playground.training.experiment import Experiment

from .harness import open_page, playground, report

FILES = 200
MOST_SECONDS = 30
SCENES = ["circles&hidden=8", "moons&hidden=8,8", "xor&hidden=8,8", "moons&hidden=16,16", "xor&hidden=32,32"]
STEP = "## Step\n```scene\nsettings: dataset={}\ncontrols: seed\ngoal: {}\n```\n### Try\nPress Play.\n"
STEPS = [STEP.format(scene, "test-accuracy >= 80%") for scene in SCENES]
TEXT = "".join(["---\nformat: 3\ntitle: Homework\n---\n", *STEPS, STEP.format("moons&stop=400", "finished")])
LESSON = as_own(read_lesson("", TEXT), TEXT)


def solved(seed: int) -> Progress:
    solutions = {}
    for index, step in enumerate(LESSON.steps):
        settings = step.settings().changed({"seed": seed})
        experiment = finish(Experiment.start(settings).trained(settings.stop or 40))
        solutions[index] = solution_of(step, experiment, Situation(experiment.metrics))
    return Progress(solutions=solutions)


def is_in_time(text: str, progress_of: Callable[[int], Progress], most: float) -> bool:
    """Grades a file for each seed, on the command line and then in the page."""
    homework = as_own(read_lesson("", text), text)
    with tempfile.TemporaryDirectory() as scratch, playground() as (browser, url):
        lesson, folder = Path(scratch, "homework.md"), Path(scratch, "files")
        lesson.write_text(text, encoding="utf-8")
        folder.mkdir()
        files = [folder / f"{seed}.hand-in.json" for seed in range(FILES)]
        for seed, file in enumerate(files):  # each with other data and weights, so that no cache helps
            file.write_text(write_hand_in(f"Student {seed}", homework, progress_of(seed)), encoding="utf-8")

        start = perf_counter()
        command: list[str | Path] = [sys.executable, "-m", "nn_playground.site", "grade", folder]
        print(subprocess.check_output([*command, "--lessons", lesson], text=True).splitlines()[-1])
        met = [report("on the command line, s", perf_counter() - start, most=most)]

        page = open_page(browser, url)
        page.locator("#lesson-picker").set_input_files(lesson)
        page.locator("[data-slot=lesson-own]").wait_for()
        start = perf_counter()
        page.locator("#grades-picker").set_input_files(files)
        page.get_by_text(f"Files graded: {FILES}.").wait_for(timeout=600_000)
        met.append(report("in the page, s", perf_counter() - start, most=most))
    return all(met)


if __name__ == "__main__":
    sys.exit(not is_in_time(TEXT, solved, MOST_SECONDS))
