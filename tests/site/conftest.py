import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = [".gitignore", "LICENSE", "app", "build.py", "nnlib", "pyproject.toml", "static"]


@pytest.fixture
def checkout(tmp_path):
    """A copy of the sources, to edit and to break."""
    copy = tmp_path / "check out"
    copy.mkdir()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture
def package(checkout):
    """That copy's app/, under the name by which Python will find it before the installed one."""
    return (checkout / "app").rename(checkout / "nn_playground")


@pytest.fixture
def build(package):
    """Run `nn-playground build` from the copy."""

    def run(target, **environment):
        command = [sys.executable, "-m", "nn_playground.site", "build", target]
        options = {"cwd": package.parent, "env": os.environ | environment}
        return subprocess.run(command, capture_output=True, text=True, **options)

    return run
