"""Work that outlives the page, and the keys and drags that Undo answers to."""

import json
from pathlib import Path

import pytest

from tests.browser.test_files import LOAD, reloaded
from tests.samples import flowers
from tests.waiting import eventually

VERSION_1 = json.loads((Path(__file__).parents[1] / "files/version-1.json").read_text())["storage"]
VERSION_2 = json.loads((Path(__file__).parents[1] / "files/version-2.json").read_text())
STORED = """(kind) => new Promise(resolve => {
    indexedDB.open("nn-playground-store").onsuccess = ({target: {result: database}}) => {
        const store = database.transaction("records").objectStore("records");
        const range = IDBKeyRange.bound(`${kind} `, `${kind}!`);
        store.getAll(range).onsuccess = ({target}) => resolve(target.result);
    };
})"""
PUT_BACK = """async (old) => {
    Object.assign(localStorage, old.localStorage);
    Object.assign(sessionStorage, old.sessionStorage);
    for (const [name, stores] of Object.entries(old.indexedDB)) {
        const opening = indexedDB.open(name, 1), [[storeName, records]] = Object.entries(stores);
        opening.onupgradeneeded = () => {
            const store = opening.result.createObjectStore(storeName);
            for (const [key, each] of Object.entries(records)) {
                if (each.bytes) each.bytes = new TextEncoder().encode(each.bytes).buffer;
                store.put(each, key);
            }
        };
        await new Promise(resolve => opening.onsuccess = resolve);
    }
    history.replaceState(old.history, "", `./${old.hash}`);
}"""


def wait_for_stored(tab, kind, condition):
    """Wait for a JavaScript condition on `all`, the stored records of a kind."""
    eventually(tab.page, f"async () => (all => {condition})(await ({STORED})('{kind}'))")


def wait_for_stored_work(tab, step):
    at_step = f'text.match(/"step": ?(\\d+)/)?.[1] >= {step}'
    wait_for_stored(tab, "work", f"all.some(text => {at_step})")


def test_a_drag_is_one_undo_and_space_belongs_to_play_after_a_click(visit):
    tab = visit()
    tab.call("step", 30)
    trained = tab.state()
    tab.drag("Width", 0.6)
    tab.until("s.settings.hidden[0] > 10")
    wide = tab.state()
    tab.page.keyboard.press("Control+z")
    tab.until("s.step === 30")
    assert tab.state() == trained
    tab.button("Redo").click()
    tab.until("s.step === 0")
    assert tab.state() == wide

    tab.button("Reset").click()
    tab.page.keyboard.press("p")
    tab.until("s.step > 3")
    tab.page.keyboard.press("Space")
    tab.until("!s.playing")
    assert tab.state()["step"] > 3
    tab.button("Step").focus()
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.press("Space")  # on Reset, which the keyboard has reached
    tab.until("s.step === 0 && !s.playing")


def test_a_reload_and_a_return_resume_but_a_fresh_link_does_not(visit, site_url):
    tab = visit("lesson=neuron")
    tab.page.locator(".options button").first.click()
    tab.call("set", {"lesson": ""})
    tab.call("set", {"hidden": [5], "speed": 5})
    tab.call("play")
    wait_for_stored_work(tab, 101)
    assert (resumed := reloaded(tab))["step"] > 100 and not resumed["playing"]
    link = tab.call("link")
    tab.page.goto(f"{site_url}licences.txt")
    tab.page.go_back()
    assert tab.ready().state() == resumed

    tab.page.goto(f"{site_url}licences.txt")
    tab.page.goto(link)
    assert tab.ready().state()["step"] == 0
    tab.call("set", {"lesson": "neuron"})
    assert tab.page.locator(".options button").first.get_attribute("aria-pressed") == "true"


@pytest.mark.full
def test_a_table_outlives_an_instant_reload_and_a_duplicated_tab(visit):
    tab = visit()
    file = {"name": "own.csv", "mimeType": "text/csv", "buffer": flowers().encode()}
    tab.page.get_by_label("Table file").set_input_files(file)
    tab.button("Predict kind").click()
    tab.page.locator("#table-use:enabled").wait_for()
    wait_for_stored(tab, "file", "all.length")
    with tab.page.expect_event("load"):
        tab.page.evaluate("document.querySelector('#table-use').click(); location.reload()")
    data = tab.ready().call("data")
    assert len(data["train"]["x"]) == 48

    # A duplicate has the same history entry and a copy of sessionStorage.
    first, entry = tab.page, tab.page.evaluate("history.state")
    with first.expect_popup() as opened:
        first.evaluate("open('licences.txt')")
    tab.page = opened.value
    tab.page.wait_for_url("**/licences.txt")
    tab.page.evaluate("([entry, url]) => history.replaceState(entry, '', url)", [entry, first.url])
    assert reloaded(tab)["settings"]["dataset"] == "table"
    tab.page.evaluate(LOAD, [list(flowers(30).encode()), None])
    tab.page.close()
    tab.page = first
    reloaded(tab)
    assert tab.call("data") == data
    tab.button("Columns and target…").click()
    tab.button("Remove this table").click()
    wait_for_stored(tab, "file", "all.length === 2")  # the other tab's file, and the table as it was read


@pytest.mark.full
def test_work_kept_by_the_first_release_opens_whole(visit, site_url):
    tab = visit(url=f"{site_url}licences.txt", wait=False)
    tab.page.evaluate(
        """async ({sessionStorage: records, file}) => {
            const [record] = Object.values(records), folder = new URL(".", location).pathname;
            sessionStorage[`nn-playground ${folder} [] `] = record;
            const opening = indexedDB.open("nn-playground", 1);
            const held = {name: file.name, bytes: new TextEncoder().encode(file.text).buffer};
            opening.onupgradeneeded = () =>
                opening.result.createObjectStore("files").put(held, JSON.parse(record).work.file);
            await new Promise(resolve => opening.onsuccess = resolve);
        }""",
        VERSION_1,
    )
    tab.page.goto(site_url + VERSION_1["hash"])
    state = tab.ready().state()
    assert state["trainLoss"] == pytest.approx(VERSION_1["trainLoss"], rel=1e-12)
    assert (state["settings"]["drawn"], state["notices"]) == ("gAgAAhAhAB", [])
    tab.call("step", 3)
    assert reloaded(tab)["step"] == 3


@pytest.mark.full
def test_back_resumes_and_a_new_tab_offers_the_work_of_a_closed_one(visit, site_url):
    tab = visit("dataset=xor")
    for _ in range(3):
        tab.button("Step").click()
    tab.until("s.step === 3")
    trained = tab.state()["layers"]
    tab.page.evaluate("location.hash = 'dataset=circles'")
    tab.until("s.settings.dataset === 'circles'")
    tab.page.go_back()
    tab.until("s.settings.dataset === 'xor'")
    assert tab.state()["layers"] == trained
    wait_for_stored_work(tab, 3)
    tab.page.evaluate("sessionStorage.clear(), Storage.prototype.setItem = () => {}")  # as in a new tab
    tab.page.goto(site_url)
    tab.button("Go on with it").click()
    tab.until("s.step === 3")
    assert tab.state()["layers"] == trained


def test_all_that_the_second_release_kept_opens_whole(visit, site_url):
    def figures(state):
        return pytest.approx({key: state[key] for key in ("step", "trainLoss", "testLoss")}, rel=1e-12)

    tab, expected = visit(wait=False), VERSION_2["expected"]
    tab.page.goto(f"{site_url}licences.txt")
    tab.page.evaluate(PUT_BACK, VERSION_2["storage"])
    assert figures(reloaded(tab)) == expected["lesson"]
    tab.button("Leave the lesson").click()
    tab.until("!s.settings.lesson")
    assert figures(tab.state()) == expected["table"]
    eventually(tab.page, "() => !Object.keys(localStorage).length")

    reloaded(tab)
    tab.slot("my-work-button").click()
    rows = tab.page.locator(".my-work li")
    rows.filter(has_text="A draft").wait_for()
    assert rows.count() == 10  # six runs, the progress in two lessons, and two lesson files
    rows.filter(has_text="trained for 4 steps").get_by_role("button", name="Open").click()
    tab.until("s.settings.dataset === 'drawn'")
    assert figures(tab.state()) == expected["drawing"]
    tab.slot("my-work-button").click()
    rows.filter(has_text="Lesson step 3").get_by_role("button", name="Open").click()
    tab.slot("sweep-results").wait_for()
    tab.slot("my-work-button").click()
    rows.filter(has_text="1 goal reached").get_by_role("button", name="Open").click()
    tab.button("Hand in").click()
    assert "✓ made\t✓ reached" in tab.page.locator(".hand-in-steps tbody tr").first.inner_text()
