"""Run the programs that the builder relies on: pip and Deno."""

import os
import re
import subprocess
from pathlib import Path

from deno import find_deno_bin

from .errors import BuildError


def run_tool(command: list[str | Path], failure: str, folder: Path, **environment: str) -> None:
    """Run a command quietly in `folder`. If it fails, raise `failure` with what the command said."""
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        said = re.sub(r"\[(Errno|WinError) -?\d+\] | \(os error \d+\)", "", result.stdout.strip())
        raise BuildError(f"{failure}\n\n{said}")


def run_deno(arguments: list[str | Path], failure: str, folder: Path) -> None:
    """Run Deno with its own cache inside `folder`, so that it leaves nothing elsewhere."""
    command = [find_deno_bin(), *arguments]
    environment = {"DENO_DIR": str(folder / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    # By itself Deno trusts only its own list, which lacks the certificate of a proxy that inspects TLS.
    environment["DENO_TLS_CA_STORE"] = os.environ.get("DENO_TLS_CA_STORE", "system,mozilla")
    run_tool(command, failure, folder, **environment)
