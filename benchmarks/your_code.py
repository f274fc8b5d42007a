"""How fast a student's own code is checked and trains, and what it costs a visitor who writes none.

.venv/bin/python -m benchmarks.your_code
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from playwright.sync_api import Browser, Page

from nn_playground.code.program import program_text
from nn_playground.jobs import finish
from nn_playground.sandbox.interpreter import Source
from nn_playground.settings.schema import DEFAULTS
from nn_playground.site.sandbox import deno_sandbox
from nnlib import HEADS

from .bare import stock_python
from .frames import count, play
from .harness import open_page, playground, report

ROUNDS = 5  # the page and its yardstick take turns, so that a busy moment hits both alike
FILES = 200
SOURCE = """
def backward(layers, x, sums, grad):
    inputs, found = [x] + [activation(z) for z in sums[:-1]], []
    for i in range(len(layers) - 1, -1, -1):
        found.append((grad.T @ inputs[i], grad.sum(axis=0)))
        if i:
            grad = (grad @ layers[i][0]) * activation_slope(sums[i - 1])
    return found[::-1]

def update(parameter, gradient, memory, rate):
    t = memory["t"] = memory.get("t", 0) + 1
    m = memory["m"] = 0.9 * memory.get("m", 0) + 0.1 * gradient
    v = memory["v"] = 0.999 * memory.get("v", 0) + 0.001 * gradient**2
    return parameter - rate * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
"""
BARE_LOOP = """
def steps_a_second(steps):
    rng = np.random.default_rng(1)
    x = rng.uniform(-1, 1, (416, 2))
    y = (x[:, :1] * x[:, 1:] > 0).astype(float)
    layers = [start_weights(inputs, units, rng) for inputs, units in ((2, 8), (8, 8), (8, 1))]
    memories, start = [({}, {}) for _ in layers], time.perf_counter()
    for step in range(steps):
        if step % 13 == 0:
            batches = rng.permutation(416).reshape(13, 32)
        rows = batches[step % 13]
        layers = train_step(layers, memories, x[rows], y[rows], 0.03)
    return steps / (time.perf_counter() - start)
"""
TIME_CHECK = """async (source) => {
  const start = performance.now();
  await playground.code(source);
  return performance.now() - start;
}"""
# Each interpreter that grading ends makes the frame start another, as this does.
TIME_MANY = """async (count) => {
  const start = performance.now();
  for (let index = 0; index < count; index++) await playground.code(`x = ${index}`);
  return (performance.now() - start) / 1000;
}"""


def without_code(browser: Browser, url: str) -> list[bool]:
    with browser.new_page() as page:
        requests: list[str] = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        page.evaluate("playground.step(50)")
        extra = [each for each in requests if "/sandbox-" in each or "/editor." in each]
        return [
            report("With no code: files of the sandbox or the editor that are fetched", len(extra), most=0),
            report("With no code: Pythons", len(page.workers), most=1),
        ]


def loss_after(page: Page, source: str, steps: int) -> float:
    page.evaluate("source => playground.code(source).then(() => playground.reset())", source)
    return float(page.evaluate("n => playground.step(n).then(() => playground.state())", steps)["trainLoss"])


def training_rates(page: Page, python: Callable[[str], Any]) -> tuple[float, float]:
    """Medians: the frames painted in a second, and Max as a share of the bare loop."""
    rounds = []
    for _ in range(ROUNDS):
        frames = []
        for source in ("", SOURCE):
            page.evaluate("source => playground.code(source)", source)
            play(page, 2, 8, speed=1)
            frames.append(count(page, 2).frames)
        play(page, 2, 8, speed="max")
        page.wait_for_timeout(1000)
        fastest = count(page, 2)
        page.evaluate("playground.pause()")
        page.wait_for_timeout(600)
        bare = python("steps_a_second(5000)")
        print(
            f"  frames {frames[1]:.0f} of {frames[0]:.0f}; steps {fastest.steps:,.0f} of {bare:,.0f}",
            flush=True,
        )
        rounds.append((frames[1], fastest.steps / bare))
    painted, share = map(statistics.median, zip(*rounds, strict=True))
    return painted, share


def seconds_on_the_command_line(interpreters: int) -> float:
    with deno_sandbox() as sandbox:
        finish(sandbox.warm_up())
        start = time.perf_counter()
        for _ in range(interpreters):
            with sandbox.fresh() as python:
                finish(python.run([Source(SOURCE)]))
        return time.perf_counter() - start


def main() -> int:
    with playground() as (browser, url), stock_python(browser) as python:
        met = without_code(browser, url)
        python(program_text(DEFAULTS, HEADS["binary"]) + SOURCE + BARE_LOOP)
        page = open_page(browser, url)
        idle = count(page, 2).ticks
        print(f"The first Check, which starts the sandbox: {page.evaluate(TIME_CHECK, SOURCE):,.0f} ms")
        times = []
        for index in range(ROUNDS):
            page.wait_for_timeout(2000)  # the student reads and types
            times.append(page.evaluate(TIME_CHECK, f"{SOURCE}# {index}"))
        met.append(report("Check, in milliseconds", statistics.median(times), most=300))
        gap = abs(loss_after(page, SOURCE, 500) - loss_after(page, "", 500))
        met.append(report("The loss differs from the built-in run's, in units of 1e-9", gap * 1e9, most=1))
        painted, share = training_rates(page, python)
        met.append(report("2 × 8, painted frames as a share of display ticks", painted / idle, least=0.8))
        met.append(report("Max, as a share of the same program in a bare loop", share, least=0.7))
        in_page = page.evaluate(TIME_MANY, FILES // 10)
    for place, seconds in (("in the page", in_page), ("in Deno", seconds_on_the_command_line(FILES // 10))):
        met.append(report(f"Seconds for {FILES} fresh interpreters {place}", 10 * seconds, most=150))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
