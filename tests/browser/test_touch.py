"""The diagram, the probe and the cards under a real mouse, finger and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.waiting import settle

SMALL = "dataset=xor-gate&hidden=2&weights=2-2-1:0.5,1,-0.5,1.5,0.5,-0.5,0.8,-1,-0.5"


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(tab, locator, across):
    settle(tab)
    x, y = centre(locator)
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x + across, y, steps=4)
    tab.page.mouse.up()


def first_weight_is(tab, value):
    tab.until(f"s.layers[0].weights[0][0] === {value}")


def test_a_weight_is_dragged_nudged_and_typed_on_the_diagram_and_in_a_matrix(visit):
    tab = visit(SMALL, size=(1366, 650))
    keys, number = tab.page.keyboard, tab.page.get_by_role("slider", name="Weight from x1 to layer 1, unit 1")
    drag(tab, number, -120)
    first_weight_is(tab, -0.7)
    expect(number).to_have_text("−0.7")
    keys.press("Control+z")
    first_weight_is(tab, 0.5)
    number.press("ArrowRight")
    number.press("Shift+ArrowDown")
    first_weight_is(tab, 0.59)
    keys.type("1/4\n")
    first_weight_is(tab, 0.25)
    expect(number).to_be_focused()
    number.click()
    keys.type("9")
    keys.press("Escape")
    assert tab.state()["layers"][0]["weights"][0][0] == 0.25

    tab.page.get_by_role("tab", name="Parameters").click()
    cell = tab.page.locator('.matrix [data-weight="0 0 0 0"]')
    drag(tab, cell, 75)
    first_weight_is(tab, 1)
    cell.press("Shift+ArrowUp")
    first_weight_is(tab, 1.1)
    cell.click()
    field = tab.page.get_by_label("Value of the chosen weight or bias")
    expect(field).to_be_focused()
    for text, value in [("4", 4), ("5", 5), ("1/8", 0.125), ("2", 2)]:
        keys.type(f"{text}\n")
        first_weight_is(tab, value)
        expect(field).to_have_value(str(value))
    keys.press("ArrowDown")
    first_weight_is(tab, 1.9)


def test_the_first_screen_explains_itself_and_presents(visit):
    tab = visit(size=(1366, 650))
    page, meaning = tab.page, tab.page.get_by_role("tooltip")
    page.locator(".counters").get_by_text("epoch").hover()
    expect(meaning).to_contain_text("One pass through")
    page.get_by_role("combobox", name="Optimizer").focus()
    page.keyboard.press("Tab")
    expect(meaning).to_contain_text("Sets how long each step")

    tab.button("Add a unit to layer 2").press("Enter")
    tab.until("s.settings.hidden.join() == '8,9'")
    expect(tab.button("Add a unit to layer 2")).to_be_focused()
    tab.button("Compare all activations").click()
    page.get_by_role("button", name="GELU").click()
    tab.until("s.settings.activation == 'gelu'")

    drag(tab, tab.slot("prediction"), 60)
    expect(tab.slot("prediction-probe")).to_be_visible()
    expect(tab.slot("phase-story")).to_contain_text("sum =")
    settle(tab)
    x, y = centre(tab.slot("prediction"))
    assert centre(tab.slot("prediction-probe")) == pytest.approx((x + 60, y), abs=6)
    tab.button("Done").click()

    tab.button("Fill the window with the loss").click()
    expect(tab.slot("network")).to_be_hidden()
    assert tab.slot("loss").bounding_box()["width"] > 1200
    painted = tab.paints("loss")
    tab.call("step", 2)
    assert tab.paints("loss") > painted
    page.keyboard.press("Escape")
    expect(tab.slot("network")).to_be_visible()

    tab.button("More settings").click()
    for group, key in [("layers", "hidden"), ("start", "init")]:
        tab.slot(f"{group}-opener").click()
        expect(tab.slot(f"{key}-row")).to_be_in_viewport(ratio=1)

    tab.button("Share").click()
    page.get_by_role("combobox", name="Width of the preview").select_option(label="1200 px")
    preview = page.frame_locator("#share-frame")
    expect(preview.locator("html")).to_have_attribute("data-layout", "full")
    assert page.locator("#share-frame").bounding_box()["width"] < 800
    page.get_by_role("combobox", name="Width of the preview").select_option(label="800 px")
    expect(preview.locator("html")).to_have_attribute("data-layout", "compact")
    page.keyboard.press("Escape")
    expect(page.locator("iframe")).to_have_count(0)


def test_a_finger_drags_a_weight_and_the_probe_and_taps_a_term(visit):
    tab = visit(f"{SMALL}&phase=forward", size=(390, 664), is_mobile=True, has_touch=True)
    touch = tab.context.new_cdp_session(tab.page)

    def swipe(target, across, down):
        target.evaluate("element => element.scrollIntoView({block: 'center'})")
        settle(tab)
        x, y = centre(target)
        for share in (0, 0.25, 0.5, 0.75, 1):
            point = {"x": x + across * share, "y": y + down * share}
            kind = "touchMove" if share else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        tab.page.wait_for_timeout(150)  # After a flick, the next tap would only stop the gliding.
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(tab.page.locator(".weight[data-chosen]"), 100, 0)
    first_weight_is(tab, 1.5)
    swipe(tab.slot("prediction-probe"), 0, -80)
    expect(tab.page.locator("#value--1-1")).not_to_have_text("0")
    expect(tab.page.locator("#value--1-0")).to_contain_text("0")
    tab.button("Training").tap()
    tab.page.get_by_text("Learning rate", exact=True).first.tap()
    expect(tab.page.get_by_role("tooltip")).to_contain_text("Sets how long each step")
