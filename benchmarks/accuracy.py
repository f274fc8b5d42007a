"""How reliably the default network learns each of the four main datasets.

    .venv/bin/python -m benchmarks.accuracy

The page's default settings are trained on the host; the same seed gives the same run in a browser.
"""

import statistics
import sys

from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.run import start
from nnlib import evaluate, train

DATASETS = ("xor", "circles", "moons", "blobs")
SEEDS = range(1, 21)
STEPS = 500
SOLVED = 0.95
MIN_SEEDS = 19


def accuracies(dataset: str) -> list[float]:
    """The test accuracy after `STEPS` steps, for each seed."""
    results = []
    for seed in SEEDS:
        run = start(DEFAULTS.changed({"dataset": dataset, "seed": seed}))
        trained = train(run.state, run.problem.train, run.recipe, STEPS)
        results.append(evaluate(trained.network, run.problem.test).accuracy or 0.0)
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
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
