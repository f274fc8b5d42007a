import copy
import json
import random
import zlib
from base64 import b64encode
from pathlib import Path

import numpy as np
import pytest

from nn_playground.files.run_file import FORMAT, read_run, write_run
from nn_playground.jobs import finish
from nn_playground.refusal import Refusal
from nn_playground.session.commands import edits
from tests.bench import Bench
from tests.samples import experiment_on, flowers, table_settings

VERSION_1 = Path(__file__).parent / "version-1.run.json"


def saved(experiment):
    return finish(write_run(experiment.state.experiment, experiment.settings)).encode()


def opened(data):
    saved_run = finish(read_run(data))
    return Bench(saved_run.settings, saved_run.experiment)


def refusal_of(content):
    with pytest.raises(Refusal) as refusal:
        opened(content if isinstance(content, bytes) else json.dumps(content).encode())
    return str(refusal.value)


def assert_goes_on_alike(experiment):
    twin = opened(saved(experiment))
    assert saved(twin) == saved(experiment)
    for each in (experiment, twin):
        each.advance(40)
    for run, its_twin in zip(experiment.runs, twin.runs, strict=True):
        assert run.network.parameters.tobytes() == its_twin.network.parameters.tobytes()
        assert run.state.epoch == its_twin.state.epoch
    return twin


@pytest.mark.parametrize(
    "link",
    [
        *(f"optimizer={name}" for name in ("sgd", "momentum", "rmsprop", "adam")),
        "dataset=houses&batch=7&l1=0.001&l2=0.01",
        "dataset=overlap&hidden=&batch=full&inputs=x1,product&scale=2",
        "dataset=drawn&drawn=gAgAAhAhABiAfAAfAiAB&batch=3",
        "dataset=blobs&classes=4&compare=1&versus=hidden:3;optimizer:momentum;batch:10",
    ],
)
@pytest.mark.parametrize("steps", [0, 17])
def test_training_resumes_bit_for_bit(link, steps):
    experiment = experiment_on(link)
    experiment.advance(steps)
    assert_goes_on_alike(experiment)


def test_a_run_that_was_changed_on_the_way_resumes_too():
    experiment = experiment_on("keep=1")
    experiment.advance(20)
    experiment.do(edits.set_parameter, 3, "0.25")
    experiment.change(**{"hidden": "10,4", "activation": "tanh"})
    experiment.do(edits.set_cut, [1, 5], True)
    experiment.advance(9)
    twin = assert_goes_on_alike(experiment)
    for each in (experiment, twin):
        each.do(edits.set_cut, [1], False)
    assert twin.runs[0].network.parameters[1] == experiment.runs[0].network.parameters[1] != 0


def test_a_rewound_run_is_saved_as_it_is_shown():
    experiment = experiment_on("")
    experiment.advance(30)
    experiment.rewind(10)
    assert opened(saved(experiment)).records[0].losses[:, 0].tolist() == list(range(11))


def test_a_table_travels_whole_but_only_while_it_is_in_use():
    experiment = Bench(table_settings(flowers(9000)))
    experiment.advance(5)
    ours, theirs = experiment.settings.table, assert_goes_on_alike(experiment).settings.table
    assert all(np.array_equal(getattr(ours, name), getattr(theirs, name)) for name in vars(ours))
    experiment.change(**{"dataset": "xor"})
    assert b"petal" not in saved(experiment)


def test_version_1_still_opens_and_trains_as_it_did():
    saved_run = finish(read_run(VERSION_1.read_bytes()))
    assert not saved_run.altered
    experiment = opened(VERSION_1.read_bytes())
    assert (experiment.step, experiment.settings.table.outputs) == (7, ("côté", "high", "low"))
    experiment.advance(20)
    assert [reading.train.loss for reading in experiment.metrics] == pytest.approx([0.654118151, 0.523259254])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_save_it_again(encoding):
    text = json.dumps(json.loads(VERSION_1.read_bytes()), indent=2, ensure_ascii=False, sort_keys=True)
    assert saved(opened(text.replace("\n", "\r\n").encode(encoding))) == saved(opened(VERSION_1.read_bytes()))


def test_altered_weights_are_noticed():
    content = json.loads(VERSION_1.read_bytes())
    content["networks"][1]["layers"][-1]["biases"][0] += 0.001
    assert finish(read_run(json.dumps(content).encode())).altered


def with_value(content, path, value):
    content = copy.deepcopy(content)
    inner = content
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return content


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (["version"], 4, "has version 4"),
        (["format"], "nn-playground-runner", "not a run file"),
        (["settings", "lr"], None, "settings.lr is missing"),
        (["settings", "lr"], -1, "in its settings, lr"),
        (["settings", "hidden"], [4], "networks[0].layers[0].weights should be a list of 4"),
        (["networks", 0, "layers", 0, "biases", 0], float("nan"), "biases should be a list of 2 finite"),
        (["networks", 0, "layers", 0, "biases", 0], 1e300, "small enough"),
        (["networks", 0, "optimizer", "v", 0], -1, "none below 0"),
        (["networks", 1, "waiting"], [10**6], "networks[1].waiting"),
        (["networks", 0, "optimizer"], None, "optimizer is missing"),
        (["table", "rows"], 10**9, "table.rows"),
        (["table", "x", 0], b64encode(zlib.compress(bytes(10**8))).decode(), "table.x[0]"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_gives_the_reason(path, value, reason):
    assert reason in refusal_of(with_value(json.loads(VERSION_1.read_bytes()), path, value))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "empty"),
        (lambda: b"a,b\n1,2\n", "not a run file"),
        (lambda: b'{"nbformat": 4}', "not a run file"),
        (lambda: VERSION_1.read_bytes()[:-40], "cut short"),
        (lambda: b'["nn-playground-run",' + b"[" * 19_000, "too deeply"),
        (lambda: b'["nn-playground-run",' + rb'["]\"]\\",' * 5000, "too deeply"),
        (lambda: b'["nn-playground-run",' + b"{}," * 10**6 + b"0]", "more values than any run"),
        (lambda: b'["nn-playground-run",' + b"9" * 10**6 + b"]", "damaged"),
        (lambda: bytes(FORMAT.max_bytes + 1), "larger than"),
    ],
)
def test_other_files_are_refused(make, reason):
    assert reason in refusal_of(make())


def paths_in(content, path=()):
    keys = content if isinstance(content, dict) else range(min(2, len(content)))
    for key in keys:
        yield [*path, key]
        if isinstance(content[key], dict | list):
            yield from paths_in(content[key], (*path, key))


def test_no_value_anywhere_can_do_worse_than_a_refusal():
    content, rng = json.loads(VERSION_1.read_bytes()), random.Random(0)
    odd = [
        None,
        True,
        -1,
        0,
        0.5,
        1e308,
        10**400,
        float("inf"),
        "",
        "\ud800",
        [],
        [[]],
        {},
        {"hidden": [[1]]},
    ]
    outcomes = set()
    for path in paths_in(content):
        for value in rng.sample(odd, 5):
            try:
                experiment = opened(json.dumps(with_value(content, path, value)).encode())
            except Refusal:
                outcomes.add("refused")
            else:
                outcomes.add("opened")
                assert opened(saved(experiment)).step == experiment.step
    assert outcomes == {"refused", "opened"}
