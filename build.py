"""Build, serve, test or lint the playground. Needs only Python 3.11+: the rest goes into .venv."""

import argparse
import hashlib
import os
import runpy
import subprocess
import sys
import tempfile
import venv
from importlib.machinery import PathFinder
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = ["", "test", "full"]  # Each includes those before it.
CHECKS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["deno", "lint"],
    ["deno", "fmt", "--check"],
    ["deno", "check", "static", "app"],
]


def run(*arguments: str) -> int:
    """Run a module in the virtual environment, and return its exit status."""
    environment = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ}  # See app/site/tools.py.
    return subprocess.run([PYTHON, "-m", *arguments], cwd=ROOT, env=environment).returncode


def venv_works() -> bool:
    """It stops working when the Python that it was made with is removed or upgraded."""
    try:
        finds_pip = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('pip'))"
        return subprocess.run([PYTHON, "-c", finds_pip], capture_output=True).returncode == 0
    except OSError:
        return False


def install(extra: str) -> None:
    """Install the project with `extra`, unless that was done for this pyproject.toml in this place."""
    digest = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [VENV / f"installed-{name or 'base'}" for name in EXTRAS[EXTRAS.index(extra) :]]
    works = venv_works()
    if works and any(stamp.exists() and stamp.read_text() == digest for stamp in stamps):
        return
    print(f"Installing the {extra or 'build'} tools into {VENV} (first time only) ...", flush=True)
    if not works:
        for stale in [*PYTHON.parent.glob("python*"), *VENV.glob("installed-*")]:
            stale.unlink()
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if run("pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else "."):
        sys.exit("The tools could not be installed: see pip's message above. This step needs the network.")
    stamps[0].write_text(digest)


def test(*arguments: str) -> int:
    """In two processes, which share one build of the site."""
    with tempfile.TemporaryDirectory() as folder:
        if "NNP_SITE" not in os.environ and (failure := run("nn_playground.site", "build", folder)):
            return failure
        os.environ.setdefault("NNP_SITE", folder)
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # NumPy and PyTorch would fight over the cores.
        return run("pytest", "--numprocesses=2", "--dist=worksteal", *arguments)


def hand_over_to_pypa_build() -> None:
    """`python -m build` in this folder finds this file first, but means the packaging tool."""
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != ROOT]
    if PathFinder.find_spec("build") is None:
        sys.exit("To make a wheel, first `pip install build`. To make the site, run `python build.py`.")
    runpy.run_module("build", run_name="__main__", alter_sys=True)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Other arguments go to pytest (with --test) or to `nn-playground serve` (with --serve).",
        allow_abbrev=False,
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--serve", action="store_true", help="build, serve on loopback and open the page")
    action.add_argument("--test", action="store_true", help="run the tests, browser tests included")
    action.add_argument("--lint", action="store_true", help="run the linters and type checkers")
    parser.add_argument("--full", action="store_true", help="with --test: add the heavy tier")
    parser.add_argument("--out", type=Path, default=ROOT / "site", help="the site's folder (default: site)")
    parser.add_argument(
        "--lessons", type=Path, action="append", default=[], help="a folder of your own lessons"
    )
    parser.add_argument("--no-built-in-lessons", action="store_true", help="offer only those")
    options, rest = parser.parse_known_args()
    if options.full and not options.test:
        parser.error("--full goes with --test")
    if rest and not (options.test or options.serve):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")

    if options.test:
        install("full" if options.full else "test")
        return test("--full", *rest) if options.full else test(*rest)
    if options.lint:
        install("test")
        return max(run(*check) for check in CHECKS)
    install("")
    rest += [f"--lessons={folder.resolve()}" for folder in options.lessons]
    if options.no_built_in_lessons:
        rest.append("--no-built-in-lessons")
    return run("nn_playground.site", "serve" if options.serve else "build", str(options.out.resolve()), *rest)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an older Python runs first)
        sys.exit("Neural Network Playground needs Python 3.11 or newer.")
    try:
        if __spec__ is None:
            sys.exit(main())
        hand_over_to_pypa_build()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"{error.filename or VENV} could not be used: {error.strerror}.")
