"""Random use of every widget and button raises nothing, shows no NaN and leaves nothing out of date."""

import random
import re

import numpy as np
import pytest
from panel import widgets

from nn_playground.settings.schema import TABS
from tests.driver import Driver

REGIONS = [*TABS, "network-b", "prediction-b", "drawing", "share"]
FIGURES = [
    "unit-map",
    "unit-histogram",
    "fit",
    "gradient-sizes",
    "activation-scales",
    "space-plot",
    "sweep-plot",
]
TYPED = ["", "0", "1", "3", "-2.5", "1e6", "4,4", "2,1,3", "x", "1e-300", "relu"]
LARGE = 10  # the last stop of a slider that is used here; beyond it, things are only slower


def use_widget(driver, rng):
    slot = rng.choice(
        [
            root.name
            for root in driver.page.frame.document.roots
            if root.name not in FIGURES and hasattr(root, "disabled") and not hasattr(root, "renderers")
        ]
    )
    widget = driver.widget(slot)
    if widget.disabled:
        return
    if isinstance(widget, widgets.Button):
        driver.click(slot)
    elif isinstance(widget, widgets.IntSlider):
        driver.enter(
            slot,
            rng.randint(0, min(widget.end, LARGE) if "width" in slot or slot == "points" else widget.end),
        )
    elif isinstance(widget, widgets.Select):
        driver.enter(slot, rng.choice(widget.values))
    elif isinstance(widget, widgets.CheckButtonGroup):
        driver.enter(slot, rng.sample(widget.values, rng.randint(0, 3)))
    elif isinstance(widget, widgets.Checkbox):
        driver.enter(slot, not widget.value)
    elif isinstance(widget, widgets.TextInput) and slot != "sweep-steps":
        driver.enter(slot, rng.choice(TYPED))


def act(driver, rng):
    kind = rng.random()
    if kind < 0.55:
        use_widget(driver, rng)
    elif kind < 0.75:
        plot = rng.choice(["network", "prediction", "network-b", "prediction-b"])
        for phase in ("down", "move", "up", "click"):
            driver.send(f"{plot}:pointer", phase, rng.uniform(0, 400), rng.uniform(0, 400))
        driver.send(f"{plot}:key", rng.choice(["ArrowDown", "ArrowRight", "ArrowLeft", "Escape"]))
    elif kind < 0.85:
        shown = " ".join(str(value) for (_, aspect), value in driver.shown.items() if aspect == "html")
        driver.send(
            *rng.choice(
                ["transport:compare", "sidebar:clear-edits", *re.findall('data-action="([^"]*)"', shown)]
            ).split()
        )
    elif kind < 0.9:
        driver.enter("dataset", rng.choice(driver.widget("dataset").values))
    elif kind < 0.92:
        driver.send("environment", {"dark": rng.random() < 0.5, "em": rng.choice([12, 16])})
    elif kind < 0.94:
        driver.reveal(rng.choice([*REGIONS, *FIGURES]), size=(rng.randint(300, 700), rng.randint(150, 400)))
    elif kind < 0.96:
        driver.call("play")
        driver.tick(rng.randint(1, 6))
        driver.call("pause")
    else:
        driver.call("step", rng.randint(1, 12))
    driver.tick()


@pytest.mark.parametrize("seed", range(2))
def test_random_use(seed):
    rng, driver = random.Random(seed), Driver("points=40&hidden=3,3&sweep-seeds=1&sweep-steps=4&compare=1")
    driver.send("sidebar:more")
    driver.reveal(*REGIONS, *FIGURES)
    for _ in range(250):
        act(driver, rng)
        shown = [
            str(value)
            for (slot, _), value in driver.shown.items()
            if not slot.startswith(("share", "code", "full-size"))
        ]
        assert [text for text in shown if re.search(r"\b(nan|inf)\b", text, re.IGNORECASE)] == []
        assert driver.text("step-count") == f"{driver.state.experiment.step:,}"


@pytest.mark.parametrize("seed, dataset", [(0, "moons"), (1, "houses")])
def test_what_the_views_skip_would_have_changed_nothing(seed, dataset):
    rng, driver = (
        random.Random(seed),
        Driver(f"dataset={dataset}&points=40&hidden=3,3&sweep-seeds=1&sweep-steps=4"),
    )
    columns = {}
    driver.page.frame.columns = lambda source, data: columns.update({source.id: data})
    driver.send("sidebar:more")
    driver.reveal(*REGIONS, *FIGURES)
    for _ in range(120):
        act(driver, rng)
        driver.call("pause")
        driver.settle()
        driver.page.next_frame([], tick=False, rested=True)
        slots, marks = dict(driver.shown), dict(columns)
        for view in driver.page.views.values():
            view.drawn.clear()
        driver.frame()
        assert driver.shown == slots
        np.testing.assert_equal({source: columns[source] for source in marks}, marks)
