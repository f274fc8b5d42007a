import numpy as np

from nn_playground.training.record import COLUMNS, MAX_LOSSES, with_row


def test_a_long_history_is_bounded_and_loses_no_spike():
    losses = np.random.default_rng(0).uniform(1, 2, (20_000, 2))
    validation = np.where(np.arange(20_000) % 7, np.nan, np.abs(np.arange(20_000) - 777))
    spikes = {(3, 0): 50, (4000, 1): 9, (4001, 0): 7, (4002, 0): 0.01, (19_000, 1): 0.1}
    for place, loss in spikes.items():
        losses[place] = loss
    rows = np.zeros((0, COLUMNS))
    for step, row in enumerate(losses):
        rows = with_row(rows, step, *row, 0, 0, validation[step])
        assert len(rows) <= MAX_LOSSES
    steps = rows[:, 0].astype(int)
    assert {0, 19_999, 777, *(step for step, _ in spikes)} <= set(steps)
    assert np.array_equal(rows[:, 1:3], losses[steps])
    assert 0 < np.diff(steps).min() <= np.diff(steps).max() < 20_000 / 40


def test_a_missing_test_loss_does_not_hide_a_training_spike():
    rows = np.zeros((0, COLUMNS))
    for step in range(3 * MAX_LOSSES):
        rows = with_row(rows, step, 9 if step == 77 else 1, *[np.nan] * 4)
    assert len(rows) <= MAX_LOSSES
    assert rows[:, 1].max() == 9
