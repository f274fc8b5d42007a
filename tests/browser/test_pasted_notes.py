"""Ordinary Markdown in the built page, where the worker fetches the typesetter for it."""

import pytest

pytestmark = pytest.mark.full

NOTES = "# Week 1\n\n### Sums\n\n$\\newcommand{\\bu}{\\mathbf{u}}$\n\nTake \\(\\bu^2\\), and then $\\oops$.\n"
PASTE = """(text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def test_pasted_notes_are_a_lesson_and_a_pasted_table_is_not(visit):
    tab = visit("")
    tab.page.evaluate(PASTE, NOTES)
    assert tab.slot("lesson-intro").locator("math msup").text_content() == "𝐮2"
    assert tab.slot("lesson-intro").locator("mark").text_content() == "\\oops"
    tab.call("set", {"lesson": ""})
    rows = "".join(f"| {number} | {number % 2} |\n" for number in range(24))
    tab.page.evaluate(PASTE, f"# Results\n\n| height | label |\n|---|---|\n{rows}")
    tab.page.locator("dialog[open]").get_by_text("height").first.wait_for()
    assert tab.state()["settings"]["lesson"] == ""
