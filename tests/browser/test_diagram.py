"""The diagram's buttons, keys and field, and pasted matrices, under a real mouse, finger and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.waiting import settle

SMALL = "dataset=xor-gate&hidden=2&weights=2-2-1:0.5,1,-0.5,1.5,0.5,-0.5,0.8,-1,-0.5"
FOCUSED = "document.activeElement.ariaLabel"
PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def widths_are(tab, hidden):
    tab.until(f"s.settings.hidden.join() === '{hidden}'")
    settle(tab)


def test_a_notice_that_a_press_ends_does_not_take_the_button_from_under_the_pointer(visit):
    tab = visit("dataset=mnist", size=(1366, 650))
    tab.button("XOR").click()
    expect(tab.slot("notices")).to_contain_text("To suit these data")
    settle(tab)
    place = centre(tab.button("Add a layer"))
    for depth in (3, 4):
        tab.page.mouse.click(*place)
        widths_are(tab, ",".join("8" * depth))
        settle(tab)
        assert centre(tab.button("Add a layer")) == place
    tab.page.mouse.move(5, 5)
    expect(tab.slot("notices")).to_have_css("height", "0px")


def test_no_button_moves_from_under_the_pointer_or_drops_the_focus(visit):
    tab = visit(size=(1366, 650))
    page = tab.page
    settle(tab)
    place = centre(tab.button("Add a layer"))
    for depth in range(3, 7):
        page.mouse.click(*place)
        widths_are(tab, ",".join("8" * depth))
    for depth in (7, 8, 8):
        page.keyboard.press("Enter")
        widths_are(tab, ",".join("8" * depth))
        assert page.evaluate(FOCUSED) == "Add a layer"

    place = centre(tab.button("Add an input"))
    for name in ("Done choosing inputs", "Add an input"):
        page.mouse.click(*place)
        expect(tab.button(name)).to_be_focused()

    tab.call("set", {"hidden": [1, 5, 1]})
    settle(tab)
    page.mouse.click(*centre(tab.button("Remove layer 1")), click_count=3)
    widths_are(tab, "5,1")
    tab.button("Remove layer 2").press("Enter")
    widths_are(tab, "5")
    assert page.evaluate("document.activeElement.matches('.diagram button')")

    tab.call("set", {"hidden": [255]})
    tab.button("Add a unit to layer 1").press("Enter")
    widths_are(tab, "256")
    assert page.evaluate(FOCUSED) == "Add a unit to layer 1"
    width = page.get_by_role("slider", name="Width", exact=True)
    for key, units in [("ArrowLeft", 192), ("Home", 1), ("ArrowRight", 2), ("ArrowRight", 3)]:
        width.press(key)
        widths_are(tab, units)
        assert width.get_attribute("aria-valuetext").startswith(f"{units} unit")


def test_a_weight_of_a_wide_layer_is_found_heard_and_changed_by_keys(visit):
    tab = visit("hidden=100,100&points=20", size=(1366, 650))
    keys, spoken = tab.page.keyboard, tab.page.locator("#announcer")
    tab.slot("network").focus()
    for key, words in [
        ("ArrowDown", "Layer 1, unit 1 of 100"),
        ("d", ", dead."),
        ("End", "Layer 2, unit 100 of 100"),
        ("w", "Weight from layer 1, unit 1 to layer 2, unit 100"),
        ("w", "Weight from layer 1, unit 2 to"),
    ]:
        keys.press(key)
        expect(spoken).to_contain_text(words)
    keys.press("Enter")
    expect(tab.page.get_by_role("textbox", name="New value. Weight from layer 1, unit 2")).to_be_focused()
    keys.type("-1/2\n+")
    tab.until("s.layers[1].weights[99][1] === -0.4")
    expect(tab.slot("network")).to_be_focused()


def test_the_field_follows_its_weight_and_closes_when_that_leaves(visit):
    tab = visit(SMALL, size=(1366, 650))
    number, field = tab.page.locator("#weight-0-0-0-0"), tab.page.locator("#weight-editor")
    settle(tab)
    number.press("7")
    tab.page.evaluate(
        "document.body.style.paddingBottom = '3000px'; document.documentElement.style.overflow = 'auto'"
    )
    before = centre(field)
    tab.page.evaluate("scrollBy(0, 30)")
    settle(tab)
    assert centre(field) == pytest.approx(centre(number), abs=1) and centre(field) != before
    tab.page.evaluate("scrollBy(0, 1000)")
    expect(field).to_be_hidden()
    tab.until("s.layers[0].weights[0][0] === 7")


def test_a_matrix_is_pasted_in_the_dialog_or_on_a_cell(visit):
    tab = visit("hidden=3&tab=parameters", size=(1366, 650))
    tab.button("Paste a matrix").click()
    area = tab.page.get_by_role("textbox", name="The numbers")
    expect(area).to_be_focused()
    area.fill("[[1 2 3]\n [4 5 6]]")
    tab.button("Use these numbers").click()
    expect(tab.slot("paste-error")).to_contain_text("transposed")
    area.fill("1\t4\n2\t5\n3\t−6,5")
    tab.button("Use these numbers").click()
    tab.until("s.layers[0].weights.join() === '1,4,2,5,3,-6.5'")
    expect(tab.button("Paste a matrix")).to_be_focused()
    tab.page.locator('.matrix [data-weight="0 1 0 0"]').focus()
    tab.page.evaluate(PASTE, "7\n8\n9\n")
    tab.until("s.layers[1].weights.join() === '7,8,9'")
    expect(tab.page.locator("dialog[open]")).to_have_count(0)


def test_a_finger_has_large_buttons_and_reaches_any_unit(visit):
    tab = visit("hidden=8,200,8&points=20", size=(390, 844), is_mobile=True, has_touch=True)
    tab.slot("pane-network").tap()
    tab.page.get_by_role("button", name="Go on to layer 2").tap()
    tab.button("Add a unit to layer 2").tap()
    widths_are(tab, "8,201,8")
    boxes = [each.bounding_box() for each in tab.page.locator(".network button:visible").all()]
    assert len(boxes) >= 7 and all(min(box["width"], box["height"]) >= 43.9 for box in boxes), boxes
    tab.page.touchscreen.tap(*centre(tab.slot("network")))
    expect(tab.slot("unit-title")).to_contain_text("Layer 2")
    tab.page.get_by_role("textbox", name="Number of the unit").fill("200")
    tab.page.keyboard.press("Enter")
    tab.button("Next unit").tap()
    expect(tab.slot("unit-title")).to_contain_text("Layer 2, unit 201")
