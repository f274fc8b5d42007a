"""A short run of benchmarks/endurance.py, without its measures of time and memory."""

import random

from benchmarks.endurance import model_count, use_at_random, warm_up


def test_random_use_raises_nothing_and_makes_no_new_models(visit):
    page = visit().page
    warm_up(page)
    models = model_count(page)
    assert use_at_random(page, random.Random(1), 75) == []
    assert model_count(page) == models
