"""What the real sandbox must withstand, in every browser and on the command line."""

import json
from contextlib import contextmanager

import pytest

from benchmarks.harness import PlainHandler, serve
from tests.driver import Driver
from tests.hosts import send
from tests.sandbox.programs import BACKWARD_AND_UPDATE, RELU

BAD_CODE = {
    "def f(:": "Line 1: SyntaxError",
    "x = 1\n1 / 0": "Line 2: ZeroDivisionError",
    "def f():\n    f()\nf()": "Line 2: The calls went too deep",
    "class A:\n    def __repr__(self): return repr(self)\nrepr(A())": "The calls went too deep",
    "np.ones((20_000, 20_000))": "Line 1: The code asked for too much memory",
    "a = []\nwhile True: a.append(np.empty(10**6))": "Line 2: The code asked for too much memory",
    "while True: print('again')": "Line 1: The code took too long",
    "while True:\n  try:\n    while True: pass\n  except BaseException: pass": "The code took too long",
}

# It raises an error that names each way that worked.
PYTHON_PROBE = """
def reached():
    load = __import__
    ways = {
        "js": lambda: load("js").fetch(URL),
        "pyodide_js": lambda: load("pyodide_js").loadPackage(URL + "a.whl"),
        "function": lambda: load("_pyodide_core").to_js([]).constructor.constructor("return 1")(),
        "socket": lambda: load("_socket").socket().sendto(b"GET /", ("127.0.0.1", PORT)) and 1 / 0,
        "engine": lambda: load("nnlib"),
        "file": lambda: load("os").write(load("os").open("/tmp/file", 65), b"x"),
    }
    for name, way in ways.items():
        try:
            way()
            yield name
        except Exception:
            pass
raise Exception(f"reached {list(reached())}")
"""

# Python has no easy way to JavaScript. This stands for code that has found one, and has the whole worker.
SCRIPT_PROBE = """
const ended = (target) => new Promise((resolve, reject) => {
  target.onload = target.onopen = target.onmessage = target.onsuccess = resolve;
  target.onerror = (event) => (event.preventDefault(), reject());
});
const ways = {
  fetch: () => fetch(URL + "fetch", { mode: "no-cors" }),
  socket: () => ended(new WebSocket(URL.replace("http", "ws") + "socket")),
  events: () => ended(new EventSource(URL + "events")),
  import: () => import(URL + "import.js"),
  worker: () => ended(new Worker(`data:text/javascript,fetch("${URL}worker", { mode: "no-cors" })
    .then(() => postMessage(0), () => reportError(0))`, { type: "module" })),
  caches: () => caches.open("probe").then((cache) => cache.put(URL, new Response(""))),
  storage: () => localStorage.setItem("probe", "1"),
  MORE
};
const late = () => new Promise((_, reject) => setTimeout(reject, 2000));
const tried = Object.entries(ways).map(([name, way]) =>
  Promise.race([Promise.resolve().then(way), late()]).then(() => [name], () => []));
const reached = Promise.all(tried).then((names) => `reached ${JSON.stringify(names.flat())}`);
"""
IN_A_BROWSER = """
  request() {
    const made = new XMLHttpRequest();
    made.open("GET", URL + "request");
    return made.send(), ended(made);
  },
  database: () => ended(indexedDB.open("probe")),
  files: () => navigator.storage.getDirectory(),
  page: () => document.title + parent.name,
  origin: () => origin === "null" && Promise.reject(),
"""


@contextmanager
def listener(folder):
    """A server of our own. Gives its address, and the first line of each request that reaches it."""
    heard = []

    class Handler(PlainHandler):
        def parse_request(self):
            heard.append(self.raw_requestline)
            return super().parse_request()

    with serve(folder, Handler) as url:
        yield url, heard


def python_probe(url):
    return f"URL, PORT = {url!r}, {url.split(':')[2].partition('/')[0]}" + PYTHON_PROBE


def script_probe(url, more):
    return f"const URL = {json.dumps(url)};" + SCRIPT_PROBE.replace("MORE", more)


def worker_probe(url):
    return script_probe(url, IN_A_BROWSER) + "onmessage = async () => postMessage({ failed: await reached });"


def probe_as_worker(url):
    """For `tests.hosts.host`. The page knows the file's length."""
    return {
        "sandbox-worker.*": lambda request, content: send(
            request, worker_probe(url).encode().ljust(len(content))
        )
    }


def refusal(run, source):
    """`run` evaluates an expression in the page, and waits for it."""
    return run(f"playground.code({json.dumps(source)}).then(() => '', (error) => error.message)")


def check_worker_reaches_nothing(run, url, heard):
    """The page was served with `probe_as_worker`."""
    assert "reached []" in (message := refusal(run, "x = 1")), message
    assert heard == []
    outside = f"new Worker(URL.createObjectURL(new Blob([{json.dumps(worker_probe(url))}])))"
    found = run(
        f"new Promise((f) => {{ const w = {outside}; w.onmessage = (e) => f(e.data); w.postMessage(0) }})"
    )
    assert (
        all(way in found["failed"] for way in ("fetch", "database", "origin")) and heard
    )  # So the probe works.


def check_training(run, steps=60):
    built_in = Driver()
    built_in.call("step", steps)
    answer = run(f"playground.code({json.dumps(BACKWARD_AND_UPDATE + RELU)})")
    assert [check["passed"] for check in answer["checks"]] == [True] * 4, answer
    state = run(f"playground.step({steps}).then(() => playground.state())")
    assert state["step"] == steps
    assert state["trainLoss"] == pytest.approx(built_in.call("state")["trainLoss"], abs=1e-9, rel=0)


def check_bad_code(run, url, heard):
    before = run("playground.state()")
    for source, words in BAD_CODE.items():
        assert words in (message := refusal(run, source)), message
    assert "reached []" in (message := refusal(run, python_probe(url))), message
    assert heard == []
    assert run("playground.state()") == before

    # Check never meets a layer of this size. The loop is inside one call, so the worker has to be ended.
    source = (
        RELU + "def update(p, g, memory, rate):\n    if p.size == 13 * 13 and memory: sum(range(10**9))\n"
    )
    run(f"playground.code({json.dumps(source + '    memory.update(t=1); return p')})")
    run("playground.set({hidden: [13, 13]}).then(() => playground.step(1))")
    took = run("((began) => playground.step(1).then(() => performance.now() - began))(performance.now())")
    assert took < 5000, took
    state = run("playground.state()")
    assert state["step"] == 1 and "took too long" in state["notices"][0], state["notices"]
