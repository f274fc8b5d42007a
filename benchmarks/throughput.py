"""How fast the page trains at "Max" and in "Many seeds", against a bare NumPy loop and ConvNetJS.

.venv/bin/python -m benchmarks.throughput
"""

import statistics
import sys
import time

from playwright.sync_api import Page

from .bare import bare_numpy, convnetjs_speeds
from .frames import count, play
from .harness import open_page, playground, report

ACTIVATIONS = ["sigmoid", "tanh", "relu", "leaky-relu", "gelu"]
SEEDS, STEPS = 10, 500
ROUNDS = 3


def sweep_seconds(page: Page) -> float:
    page.get_by_role("button", name="Run", exact=True).wait_for()
    start = time.perf_counter()
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_role("button", name="Cancel").wait_for()
    page.wait_for_function("document.querySelector('[data-slot=sweep-progress]').hidden")
    return time.perf_counter() - start


def main() -> int:
    met = []
    with playground() as (browser, url), bare_numpy(browser) as bare:
        page = open_page(browser, url)
        idle = count(page, 2).ticks
        speeds = {}
        for depth, width, steps in [(2, 8, 20_000), (5, 64, 1000)]:
            yardsticks, rates = [], []
            for _ in range(ROUNDS):  # in turns, so that a busy moment hits both alike
                yardsticks.append(steps / bare([width] * depth, "relu", "sgd", 10, steps))
                play(page, depth, width, optimizer="sgd", batch=10, speed="max")
                rates.append(count(page, 3))
                page.evaluate("playground.pause()")
                page.wait_for_timeout(600)
            yardstick, rate = (
                statistics.median(yardsticks),
                sorted(rates, key=lambda each: each.steps)[ROUNDS // 2],
            )
            speeds[depth, width] = rate.steps
            print(
                f"{depth} × {width}: bare loop {yardstick:,.0f} steps/s, "
                f"Max {rate.steps:,.0f} at {rate.frames:.0f} frames/s"
            )
            if width == 8:
                met.append(report("Max, as a share of the bare loop", rate.steps / yardstick, least=0.6))
                met.append(report("Max, steps per display tick", rate.steps / idle, least=50))
                met.append(report("Max, painted frames a second", rate.frames, least=25))
        rivals = convnetjs_speeds(browser, [[width] * depth for depth, width in speeds])
        for (depth, width), rival in zip(speeds, rivals, strict=True):
            print(f"{depth} × {width}: ConvNetJS {rival:,.0f} steps/s, drawing nothing")

        page.close()
        page = open_page(
            browser,
            f"{url}#tab=seeds&sweep-values={','.join(ACTIVATIONS)}&sweep-seeds={SEEDS}&sweep-steps={STEPS}",
        )
        yardstick = sum(bare([8, 8], activation, "adam", 32, SEEDS * STEPS) for activation in ACTIVATIONS)
        seconds = sweep_seconds(page)
        print(f"Many seeds: {seconds:.1f} s, bare loop {yardstick:.1f} s")
        met.append(report("Many seeds, as a multiple of the bare loop", seconds / yardstick, most=1.5))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
