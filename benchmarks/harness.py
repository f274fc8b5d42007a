"""What benchmarks and browser tests share: a built site, a plain file server and Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from nn_playground.site.builder import build
from nn_playground.site.server import HOST, SiteServer

SUB_PATH = "/courses/week%201/"
CHROMIUM_PLACES = [
    *["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"],
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Google\Chrome\Application\chrome.exe",
]
# Each new window would load two hidden pages for its address bar, which costs most of a second.
ADDRESS_BAR = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"]
# A list of our own replaces Playwright's, so it repeats what keeps the browser steady and off the network.
DISTRACTIONS = [
    *["DestroyProfileOnBrowserClose", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LensOverlay"],
    *["MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "Translate"],
    *["AimEnabled", "PreconnectToSearch", "SkipListAccountsWithoutGaiaCookies"],
]


class PlainHandler(SimpleHTTPRequestHandler):
    """Python's stock file server, with no gzip and no cache headers, serving under a sub-path."""

    def translate_path(self, path: str) -> str:
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "/outside-the-site")

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


@contextmanager
def built_site() -> Iterator[Path]:
    """The site that NNP_SITE names, or else a fresh one in a temporary folder."""
    if ready_made := os.environ.get("NNP_SITE"):
        yield Path(ready_made).resolve()
        return
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
        yield Path(folder)


@contextmanager
def serve(folder: Path, handler: type[PlainHandler] = PlainHandler) -> Iterator[str]:
    """Serve a folder on loopback, and give its address, which ends in a slash."""
    with SiteServer((HOST, 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def find_chromium() -> str | None:
    """The browser that NNP_CHROMIUM names, or one in a usual place."""
    return os.environ.get("NNP_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_PLACES)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """Headless Chromium: the machine's own, or else Playwright's, installed on first use."""
    executable = find_chromium()
    if executable is None:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    options = [f"--disable-features={','.join(ADDRESS_BAR + DISTRACTIONS)}"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=options) as browser,
    ):
        yield browser


@contextmanager
def playground() -> Iterator[tuple[Browser, str]]:
    """A browser, and the address of a site for it to open."""
    with built_site() as site, serve(site) as url, chromium() as browser:
        yield browser, url


def open_page(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    page.evaluate("playground.ready")
    return page


def report(name: str, value: float, least: float | None = None, most: float | None = None) -> bool:
    """Print a figure beside its target. Returns whether it meets it."""
    met = (least is None or value >= least) and (most is None or value <= most)
    target = f"at least {least:g}" if least is not None else f"at most {most:g}"
    print(
        f"{name}: {value:.{2 if abs(value) < 10 else 0}f} ({target}){'' if met else '  MISSED'}", flush=True
    )
    return met
