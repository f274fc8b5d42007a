"""A short run of benchmarks/fuzz.py, without its caps on time and memory."""

import pytest

from benchmarks.fuzz import READERS


@pytest.mark.parametrize("name", READERS)
def test_damaged_input_is_read_or_refused_with_a_message(name):
    reader = READERS[name]
    assert all(map(reader.accepts, reader.samples()))
    outcomes = {reader.accepts(data) for data in reader.cases(120, seed=1)}
    assert outcomes == ({True} if name == "link" else {True, False})  # a bad key costs a link only that key
