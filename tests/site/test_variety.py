import numpy as np

from nn_playground.site.variety import varied_first


def test_the_small_set_is_balanced_and_has_the_first_pictures_and_the_rare_ones():
    labels = np.arange(200) % 2
    images = np.random.default_rng(0).integers(1, 20, (200, 8)).astype(np.uint8)
    images[:, 0] = 255
    rare = [101, 150, 177, 198]
    images[rare, [1, 2, 3, 4]] = 255
    order = varied_first(images, labels, 8)
    assert sorted(order[:8]) == [0, 1, 2, 3, *rare] and sorted(order) == list(range(200))
