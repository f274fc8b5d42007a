"""A new kind of piece needs its class and one entry, and every view and file then has it."""

import json
import math

import numpy as np
import pytest

from nn_playground.analysis.probe import Probe
from nn_playground.files.export.code import script_for
from nn_playground.files.export.script import as_python
from nn_playground.files.run_file import read_run, write_run
from nn_playground.jobs import finish
from nn_playground.settings.schema import Settings
from nn_playground.training.pieces import KINDS, Kind
from nn_playground.training.selection import Address
from nnlib import Options, Parameter, Piece
from tests.driver import Driver, numbers


class Ripple(Piece):
    def parameters(self, fan_in, fan_out):
        return {"pitch": Parameter((1, fan_out), start=1.0)}

    def forward(self, x, pitch):
        return x + np.sin(pitch * x)

    def backward(self, grad, x, pitch):
        inner = grad * np.cos(pitch * x)
        return grad + inner * pitch, (inner * x).sum(axis=-2, keepdims=True)


ENTRY = Kind(
    "ripple",
    slopes=("ripple’s slope", "slope by pitch"),
    result="after the ripple",
    legend="Each unit ripples.",
    module="Ripple(units)",
    definition="""class Ripple(nn.Module):
    def __init__(self, units):
        super().__init__()
        self.pitch = nn.Parameter(torch.ones(units))

    def forward(self, x):
        return x + torch.sin(self.pitch * x)""",
)
PITCH = Address(1, 2, array="pitch")


@pytest.fixture
def driver(monkeypatch):
    monkeypatch.setitem(KINDS, Ripple, ENTRY)
    monkeypatch.setattr(Settings, "options", Options(extra=(Ripple("rippled", ("activation", "pitch")),)))
    driver = Driver("hidden=3,3&activation=tanh&points=30&batch=full")
    driver.reveal("unit", "backprop", "parameters")
    driver.call("step", 10)
    driver.select(**PITCH._asdict(), point=4)
    return driver


def pitch(driver):
    network = driver.state.run.network
    value = network.named()[1]["pitch"][0, 2]
    assert value != 1
    return value


def test_the_diagram_and_the_unit_tab_tell_of_it(driver):
    assert "Each unit ripples." in driver.text("network-marks")
    assert f"its pitch is {pitch(driver):.3f}" in driver.text("unit-story")
    driver.call("set", {"phase": "forward"})
    assert "after the ripple" in driver.text("phase-story")


@pytest.mark.parametrize(("at", "factor"), [(PITCH, "slope by pitch"), (Address(0, 1, 1), "ripple’s slope")])
def test_backprop_has_its_factor_in_the_chain_rule(driver, at, factor):
    driver.select(**at._asdict())
    assert factor in driver.text("backprop") and "≠" not in driver.text("backprop")
    probe = Probe(driver.state.run, 4)
    measured = probe.finite_difference(at.position(probe.run.network))
    assert math.prod(each.value for each in probe.chain(at)) == pytest.approx(measured, rel=1e-5) != 0


def test_its_parameter_can_be_read_and_typed(driver):
    assert "from 3 bias pitch" in driver.text("matrices") and "ripple" in driver.text("shapes")
    assert numbers(driver.text("parameter-name"))[-1] == pytest.approx(pitch(driver), abs=1e-4)
    driver.enter("parameter-value", "0.25")
    assert pitch(driver) == 0.25


def test_the_run_file_holds_it(driver):
    text = finish(write_run(driver.state.experiment, driver.state.settings))
    assert driver.call("state")["layers"][1]["ripple"]["pitch"][2] == pitch(driver)
    assert json.dumps(pitch(driver)) in text
    [run] = finish(read_run(text.encode())).experiment.runs
    assert run.network.parameters.tolist() == driver.state.run.network.parameters.tolist()


@pytest.mark.full
def test_the_pytorch_script_has_it_and_gives_the_same_loss(driver, capsys):
    import torch

    try:
        exec(finish(as_python(script_for(driver.state.run, "pytorch", trained=True))), {})
    finally:
        torch.set_default_dtype(torch.float32)
    before = numbers(capsys.readouterr().out)[0]
    assert before == pytest.approx(driver.call("state")["trainLoss"], abs=1e-6)
