"""How soon the page is painted and interactive, how much it downloads, and what its frames hold.

    .venv/bin/python -m benchmarks.startup [PART ...]

The yardstick, measured in the same run, is stock Pyodide starting and importing NumPy from its wheel.
The parts `firefox` and `webkit` need the tools of the heavy tier. `slowed` and `frames` need Linux.
"""

import argparse
import gzip
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Page

from nn_playground.site.downloads import fetch_npm, fetch_wheels

from .harness import PlainHandler, built_site, chromium, report, serve
from .other_browsers import firefox, webkit

MOST_FOR_A_FIRST_VISIT = 0.85  # Of the yardstick.
MOST_FOR_A_LATER_START = 0.33
MOST_MEGABYTES = 9.0
MOST_SECONDS_TO_PAINT = 0.5
MOST_SECONDS_AT_20_MEGABITS = 5.2
MOST_MEGABYTES_FOR_TEN_FRAMES = 700
PIECE = 32 * 1024

STOCK_PAGE = """<!doctype html><p>Stock Pyodide</p><script>
const worker = new Worker("worker.js", { type: "module" });
window.playground = {
  ready: new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject })),
};
</script>"""
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("WHEEL", location).href] });
pyodide.runPython("import numpy");
postMessage("ready");"""
TIMES = """async () => {
  await window.playground.ready;
  const interactive = performance.now();
  const paint = await new Promise((resolve) => {
    new PerformanceObserver((list) => list.getEntriesByName("first-contentful-paint").forEach(resolve))
      .observe({ type: "paint", buffered: true });
  });
  return [paint.startTime / 1000, interactive / 1000];
}"""
# A visit that ends within a few seconds leaves no snapshot, and the next one is then a first visit again.
SETTLED = """navigator.serviceWorker.ready.then(async () => {
  const hasSnapshot = async () => (await caches.keys()).some((name) => name.includes("snapshot"));
  const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  while (!await hasSnapshot()) await wait(100);
  await wait(2000);
})"""
ADD_FRAME = """(src) => new Promise((resolve) => {
  const start = performance.now(), frame = Object.assign(document.createElement("iframe"), { src });
  frame.style = "display: block; width: 720px; height: 450px; margin-bottom: 1000px";
  onmessage = ({ source }) => source === frame.contentWindow && resolve((performance.now() - start) / 1000);
  document.body.appendChild(frame).scrollIntoView();
})"""
TIME_A_RESTART = """() => {
  const times = [], root = document.documentElement;
  self.restarted = new Promise((resolve) => new MutationObserver(() => {
    if (times.push(performance.now()) === 2) resolve((times[1] - times[0]) / 1000);
  }).observe(root, { attributeFilter: ["data-status"] }));
}"""
PICTURE = """() => self.Bokeh?.index
  && [...Bokeh.index].some((view) => view.model.name === "prediction" && view._render_count)
  && performance.now() / 1000"""


@dataclass(frozen=True)
class Visit:
    first_paint: float
    interactive: float


class SlowLine:
    """A host that gzips, behind a line that all requests share. DevTools' throttle would miss workers."""

    def __init__(self, site: Path, megabits: float) -> None:
        self.megabits = megabits
        self.bytes_sent = 0
        self._free_at = 0.0
        self._lock = threading.Lock()
        self._gzipped = {path: gzip.compress(path.read_bytes(), 6) for path in site.rglob("*.*")}

    def carry(self, size: int) -> None:
        with self._lock:
            self.bytes_sent += size
            # A late wake-up is not idle time on the line, hence the few milliseconds of credit.
            start = max(self._free_at, time.monotonic() - 0.01)
            arrival = self._free_at = start + size * 8 / (self.megabits * 1e6)
        time.sleep(max(arrival - time.monotonic(), 0))

    def handler(self) -> type[PlainHandler]:
        line = self

        class Handler(PlainHandler):
            def do_GET(self) -> None:
                path = Path(self.translate_path(self.path))
                path = path / "index.html" if path.is_dir() else path
                if (content := line._gzipped.get(path)) is None:
                    return self.send_error(404)
                self.send_response(200)
                self.send_header("Content-Type", self.guess_type(path))
                self.send_header("Content-Encoding", "gzip")
                self.send_header("Content-Length", str(len(content)))
                self.send_header("Cache-Control", "max-age=600")  # As GitHub Pages does.
                self.end_headers()
                for start in range(0, len(content), PIECE):
                    piece = content[start : start + PIECE]
                    line.carry(len(piece))
                    self.wfile.write(piece)

        return Handler


def write_stock_site(folder: Path) -> None:
    wheel = next(fetch_wheels().glob("numpy-*.whl"))
    shutil.copytree(fetch_npm() / "pyodide", folder, dirs_exist_ok=True)
    shutil.copy(wheel, folder)
    (folder / "index.html").write_text(STOCK_PAGE)
    (folder / "empty.html").write_text("<!doctype html><body>")
    (folder / "worker.js").write_text(STOCK_WORKER.replace("WHEEL", wheel.name))


def visit(context: BrowserContext, url: str) -> Visit:
    with context.new_page() as page:
        page.goto(url, wait_until="domcontentloaded")
        return Visit(*page.evaluate(TIMES))


def new_visitor(browser: Browser) -> BrowserContext:
    return browser.new_context(viewport={"width": 1440, "height": 900})


def first_visit(browser: Browser, url: str) -> Visit:
    with new_visitor(browser) as context:
        return visit(context, url)


def show(name: str, value: float) -> None:
    print(f"{name}: {value:.2f}", flush=True)


def restart_time(page: Page) -> float:
    page.evaluate(TIME_A_RESTART)
    page.workers[-1].evaluate("setTimeout(close)")
    return float(page.evaluate("restarted"))


def process_ids(browser: Browser) -> list[int]:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [process["id"] for process in processes]


@contextmanager
def slowed(ids: list[int]) -> Iterator[None]:
    """Hold these processes still for three quarters of the time. DevTools' throttle would miss workers."""
    done = threading.Event()

    def throttle() -> None:
        while not done.is_set():
            for order, seconds in ((signal.SIGSTOP, 0.015), (signal.SIGCONT, 0.005)):
                for process in ids:
                    with suppress(ProcessLookupError):
                        os.kill(process, order)
                time.sleep(seconds)

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def megabytes_held(process: int) -> float:
    """With shared memory counted once, and the browser's own program not at all."""
    lines = map(str.split, Path(f"/proc/{process}/smaps_rollup").read_text().splitlines())
    return sum(int(line[1]) for line in lines if line[0] in ("Pss_Anon:", "Pss_Shmem:")) * 1024 / 1e6


@dataclass(frozen=True)
class Bench:
    site: Path
    url: str
    stock_url: str
    rounds: int

    def visits(self) -> list[bool]:
        """Each round measures everything once, so that a change in the machine's load falls on all alike."""
        rows = []
        with chromium() as browser:
            for _ in range(self.rounds):
                stock = first_visit(browser, self.stock_url).interactive
                with new_visitor(browser) as context:
                    page = context.new_page()
                    page.goto(self.url, wait_until="domcontentloaded")
                    paint, first = page.evaluate(TIMES)
                    page.evaluate(SETTLED)
                    restart = restart_time(page)
                    page.goto(self.stock_url.replace("127.0.0.1", "localhost") + "empty.html")
                    later = visit(context, self.url).interactive
                    page.goto(f"{self.stock_url}empty.html")
                    page.evaluate(ADD_FRAME, self.url)
                    page.wait_for_timeout(500)
                    rows.append((stock, paint, first, later, page.evaluate(ADD_FRAME, self.url), restart))
            print(f"Chromium {browser.version}, medians of {self.rounds} rounds on loopback")
        stock, paint, first, *laters = map(median, zip(*rows, strict=True))
        show("Stock Pyodide with NumPy, s", stock)
        met = [report("First paint, s", paint, most=MOST_SECONDS_TO_PAINT)]
        met += [report(f"A first visit, {first:.2f} s", first / stock, most=MOST_FOR_A_FIRST_VISIT)]
        for name, seconds in zip(("A later visit", "A second frame", "A restart"), laters, strict=True):
            met += [report(f"{name}, {seconds:.2f} s", seconds / stock, most=MOST_FOR_A_LATER_START)]
        return met

    def line(self) -> list[bool]:
        line = SlowLine(self.site, 20)
        with chromium() as browser, serve(self.site, line.handler()) as url:
            seconds = median(first_visit(browser, url).interactive for _ in range(self.rounds))
            megabytes = line.bytes_sent / self.rounds / 1e6
            line.megabits = 1.5
            with new_visitor(browser) as context:
                page = context.new_page()
                page.goto(url, wait_until="domcontentloaded")
                show("The first picture at 1.5 Mbit/s, s", page.wait_for_function(PICTURE).json_value())
        return [
            report("Download before it is interactive, MB", megabytes, most=MOST_MEGABYTES),
            report("A first visit at 20 Mbit/s, s", seconds, most=MOST_SECONDS_AT_20_MEGABITS),
        ]

    def slowed(self) -> list[bool]:
        with chromium() as browser, new_visitor(browser) as context:
            page = context.new_page()
            page.goto(self.url)
            page.evaluate(SETTLED)
            times = []
            for _ in range(self.rounds):
                page.goto(f"{self.url}licences.txt")  # The same site, so the next page has the same process.
                with slowed(process_ids(browser)):
                    page.goto(self.url, wait_until="domcontentloaded")
                    times.append(page.evaluate(TIMES)[1])
        show("A later visit with the CPU slowed 4×, s", median(times))
        return []

    def frames(self) -> list[bool]:
        with chromium() as browser, new_visitor(browser) as context:
            page = context.new_page()
            page.goto(f"{self.stock_url}empty.html")
            for seed in range(10):
                page.evaluate(ADD_FRAME, f"{self.url}#seed={seed}")
                page.frames[-1].evaluate("playground.step(100)" if seed else SETTLED)
            while len(page.workers) > 1:
                page.wait_for_timeout(500)
            page.wait_for_timeout(5000)
            held = [megabytes_held(process) for process in process_ids(browser)]
            show("The whole browser, which holds its caches in memory here, MB", sum(held))
            wake = (
                "async (start = performance.now()) => (await playground.state(), performance.now() - start)"
            )
            show("Waking a frame, s", page.frames[2].evaluate(f"({wake})()") / 1000)
        return [report("The tab with ten visited frames, MB", max(held), most=MOST_MEGABYTES_FOR_TEN_FRAMES)]

    def elsewhere(self, start: Callable[[], AbstractContextManager[Any]], most: float) -> list[bool]:
        def seconds(url: str) -> float:
            driver.get(f"{self.stock_url}empty.html")
            driver.get(url)
            return float(
                driver.execute_script("return playground.ready.then(() => performance.now() / 1000)")
            )

        with start() as driver:
            driver.set_window_size(1440, 1000)
            driver.set_script_timeout(120)
            name, first = start.__name__.title(), seconds(self.url)
            driver.execute_script(f"return {SETTLED}")
            pairs = [(seconds(self.url), seconds(self.stock_url)) for _ in range(self.rounds)]
        later, stock = map(median, zip(*pairs, strict=True))
        show(f"{name}, stock Pyodide with NumPy, s", stock)
        show(f"{name}, one first visit, {first:.2f} s", first / stock)
        return [report(f"{name}, a later visit, {later:.2f} s", later / stock, most=most)]


PARTS: dict[str, Callable[[Bench], list[bool]]] = {
    "visits": Bench.visits,
    "line": Bench.line,
    "slowed": Bench.slowed,
    "frames": Bench.frames,
    "firefox": partial(Bench.elsewhere, start=firefox, most=0.5),
    "webkit": partial(Bench.elsewhere, start=webkit, most=0.4),
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure start-up.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, help="visits to take the median of (5)")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part called {unknown.pop()}")

    with built_site() as site, tempfile.TemporaryDirectory() as stock:
        write_stock_site(Path(stock))
        with serve(site) as url, serve(Path(stock)) as stock_url:
            bench = Bench(site, url, stock_url, options.rounds)
            met = [each for part in options.parts or PARTS for each in PARTS[part](bench)]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
