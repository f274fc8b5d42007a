"""The tables that a course ships beside the site."""

import pytest

from nn_playground.site.course import course_tables, read_course
from nn_playground.site.errors import BuildError
from nn_playground.site.publish import publish


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course/tables").mkdir(parents=True)
    for name in ("tables/birds.csv", "tables/.DS_Store", "tables/~$birds.xlsx", "grades.csv"):
        (tmp_path / "course" / name).write_bytes(b"a,b")
    return tmp_path / "course"


def test_only_the_folder_of_tables_is_shipped_and_it_needs_no_lesson(course):
    assert course_tables([course]) == {"tables/birds.csv": b"a,b"} and read_course([course]) == []


def test_a_name_that_no_link_could_hold_stops_the_build(course):
    (course / "tables/week #1.csv").write_bytes(b"a,b")
    with pytest.raises(BuildError, match=r"week #1\.csv: name a table"):
        course_tables([course])


def test_a_table_that_leaves_the_course_leaves_the_site_and_one_put_there_by_hand_stays(course, tmp_path):
    site = tmp_path / "site"
    publish({"index.html": b""} | course_tables([course]), site)
    (site / "tables/mine.csv").write_bytes(b"")
    assert (site / "tables/birds.csv").read_bytes() == b"a,b"
    publish({"index.html": b""}, site)
    assert [each.name for each in (site / "tables").iterdir()] == ["mine.csv"]
