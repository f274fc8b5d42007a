"""A visitor is told when a page around the playground can read their table."""

import pytest
from playwright.sync_api import expect

from tests import hosts
from tests.course import frame, other_site

pytestmark = pytest.mark.full

TABLE = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"x,y\n" + b"1,2\n3,5\n4,9\n" * 9}


@pytest.mark.parametrize(
    ("around", "is_told"),
    [([], False), (["other"], False), (["same"], True), (["other", "same"], True)],
)
def test_the_table_window_says_so_before_a_file_is_used(visit, site, tmp_path, around, is_told):
    """`around` gives the origin of each page around the frame, from the nearest outwards."""
    (tmp_path / "playground").symlink_to(site)
    with hosts.host(tmp_path) as url:
        address = f"{url}playground/"
        for depth, origin in enumerate(around):
            (tmp_path / f"{depth}.html").write_text(f'<link rel="icon" href="data:,">{frame(address)}')
            address = f"{url if origin == 'same' else other_site(url)}{depth}.html"
        tab = visit(url=address, wait=False)
        inside = next(each for each in tab.page.frames if "/playground/" in each.url)
        inside.evaluate("playground.ready")
        warning = inside.get_by_text("can read any table that you load here")
        inside.evaluate("document.querySelector('#table-dialog').showModal()")
        expect(warning).to_be_visible(visible=is_told)
        inside.locator("#table-picker").set_input_files(TABLE)
        inside.locator("#table-use:enabled").wait_for()
        expect(warning).to_be_visible(visible=is_told)
        tab.problems[:] = [each for each in tab.problems if not each.startswith((url, other_site(url)))]
