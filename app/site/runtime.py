"""Everything that the worker downloads, and the first screen, which takes the same Python to make."""

import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from ..code.quoting import QUOTED, SUFFIX
from .archives import Files, compress, compress_once, read_folder, read_tar, tar
from .libraries import EXTRAS, KEEP, LATE_IMPORTS, PACKAGES, STDLIB, compile_libraries, trim
from .paths import APP, ENGINE
from .pyodide import run_job

log = logging.getLogger(__name__)

# What every visit needs, in the order in which the worker does. A file goes into the first that matches.
FIRST_ARCHIVES = {"stdlib": STDLIB, "extensions": r".*\.so$", "numpy": f"{PACKAGES}numpy/", "packages": ""}
_DIGITS = "nn_playground/data/digits.txt"  # It has an archive of its own.


@dataclass(frozen=True)
class Runtime:
    downloads: Files  # Compressed, under the names by which the worker asks for them.
    first_screen: Files
    lock: object  # Pyodide's description of itself, which it wants back at start-up.


def browser_sources() -> Files:
    sources = read_folder(ENGINE, "nnlib/") | read_folder(APP, "nn_playground/")
    quoted = [module.__name__.replace(".", "/") for module in QUOTED]
    sources |= {name + SUFFIX: sources[f"{name}.py"] for name in quoted}
    host_only = ("nn_playground/site/", "nn_playground/static/", "nn_playground/lessons/built_in/", _DIGITS)
    in_sandbox = ("nn_playground/sandbox/guest.py", "nn_playground/sandbox/trainer.py")
    return {
        name: content
        for name, content in sources.items()
        if not name.startswith((*host_only, *in_sandbox)) and not name.endswith((".html", ".css"))
    }


def module_names(sources: Files) -> list[str]:
    scripts = (name.removesuffix(".py") for name in sources if name.endswith(".py"))
    return [name.removesuffix("/__init__").replace("/", ".") for name in scripts]


def imports_by_archive(sources: Files) -> dict[str, list[str]]:
    """What the survey must import to find the contents of the first download, and of each extra."""
    ours = module_names(sources)
    extras = {
        name: [*extra.modules, *(module for module in ours if module.startswith(extra.modules))]
        for name, extra in EXTRAS.items()
    }
    later = {module for modules in extras.values() for module in modules}
    return {"start": [module for module in ours if module not in later] + LATE_IMPORTS} | extras


def under(prefix: str, files: Files) -> Files:
    return {name: content for name, content in files.items() if name.startswith(prefix)}


def split(files: Files, patterns: dict[str, str]) -> dict[str, Files]:
    archives: dict[str, Files] = {archive: {} for archive in patterns}
    for name, content in files.items():
        archives[next(archive for archive in patterns if re.match(patterns[archive], name))][name] = content
    return archives


def build_runtime(npm: Path, wheels: Path) -> Runtime:
    libraries = compile_libraries(npm, wheels)

    log.info("Running the app once, to draw its first screen")
    sources = browser_sources()
    inputs = {PACKAGES + name: content for name, content in sources.items()}
    inputs["modules.json"] = json.dumps(imports_by_archive(sources)).encode()
    survey = run_job("survey", npm, inputs, "The app failed when it was run in Pyodide.", libraries)
    app = {name.removeprefix("app/"): content for name, content in under(f"app/{PACKAGES}", survey).items()}

    everything, at_start = read_tar(libraries), trim(app, survey["start.txt"], [r".*(?<!\.pyc)$"])
    needed = trim(everything, survey["start.txt"], KEEP)
    rest = {
        name: content
        for name, content in (everything | app).items()
        if name not in needed and name not in at_start
    }
    first = split(needed, FIRST_ARCHIVES)
    pyodide = npm / "pyodide"
    stable = {
        "pyodide-wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        **{name: tar(files) for name, files in first.items()},
        **{name: tar(trim(rest, survey[f"{name}.txt"], [extra.keep])) for name, extra in EXTRAS.items()},
        "digits": tar({PACKAGES + _DIGITS: (APP / "data/digits.txt").read_bytes()}),
    }
    return Runtime(
        downloads={name: compress_once(content) for name, content in stable.items()}
        | {"app": compress(tar(at_start))},
        first_screen=under("first-screen.", survey),
        lock={"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}},
    )
