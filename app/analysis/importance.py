"""Which inputs of a table matter: how much the loss rises when each is shuffled among the rows."""

from typing import NamedTuple

import numpy as np

from nnlib import Examples, evaluate
from nnlib.arrays import Array
from nnlib.randomness import stream

from ..jobs import Job
from ..training.chunks import chunk_size
from ..training.run import Run


class Importance(NamedTuple):
    run: Run
    rows: int
    rises: Array  # for each input


def importance_of(run: Run) -> Job[Importance]:
    """On test rows if there are any, and on no more than one frame has time for."""
    problem, network = run.problem, run.network
    x, y = (
        part[: chunk_size(network)]
        for part in problem.sample(problem.test if len(problem.test.x) else problem.train)
    )
    order, shuffled = stream(run.settings.seed, "importance").permutation(len(x)), x.copy()
    loss, rises = evaluate(network, Examples(x, y)).loss, []
    for column in range(x.shape[1]):
        yield
        shuffled[:, column] = x[order, column]
        rises.append(evaluate(network, Examples(shuffled, y)).loss - loss)
        shuffled[:, column] = x[:, column]
    return Importance(run, len(x), np.array(rises))
