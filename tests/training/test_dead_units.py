import numpy as np

from nn_playground.data.tables.table import Table
from nn_playground.jobs import finish
from nn_playground.settings.schema import DEFAULTS
from nn_playground.training.dead_units import scan_dead_units
from nnlib import HEADS, forward
from nnlib.extras.surgery import kill
from tests.bench import Bench


def dead(experiment):
    return experiment.records[0].dead.places(experiment.settings.hidden)


def test_it_agrees_with_the_definition_and_a_high_rate_kills_more():
    counts = []
    for rate in (0.003, 0.3):
        experiment = Bench(DEFAULTS.changed({"lr": rate, "hidden": "8,6"}))
        experiment.advance(200)
        (run,) = experiment.runs
        sums = forward(run.network, run.problem.train.x).pre[:-1]
        expected = [(i, j) for i, pre in enumerate(sums) for j, unit in enumerate(pre.T) if (unit <= 0).all()]
        assert dead(experiment) == expected
        counts.append(len(expected))
    assert counts[0] < counts[1]


def test_deaths_are_recorded_with_their_step():
    experiment = Bench(DEFAULTS)
    experiment.advance(5)
    (run,) = experiment.runs
    experiment.overwrite(kill(run.network, run.problem.train.x, 0, 3).parameters)
    assert (0, 3) in dead(experiment)
    assert next(census.step for census in experiment.records[0].deaths if census.dead[3]) == 5


def test_no_hidden_layer_or_no_points_means_no_deaths():
    for values in ({"hidden": ""}, {"dataset": "drawn"}):
        assert dead(Bench(DEFAULTS.changed(values))) == []


def test_on_a_large_table_one_row_outside_the_sample_keeps_a_unit_alive():
    x = np.random.default_rng(0).permutation(40_000)[:, None].astype(float)
    table = Table("big", x, x % 7, HEADS["regression"], ("x",), ("y",), "y", np.zeros(1, bool))
    settings = DEFAULTS.changed({"dataset": "table", "hidden": "2", "standardize": 0}).with_values(
        {"table": table}
    )
    seen = Bench(settings).runs[0].problem.train.x
    # Unit 0 fires for the largest x alone, and unit 1 never does.
    experiment = Bench(settings.changed({"weights": f"1-2-1:1,-1,{0.5 - seen.max()},0,1,1,0"}))
    assert experiment.metrics[0].health[0].dead.tolist() == [True, True]
    assert experiment.records[0].dead is None  # no verdict from the sample alone
    assert finish(scan_dead_units(experiment.runs[0])).places((2,)) == [(0, 1)]
