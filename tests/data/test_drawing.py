import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from nn_playground.data import drawing
from nn_playground.settings.schema import parse
from nnlib import make_dataset
from tests.nnlib.cases import QUICK

COORDINATE = st.floats(-2, 2)


@QUICK
@given(st.lists(st.tuples(COORDINATE, COORDINATE, st.integers(0, 5), st.booleans())))
def test_points_survive_their_text_to_three_decimals(points):
    table = np.array(points, float).reshape(-1, 4)
    original = drawing.Drawing(table[:, :2], table[:, 2].astype(int), table[:, 3] == 1)
    found = drawing.decode(parse("drawn", drawing.encode(original)))
    assert_allclose(found.x, original.x, rtol=0, atol=0.000501)
    assert_array_equal(found.labels, original.labels)
    assert_array_equal(found.is_test, original.is_test)


def test_a_point_off_the_grid_lands_on_its_edge():
    assert drawing.decode(drawing.with_points("", np.array([[9.0, -9.0]]), 0)).x.tolist() == [[2.047, -2.048]]


def test_adding_and_erasing():
    first = drawing.with_points("", np.array([[0.5, 0.0]]), 1)
    both = drawing.with_points(first, np.array([[0.0, 0.5], [0.05, 0.5]]), 0)
    assert drawing.drawn_dataset(both, 2).train.y.tolist() == [[1], [0], [0]]
    assert drawing.without_points_near(both, np.array([0.0, 0.5]), 0.1) == first


def test_tracing_copies_both_splits_and_leaves_room():
    original = make_dataset("blobs", 30, 20, classes=3)
    copy = drawing.drawn_dataset(drawing.trace_over(original), 3)
    assert copy.head is original.head
    for split, source in [(copy.train, original.train), (copy.test, original.test)]:
        assert_allclose(np.hstack(split), np.hstack(source), atol=0.000501)
    assert len(drawing.decode(drawing.trace_over(make_dataset("xor", 2000, 2000))).x) < drawing.MAX_DRAWN


def test_classes_beyond_the_setting_are_left_out():
    text = drawing.trace_over(make_dataset("blobs", 30, 30, classes=3))
    assert drawing.drawn_dataset(text, 2).train.y.shape == (20, 1)
