"""Training on MNIST in the page: how soon Pause answers, and how much memory the tab takes.

    .venv/bin/python -m benchmarks.mnist [--minutes 30] [--link dataset=mnist&images=60000]

It plays at Max, and in between pauses, rewinds, changes the rate, undoes that and opens each tab. The tab's
memory is read from /proc, so this runs on Linux.
"""

import argparse
import statistics
import sys
import time
from itertools import cycle

from playwright.sync_api import Browser, Page

from nn_playground.settings.schema import TABS

from .endurance import tab_megabytes
from .frames import PAUSED, TIME_ANSWER, count
from .harness import open_page, playground, report

MILLISECONDS_TO_PAUSE = 300
MOST_MEGABYTES = 900
FRAMES_A_SECOND = 10
_SECONDS_OF_PLAY = 6


def pause(page: Page) -> float:
    page.evaluate(TIME_ANSWER, ["click", PAUSED])
    page.get_by_role("button", name="Pause").click()
    return float(page.evaluate("answered"))


def peak_while(page: Page, browser: Browser, seconds: float) -> float:
    readings = []
    for _ in range(round(4 * seconds)):
        page.wait_for_timeout(250)
        readings.append(tab_megabytes(browser))
    return max(readings)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--link", default="dataset=mnist")
    options = parser.parse_args()
    delays, peaks, errors = list[float](), list[float](), list[str]()
    with playground() as (browser, url):
        page = open_page(browser, f"{url}#{options.link}&speed=max")
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        page.evaluate("playground.play()")
        page.wait_for_timeout(3000)
        rates, end = count(page, _SECONDS_OF_PLAY), time.monotonic() + 60 * options.minutes
        for tab in cycle(TABS):
            peaks.append(peak_while(page, browser, _SECONDS_OF_PLAY))
            delays.append(pause(page))
            if time.monotonic() > end:
                break
            page.evaluate("tab => playground.set({tab})", tab)
            page.get_by_role("slider", name="Timeline").press("ArrowLeft")
            page.evaluate("playground.set({lr: 0.0005}).then(() => playground.undo())")
            page.evaluate("playground.set({lr: 0.001}).then(() => playground.play())")
        state = page.evaluate("playground.state().then(({step, testAccuracy}) => [step, testAccuracy])")
    print(f"{rates.steps:.0f} steps a second. At step {state[0]:,}, the test accuracy is {state[1]:.1%}.")
    print(f"Of {len(delays)} pauses, the median took {statistics.median(delays):.0f} ms.", *errors, sep="\n")
    print(
        "The first ones:",
        *(f"{tab} {delay:.0f}" for tab, delay in zip(["none", *TABS], delays, strict=False)),
    )
    met = [
        report("Frames a second at Max", rates.frames, least=FRAMES_A_SECOND),
        report("The slowest Pause, ms", max(delays), most=MILLISECONDS_TO_PAUSE),
        report("The tab's peak, MB", max(peaks), most=MOST_MEGABYTES),
        report("Errors", len(errors), most=0),
    ]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
