"""The sandbox on the command line: the page's own Pyodide, in Deno processes that have no permissions."""

import json
import os
import subprocess
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Timer
from typing import Any

from deno import find_deno_bin

from ..jobs import WAIT, Job
from ..sandbox.interpreter import Sandbox
from .archives import read_tar, tar
from .cache import cached
from .downloads import fetch_npm, fetch_wheels
from .errors import BuildError
from .libraries import PACKAGES, compile_libraries
from .runtime import FIRST_ARCHIVES, split
from .sandbox_files import guest_archive, sandbox_script
from .vendor import pyodide_script

_DENO = [
    *("run", "--no-config", "--no-remote", "--no-npm", "--no-code-cache", "--no-prompt", "--deny-import"),
    "--v8-flags=--disallow-code-generation-from-strings,--max-old-space-size=500",
]
# These three are as in js/sandbox/pool.js.
_GRACE = 0.8
_SECONDS_TO_START = 120
_LONGEST_ANSWER = 48_000_000


class _Process:
    """It answers one request at a time, in a thread of its own."""

    def __init__(self, script: Path, task: str, first: list[bytes]) -> None:
        # Deno's storage needs no permission, so its folders are put where none can be made: inside a file.
        nowhere = dict.fromkeys(("DENO_DIR", "TMPDIR", "TMP", "TEMP"), str(script / "nowhere"))
        needed = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        self._process = subprocess.Popen(
            [find_deno_bin(), *_DENO, script, task],
            cwd=script.parent,
            env={"DENO_NO_UPDATE_CHECK": "1", **nowhere, **needed},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.ended = ""  # why
        self._thread = ThreadPoolExecutor(1)
        self.ready = self._thread.submit(self._exchange, first, _SECONDS_TO_START, 1 << 30)
        self.last: Future[Any] = self.ready

    def run(self, order: dict[str, Any]) -> Future[Any]:
        self.last = self._thread.submit(self._run, order)
        return self.last

    def end(self, why: str) -> None:
        self.ended = self.ended or why
        self._process.kill()

    def close(self) -> None:
        self.end("stopped")
        self._thread.shutdown()
        with suppress(OSError):
            self._process.communicate()

    def started(self) -> bytes:
        if (answer := self.ready.result()) is None and self.ended != "stopped":
            raise BuildError("The Python that runs students' code could not be started in Deno.")
        return answer or b""

    def _run(self, order: dict[str, Any]) -> dict[str, str]:
        self.started()
        reply = self._exchange([json.dumps(order).encode()], order["seconds"] + _GRACE, _LONGEST_ANSWER)
        with suppress(ValueError, RecursionError):
            match json.loads(reply or b""):
                case {"text": str(text)}:
                    return {"text": text}
                case {"ended": str(why)}:
                    self.end(why)
        self.end("broken")
        return {"ended": self.ended}

    def _exchange(self, messages: list[bytes], seconds: float, longest: int) -> bytes | None:
        into, out = self._process.stdin, self._process.stdout
        assert into and out
        timer = Timer(seconds, self.end, ["time"])
        timer.start()
        try:
            into.writelines(part for each in messages for part in (len(each).to_bytes(4, "little"), each))
            into.flush()
            size = int.from_bytes(header := out.read(4), "little")
            return out.read(size) if len(header) == 4 and size <= longest else None
        except OSError:
            return None
        finally:
            timer.cancel()


class _Pool:
    """It takes the orders that js/sandbox/pool.js lists, and starts nothing before the first."""

    def __init__(self, folder: Path) -> None:
        self._script = folder / "sandbox.js"
        self._first: list[bytes] = []
        self._spares: list[_Process] = []
        self._interpreters: dict[int, _Process] = {}

    def send(self, order: dict[str, Any]) -> Job[dict[str, str]]:
        if "run" in order:
            return _awaited(self._interpreter(order["run"]).run(order))
        if "warm" in order:
            self._warm_up()[0].started()
        for number, process in list(self._interpreters.items()):
            if order.get("end") == number or ("stop" in order and not process.last.done()):
                self._interpreters.pop(number).close()
        return _awaited(None)

    def close(self) -> None:
        for process in (*self._spares, *self._interpreters.values()):
            process.close()

    def _interpreter(self, number: int) -> _Process:
        if number in self._interpreters and self._interpreters[number].ended:
            self._interpreters.pop(number).close()
        if number not in self._interpreters:
            self._interpreters[number] = self._warm_up().pop(0)
            self._warm_up()
        return self._interpreters[number]

    def _warm_up(self) -> list[_Process]:
        self._first = self._first or _prepare(self._script)
        while len(self._spares) < min(4, os.cpu_count() or 1):
            self._spares.append(_Process(self._script, "run", self._first))
        return self._spares


def _awaited(answer: Future[Any] | None) -> Job[dict[str, str]]:
    while answer and not wait([answer], 0.02).done:
        yield WAIT
    return answer.result() if answer else {}


def _prepare(script: Path) -> list[bytes]:
    """Write the script, and return the messages that start an interpreter."""
    npm = fetch_npm()
    libraries, guest = compile_libraries(npm, fetch_wheels()), guest_archive()
    script.write_bytes(sandbox_script("deno", npm))
    addresses = {
        name: "data:text/javascript;base64," + b64encode(pyodide_script(npm, file)).decode()
        for name, file in (("loader", "pyodide.mjs"), ("glue", "pyodide.asm.mjs"))
    }
    lock = json.loads((npm / "pyodide/pyodide-lock.json").read_bytes()) | {"packages": {}}
    scripts = json.dumps(addresses | {"lock": lock}).encode()

    def make_image(folder: Path) -> None:
        files = read_tar(libraries)
        wanted = {name: files[name] for name in files if name.startswith(("stdlib/", f"{PACKAGES}numpy/"))}
        archives = {name: tar(members) for name, members in split(wanted, FIRST_ARCHIVES).items()}
        archives |= {"guest": guest, "pyodide-wasm": (npm / "pyodide/pyodide.asm.wasm").read_bytes()}
        maker = _Process(script, "image", [scripts, json.dumps(list(archives)).encode(), *archives.values()])
        try:
            (folder / "image").write_bytes(maker.started())
        finally:
            maker.close()

    inputs = [str(libraries).encode(), guest, scripts, script.read_bytes()]
    return [scripts, (cached("sandbox", inputs, make_image) / "image").read_bytes()]


@contextmanager
def deno_sandbox() -> Iterator[Sandbox]:
    """Nothing is fetched or started until code is run."""
    with tempfile.TemporaryDirectory() as folder:
        pool = _Pool(Path(folder))
        try:
            yield Sandbox(pool.send)
        finally:
            pool.close()
