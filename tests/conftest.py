"""The two tiers of tests, and the fixtures that browser tests share."""

import gc
import os
from pathlib import Path

import hypothesis
import pytest
from panel.io.state import state as panel_state

from benchmarks import harness
from nn_playground.site.images import provide_images
from tests import snapshots
from tests.visit import Visit

FULL_FOLDER = Path(__file__).parent / "full"

# The same examples on every run, and no verdict that depends on the machine's speed.
hypothesis.settings.register_profile(
    "steady", derandomize=True, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("steady")
provide_images()


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="add the heavy tier")


def pytest_ignore_collect(collection_path, config):
    """Files in tests/full/ may import what only the heavy tier installs, so they are not even read."""
    return True if collection_path == FULL_FOLDER and not config.getoption("--full") else None


@pytest.hookimpl(tryfirst=True)  # Before `-m full` looks at the markers.
def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.path.is_relative_to(FULL_FOLDER):
            item.add_marker("full")
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


def pytest_collection_finish():
    """Python would otherwise spend much of the run looking for garbage among the libraries' objects."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") == "true" and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test counts as a failure in CI.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def forget_widgets():
    """Panel keeps every widget that was ever shown, and with it a whole page."""
    earlier = set(panel_state._views)
    yield
    for key in panel_state._views.keys() - earlier:
        del panel_state._views[key]


@pytest.fixture(scope="session")
def site():
    with harness.built_site() as folder:
        yield folder


@pytest.fixture(scope="session")
def site_url(site):
    with harness.serve(site) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with harness.chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def lend_snapshot(browser, site_url, tmp_path_factory):
    with snapshots.lender(browser, site_url, tmp_path_factory.mktemp("snapshot")) as lend:
        yield lend


@pytest.fixture
def visit(browser, site_url, lend_snapshot):
    """Opens the site at a fragment. The test fails on any error in the page, or request to another host."""
    visits = []

    def open_page(fragment="", url=site_url, wait=True, **options):
        if url == site_url:  # Any other address is a first visit.
            options["prepare"] = lend_snapshot
        visits.append(Visit(browser, f"{url}#{fragment}" if fragment else url, **options))
        return visits[-1].ready() if wait else visits[-1]

    yield open_page
    for each in visits:
        each.context.close()
    assert [problem for each in visits for problem in each.problems] == []
