"""The manual agrees with the product."""

import re
from pathlib import Path

from docs.make import TABLE_MARK, settings_table

ROOT = Path(__file__).parents[1]


def test_the_table_of_settings_is_current():
    assert (ROOT / "docs/links.md").read_text("utf-8").partition(TABLE_MARK)[2] == settings_table()


def test_every_link_between_pages_leads_somewhere():
    links = [
        page.parent / target
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for target in re.findall(
            r"\]\(([\w./-]+)(?:#[\w-]+)?\)", re.sub("`[^`\n]*`", "", page.read_text("utf-8"))
        )
    ]
    assert len(links) > 15
    assert [link for link in links if not link.exists()] == []
