"""The yardsticks for training speed: a bare NumPy loop in stock Pyodide, and ConvNetJS."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser

from .harness import serve
from .packages import npm_packages
from .startup import write_stock_site

# No records, no checks, no history: arrays updated in place, as one would write it in a hurry.
LOOP = """
import time
import numpy as np
from nnlib import ACTIVATIONS

def bare(hidden, activation, optimizer, batch, steps):
    rng = np.random.default_rng(1)
    x = rng.uniform(-1, 1, (400, 2))
    y = (x[:, :1] * x[:, 1:] > 0).astype(float)
    sizes = [2, *hidden, 1]
    W = [rng.normal(0, (2 / a) ** 0.5, (b, a)) for a, b in zip(sizes, sizes[1:])]
    B = [np.zeros(b) for b in sizes[1:]]
    P = W + B
    M, V = [np.zeros_like(p) for p in P], [np.zeros_like(p) for p in P]
    f, df = ACTIVATIONS[activation].value, ACTIVATIONS[activation].slope
    last, at = len(W) - 1, 400
    start = time.perf_counter()
    for t in range(1, steps + 1):
        if at >= 400:
            order, at = rng.permutation(400), 0
        rows = order[at : at + batch]
        at += batch
        a, z = [x[rows]], []
        for i in range(last):
            z.append(a[i] @ W[i].T + B[i])
            a.append(f(z[i]))
        error = (1 / (1 + np.exp(-(a[last] @ W[last].T + B[last]))) - y[rows]) / len(rows)
        G = [None] * len(P)
        for i in range(last, -1, -1):
            G[i], G[last + 1 + i] = error.T @ a[i], error.sum(axis=0)
            if i:
                error = (error @ W[i]) * df(z[i - 1])
        if optimizer == "sgd":
            for p, g in zip(P, G):
                p -= 0.03 * g
        else:
            rate = 0.03 * (1 - 0.999**t) ** 0.5 / (1 - 0.9**t)
            for p, g, m, v in zip(P, G, M, V):
                m += 0.1 * (g - m)
                v += 0.001 * (g * g - v)
                p -= rate * m / (np.sqrt(v) + 1e-8)
    return time.perf_counter() - start
"""

ENGINE = Path(__file__).parents[1] / "nnlib"
WORKER = """import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("WHEEL", location).href] });
for (const folder of ["nnlib/formula", "nnlib/extras"]) pyodide.FS.mkdirTree(folder);
for (const [name, source] of Object.entries(SOURCES)) pyodide.FS.writeFile(`nnlib/${name}`, source);
self.python = (code) => pyodide.runPython(code);
postMessage("ready");"""

CONVNET_LOOP = """(hidden) => {
  const net = new convnetjs.Net();
  net.makeLayers([
    { type: "input", out_sx: 1, out_sy: 1, out_depth: 2 },
    ...hidden.map((width) => ({ type: "fc", num_neurons: width, activation: "relu" })),
    { type: "softmax", num_classes: 2 },
  ]);
  const recipe = { method: "sgd", learning_rate: 0.03, momentum: 0, batch_size: 10 };
  const trainer = new convnetjs.Trainer(net, recipe);
  const points = Array.from({ length: 400 }, () => [Math.random() * 2 - 1, Math.random() * 2 - 1]);
  const examples = points.map((x) => [new convnetjs.Vol(x), Number(x[0] * x[1] > 0)]);
  const start = performance.now();
  let steps = 0;
  for (; performance.now() - start < 2000; steps += 40) for (const [x, y] of examples) trainer.train(x, y);
  return 1000 * steps / (performance.now() - start);
}"""

BareLoop = Callable[[list[int], str, str, int, int], float]


@contextmanager
def stock_python(browser: Browser) -> Iterator[Callable[[str], Any]]:
    """Runs code in the page's Pyodide with only NumPy, nnlib and `bare`, and gives its last value."""
    sources = {path.relative_to(ENGINE).as_posix(): path.read_text("utf-8") for path in ENGINE.rglob("*.py")}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_stock_site(folder)
        wheel = next(folder.glob("numpy-*.whl")).name
        (folder / "worker.js").write_text(
            WORKER.replace("WHEEL", wheel).replace("SOURCES", json.dumps(sources))
        )
        with serve(folder) as url, browser.new_page() as page:
            page.goto(url)
            page.evaluate("playground.ready.then(() => {})")
            [worker] = page.workers
            worker.evaluate("code => python(code)", LOOP)
            yield lambda code: worker.evaluate("code => python(code)", code)


@contextmanager
def bare_numpy(browser: Browser) -> Iterator[BareLoop]:
    """Gives the seconds for (hidden, activation, optimizer, batch, steps), in the page's Pyodide."""
    with stock_python(browser) as python:
        yield lambda *arguments: float(python(f"bare{arguments!r}"))


def convnetjs_speeds(browser: Browser, shapes: list[list[int]]) -> list[float]:
    """Steps a second with SGD and batch 10, drawing nothing."""
    with browser.new_page() as page:
        page.add_script_tag(path=npm_packages({"convnetjs": "0.3.0"}) / "convnetjs/build/convnet.js")
        return [float(page.evaluate(CONVNET_LOOP, hidden)) for hidden in shapes]
