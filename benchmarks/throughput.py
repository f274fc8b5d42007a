"""How fast the page trains at "Max" and in "Many seeds", against a bare NumPy loop and ConvNetJS.

.venv/bin/python -m benchmarks.throughput
"""

import statistics
import sys
import time
from urllib.parse import urlencode

from playwright.sync_api import Page

from .bare import BareLoop, bare_numpy, convnetjs_speeds
from .frames import count, play
from .harness import open_page, playground, report

ACTIVATIONS = ["sigmoid", "tanh", "relu", "leaky-relu", "gelu"]
SEEDS, STEPS = 10, 500
ROUNDS = 9  # the page and its yardstick take turns, so that a busy moment hits both alike


def sweep_seconds(page: Page) -> float:
    page.get_by_role("button", name="Run", exact=True).wait_for()
    start = time.perf_counter()
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_role("button", name="Cancel").wait_for()
    page.wait_for_function("document.querySelector('[data-slot=sweep-progress]').hidden")
    return time.perf_counter() - start


def max_speed(page: Page, bare: BareLoop, depth: int, width: int, steps: int) -> list[float]:
    """Medians: the bare loop's steps a second, the page's, their ratio, and the page's frames a second."""
    rounds = []
    for _ in range(ROUNDS):
        yardstick = steps / bare([width] * depth, "relu", "sgd", 10, steps)
        play(page, depth, width, optimizer="sgd", batch=10, speed="max")
        rate = count(page, 2)
        page.evaluate("playground.pause()")
        page.wait_for_timeout(600)
        rounds.append((yardstick, rate.steps, rate.steps / yardstick, rate.frames))
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def main() -> int:
    met = []
    with playground() as (browser, url), bare_numpy(browser) as bare:
        page = open_page(browser, url)
        idle = count(page, 2).ticks
        for depth, width, steps in [(2, 8, 20_000), (5, 64, 2000)]:
            yardstick, ours, share, frames = max_speed(page, bare, depth, width, steps)
            [rival] = convnetjs_speeds(browser, [[width] * depth])
            print(
                f"{depth} × {width}, steps a second: Max {ours:,.0f} at {frames:.0f} frames a second, "
                f"bare loop {yardstick:,.0f}, ConvNetJS {rival:,.0f} drawing nothing"
            )
            if width == 8:
                met.append(report("Max, as a share of the bare loop", share, least=0.6))
                met.append(report("Max, steps per display tick", ours / idle, least=50))
                met.append(report("Max, painted frames a second", frames, least=25))

        sweep = {
            "tab": "seeds",
            "sweep-values": ",".join(ACTIVATIONS),
            "sweep-seeds": SEEDS,
            "sweep-steps": STEPS,
        }
        page.close()
        page = open_page(browser, f"{url}#{urlencode(sweep)}")
        multiples = []
        for _ in range(ROUNDS // 2 + 1):
            yardstick = sum(bare([8, 8], activation, "adam", 32, SEEDS * STEPS) for activation in ACTIVATIONS)
            multiples.append(yardstick / sweep_seconds(page))
        met.append(
            report("Many seeds, times as fast as the bare loop", statistics.median(multiples), least=3.5)
        )
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
