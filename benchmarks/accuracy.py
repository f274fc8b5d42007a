"""How reliably the default network learns each of the four main datasets, and how well MNIST is learnt.

    .venv/bin/python -m benchmarks.accuracy

The page's default settings are trained on the host; the same seed gives the same run in a browser.
"""

import statistics
import sys

from nn_playground.jobs import finish
from nn_playground.settings.links import read_link
from nn_playground.settings.schema import DEFAULTS
from nn_playground.site.images import provide_images
from nn_playground.training.run import start
from nn_playground.training.totals import score_in_chunks
from nnlib import evaluate, train

DATASETS = ("xor", "circles", "moons", "blobs")
SEEDS = range(1, 21)
STEPS = 500
SOLVED = 0.95
MIN_SEEDS = 19
IMAGE_SEEDS = range(1, 6)
# For each link, the median test accuracy that is wanted at some steps.
IMAGES = {
    "dataset=mnist": {300: 0.92, 1000: 0.95, 3000: 0.95},
    "dataset=mnist&images=60000": {300: 0.92, 1000: 0.95, 10_000: 0.975},
    "dataset=mnist&images=60000&decay=10000": {10_000: 0.975},
    "dataset=fashion": {300: 0.79, 1000: 0.82, 3000: 0.84},
    "dataset=fashion&images=60000&decay=10000": {10_000: 0.88},
}


def accuracies(dataset: str) -> list[float]:
    """The test accuracy after `STEPS` steps, for each seed."""
    results = []
    for seed in SEEDS:
        run = start(DEFAULTS.changed({"dataset": dataset, "seed": seed}))
        trained = train(run.state, run.problem.train, run.recipe, STEPS)
        results.append(evaluate(trained.network, run.problem.test).accuracy or 0.0)
    return results


def on_images(link: str, seed: int) -> list[float]:
    """The test accuracy at each of the link's steps."""
    run = start(read_link(f"{link}&seed={seed}").settings)
    state, results = run.state, []
    for step in IMAGES[link]:
        state = train(state, run.problem.train, run.recipe, step - state.step)
        results.append(finish(score_in_chunks(state.network, run.problem.test)).accuracy or 0.0)
    return results


def main() -> int:
    print(f"Test accuracy at step {STEPS}. Target: {SOLVED:.0%} on {MIN_SEEDS} of {len(SEEDS)} seeds.")
    print(f"{'dataset':10}{'solved':>8}{'median':>9}{'worst':>9}")
    missed = False
    for dataset in DATASETS:
        results = accuracies(dataset)
        solved = sum(result >= SOLVED for result in results)
        missed |= solved < MIN_SEEDS
        print(f"{dataset:10}{solved:8}{statistics.median(results):9.1%}{min(results):9.1%}")
    provide_images()
    print(f"\n{'link':42}{'step':>7}{'wanted':>9}{'median':>9}{'worst':>9}")
    for link, wanted in IMAGES.items():
        by_step = zip(*(on_images(link, seed) for seed in IMAGE_SEEDS), strict=True)
        for (step, least), found in zip(wanted.items(), by_step, strict=True):
            median = statistics.median(found)
            missed |= median < least
            print(f"{link:42}{step:7}{least:9.1%}{median:9.1%}{min(found):9.1%}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
