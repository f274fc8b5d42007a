"""Run a job from guest/ in the real Pyodide, under Deno."""

import tempfile
from pathlib import Path

from .archives import Files, read_folder, tar
from .paths import BUILDER, STATIC
from .tools import run_deno


def run_job(job: str, npm: Path, files: Files, failure: str, libraries: Path | None = None) -> Files:
    """Start Python as the worker does, call `guest.<job>.main()`, and return what it wrote to /out.

    `files` appear under /in. `libraries` is a tar file that stands in for Pyodide's own standard library.
    """
    inputs = {f"in/{name}": content for name, content in files.items()}
    inputs |= read_folder(BUILDER / "guest", prefix="home/pyodide/guest/")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "in.tar").write_bytes(tar(inputs))
        command: list[str | Path] = ["run", "--no-config", "--no-remote", "--no-npm", "--no-code-cache"]
        command += ["--allow-read", "--allow-env", "--allow-sys", "--allow-write=.", BUILDER / "deno/run.js"]
        command += [(STATIC / "js/worker/python.js").as_uri(), npm / "pyodide", job]
        run_deno([*command, libraries] if libraries else command, failure, folder)
        return read_folder(folder / "out")
