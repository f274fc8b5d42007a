"""Fetch third-party code by package name. pip and Deno refuse whatever differs from its pinned hash."""

import json
import logging
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .cache import cached
from .paths import BUILDER
from .tools import run_deno, run_tool

log = logging.getLogger(__name__)

WHEEL_PINS = BUILDER / "wheels.txt"
NPM_PACKAGES = BUILDER / "deno" / "npm.json"
NPM_PINS = BUILDER / "deno" / "npm.lock"
PYTHON_VERSION = "3.14"
PLATFORMS = ["pyemscripten_2026_0_wasm32", "manylinux2014_x86_64"]


def fetch_wheels(pins: Path = WHEEL_PINS) -> Path:
    """Return a folder that holds the wheels for the browser."""

    def download(folder: Path) -> None:
        log.info("Downloading NumPy, Bokeh and Panel for the browser (44 MB, first time only)")
        command: list[str | Path] = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        command += ["--require-hashes", "--requirement", pins, "--only-binary=:all:", "--implementation=cp"]
        command += [f"--python-version={PYTHON_VERSION}", *(f"--platform={name}" for name in PLATFORMS)]
        run_tool(command, "The Python packages could not be downloaded.", folder)

    return cached("wheels", [pins.read_bytes()], download)


@contextmanager
def npm_modules(packages: Path, pins: Path) -> Iterator[Path]:
    """A temporary node_modules with these packages."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        shutil.copyfile(packages, project / "deno.json")
        shutil.copyfile(pins, project / "deno.lock")
        command: list[str | Path] = ["install", "--frozen", "--node-modules-dir=auto"]
        run_deno(command, "The npm packages could not be downloaded.", project)
        yield project / "node_modules"


def fetch_npm(pins: Path = NPM_PINS) -> Path:
    """Return a folder that holds each npm package under its name in npm.json, and esbuild in bin/."""

    def download(folder: Path) -> None:
        log.info("Downloading Pyodide, esbuild, CodeMirror and the fonts (14 MB, first time only)")
        with npm_modules(NPM_PACKAGES, pins) as modules:
            for name, specifier in json.loads(NPM_PACKAGES.read_bytes())["imports"].items():
                shutil.copytree(modules / specifier.removeprefix("npm:").rpartition("@")[0], folder / name)
            # Deno installs only this machine's build of esbuild.
            (folder / "bin").mkdir()
            for program in modules.glob(".deno/@esbuild+*/node_modules/@esbuild/*/**/esbuild*"):
                shutil.copy(program, folder / "bin")

    machine = f"{sys.platform} {platform.machine()}".encode()
    return cached("npm", [NPM_PACKAGES.read_bytes(), pins.read_bytes(), machine], download)
