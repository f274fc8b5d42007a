"""On a phone, a finger that scrolls changes nothing, and one that means to edit still can."""

from math import cos, radians, sin

import pytest

from tests.browser.test_touch import SMALL, centre
from tests.waiting import settle

# Downwards comes first: Chromium can lose that swipe just after a script has scrolled an inner panel back.
SLANTS = (165, 0, 15, 30, 42, 52, 200)  # degrees from straight up. Browsers stop scrolling at about 45.
# So low that the page scrolls, as it does in a course page.
PHONE = {"size": (390, 400), "is_mobile": True, "has_touch": True}


class Finger:
    def __init__(self, tab):
        self.tab, self._devtools = tab, tab.context.new_cdp_session(tab.page)

    def touch(self, kind, *points):
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
        self._devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def find(self, target):
        target.evaluate("element => element.scrollIntoView({block: 'center', inline: 'center'})")
        settle(self.tab)
        return centre(target)

    def swipe(self, start, slant, end="End", length=80):
        """It rests before it lifts, so that the page does not glide on."""
        (x, y), across, up = start, sin(radians(slant)), cos(radians(slant))
        self.touch("Start", start)
        for distance in (4, 9, 18, 30, 50, length):
            self.touch("Move", (x + across * distance, y - up * distance))
        self.tab.page.wait_for_timeout(150)
        if end:
            self.touch(end)

    def work(self):
        settle(self.tab)
        state = self.tab.state()
        return state["settings"], state["layers"]

    def check(self, find):
        before, page = self.work(), self.tab.page
        for slant in SLANTS:
            start = find()
            page.evaluate("self.scrolled = false; addEventListener('scroll', () => scrolled = true, true)")
            self.swipe(start, slant)
            assert self.work() == before, slant
            assert page.evaluate("scrolled") or slant != 165
        self.swipe(find(), 90, "Cancel")
        assert self.work() == before
        self.swipe(find(), 80)
        assert self.work() != before


def test_the_diagram_and_a_slider(visit):
    tab = visit(SMALL, **PHONE)
    finger, page = Finger(tab), tab.page
    number = page.get_by_role("slider", name="Weight from x1 to layer 1, unit 1")
    tab.button("Training").tap()
    finger.check(lambda: finger.find(page.get_by_role("slider", name="Learning rate", exact=True)))
    tab.button("Network").tap()
    finger.check(lambda: finger.find(number))

    before = finger.work()
    finger.swipe(start := finger.find(number), 90, end=None)
    assert finger.work() != before
    finger.touch("Start", (start[0] + 80, start[1]), (start[0], start[1] + 100))
    finger.touch("End")
    assert finger.work() == before

    tab.call("set", {"hidden": [8, 8]})
    finger.check(lambda: finger.find(tab.slot("network")))  # among the lines between the two layers


@pytest.mark.full
@pytest.mark.parametrize(
    ("link", "slot"),
    [
        ("dataset=drawn&drawn=gAgAA", "prediction"),
        ("dataset=line&hidden=&tab=landscape", "landscape"),
        ("", "prediction"),
    ],
    ids=["drawing", "landscape", "probe"],
)
def test_the_plots(visit, link, slot):
    tab = visit(link, **PHONE)
    finger = Finger(tab)
    if not link:  # Bringing out the probe is no edit, so a cancelled touch leaves it out.
        before = finger.work()
        for slant in SLANTS:
            finger.swipe(finger.find(tab.slot(slot)), slant)
        assert finger.work() == before
        return
    finger.find(tab.slot(slot))
    tab.page.locator(f'[data-slot="{slot}"][data-drawing]').wait_for()
    finger.check(lambda: finger.find(tab.slot(slot)))
    before, (x, y) = finger.work(), finger.find(tab.slot(slot))
    tab.page.touchscreen.tap(x - 40, y + 30)
    assert finger.work() != before


@pytest.mark.full
def test_a_matrix_scrolls_sideways_until_a_number_is_chosen(visit):
    tab = visit("hidden=10,10&tab=parameters", **PHONE)
    finger, cell = Finger(tab), tab.page.locator('.matrix [data-weight="0 1 2 3"]')
    finger.find(tab.slot("matrices"))
    before = finger.work()
    for slant in (*SLANTS, 90, 270):
        finger.swipe(finger.find(cell), slant)
        assert finger.work() == before, slant
    cell.tap()
    finger.check(lambda: finger.find(cell))


@pytest.mark.full
def test_the_pad_takes_a_stroke_straight_down_and_does_not_scroll(visit):
    tab = visit("dataset=mnist", **PHONE)
    finger, pad = Finger(tab), tab.page.locator(".pad .figure")
    start, picture = finger.find(pad), pad.screenshot()
    finger.swipe(start, 180, length=60)
    settle(tab)
    assert centre(pad) == start and pad.screenshot() != picture
