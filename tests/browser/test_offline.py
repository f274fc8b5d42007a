"""With no network, and while the site is being replaced."""

import hashlib
import os
import re
import shutil
import subprocess
import sys

import pytest

from nn_playground.data.mnist import ARCHIVES
from nn_playground.site.archives import read_folder
from nn_playground.site.publish import publish
from tests import hosts
from tests.offline import TABLE, use_every_extra, wait_for_the_copy
from tests.snapshots import wait_until_stored
from tests.waiting import eventually

pytestmark = pytest.mark.full

KEPT = """async () => {
  const cache = await caches.open((await caches.keys()).find((name) => name.includes("files")));
  return (await cache.keys()).map(({ url }) => url.slice(new URL(".", location).href.length));
}"""
# The service worker makes its changes under a lock. This waits for those that have begun or are queued.
CHANGES_MADE = "navigator.locks.request(`nn-playground changes ${new URL('.', location)}`, () => {})"


def next_build(site):
    """The same site, with every file under a new name, and a new title."""
    files = read_folder(site)
    page = files["index.html"].replace(b"<title>", b"<title>New ")
    script = files["service-worker.js"]
    for name in [name for name in files if name.startswith("assets/")]:
        content = files.pop(name)
        assert hashlib.sha256(content).hexdigest()[:12] in name
        new = name.replace("assets/", "assets/new-")
        files[new] = content
        page, script = (text.replace(name.encode(), new.encode()) for text in (page, script))
    return files | {"index.html": page, "service-worker.js": script}


def test_after_one_visit_everything_works_with_no_network(visit, site, tmp_path):
    faults = {}
    with hosts.host(site, faults, {"Cache-Control": "no-store"}) as url:
        tab = visit(url=url)
        wait_for_the_copy(tab)
        assert tab.page.evaluate("navigator.serviceWorker.getRegistration().then(r => r.scope)") == url
        devtools = tab.context.new_cdp_session(tab.page)
        assert devtools.send("Page.getAppManifest")["errors"] == []
        obstacles = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in obstacles} <= {"in-incognito"}
    tab.page.evaluate("caches.keys().then(names => caches.delete(names.find(n => n.includes('snapshot'))))")
    tab.page.goto(f"{url}index.html?from=mail#dataset=xor&tab=code")
    assert tab.state()["settings"]["dataset"] == "xor"

    tab.page.get_by_role("combobox", name="Library").select_option(label="nnlib")
    for name, file in (("Download nnlib", "nnlib.zip"), ("Download the script", "script.py")):
        with tab.page.expect_download() as download:
            tab.button(name).click()
        download.value.save_as(tmp_path / file)
    shutil.unpack_archive(tmp_path / "nnlib.zip", tmp_path)
    check = "import runpy, nnlib; runpy.run_path('script.py'); print(nnlib.__file__)"
    output = subprocess.check_output([sys.executable, "-c", check], cwd=tmp_path, text=True)
    assert "test:" in output and str(tmp_path) in output

    use_every_extra(tab)
    tab.page.reload()
    tab.call("step", 3)


@pytest.mark.parametrize(
    "loss",
    [
        "for (const name of await caches.keys()) await caches.delete(name);",
        """for (const name of await caches.keys()) {
          const cache = await caches.open(name);
          for (const key of await cache.keys()) if (/lessons|snapshot/.test(key.url)) await cache.delete(key);
        }""",
    ],
    ids=["all caches", "some files"],
)
def test_the_copy_heals_after_another_app_has_deleted_it(visit, site, loss):
    with hosts.host(site, headers={"Cache-Control": "no-store"}) as url:
        tab = visit(url=url)
        wait_for_the_copy(tab)
        wait_until_stored(tab.page)
        whole = tab.page.evaluate(KEPT)
        tab.page.evaluate(f"async () => {{ {loss} }}")
        tab.page.reload()
        wait_until_stored(tab.ready().page)
        eventually(tab.page, f"async () => (await ({KEPT})()).length === {len(whole)}")
        assert set(tab.page.evaluate(KEPT)) == set(whole)
    tab.page.reload()
    use_every_extra(tab.ready())


def test_each_failed_download_works_once_the_network_is_back(visit, site):
    faults = dict.fromkeys(["qr.*", "lessons.*", "tables.*", "nnlib.*"], hosts.missing)
    with hosts.host(site, faults) as url:
        tab = visit("tab=code", url=url, service_workers="block")
        assert "could not be downloaded" in tab.page.evaluate(f"{TABLE}.catch(error => error.message)")
        tab.page.get_by_role("combobox", name="Library").select_option(label="nnlib")
        tab.button("Download nnlib").click()
        tab.slot("notices").get_by_text("nnlib.zip could not be downloaded").wait_for()
        tab.button("Lessons").click()
        tab.slot("lessons-retry").wait_for()
        tab.page.keyboard.press("Escape")
        tab.button("Share").click()
        tab.slot("share-qr").get_by_text("could not be downloaded").wait_for()

        del faults["qr.*"]
        tab.slot("share-qr").locator("svg").wait_for(state="attached")  # By itself.
        tab.page.keyboard.press("Escape")
        tab.button("Lessons").click()
        tab.slot("lessons-retry").wait_for()
        faults.clear()
        tab.slot("lessons-retry").dispatch_event("click")  # The page's own next try may hide it first.
        tab.page.get_by_role("dialog").get_by_text("XOR").first.wait_for()
        tab.page.keyboard.press("Escape")
        tab.page.evaluate(TABLE)
        with tab.page.expect_download():
            tab.button("Download nnlib").click()
    tab.problems[:] = [problem for problem in tab.problems if "404" not in problem]


def test_with_no_service_worker_the_extras_are_fetched_while_idle(visit, site):
    with hosts.host(site, {"service-worker.js": hosts.missing}, {"Cache-Control": "no-store"}) as url:
        tab = visit(url=url)
        extras = len(tab.page.evaluate("JSON.parse(manifest.textContent).python.extras"))
        total = extras + len(tab.page.evaluate("JSON.parse(manifest.textContent).python.files"))
        fetched = (
            "performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.bin')).length"
        )
        eventually(tab.page.workers[0], f"() => {fetched} === {total}")
    use_every_extra(tab)
    tab.problems[:] = [problem for problem in tab.problems if "404" not in problem]


@pytest.mark.parametrize("all_close", [True, False])
def test_a_new_build_spares_open_tabs_and_shows_on_the_next_visit(visit, site, tmp_path, all_close):
    folder = shutil.copytree(site, tmp_path / "site")
    for name in ("index.html", "service-worker.js"):
        os.utime(folder / name, (0, 0))  # The server's dates are in whole seconds.
    unchosen = tuple(f"assets/{name}." for name in ARCHIVES)
    old_files = {name for name in read_folder(site) if name.startswith("assets/")}
    old_files = {name for name in old_files if not name.startswith(unchosen)}
    new_files = {name.replace("assets/", "assets/new-") for name in old_files} | {"index.html"}
    with hosts.host(folder, headers={"Cache-Control": "max-age=600"}) as url:
        tab = visit(url=url)
        old = tab.page
        wait_for_the_copy(tab)
        publish(next_build(site), folder)
        tab.context.new_cdp_session(old).send("Network.clearBrowserCache")

        new = tab.page = tab.context.new_page()
        new.goto(url)
        assert tab.ready().page.title().startswith("New ")
        eventually(new, "async () => (await navigator.serviceWorker.getRegistration()).waiting")
        new.evaluate(CHANGES_MADE)
        assert set(new.evaluate(KEPT)) == old_files | new_files

        if not all_close:  # Up to here the two cases are the same, so once is enough.
            tab.page = old
            old.workers[0].evaluate("setTimeout(close)")
            old.get_by_text("the browser ended it").first.wait_for()
            use_every_extra(tab)
    old.close()
    if all_close:  # Otherwise the old build's service worker stays in charge.
        successor = tab.context.service_workers[-1]
        new.close()
        # Chromium can leave a navigation hanging if it begins in the very moment of the change of workers.
        eventually(successor, "() => serviceWorker.state === 'activated' && !registration.waiting")

    tab.page = tab.context.new_page()
    tab.page.goto(url)
    assert tab.ready().page.title().startswith("New ")
    eventually(tab.page, f"async () => (await ({KEPT})()).length <= {len(new_files)}")
    tab.page.evaluate(CHANGES_MADE)
    assert set(tab.page.evaluate(KEPT)) == new_files


def test_a_damaged_file_is_never_kept(visit, site):
    faults = {"qr.*": hosts.damaged}
    with hosts.host(site, faults) as url:
        tab = visit(url=url)
        asked = "performance.getEntriesByType('resource').some(({ name }) => name.includes('/tables.'))"
        eventually(tab.page.workers[0], f"() => {asked}")  # The service worker has given up.
        assert not any(re.search(r"/qr\.|index", name) for name in tab.page.evaluate(KEPT))
        faults.clear()
        tab.page.reload()
        wait_for_the_copy(tab)
    use_every_extra(tab)
