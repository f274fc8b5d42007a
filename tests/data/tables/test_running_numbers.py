import pytest

from tests.data.tables.files import table_of


def numbered(name, start):
    rows = [f"{start + row},{row * 7 % 11},{row * 5 % 13}" for row in range(60)]
    return table_of("\n".join([f"{name},hours,score", *rows]))


@pytest.mark.parametrize("start", [1, 101, 1001, 250_000])
def test_a_running_number_is_left_out_with_a_note_wherever_it_starts(start):
    table = numbered("student", start)
    assert table.inputs == ("hours",)
    assert any("student" in note and "identify the rows" in note for note in table.notes)


def test_years_in_order_stay_an_input():
    assert numbered("year", 1960).inputs == ("year", "hours")
