"""How long each feature takes through the page, its API and the command line, on small and large inputs.

.venv/bin/python -m benchmarks.features

Each cell is the time until the result is on screen, and in brackets the longest wait for Python meanwhile.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Page

from nn_playground.settings.schema import TABS

from .files import WATCH
from .harness import playground, report

LINKS = {
    "XOR, 2 × 8": "",
    "Fashion, 96,48,24": "dataset=fashion&hidden=96,48,24&norm=layer",
    "Spirals, 4 × 192": "dataset=spirals&classes=4&points=1500&hidden=192,192,192,192&lr=0.001",
}
MOST_MILLISECONDS_TO_ANSWER = 1000
CALLS = {
    "step(50)": "step(50)",
    "state()": "state()",
    "link()": "link()",
    "set a rate": "set({lr: 0.003})",
    "set Compare": "set({compare: true})",
    "undo()": "undo()",
}
FILES = ["Save run file", "Loss history as CSV", "Dataset as CSV", "Network as PNG"]


def call(page: Page, script: str) -> None:
    page.evaluate(f"playground.{script}.then(() => {{}})")


def download(page: Page, button: str) -> None:
    with page.expect_download():
        page.get_by_role("button", name=button).click()


def timed(page: Page, action: Callable[[], None]) -> tuple[float, float]:
    page.evaluate("self.longest = {page: 0, python: 0}")
    began = perf_counter()
    action()
    milliseconds = 1000 * (perf_counter() - began)
    page.wait_for_timeout(400)  # for whatever follows a rest
    return milliseconds, float(page.evaluate("longest.python"))


def visit(page: Page) -> dict[str, tuple[float, float]]:
    calls = CALLS | {
        f"Open {name}": f"set({{tab: '{tab}'}})" for tab, name in TABS.items() if tab != "compare"
    }
    times = {name: timed(page, partial(call, page, script)) for name, script in calls.items()}
    page.get_by_role("button", name="Files").click()
    return times | {button: timed(page, partial(download, page, button)) for button in FILES}


def command_seconds(*arguments: str | Path) -> float:
    began = perf_counter()
    subprocess.run([sys.executable, "-m", "nn_playground.site", *arguments], check=True, capture_output=True)
    return perf_counter() - began


def main() -> int:
    columns = []
    with playground() as (browser, url):
        for link in LINKS.values():
            with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
                context.add_init_script(WATCH)
                page = context.new_page()
                page.goto(f"{url}#{link}")
                page.evaluate("playground.ready")
                columns.append(visit(page))
    print(f"{'Milliseconds':22}", *(f"{name:>20}" for name in LINKS))
    for name in columns[0]:
        print(f"{name:22}", *("{:12.0f} ({:5.0f})".format(*column[name]) for column in columns))
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "package.zip")
        print(f"build: {command_seconds('build', Path(folder, 'site')):.1f} s")
        print(f"scorm, one lesson: {command_seconds('scorm', package, '--lesson', 'neuron'):.1f} s")
        print(f"scorm, the course: {command_seconds('scorm', package):.1f} s")
    longest = max(wait for column in columns for _, wait in column.values())
    return not report("The longest wait for Python, ms", longest, most=MOST_MILLISECONDS_TO_ANSWER)


if __name__ == "__main__":
    sys.exit(main())
