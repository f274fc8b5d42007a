"""A file that is saved is confirmed where the user is looking."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.full


def test_the_receipt_is_in_view_on_the_page_and_in_a_dialog_that_scrolls(visit):
    tab = visit("tab=code", size=(1366, 560))
    receipt = tab.page.locator("#receipt")
    tab.page.locator("#code-nnlib").dispatch_event("click")
    expect(receipt).to_contain_text("nnlib.zip", timeout=60_000)
    expect(receipt).to_be_in_viewport(ratio=1)

    tab.button("Lessons").click()
    tab.button("Write a lesson").click()
    tab.button("Save lesson file").wait_for()
    tab.page.set_viewport_size({"width": 1366, "height": 350})
    tab.button("Save lesson file").click()
    expect(receipt).to_contain_text(".md", timeout=60_000)
    expect(receipt).to_be_in_viewport(ratio=1)
