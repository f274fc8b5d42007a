"""Large tables through the whole page: python -m benchmarks.files [ROWS ...]"""

import io
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
from playwright.sync_api import Page

from . import harness

# The longest time for which the page could not paint, and for which Python did not answer.
WATCH = """{
  self.longest = { page: 0, python: 0 };
  let painted = 0;
  requestAnimationFrame(function again(now) {
    if (painted) longest.page = Math.max(longest.page, now - painted);
    painted = now;
    requestAnimationFrame(again);
  });
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    const asked = performance.now();
    const heard = () => longest.python = Math.max(longest.python, performance.now() - asked);
    if (message.text) this.addEventListener("message", heard, { once: true });
    postMessage.call(this, message);
  };
}"""


def table(rows: int, columns: int = 16, decimals: int = 4) -> bytes:
    """Measurements and a class. With the defaults, 200,000 rows come to 23 MB."""
    x = np.random.default_rng(1).normal(size=(rows, columns))
    text = io.BytesIO()
    header = ",".join([*(f"x{index}" for index in range(columns)), "class"])
    cells = np.column_stack([x, x[:, 0] * x[:, 1] > 0])
    np.savetxt(text, cells, [f"%.{decimals}f"] * columns + ["%d"], ",", header=header, comments="")
    return text.getvalue()


@contextmanager
def measured(page: Page, name: str) -> Iterator[None]:
    page.evaluate("self.longest = {page: 0, python: 0}")
    began = perf_counter()
    yield
    seconds, longest = perf_counter() - began, page.evaluate("longest")
    print(
        f"  {name:<14}{seconds:6.1f} s   page {longest['page']:5.0f} ms   Python {longest['python']:5.0f} ms"
    )


def visit(page: Page, file: Path) -> None:
    with measured(page, "preview"):
        page.set_input_files("#table-picker", file)
        page.locator("[data-slot=table-use]:enabled").wait_for()
    with measured(page, "use"):
        page.get_by_role("button", name="Use this table").click()
        page.locator("#table-dialog").wait_for(state="hidden")
    with measured(page, "300 steps"):
        page.evaluate("playground.step(300)")
    page.get_by_role("button", name="Files").click()
    with measured(page, "save run"), page.expect_download() as download:
        page.get_by_role("button", name="Save run file").click()
    saved = download.value.path()
    with measured(page, "reload"):
        page.reload()
        page.evaluate("playground.ready")
    assert page.evaluate("playground.state()")["settings"]["dataset"] == "table"
    with measured(page, "open run"):
        page.set_input_files("#run-picker", saved)
        page.get_by_text("after 300 steps").wait_for()
    print(f"  The run file has {saved.stat().st_size / 2**20:.1f} MB.")


def main() -> None:
    with harness.playground() as (browser, url), tempfile.TemporaryDirectory() as folder:
        for rows in map(int, sys.argv[1:] or ["5000", "50000", "200000"]):
            file = Path(folder, "table.csv")
            print(
                f"{rows:,} rows, {file.write_bytes(table(rows)) / 2**20:.1f} MB; longest waits on the right"
            )
            with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
                context.set_default_timeout(300_000)
                context.add_init_script(WATCH)
                page = context.new_page()
                page.goto(url)
                page.evaluate("playground.ready")
                visit(page, file)


if __name__ == "__main__":
    main()
