"""Temml, which turns TeX into MathML: its script and styles for the page, and the same script in Deno."""

import atexit
import os
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from deno import find_deno_bin

from .cache import cached
from .downloads import fetch_npm
from .errors import BuildError
from .paths import BUILDER, STATIC
from .scripts import bundle
from .vendor import edited

SCRIPT = STATIC / "js/worker/typesetter.js"
_IN_DENO = BUILDER / "deno/typesetter.js"
# A lesson may be a stranger's. Without these, one short formula could fill the memory.
_LIMITS = {
    "tokens.splice(i, 2, ...args[+tok.text - 1]);": "{} if (tokens.length > this.settings.maxExpand) break;",
    "this.pushTokens(tokens);\n    return tokens.length;": "this.expansionCount += tokens.length; {}",
    "numCols = numMaths * 2;": "numCols = Math.min(numMaths * 2, 50);",
    "const numColumns = group.body[0].length;": "const numColumns = Math.min(group.body[0].length, 50);",
}


def typesetter_script(npm: Path, entry: Path = SCRIPT) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        temml = Path(scratch, "temml.mjs")
        temml.write_bytes(edited(npm / "temml/dist/temml.mjs", _LIMITS))
        return bundle(entry, npm, f"--alias:temml={temml}")


def formula_styles(npm: Path) -> str:
    """Without Temml's font, as the page has its own."""
    styles = (npm / "temml/dist/Temml-NotoSans.css").read_text("utf-8")
    return " ".join(re.sub(r"(?s)/\*.*?\*/|@font-face \{.*?\}", "", styles).split())


def typeset(request: str) -> str:
    """What the lesson reader calls outside a browser."""
    process = _process(os.getpid())
    assert process.stdin and process.stdout
    print(request, file=process.stdin, flush=True)
    if answer := process.stdout.readline():
        return answer
    raise BuildError("Deno, which typesets the formulas, has stopped.")


@cache
def _process(_owner: int) -> subprocess.Popen[str]:
    """It has no permissions, and ends with its input. A forked Python gets one of its own."""
    npm = fetch_npm()

    def make(folder: Path) -> None:
        (folder / "typesetter.js").write_bytes(typesetter_script(npm, _IN_DENO))

    inputs = [npm.name.encode(), *map(Path.read_bytes, (SCRIPT, _IN_DENO, Path(__file__)))]
    script = cached("typesetter", inputs, make) / "typesetter.js"
    process = subprocess.Popen(
        [find_deno_bin(), "run", "--no-config", "--no-remote", "--no-code-cache", "--no-prompt", script],
        env=os.environ | {"DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(script / "nowhere")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
    atexit.register(process.communicate)
    return process
