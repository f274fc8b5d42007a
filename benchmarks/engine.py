"""How fast nnlib's steps are in Pyodide, against a bare NumPy loop, and that they agree there.

.venv/bin/python -m benchmarks.engine
"""

import statistics
import sys

from .bare import stock_python
from .harness import chromium, report

ROUNDS = 15  # each step and its yardstick take turns, so that a busy moment hits both alike

STEPS = """
from nnlib import Options, Recipe, State, make_dataset, make_network, train, train_step
from nnlib.formula import FormulaError, custom_activation
from nnlib.extras.recording import fast_step
from nnlib.products import matmul
from nnlib.stacks import stack_examples, stack_networks, unstack

PLAIN, EVERYTHING = Options(), Options(0.2, "batch", residual=True, gated=True)
SEEDS = tuple(range(10))

def start(seed, activation, options):
    if isinstance(seed, tuple):
        networks, data = zip(*[start(each, activation, options) for each in seed])
        return stack_networks(networks), stack_examples(data)
    data = make_dataset("xor", seed=seed)
    return make_network((2, 8, 8, 1), data.head, activation, seed=seed, options=options), data.train

def run(step, recipe, steps, activation="relu", options=PLAIN):
    network, data = start(recipe.seed, activation, options)
    state, began = State(network), time.perf_counter()
    for _ in range(steps):
        state = step(state, data, recipe)
    return time.perf_counter() - began, state

def seeds_that_differ(options):
    stacked = unstack(run(fast_step, Recipe(seed=SEEDS), 60, options=options)[1])
    alone = [run(train_step, Recipe(seed=seed), 60, options=options)[1] for seed in SEEDS]
    return sum((a.network.parameters != b.network.parameters).any() for a, b in zip(stacked, alone))

def products_that_differ():
    rng = np.random.default_rng(1)
    x, grad = rng.random((32, 784)) * (rng.random((32, 784)) < 0.03), rng.normal(size=(32, 128))
    weights, later = rng.normal(size=(128, 784)), rng.normal(size=(64, 128))
    pairs = [(x, weights.T), (x + 1, weights.T), (grad.T, x), (grad, later.T), (grad.T, grad)]
    return sum((matmul(a, b) != a @ b).any() for a, b in pairs)

def is_refused(text):
    try:
        custom_activation(text)
    except FormulaError:
        return True
    return False
"""

# Seconds for one step.
CASES = {
    "bare SGD": "bare([8, 8], 'relu', 'sgd', 10, 800) / 800",
    "fast_step": "run(fast_step, Recipe('sgd', batch=10), 800)[0] / 800",
    "train_step": "run(train_step, Recipe('sgd', batch=10), 400)[0] / 400",
    "bare Adam": "bare([8, 8], 'relu', 'adam', 32, 390) / 390",
    "stacked fast_step": "run(fast_step, Recipe(seed=SEEDS), 130)[0] / 130",
    "stacked train_step": "run(train_step, Recipe(seed=SEEDS), 130)[0] / 130",
    "every option": "run(train_step, Recipe(), 39, custom_activation('z * sin(z)'), EVERYTHING)[0] / 39",
}


def main() -> int:
    with chromium() as browser, stock_python(browser) as python:
        python(STEPS)
        differing = python("int(seeds_that_differ(PLAIN) + seeds_that_differ(EVERYTHING))")
        products = python("int(products_that_differ())")
        # The deepest formula that is allowed must run, and a deeper one must not bring Python down.
        assert python("not is_refused('sin(' * 31 + 'z' + ')' * 31) and is_refused('(' * 200)")
        rounds = [{name: float(python(code)) for name, code in CASES.items()} for _ in range(ROUNDS)]

    def ratio(yardstick: str, name: str) -> float:
        return statistics.median(seconds[yardstick] / seconds[name] for seconds in rounds)

    microseconds = {name: 1e6 * statistics.median(seconds[name] for seconds in rounds) for name in CASES}
    print(
        "2 × 8, microseconds a step:", ", ".join(f"{name} {time:.0f}" for name, time in microseconds.items())
    )
    print(f"train_step, as a share of the bare loop: {ratio('bare SGD', 'train_step'):.2f}")
    print(
        f"Ten seeds by train_step, times the bare loop: {10 * ratio('bare Adam', 'stacked train_step'):.2f}"
    )
    met = [
        report("fast_step, as a share of the bare loop", ratio("bare SGD", "fast_step"), least=0.85),
        report(
            "Ten seeds by fast_step, times the bare loop", 10 * ratio("bare Adam", "stacked fast_step"), 3
        ),
        report("A step with every option, in milliseconds", microseconds["every option"] / 1000, most=2),
        report("Seeds that end otherwise in a stack than alone", differing, most=0),
        report("Large products that differ from `@`", products, most=0),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
