"""A short run of benchmarks/endurance.py, without its measures of time and memory."""

import random

import pytest

from benchmarks.endurance import SCENES, model_kinds, never_shown, use_at_random, warm_up


@pytest.mark.full
def test_random_use_raises_nothing_and_makes_no_new_models(visit):
    page = visit().page
    warm_up(page)
    assert never_shown(page) == []
    models = model_kinds(page)
    assert use_at_random(page, random.Random(1), iter(SCENES), 4 * len(SCENES), actions_per_scene=4) == []
    assert model_kinds(page) - models == {}


def test_a_button_that_changes_gains_no_listeners(visit):
    tab = visit()
    devtools = tab.context.new_cdp_session(tab.page)

    def listeners_after(toggles):
        for method in ("play", "pause") * toggles:
            tab.call(method)
        devtools.send("HeapProfiler.collectGarbage")
        return devtools.send("Memory.getDOMCounters")["jsEventListeners"]

    before = listeners_after(1)
    assert listeners_after(10) - before < 10  # left alone, Panel adds two for each change
