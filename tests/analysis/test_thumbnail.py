import numpy as np
import pytest

from nn_playground.analysis.thumbnail import thumbnail
from tests.driver import Driver
from tests.sandbox.programs import TANH


def kept_picture(link, code=""):
    driver = Driver(f"init=xavier&{link}")
    driver.call("code", code)
    driver.call("step", 200)
    for _ in range(2):
        driver.frame(rested=True)
        driver.settle()
    return np.array(list(driver.state.kept.runs[driver.state.work.key].picture))


@pytest.mark.parametrize("data", ["dataset=spirals", "dataset=curve"])
def test_a_kept_run_is_pictured_as_the_students_code_computes_it(data):
    own = kept_picture(data, TANH)
    right, wrong = ((own != kept_picture(f"{data}&activation={name}")).sum() for name in ("tanh", "relu"))
    assert right < wrong / 4


def test_code_that_has_not_run_has_only_the_points():
    driver = Driver()
    driver.call("code", TANH)
    assert set(thumbnail(driver.reloaded().state.run, (1, 2))) == set(".AB")
