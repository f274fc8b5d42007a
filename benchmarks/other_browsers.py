"""Firefox and WebKit, which Playwright cannot drive as Debian builds them."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any


def program(*names: str) -> str:
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH. See .ci/run for how to install it."
    return found


@contextmanager
def firefox(downloads: Path | None = None) -> Iterator[Any]:
    webdriver = import_module("selenium.webdriver")  # Only the heavy tier installs it.
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    if downloads:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit(downloads: Path | None = None) -> Iterator[Any]:
    webdriver = import_module("selenium.webdriver")
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1500x1050x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            assert screen.stdout
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            if downloads:  # With no folder set for them, they go to the home folder.
                environment |= {"HOME": str(downloads), "XDG_CONFIG_HOME": str(downloads)}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()
