"""Compile and run the app once, to get its first screen and to learn which library files it needs."""

import json
import sys
from importlib import import_module, invalidate_caches
from pathlib import Path

from .bytecode import compile_tree


def main() -> None:
    out = Path("/out")
    compile_tree(Path("/in"), out / "app")
    compile_tree(Path("/in"), Path("/"))
    invalidate_caches()

    opened: set[str] = set()
    sys.addaudithook(lambda event, args: opened.add(str(args[0])) if event == "open" else None)

    # The bridge comes first and alone, as in the worker, so that Bokeh hands out the same model ids.
    text, buffer = import_module("nn_playground.ui.shell.bridge").first_screen()
    (out / "first-screen.json").write_text(text, encoding="utf-8")
    (out / "first-screen.bin").write_bytes(buffer)

    for archive, names in json.loads(Path("/in/modules.json").read_text()).items():
        before = set(sys.modules)
        for name in names:
            import_module(name)
        # Python opens neither compiled extensions nor, while we listen, the modules that it starts with.
        loaded = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
        (out / f"{archive}.txt").write_text("\n".join(opened | loaded), encoding="utf-8")
        opened.clear()
        if archive != "start":  # Each extra must be complete without the others.
            for name in set(sys.modules) - before:
                del sys.modules[name]
