"""The npm packages that only benchmarks and tests need."""

import json
import shutil
import tempfile
from pathlib import Path

from nn_playground.site.cache import cached
from nn_playground.site.tools import run_deno


def npm_packages(versions: dict[str, str]) -> Path:
    """A folder that holds each of them under its name."""
    imports = {name: f"npm:{name}@{version}" for name, version in versions.items()}
    config = json.dumps({"nodeModulesDir": "auto", "imports": imports})

    def download(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "deno.json").write_text(config)
            run_deno(["install"], f"{', '.join(versions)} could not be downloaded.", Path(scratch))
            for name in versions:
                shutil.copytree(Path(scratch, "node_modules", name), folder / name)

    return Path(cached("test-npm", [config.encode()], download))
