"""The recipes of the manual, built from its very text, and the QR code, read by another library."""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image

from benchmarks.harness import serve
from tests.waiting import OUT_OF_VIEW, settle

DOCS = Path(__file__).parents[2] / "docs"
NAMED_BLOCK = re.compile(r"^`([\w./]+)`:\n\n(`{3,})\w+\n(.*?)^\2$", re.MULTILINE | re.DOTALL)


def write_recipe(page, heading, folder):
    """Write each block under this heading to the file named above it."""
    section = re.split(r"\n##+ ", (DOCS / page).read_text(encoding="utf-8").split(f"## {heading}\n")[1])[0]
    for name, _, text in NAMED_BLOCK.findall(section):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def open_page(browser, url):
    """The themes' own requests to other hosts are not let out."""
    page = browser.new_page()
    page.set_default_timeout(60_000)
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
    page.goto(url)
    return page


def playground_in(page):
    return page.locator("iframe").element_handle().content_frame()


def train(page):
    frame = playground_in(page)
    frame.evaluate("playground.ready")
    before = frame.evaluate("playground.state()")
    assert (before["settings"]["dataset"], before["settings"]["hidden"], before["notices"]) == (
        "xor",
        [4],
        [],
    )
    frame.get_by_role("button", name="Play", exact=True).click()
    frame.locator('[data-slot="step-count"]').get_by_text(re.compile(r"\d\d")).wait_for()
    assert frame.evaluate("playground.state()")["trainLoss"] < before["trainLoss"]


@pytest.mark.parametrize(
    ("heading", "place", "command", "pages"),
    [
        ("Plain HTML", "playground", "", ["week1.html"]),
        ("MkDocs", "docs/playground", "mkdocs build --strict", ["site/week1/"]),
        ("Sphinx and MyST", "extra/playground", "sphinx -W . _build", ["_build/", "_build/week1.html"]),
    ],
)
def test_a_course_site_built_by_the_recipe_trains(browser, site, tmp_path, heading, place, command, pages):
    write_recipe("embedding.md", heading, tmp_path)
    shutil.copytree(site, tmp_path / place)
    if command:
        subprocess.run([sys.executable, "-m", *command.split()], cwd=tmp_path, check=True)
    with serve(tmp_path) as url:
        for path in pages:
            with open_page(browser, url + path) as page:
                train(page)


def test_slides_start_it_on_its_slide_and_keep_the_run(browser, site, npm, tmp_path):
    write_recipe("embedding.md", "reveal.js", tmp_path)
    shutil.copytree(site, tmp_path / "playground")
    shutil.copytree(npm / "reveal.js/dist", tmp_path / "reveal.js/dist")

    def step():
        return playground_in(page).evaluate("playground.state()")["step"]

    with serve(tmp_path) as url, open_page(browser, url + "slides.html") as page:
        page.locator(".reveal.ready").wait_for()
        page.wait_for_timeout(500)
        assert page.workers == []
        page.keyboard.press("ArrowRight")
        train(page)
        page.mouse.click(5, 5)
        page.keyboard.press("ArrowLeft")
        page.locator(".present h1").wait_for()
        playground_in(page).evaluate(OUT_OF_VIEW)  # The slide takes a while to fly out.
        step()  # The frames that were on order come before this answer.
        left_at = step()
        page.wait_for_timeout(500)
        assert step() == left_at >= 10
        page.keyboard.press("ArrowRight")
        playground_in(page).wait_for_function(
            "left => document.querySelector('[data-slot=step-count]').textContent.replace(',', '') > left",
            arg=left_at,
        )
        assert len(page.workers) == 1


def test_the_example_of_messages_reads_a_result(browser, site, tmp_path):
    write_recipe("page-api.md", "Messages", tmp_path)
    shutil.copytree(site, tmp_path / "playground")
    with serve(tmp_path) as url, open_page(browser, url + "quiz.html") as page:
        assert re.fullmatch(r"(9\d|100)% after 200 steps", page.get_by_text("% after").inner_text())


def test_the_qr_code_reads_as_the_link_in_the_dark_and_enlarged(visit):
    def scan():
        [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(tab.page.screenshot())))
        return code.text, code.position.top_right.x - code.position.top_left.x

    tab = visit("dataset=spirals&hidden=6,5,4&theme=dark&hide=reset,lr")
    tab.button("Share").click()
    tab.slot("share-qr").locator("svg").wait_for()
    text, small = scan()
    assert text == tab.call("link")

    tab.page.get_by_role("combobox", name="Layout").select_option(label="Phone")
    tab.slot("share-qr").click()
    settle(tab)
    text, large = scan()
    assert text == tab.slot("share-link").input_value() and "layout=phone" in text and large > 3 * small
