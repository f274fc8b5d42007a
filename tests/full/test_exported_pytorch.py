"""The exported PyTorch script, run as it is, against the page's own run."""

import itertools
import re
import subprocess
import sys

import numpy as np
import pytest
import torch

from nn_playground.files.export.code import script_for
from nn_playground.files.export.script import as_python
from nn_playground.jobs import finish
from nnlib import ACTIVATIONS, OPTIMIZERS, forward
from nnlib.features import FEATURES
from tests.bench import Bench
from tests.samples import HOSTILE, OPTIONS, experiment_on, flowers, table_settings

ONE_FOR_EACH_HEAD = ["dataset=sine", "dataset=moons", "dataset=blobs&classes=3", "dataset=overlap"]


@pytest.fixture(autouse=True)
def default_dtype():
    before = torch.get_default_dtype()
    yield
    torch.set_default_dtype(before)


def script_of(experiment, trained):
    return finish(as_python(script_for(experiment.runs[0], "pytorch", trained)))


def executed(experiment, trained, epochs):
    names = {}
    exec(re.sub(r"epochs=\d+", f"epochs={epochs}", script_of(experiment, trained)), names)
    return names


def assert_matches(names, experiment):
    reading = experiment.metrics[0]
    names["model"].eval()
    with torch.no_grad():
        logits = names["model"](names["x_train"])
        assert logits.dtype == torch.float64
        assert float(names["loss_fn"](logits, names["y_train"])) == pytest.approx(
            reading.train.loss, abs=1e-5
        )
    np.testing.assert_allclose(
        logits, forward(reading.run.network, reading.examples.x).logits, rtol=0, atol=1e-5
    )


def assert_trains_alike(experiment):
    experiment.advance(50)
    assert_matches(executed(experiment, trained=True, epochs=0), experiment)
    assert_matches(executed(experiment, trained=False, epochs=50), experiment)


@pytest.mark.parametrize(
    ("data", "activation", "optimizer"), list(itertools.product(ONE_FOR_EACH_HEAD, ACTIVATIONS, OPTIMIZERS))
)
def test_every_head_activation_and_optimizer(data, activation, optimizer):
    link = f"{data}&activation={activation}&optimizer={optimizer}&points=30&hidden=5,4&batch=full&lr=0.01"
    assert_trains_alike(experiment_on(link))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    "link",
    [
        "hidden=3&l1=0.003&l2=0.02&cut=2-3-1:0,7,10",
        "hidden=3&l2=0.02&activation=step",
        "hidden=&activation=abs&scale=3",
        f"inputs={','.join(FEATURES)}&scale=2",
        "dataset=houses",
        "dataset=xor-gate&hidden=2&weights=2-2-1:1,1,1,1,0.1,-0.9,1,-2,0",
        "dataset=drawn&drawn=gAgAAhAhAB",
    ],
)
def test_the_other_settings(link, optimizer):
    assert_trains_alike(experiment_on(f"{link}&optimizer={optimizer}&points=30&batch=full&lr=0.01"))


@pytest.mark.parametrize("data", ONE_FOR_EACH_HEAD)
@pytest.mark.parametrize("options", OPTIONS)
def test_each_option(data, options):
    link = f"{data}&{options}&hidden=4,4&points=30&batch=full&lr=0.01&optimizer=momentum"
    if "dropout" in options:  # PyTorch draws masks of its own, so only what is trained already can match.
        experiment = experiment_on(link)
        experiment.advance(20)
        assert_matches(executed(experiment, trained=True, epochs=0), experiment)
        assert "Dropout(p=0.3" in str(executed(experiment, trained=False, epochs=2)["model"])
    assert_trains_alike(experiment_on(link.replace("dropout=0.3&", "")))


def test_batch_norm_takes_a_last_batch_of_one():
    experiment = experiment_on("norm=batch&points=21&batch=10")
    assert all(each.isfinite().all() for each in executed(experiment, False, 3)["model"].parameters())


@pytest.mark.parametrize("target", [1, 2, 3])
def test_a_table(target):
    text = flowers(names=HOSTILE, kinds=HOSTILE)
    assert_trains_alike(Bench(table_settings(text, target, batch="full")))


def test_the_script_learns_when_run_by_itself(tmp_path):
    (tmp_path / "moons.py").write_text(script_of(experiment_on(""), trained=False), encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "moons.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert float(re.search(r"test: .* accuracy ([\d.]+)%", result.stdout)[1]) > 97


@pytest.mark.parametrize("options", ["", "norm=batch&gated=1", "residual=1"])
@pytest.mark.parametrize("activations", ["tanh,relu,tanh", "abs,custom,step", "gelu,abs,abs"])
def test_an_activation_for_each_layer(activations, options):
    link = f"hidden=4,4,4&activations={activations}&{options}&points=30&batch=full&lr=0.01&optimizer=momentum"
    assert_trains_alike(experiment_on(link))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("options", ["frozen=1,2", "frozen=2&norm=batch&gated=1", "frozen=3", "frozen=1,2,3"])
def test_frozen_layers(options, optimizer):
    link = f"hidden=4,4&{options}&optimizer={optimizer}&l1=0.003&l2=0.02&points=30&batch=full&lr=0.01"
    assert_trains_alike(experiment_on(link))
