"""How fast 784-128-64-10 trains on MNIST, in the engine and on the page, beside TensorFlow.js on wasm.

.venv/bin/python -m benchmarks.tensorflow
"""

import base64
import statistics
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser

from nn_playground.data import mnist
from nn_playground.site.images import provide_images

from .bare import stock_python
from .frames import count
from .harness import open_page, playground, report, serve
from .packages import npm_packages

VERSIONS = {"@tensorflow/tfjs": "4.22.0", "@tensorflow/tfjs-backend-wasm": "4.22.0"}
IMAGES, STEPS = 10_000, 400
ROUNDS = 9  # the three take turns, so that a busy moment hits all alike
LEARNED = 0.9  # of the first 1,000 images, or the steps that were timed were not real ones

# `minimize` on plain operations is quicker than the layers API. Threads need headers that static hosts lack.
TENSORFLOW = """async (encoded) => {
  const hasSimd = await tf.setBackend("wasm") && await tf.env().getAsync("WASM_HAS_SIMD_SUPPORT");
  if (!hasSimd) throw new Error("The wasm backend is not at its full speed.");
  const rows = Uint8Array.fromBase64(encoded), count = rows.length / 785;
  const pixels = Float32Array.from(rows, (ink) => ink / 255), order = [];
  const sizes = [784, 128, 64, 10], optimizer = tf.train.adam(0.002);
  const layers = sizes.slice(1).map((units, i) => [
    tf.variable(tf.randomNormal([sizes[i], units], 0, Math.sqrt(2 / sizes[i]))),
    tf.variable(tf.zeros([units])),
  ]);
  const logits = (x) => layers.reduce((a, [w, b], i) => (i ? a.relu() : a).matMul(w).add(b), x);
  function batch(chosen) {
    const x = new Float32Array(chosen.length * 784), y = new Float32Array(chosen.length * 10);
    chosen.forEach((row, i) => {
      x.set(pixels.subarray(row * 785, row * 785 + 784), i * 784);
      y[i * 10 + rows[row * 785 + 784]] = 1;
    });
    return [tf.tensor2d(x, [chosen.length, 784]), tf.tensor2d(y, [chosen.length, 10])];
  }
  self.seconds = (steps) => {
    const start = performance.now();
    while (steps--) tf.tidy(() => {
      if (!order.length) order.push(...tf.util.createShuffledIndices(count));
      const [x, y] = batch(order.splice(0, 32));
      optimizer.minimize(() => tf.losses.softmaxCrossEntropy(y, logits(x)));
    });
    return (performance.now() - start) / 1000;
  };
  self.accuracy = () => {
    const [x, y] = batch([...Array(1000).keys()]);
    return logits(x).argMax(1).equal(y.argMax(1)).toFloat().mean().arraySync();
  };
}"""

ENGINE = """
import base64
from nnlib import Examples, Recipe, State, evaluate, make_network
from nnlib.extras.factors import fastest_step
from nnlib.heads import SOFTMAX

rows = np.frombuffer(base64.b64decode("ENCODED"), np.uint8).reshape(-1, 785)
data = Examples(rows[:, :-1] / 255, np.eye(10)[rows[:, -1]])
state, recipe = State(make_network((784, 128, 64, 10), SOFTMAX, "relu")), Recipe("adam", 0.002, 32)

def seconds(steps):
    global state
    start = time.perf_counter()
    for _ in range(steps):
        state = fastest_step(state, data, recipe)
    return time.perf_counter() - start

def accuracy():
    return evaluate(state.network, Examples(data.x[:1000], data.y[:1000])).accuracy
"""


@contextmanager
def tensorflow(browser: Browser, encoded: str) -> Iterator[Callable[[str], float]]:
    with serve(npm_packages(VERSIONS) / "@tensorflow") as url, browser.new_page() as page:
        page.goto(f"{url}tfjs-backend-wasm/dist/")
        page.add_script_tag(url=f"{url}tfjs/dist/tf.min.js")
        page.add_script_tag(url="tf-backend-wasm.min.js")
        page.evaluate(TENSORFLOW, encoded)
        yield page.evaluate


def main() -> int:
    provide_images()
    encoded = base64.b64encode(mnist.locate("mnist").read_bytes()[: IMAGES * (mnist.PIXELS + 1)]).decode()
    with (
        playground() as (browser, url),
        tensorflow(browser, encoded) as peer,
        stock_python(browser) as engine,
    ):
        engine(ENGINE.replace("ENCODED", encoded))
        page = open_page(browser, f"{url}#dataset=mnist&hidden=128,64&optimizer=adam&batch=32&speed=max")
        rounds = []
        for _ in range(ROUNDS):
            theirs, ours = (STEPS / run(f"seconds({STEPS})") for run in (peer, engine))
            page.evaluate("playground.play()")
            page.wait_for_timeout(500)
            rates = count(page, 3)
            page.evaluate("playground.pause()")
            page.wait_for_timeout(6000)  # Once paused, the page measures all the images.
            rounds.append((theirs, ours, rates.steps, ours / theirs, rates.steps / theirs, rates.frames))
        assert min(peer("accuracy()"), engine("accuracy()")) > LEARNED
    theirs, ours, at_max, in_engine, on_page, frames = map(statistics.median, zip(*rounds, strict=True))
    print(f"Steps a second: TensorFlow.js {theirs:.0f}, the engine {ours:.0f}, the page at Max {at_max:.0f}")
    met = [
        report("The engine, times TensorFlow.js", in_engine, least=1.5),
        report("The page at Max, times TensorFlow.js", on_page, least=1.1),
        report("The page at Max, painted frames a second", frames, least=10),
    ]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
