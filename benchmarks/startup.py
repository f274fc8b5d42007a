"""How soon the page is painted and interactive, and how much it downloads.

    .venv/bin/python -m benchmarks.startup

The yardstick, measured in the same run, is stock Pyodide starting and importing NumPy from its wheel.
"""

import argparse
import gzip
import shutil
import statistics
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext

from nn_playground.site.downloads import fetch_npm, fetch_wheels

from .harness import PlainHandler, built_site, chromium, serve

MAX_RATIO = 1.0
MAX_MEGABYTES = 11.0
MAX_FIRST_PAINT = 0.5
SLOW_MEGABITS = 20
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


@dataclass(frozen=True)
class Visit:
    first_paint: float
    interactive: float


class SlowLine:
    """A host that gzips, behind a line that all requests share. DevTools' throttle would miss workers."""

    def __init__(self, site: Path) -> None:
        self.bytes_sent = 0
        self._free_at = 0.0
        self._lock = threading.Lock()
        self._gzipped = {path: gzip.compress(path.read_bytes(), 6) for path in site.rglob("*.*")}

    def carry(self, size: int) -> None:
        with self._lock:
            self.bytes_sent += size
            # A late wake-up is not idle time on the line, hence the few milliseconds of credit.
            start = max(self._free_at, time.monotonic() - 0.01)
            arrival = self._free_at = start + size * 8 / (SLOW_MEGABITS * 1e6)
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


def report(label: str, value: float, unit: str, limit: float | None = None) -> bool:
    met = limit is None or value <= limit
    verdict = "" if limit is None else f"target {limit} {'met' if met else 'MISSED'}"
    print(f"{label:<48}{value:>6.2f} {unit:<4}{verdict}")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure start-up in headless Chromium.")
    parser.add_argument("--rounds", type=int, default=5, help="visits to take the median of (5)")
    rounds = parser.parse_args().rounds

    with built_site() as site, tempfile.TemporaryDirectory() as stock, chromium() as browser:
        write_stock_site(Path(stock))
        with serve(site) as our_url, serve(Path(stock)) as stock_url:
            # Turn about, so that a change in the machine's load falls on both.
            pairs = [(first_visit(browser, our_url), first_visit(browser, stock_url)) for _ in range(rounds)]
        line = SlowLine(site)
        with serve(site, line.handler()) as url, new_visitor(browser) as context:
            slow, first_bytes = visit(context, url), line.bytes_sent
            repeat = visit(context, url)
        print(f"Chromium {browser.version}, median of {rounds} first visits on loopback")

    ours = statistics.median(our.interactive for our, _ in pairs)
    yardstick = statistics.median(their.interactive for _, their in pairs)
    results = [
        report("First paint", statistics.median(our.first_paint for our, _ in pairs), "s", MAX_FIRST_PAINT),
        report("Interactive", ours, "s"),
        report("Stock Pyodide with NumPy", yardstick, "s"),
        report("Ratio", ours / yardstick, "x", MAX_RATIO),
        report("First visit, gzipped", first_bytes / 1e6, "MB", MAX_MEGABYTES),
        report(f"First visit at {SLOW_MEGABITS} Mbit/s, interactive", slow.interactive, "s"),
        report("Repeat visit, gzipped", (line.bytes_sent - first_bytes) / 1e6, "MB"),
        report(f"Repeat visit at {SLOW_MEGABITS} Mbit/s, interactive", repeat.interactive, "s"),
    ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
