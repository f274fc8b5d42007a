"""A link that names a table beside the site."""

import pytest

from tests.driver import Driver
from tests.lessons.own import train
from tests.lessons.test_tables import birds, with_table

LINK = "table-file=tables/birds.csv&table-target=island"


def opened(link, driver=None):
    driver = driver or Driver()
    driver.site_files |= {"tables/birds.csv": birds().encode(), "empty.csv": b"\n\n"}
    driver.send("link", link)
    driver.settle()
    return driver


def test_the_link_opens_the_table_with_its_target_and_its_own_settings():
    settings = opened(f"{LINK}&hidden=3&split=60").state.settings
    assert (settings.dataset, settings.table.name, settings.table.target) == ("table", "birds.csv", "island")
    assert (settings.hidden, settings.split, settings.standardize) == ((3,), 60, True)


def test_share_gives_a_link_with_the_same_numbers_until_another_table_is_loaded():
    driver = opened(LINK)
    driver.reveal("share")
    assert driver.text("share-warning") == "" and "link" not in driver.text("notices")
    other = opened(driver.text("share-link"))
    assert other.call("state")["testLoss"] == driver.call("state")["testLoss"]
    with_table(driver, "mine.csv", seed=1)
    assert "table-file" not in driver.text("share-link") and "a loaded table" in driver.text("share-warning")
    driver.call("undo")
    assert "table-file=tables%2Fbirds.csv" in driver.text("share-link")


def test_a_reload_needs_no_network():
    driver = opened(LINK)
    train(driver, 5)
    driver.site_files.clear()
    assert driver.reloaded().call("state")["testLoss"] == driver.call("state")["testLoss"]


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("table-file=gone.csv", "could not be downloaded"),
        ("table-file=empty.csv", "empty"),
        ("table-file=tables/birds.csv&table-target=weight", "weight"),
    ],
)
def test_a_table_that_fails_costs_nothing_on_screen(link, said):
    driver = with_table(Driver(), "mine.csv")
    train(driver, 5)
    before = driver.state.work
    assert said in opened(link, driver).text("notices") and driver.state.work is before


@pytest.mark.parametrize(
    "path", ["https://example.org/a.csv", "//example.org/a.csv", "\\\\example.org\\a.csv"]
)
def test_another_host_is_never_asked(path):
    driver = opened(f"table-file={path}")
    assert "on this host" in driver.text("notices")
    assert not [each for each in driver.commands if "siteTable" in each]


def test_an_embedding_page_learns_nothing_of_a_file_that_its_link_names():
    with pytest.raises(RuntimeError, match="not handed"):
        opened(LINK).call("data", from_host=True)
    assert "beak" not in str(opened(LINK + "s").call("state", from_host=True))
    with pytest.raises(RuntimeError, match="Only a link"):
        Driver().call("set", {"table-file": "tables/birds.csv"})
