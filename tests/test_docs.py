"""The manual agrees with the product."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from docs.make import TABLE_MARK, settings_table

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_table_of_settings_is_current():
    assert (ROOT / "docs/links.md").read_text("utf-8").partition(TABLE_MARK)[2] == settings_table()


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def targets(page):
    inline = (child for token in tokens(page) for child in token.children or [])
    links = (each.attrGet("href") or each.attrGet("src") for each in inline)
    return [link for link in links if link and not link.startswith("https://")]


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = (text.content for mark, text in pairwise(tokens(page)) if mark.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leads_somewhere(page, link):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or (target.suffix == ".md" and anchor in anchors(target)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_works_where_only_the_repository_is_at_hand(page):
    assert [link for link in targets(page) if not leads_somewhere(page, link)] == []


def test_a_link_into_the_playground_or_to_a_lost_heading_is_found():
    page = ROOT / "docs/teaching.md"
    assert len(targets(page)) > 30 and leads_somewhere(page, "using.md#the-networks-shape")
    for link in ("../index.html#lesson=xor", "#lesson=xor", "using.md#no-such-heading"):
        assert not leads_somewhere(page, link)
