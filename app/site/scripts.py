"""Bundle a script with everything that it imports, with esbuild."""

import tempfile
from pathlib import Path

from .tools import run_tool


def bundle(entry: Path, npm: Path, *overrides: str) -> bytes:
    """Return one module that imports nothing. `npm` is the folder from `fetch_npm`."""
    [esbuild] = npm.glob("bin/esbuild*")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "bundle.js")
        # Minifying also removes this machine's paths. Functions keep their names, for stack traces.
        options = ["--bundle", "--format=esm", "--minify", "--keep-names", "--log-level=error"]
        command: list[str | Path] = [esbuild, entry, *options, *overrides, f"--outfile={output}"]
        run_tool(command, f"{entry.name} could not be bundled.", entry.parent, NODE_PATH=str(npm))
        return output.read_bytes()
