"""The groups of More settings, and the panes of a phone."""

from nn_playground.ui.shell.sidebar.groups import GROUPS
from nn_playground.ui.toolkit.controls import SPECS
from tests.driver import Driver


def test_each_of_the_further_settings_is_in_one_group():
    further = [key for key, spec in SPECS.items() if spec.row.section == "more" and key != "theme"]
    assert sorted(key for group in GROUPS.values() for key in group.keys) == sorted(further)


def test_a_closed_group_counts_what_differs_from_the_defaults():
    driver = Driver("l2=0.01&dropout=0.2&threshold=1")
    driver.send("sidebar:more")
    counts = {name: words for name in GROUPS if (words := driver.text(f"{name}-changed"))}
    assert counts == {"overfitting": "2 changed", "drawing": "1 changed"}
    assert not driver.visible("overfitting-group") and not driver.visible("theme-row")
    driver.send("sidebar:group", "overfitting")
    driver.enter("l2", 0)
    marked = [key for key in SPECS if driver.shown.get((f"{key}-row", "data-changed"))]
    assert driver.visible("overfitting-group") and marked == ["dropout", "threshold"]


def test_a_link_shows_its_chosen_settings_without_their_groups():
    driver = Driver("controls=l2,theme")
    assert all(map(driver.visible, ("overfitting-group", "l2-row", "theme-row")))
    assert not driver.visible("overfitting-heading") and not driver.visible("pane-training")


def pane(driver):
    return driver.shown["page", "data-pane"], driver.shown["page", "data-diagram"]


def test_what_opens_a_tab_brings_the_inspector_into_view():
    driver = Driver()
    for _ in range(2):
        driver.send("panes:show", "network")
        assert pane(driver) == ("network", True)
        driver.send("network:key", "ArrowDown")
        assert pane(driver) == ("inspector", True)
    driver.send("panes:show", "training")
    driver.send("transport:compare")
    assert pane(driver) == ("inspector", False)


def test_a_locked_inspector_keeps_its_tab_behind_the_other_panes():
    driver = Driver("tab=gradients&lock=inspector")
    for name in ("data", "inspector"):
        driver.send("panes:show", name)
        assert (pane(driver)[0], driver.state.settings.tab, driver.state.notices) == (name, "gradients", ())
