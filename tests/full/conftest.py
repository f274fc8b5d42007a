import pytest

from benchmarks.packages import npm_packages

NPM = {"axe-core": "4.14.1", "reveal.js": "6.0.2"}


@pytest.fixture(scope="session")
def npm():
    """A folder that holds the npm packages which the tests need."""
    return npm_packages(NPM)
