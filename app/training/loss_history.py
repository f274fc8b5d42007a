"""The loss history of a run, in bounded memory."""

import numpy as np

from nnlib.arrays import Array

CAPACITY = 640
_BUCKETS = 96


class LossHistory:
    """Rows of (step, train loss, test loss), in order of step."""

    def __init__(self, rows: Array | None = None) -> None:
        self.rows: Array = np.zeros((0, 3)) if rows is None else rows

    @property
    def last_step(self) -> int:
        return int(self.rows[-1, 0]) if len(self.rows) else -1

    def record(self, step: int, train: float, test: float) -> None:
        self.rows = np.concatenate([self.rows, [[step, train, test]]])
        if len(self.rows) > CAPACITY:
            self.rows = thinned(self.rows)

    def forget_after(self, step: int) -> None:
        self.rows = self.rows[self.rows[:, 0] <= step]


def thinned(rows: Array) -> Array:
    """Keep the highest and lowest point of both losses in each stretch of steps, so no spike is lost."""
    steps = rows[:, 0]
    bucket = ((steps - steps[0]) * _BUCKETS / (steps[-1] - steps[0] + 1)).astype(int)
    last_of_bucket = np.append(bucket[1:] != bucket[:-1], True)
    kept = np.zeros(len(rows), bool)
    kept[[0, -1]] = True
    for losses in rows[:, 1:].T:
        for sign in (1, -1):
            kept[np.lexsort((sign * losses, bucket))[last_of_bucket]] = True
    return rows[kept]
