"""Compile sources with the browser's own Python, which alone can write bytecode that it will accept."""

import marshal
from importlib.util import MAGIC_NUMBER
from pathlib import Path

HEADER = MAGIC_NUMBER + bytes(12)  # No flags, date or size: there is no source to compare them with.


def compile_tree(source: Path, target: Path) -> None:
    """Copy a tree, turning each x.py into an x.pyc that can be imported without it."""
    for path in source.rglob("*"):
        if path.is_dir():
            continue
        name, content = path.relative_to(source), path.read_bytes()
        if name.suffix == ".py":
            code = compile(content, f"/{name}", "exec", dont_inherit=True, optimize=2)  # without docstrings
            name, content = name.with_suffix(".pyc"), HEADER + marshal.dumps(code)
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)


def main() -> None:
    compile_tree(Path("/in"), Path("/out"))
