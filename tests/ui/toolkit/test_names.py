"""Long names that begin alike can be told apart."""

from hypothesis import given, settings
from hypothesis import strategies as st

from nn_playground.ui.toolkit.names import told_apart


def test_the_part_that_differs_is_kept():
    names = ["Iris of the north coast", "Iris of the south coast", "Rose of the north coast", "Lily"]
    assert told_apart(names, 12) == ["Iris…north …", "Iris…south …", "Rose of the…", "Lily"]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text("ab ", max_size=20).map("weight of ".__add__), max_size=30, unique=True),
    st.integers(9, 24),
)
def test_different_names_stay_different_and_fit(names, limit):
    short = told_apart(names, limit)
    assert len(set(short)) == len(names) and all(len(name) <= limit for name in short)
