import json
import shutil
import tempfile
from pathlib import Path

import pytest

from nn_playground.site.cache import cached
from nn_playground.site.tools import run_deno

NPM = {"axe-core": "4.14.1", "reveal.js": "6.0.2"}


@pytest.fixture(scope="session")
def npm():
    """A folder that holds the npm packages which the tests need."""
    config = json.dumps(
        {"nodeModulesDir": "auto", "imports": {name: f"npm:{name}@{pin}" for name, pin in NPM.items()}}
    )

    def download(folder):
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "deno.json").write_text(config)
            run_deno(["install"], "The tests' npm packages could not be downloaded.", Path(scratch))
            for name in NPM:
                shutil.copytree(Path(scratch, "node_modules", name), folder / name)

    return cached("test-npm", [config.encode()], download)
