"""The loss history and the dataset as CSV."""

from collections.abc import Generator

from nnlib.heads import BINARY, SOFTMAX

from ...data.drawing import class_of
from ...data.mnist import Pixels
from ...settings.datasets import check_few_enough
from ...training.experiment import NAMES, Experiment
from ...training.run import Run
from ..spreadsheet import csv_lines, to_csv

_CELLS_PER_YIELD = 2000


def history_csv(experiment: Experiment) -> str:
    """Up to the step on screen, as the loss plot holds it."""
    problem = experiment.runs[0].problem
    sample = f" (sample of {problem.sample_size} rows)" if problem.sampled else ""
    header = ["network", "step", f"train loss{sample}", f"test loss{sample}"]
    header += [f"validation loss{sample}"] if len(problem.held_out.x) else []
    rows = [
        [name, *row][: len(header)]
        for name, record in zip(NAMES, experiment.records, strict=False)
        for row in record.history[:, [0, 1, 2, 5]].tolist()
        if row[0] <= experiment.step
    ]
    first = 0 if experiment.settings.compare else 1
    return to_csv(header[first:], (row[first:] for row in rows))


def dataset_csv(run: Run) -> Generator[None, None, str]:
    """In the data's own units, with the target last."""
    check_few_enough(run.settings, "A CSV file")
    real, table = run.problem.real, run.settings.table
    by_name = real.head in (BINARY, SOFTMAX)
    target = table.target if table and run.settings.dataset == "table" else "class"
    parts = [csv_lines([["split", *real.inputs, *([target] if by_name else real.outputs)]])]
    size = 1 + _CELLS_PER_YIELD // len(real.inputs)
    # The validation points are a share of the training points, and come last among them.
    for split, (x, y) in (("train", real.train), ("train", run.problem.held_out), ("test", real.test)):
        rows = x.ink if isinstance(x, Pixels) else x
        for first in range(0, len(x), size):
            inputs, targets = rows[first : first + size].tolist(), y[first : first + size]
            cells = [[real.outputs[label]] for label in class_of(targets)] if by_name else targets.tolist()
            parts.append(csv_lines([split, *left, *right] for left, right in zip(inputs, cells, strict=True)))
            yield
    return "".join(parts)
