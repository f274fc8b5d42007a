"""Finding and typing a weight in the Parameters tab."""

import pytest
from playwright.sync_api import expect

from tests.addresses import address

UNCOVERED = """button => {
  const { left, right, top, bottom } = button.getBoundingClientRect();
  const corners = [[left + 4, top + 3], [right - 4, bottom - 3]];
  return corners.every((at) => document.elementFromPoint(...at) === button);
}"""


def cell(tab, layer, unit, source):
    return tab.page.locator(f'[data-action="parameters:choose {address(layer, unit, source).text}"]')


def test_typing_replaces_the_value_and_escape_takes_it_back(visit):
    tab = visit("tab=parameters")
    keys, field = tab.page.keyboard, tab.page.get_by_label("Value of the chosen weight or bias")
    cell(tab, 0, 1, 0).click()
    expect(field).to_be_focused()
    keys.type("2\n")
    tab.until("s.layers[0].weights[1][0] === 2")
    keys.type("7")
    keys.press("Escape")
    expect(cell(tab, 0, 1, 0)).to_be_focused()
    expect(field).to_have_value("2")
    assert tab.state()["layers"][0]["weights"][1][0] == 2
    field.click()
    keys.type("-3\n")
    tab.until("s.layers[0].weights[1][0] === -3")


@pytest.mark.parametrize("size", [(1440, 900), (390, 844)])
def test_keys_keep_the_cell_in_sight_and_clear_of_the_headings(visit, size):
    tab = visit("hidden=24,24&tab=parameters", size=size)
    tab.button("Layer 2").click()
    cell(tab, 1, 0, 0).click()
    expect(tab.page.get_by_label("Value of the chosen weight or bias")).to_be_focused()
    tab.page.evaluate("scrollTo(0, document.querySelector('.inspector').offsetTop - 60)")
    walk = [("Escape", 0, 0), ("PageDown", 8, 0), ("End", 8, -1), ("PageDown", 16, -1), ("PageDown", 23, -1)]
    walk += [("ArrowLeft", 23, 9), ("PageUp", 15, 9), ("Home", 15, 0), ("PageUp", 7, 0), ("PageUp", 0, 0)]
    for key, unit, source in walk:
        tab.page.keyboard.press(key)
        expect(cell(tab, 1, unit, source)).to_be_focused()
        assert cell(tab, 1, unit, source).evaluate(UNCOVERED), (key, unit, source)
