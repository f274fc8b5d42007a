"""My work in the built page: real storage, real tabs, and a frame with storage of its own."""

import time

import pytest

from tests import hosts
from tests.browser.test_autosave import STORED, wait_for_stored, wait_for_stored_work
from tests.browser.test_files import LOAD, downloaded, reloaded
from tests.course import course, frame
from tests.samples import flowers
from tests.waiting import eventually


def train(tab, steps=3):
    wanted = tab.state()["step"] + steps
    for _ in range(steps):
        tab.button("Step").click()
    tab.until(f"s.step === {wanted}")
    return tab.state()["layers"]


def another_tab(tab, url):
    first, tab.page = tab.page, tab.context.new_page()
    tab.page.goto(url)
    tab.ready()
    return first


def open_my_work(tab):
    tab.button("Files").click()
    tab.page.get_by_role("dialog").get_by_role("button", name="My work").click()
    return tab.page.locator(".my-work li")


def test_a_run_is_renamed_saved_deleted_and_opened_again_from_its_file(visit):
    tab = visit(timezone_id="Asia/Kolkata")
    tab.page.evaluate(LOAD, [list(flowers().encode()), None])
    trained, began = train(tab), time.time()
    rows = open_my_work(tab)
    clocks = [time.strftime("%H:%M", time.gmtime(began + 19_800 - back)) for back in (0, 60)]
    assert any(clock in rows.inner_text() for clock in clocks)
    rows.get_by_label("Name").fill("Flowers <b>1</b>")
    tab.page.keyboard.press("Enter")
    saved = downloaded(tab, "Save as file: Flowers <b>1</b>")
    tab.button("Delete: Flowers <b>1</b>").click()
    tab.button("Keep").wait_for()
    tab.page.keyboard.press("Enter")  # Keep has taken the place of Delete
    tab.button("Keep").wait_for(state="detached")
    rows.get_by_role("button", name="Delete").click()
    rows.locator(".danger").click()
    wait_for_stored(tab, "file", "!all.length")
    tab.page.get_by_label("Work file").set_input_files(saved)
    wait_for_stored(tab, "file", "all.length")
    reloaded(tab)
    open_my_work(tab).get_by_role("button", name="Open: Flowers <b>1</b>").click()
    tab.until("s.step === 3")
    assert tab.state()["layers"] == trained


@pytest.mark.full
def test_removing_everything_asks_and_reaches_every_tab(visit, site_url):
    tab = visit("lesson=neuron")
    tab.page.locator(".options button").first.click()
    first = another_tab(tab, f"{site_url}#dataset=drawn&drawn=gAgAAhAhAB")
    tab.page.evaluate(LOAD, [list(flowers().encode()), None])
    open_my_work(tab).nth(1).wait_for()
    for answer in ("Keep it", "Remove everything"):
        wait_for_stored(tab, "progress", "all.length")
        tab.button("Remove everything of mine from this browser").click()
        tab.button(answer).click()
    for page in (tab.page, first):
        tab.page = page
        tab.page.wait_for_url(lambda url: "dataset=moons" in url and "lesson=" not in url)
        state = tab.ready().state()
        assert (state["settings"]["dataset"], state["settings"]["lesson"], state["notices"]) == (
            "moons",
            "",
            [],
        )
    assert not any(tab.page.evaluate(STORED, kind) for kind in ("work", "entry", "file", "progress"))


@pytest.mark.full
def test_with_storage_full_a_second_tab_erases_nothing_and_deleting_makes_room(visit, site_url):
    tab = visit("lesson=neuron")
    refuse = """() => {
        const put = IDBObjectStore.prototype.put;
        self.makeRoom = () => void (IDBObjectStore.prototype.put = put);
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }"""
    tab.page.evaluate(refuse)
    tab.page.locator(".options button").first.click()
    tab.slot("notices").get_by_text("no room left").wait_for()
    first = another_tab(tab, f"{site_url}#dataset=xor")
    train(tab)
    wait_for_stored_work(tab, 3)
    tab.page = first
    first.bring_to_front()
    tab.slot("notices").get_by_role("button", name="My work").click()
    first.locator(".my-work li").nth(1).wait_for()
    first.evaluate("makeRoom()")
    tab.button("Delete: XOR").click()
    first.locator(".my-work .danger").click()
    tab.slot("notices").get_by_text("no room left").wait_for(state="detached")
    tab.page.close()
    another_tab(tab, f"{site_url}#lesson=neuron")
    assert tab.page.locator(".options button").first.get_attribute("aria-pressed") == "true"


@pytest.mark.parametrize(
    "attributes",
    [
        "",
        pytest.param(
            'sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox"', marks=pytest.mark.full
        ),
    ],
)
def test_full_size_takes_the_run_and_the_progress_out_of_another_sites_frame(
    browser, site, tmp_path, attributes
):
    with (
        hosts.host(site, headers={"Access-Control-Allow-Origin": "*"}) as url,
        course(browser, tmp_path, frame(f"{url}#lesson=xor&lesson-step=2", attributes)) as host,
    ):
        inside = host.ready().frame()
        inside.locator(".options button").first.click()
        for _ in range(3):
            inside.get_by_role("button", name="Step", exact=True).click()
        eventually(inside, "async () => (await playground.state()).step === 3")
        trained = host.call("state")["layers"]
        with host.context.expect_page() as opened:
            inside.get_by_role("link", name="Open full size").click()
        tab = opened.value
        for _ in range(2):
            tab.wait_for_function("self.playground")
            assert tab.evaluate("playground.state()")["layers"] == trained
            assert tab.locator(".options button").first.get_attribute("aria-pressed") == "true"
            tab.reload()
