"""Nothing scrolls, is clipped or overlaps at the sizes that matter, and the theme reaches the plots."""

import itertools

import pytest

from tests.visit import FIND_PLOT
from tests.waiting import settle

MEASURE = """() => {
  const box = (each) => ["left", "top", "right", "bottom"].map((side) => each.getBoundingClientRect()[side]);
  const shown = (css) => [...document.querySelectorAll(css)].filter((each) => each.checkVisibility());
  const root = document.documentElement;
  return {
    layout: root.dataset.layout,
    overflow: [root.scrollWidth - innerWidth, root.scrollHeight - innerHeight],
    cards: shown("main .card").map(box),
    bar: shown(".transport > *, .counters, .timeline, .undo-buttons, nav > *").map(box),
    figures: Object.fromEntries(shown(":is(.network, .prediction, .loss) .figure")
      .map((f) => [f.dataset.slot, box(f)])),
    controls: shown(".sidebar :is(.row, .more)").map(box),
    notices: shown(".notice").map(box),
    clipped: shown(".network, .prediction, .loss, .row, header, .value, .counters")
      .filter((element) => element.scrollWidth > element.clientWidth + 12 * element.matches(".row") + 1
        || (element.matches(".card") && element.scrollHeight > element.clientHeight + 1))
      .map((element) => element.dataset.slot ?? element.className),
  };
}"""


def overlap(one, other):
    return (
        min(one[2], other[2]) - max(one[0], other[0]) > 1
        and min(one[3], other[3]) - max(one[1], other[1]) > 1
    )


def measure(here, width, height):
    here.page.set_viewport_size({"width": width, "height": height})
    settle(here)
    here.call("step", 1)
    return here.page.evaluate(MEASURE)


@pytest.mark.full
def test_every_layout_fits(visit):
    here = visit()
    sizes = [
        ("auto", "full", 1440, 900),
        ("auto", "full", 1366, 650),
        ("auto", "full", 1200, 600),
        ("auto", "full", 1024, 768),
        ("projector", "projector", 1920, 1080),
        ("projector", "projector", 1280, 720),
        ("projector", "projector", 1024, 768),
        ("compact", "compact", 960, 700),
        ("compact", "compact", 720, 450),
        ("compact", "compact", 525, 450),
    ]
    for (wanted, layout, width, height), compare in itertools.product(sizes, (0, 1)):
        here.call("set", {"layout": wanted, "compare": compare, "activation": "leaky-relu"})
        found, case = measure(here, width, height), (layout, width, compare)
        assert (found["layout"], found["overflow"], found["clipped"]) == (layout, [0, 0], []), case
        for boxes in (found["cards"], found["bar"]):
            assert all(right <= width and bottom <= height for _, _, right, bottom in boxes), case
            assert not any(itertools.starmap(overlap, itertools.combinations(boxes, 2))), case
        assert all(bottom <= height - 5 for *_, bottom in found["controls"]), case
        least = 150 if width >= 1200 else 55
        assert found["figures"]["prediction"][2] - found["figures"]["prediction"][0] >= least, case
        assert len(found["figures"]) == (5 if compare else 3)
        assert all(
            min(right - left, bottom - top) >= 55 for left, top, right, bottom in found["figures"].values()
        ), case

    here.call("set", {"compare": 0, "dataset": "plane", "optimizer": "sgd", "lr": 100})
    here.call("play")
    here.until("s.notices.length")
    for layout, size in [("auto", (1366, 650)), ("compact", (720, 450))]:
        here.call("set", {"layout": layout})
        here.page.set_viewport_size({"width": size[0], "height": size[1]})
        settle(here)
        found = here.page.evaluate(MEASURE)
        assert found["notices"] and not any(
            overlap(*found["notices"], box) for box in found["cards"] + found["bar"]
        )

    here.call("set", {"dataset": "drawn", "lr": 0.03})
    assert measure(here, 525, 450)["clipped"] == []
    here.page.evaluate("document.documentElement.dataset.framed = ''")  # which adds "Open full size"
    here.call("set", {"layout": "auto"})
    bar = measure(here, 1000, 560)["bar"]
    assert all(right <= 1000 and bottom < 60 for _, _, right, bottom in bar)
    assert not any(itertools.starmap(overlap, itertools.combinations(bar, 2)))
    assert measure(here, 390, 450)["figures"]["prediction"][3] <= 450
    found = measure(here, 390, 844)
    assert (found["layout"], found["overflow"][0], found["clipped"]) == ("phone", 0, [])
    assert min(found["figures"], key=lambda name: found["figures"][name][1]) == "prediction"


def test_the_theme_follows_the_system_or_the_link_into_the_plots(visit):
    here = visit(color_scheme="dark")

    def colours():
        here.call("step", 1)
        return here.page.evaluate(
            """[getComputedStyle(document.documentElement).backgroundColor,
                [...Bokeh.index].find((view) => view.model.name == "prediction")
                  .model.renderers[2].glyph.line_color.value]"""
        )

    dark = colours()
    here.call("set", {"theme": "light"})
    light = colours()
    assert (dark, light) == (["rgb(17, 21, 27)", "#e8ecf2"], ["rgb(244, 245, 247)", "#1c2430"])
    here.call("set", {"theme": "auto"})
    assert colours() == dark


@pytest.mark.full
def test_compare_takes_no_tab_away_and_the_landscape_fills_its_card(visit):
    here = visit("tab=output")
    for width, height in [(1920, 1080), (1280, 720), (1200, 600), (1366, 650)]:
        tabs = []
        for compare in (1, 0):
            here.call("set", {"compare": compare})
            measure(here, width, height)
            tabs.append(set(here.page.locator("[role=tab]:visible").all_inner_texts()))
        assert "Landscape" in tabs[1] and tabs[0] == tabs[1] | {"Network B"}, width
    here.slot("landscape-tab").click()
    here.slot("landscape-note").get_by_text("one plane").wait_for()
    settle(here)
    width = here.page.evaluate(f"({FIND_PLOT})('landscape').frame.bbox.width")
    assert width > 0.5 * here.slot("landscape-panel").bounding_box()["width"]
