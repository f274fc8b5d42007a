"""Steps that need the files which the page fetches after it has started."""

from tests.waiting import eventually

TABLE = "playground.load('t.csv', new TextEncoder().encode('a,y\\n1,2\\n3,5\\n4,9'))"
HAS_A_COPY = "async () => (await navigator.serviceWorker.getRegistration())?.active?.state === 'activated'"


def wait_for_the_copy(tab):
    eventually(tab.page, HAS_A_COPY)


def use_every_extra(tab):
    tab.button("Lessons").click()
    tab.page.get_by_role("dialog").get_by_text("XOR").first.wait_for()
    tab.page.keyboard.press("Escape")
    tab.button("Share").click()
    tab.slot("share-qr").locator("svg").wait_for(state="attached")
    tab.page.keyboard.press("Escape")
    tab.page.evaluate(TABLE)
    assert tab.state()["settings"]["dataset"] == "table"
