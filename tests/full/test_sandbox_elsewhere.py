"""The sandbox in Firefox and WebKit."""

import pytest

from benchmarks.other_browsers import firefox, webkit
from tests.hosts import host
from tests.sandbox import trials


@pytest.mark.parametrize("start", [firefox, webkit])
def test_code_trains_reaches_nothing_and_costs_nothing(start, site, tmp_path):
    def run(expression):
        return driver.execute_script(f"return {expression}")

    with trials.listener(tmp_path) as (url, heard), host(site) as address, start() as driver:
        driver.set_script_timeout(120)
        driver.get(address)
        trials.check_training(run)
        trials.check_bad_code(run, url, heard)
    with (
        trials.listener(tmp_path) as (url, heard),
        host(site, trials.probe_as_worker(url)) as address,
        start() as driver,
    ):
        driver.set_script_timeout(120)
        driver.get(address)
        trials.check_worker_reaches_nothing(run, url, heard)
