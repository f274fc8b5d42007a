"""Choosing one layer's activation, and freezing layers, with the pointer and the keyboard."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("size", [(1366, 650), (390, 844)])
def test_a_heading_changes_its_layer_and_the_gallery_button_changes_all(visit, size):
    tab = visit(size=size)
    gallery = tab.page.get_by_role("dialog", name="Choose an activation")
    is_phone = size[0] < 500
    if is_phone:
        tab.button("Network").click()
    tab.page.get_by_role("button", name="Change the activation of layer 1").press("Enter")
    expect(gallery).to_contain_text("for layer 1 alone")
    gallery.get_by_role("button", name="Sigmoid").first.click()
    tab.until("String(s.settings.activations) === 'sigmoid,relu'")
    expect(tab.page.get_by_role("button", name="layer 1, which is Sigmoid")).to_be_focused()
    if is_phone:
        tab.button("Layers").click()
    tab.button("Compare all activations").click()
    expect(gallery).not_to_contain_text("alone")
    gallery.get_by_role("button", name="GELU").click()
    tab.until("s.settings.activation === 'gelu' && !s.settings.activations.length")


def test_a_layer_that_is_frozen_in_mid_run_stops_and_the_others_go_on(visit):
    tab = visit(size=(1366, 650))
    tab.call("step", 5)
    tab.slot("more").click()
    tab.slot("layers-opener").click()
    field = tab.page.get_by_role("textbox", name="Frozen layers")
    field.fill("1, 2")
    field.press("Enter")
    expect(tab.page.locator(".overlay .frozen")).to_have_count(2)
    before = tab.state()["layers"]
    tab.call("step", 5)
    assert [old == new for old, new in zip(before, tab.state()["layers"], strict=True)] == [True, True, False]
