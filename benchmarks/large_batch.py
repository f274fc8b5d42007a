"""The heaviest honest work: 200,000 rows of 25 inputs, 8 × 64 units and a full batch.

.venv/bin/python -m benchmarks.large_batch
"""

import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page

from .endurance import tab_megabytes
from .files import WATCH, table
from .frames import pause_delay
from .harness import playground, report

STEP_SHOWN = 'Number(document.querySelector("[data-slot=step-count]").textContent)'


def peak_until(browser: Browser, page: Page, condition: str) -> float:
    """The tab's largest size in MB while waiting."""
    sizes = [tab_megabytes(browser)]
    while not page.evaluate(condition):
        page.wait_for_timeout(250)
        sizes.append(tab_megabytes(browser))
    return max(sizes)


def main() -> int:
    with playground() as (browser, url), tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        file.write_bytes(table(200_000, columns=25, decimals=1))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        page.add_init_script(WATCH)
        workers: list[object] = []
        page.on("worker", workers.append)
        page.goto(url)
        page.evaluate("playground.ready")
        page.set_input_files("#table-picker", file)
        page.get_by_role("button", name="Use this table").click()
        page.locator("#table-dialog").wait_for(state="hidden")
        started = len(workers)
        page.evaluate("s => playground.set(s)", {"hidden": [64] * 8, "batch": "full", "sweep": "batch"})
        page.evaluate("longest.python = 0")

        began = time.perf_counter()
        page.get_by_role("button", name="Step", exact=True).click()
        peak = peak_until(browser, page, f"{STEP_SHOWN} == 1")
        print(f"One step took {time.perf_counter() - began:.0f} s")
        pause = pause_delay(page)
        page.evaluate("playground.state().then(() => self.answered = true), self.answered = false")
        peak = max(peak, peak_until(browser, page, "answered"))

        page.evaluate("s => playground.set(s)", {"tab": "seeds", "sweep-values": "full"})
        page.get_by_role("button", name="Run", exact=True).click()
        page.evaluate("void (self.end = performance.now() + 20_000)")
        peak = max(peak, peak_until(browser, page, "performance.now() > end"))
        met = [
            report("Pause, ms", pause, most=500),
            report("The longest wait for Python, ms", page.evaluate("longest.python"), most=500),
            report("The tab at its peak, MB", peak, most=1000),
            report("Restarts of Python", len(workers) - started, most=0),
        ]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
