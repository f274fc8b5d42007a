"""Later starts restore Python from a copy of its memory."""

import shutil

import pytest

from benchmarks.harness import serve
from tests import hosts
from tests.snapshots import FIND, wait_until_stored
from tests.waiting import eventually

pytestmark = pytest.mark.full

LINK = "dataset=spirals&hidden=7,5&activation=tanh&seed=31415"
SAFARI = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/{} Safari/605.1.15"
NOTE_THE_START = """{
  const Original = Worker;
  self.Worker = class extends Original {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => data.booted && (self.restored = data.restored));
    }
  };
}"""


def open_again(tab, url):
    """Open a link in a new tab. Gives whether Python was restored, and its exact results."""
    tab.page.close()
    tab.page = tab.context.new_page()
    tab.page.add_init_script(NOTE_THE_START)
    tab.page.goto(f"{url}#{LINK}")
    tab.call("step", 200)
    state = tab.state()
    return tab.page.evaluate("restored"), [state["layers"], state["trainLoss"], tab.call("data")]


def rewrite(tab, change):
    """Store the snapshot again after some JavaScript has changed `bytes` or `addresses`."""
    tab.page.evaluate(f"""async () => {{
      const {{ cache, key, response }} = await ({FIND})();
      let bytes = new Uint8Array(await response.arrayBuffer()), addresses = [key.url];
      {change};
      await cache.delete(key);
      for (const address of addresses) await cache.put(address, new Response(bytes));
    }}""")


def test_it_gives_the_same_bits_and_holds_nothing_of_the_visitor(visit, site):
    with serve(site) as url:
        tab = visit(url=f"{url}service-worker.js", wait=False, locale="pt-BR", timezone_id="Asia/Kathmandu")
        restored, expected = open_again(tab, url)
        assert not restored
        wait_until_stored(tab.page)
        search = f"""async (words) => {{
          const text = new TextDecoder("latin1").decode(await (await ({FIND})()).response.arrayBuffer());
          return words.filter((word) => text.includes(word));
        }}"""
        words = ["nn_playground", "seed=31415", "hidden=7,5", "pt_BR.UTF-8", "pt-BR", "Kathmandu", "week%201"]
        assert tab.page.evaluate(search, words) == ["nn_playground"]
        assert open_again(tab, url) == (True, expected)


@pytest.mark.parametrize(
    "change",
    [
        "bytes[bytes.length >> 1] ^= 1",
        "addresses = [key.url.replace('Chrome', 'Older'), key.url.replace('app.', 'old.')]",
    ],
    ids=["damaged", "from another browser or build"],
)
def test_a_bad_one_is_replaced_after_an_ordinary_start(visit, site_url, change):
    tab = visit(LINK)
    tab.call("step", 200)
    expected = tab.state()["layers"]
    rewrite(tab, change)
    restored, (layers, *_) = open_again(tab, site_url)
    assert not restored and layers == expected
    eventually(tab.page, f"async () => (await ({FIND})())?.key.url.match(/app\\..*Chrome/)")
    assert tab.page.evaluate(f"async () => (await (await ({FIND})()).cache.keys()).length") == 1
    assert open_again(tab, site_url)[0]


def test_one_with_another_layout_of_memory_is_not_used(visit, site):
    def shifted(request, script):
        """As if the browser had changed in some way that its name does not show."""
        hosts.send(request, script.replace(b'"C.UTF-8"', b'"C.UTF-8".padEnd(999)'), None, "text/javascript")

    faults = {}
    with hosts.host(site, faults, {"Cache-Control": "no-store"}) as url:
        tab = visit(url=url, service_workers="block")
        wait_until_stored(tab.page)
        _, expected = open_again(tab, url)
        faults["main.*"] = shifted
        assert open_again(tab, url) == (False, expected)


def test_with_little_room_it_is_not_stored(visit, site, tmp_path):
    with serve(shutil.copytree(site, tmp_path / "site")) as url:
        tab = visit(url=f"{url}service-worker.js", wait=False)
        room = {"origin": tab.page.evaluate("origin"), "quotaSize": 30e6}
        tab.context.new_cdp_session(tab.page).send("Storage.overrideQuotaForOrigin", room)
        tab.page = tab.context.new_page()  # The limit lasts while the first tab is open.
        _, expected = open_again(tab, url)
        tab.page.evaluate("navigator.serviceWorker.ready.then(() => {})")  # This comes after the snapshot.
        assert open_again(tab, url) == (False, expected)


@pytest.mark.parametrize(("version", "avoided"), [("18.5", True), ("26.0", False)])
def test_old_webkit_starts_and_restores_without_wasm_gc(visit, site, site_url, version, avoided):
    def watching(request, script):
        watch = b"""self.gcModules = 0; WebAssembly.instantiate = new Proxy(WebAssembly.instantiate, {
          apply: (f, _, args) => (gcModules += uses(args[0], "JsvError_Check"), f(...args)) });
        WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
          construct: (F, args) => (gcModules += uses(args[0], "trampoline_call"), new F(...args)) });
        function uses(module, name) {
          const names = WebAssembly.Module.exports(module).map((each) => each.name);
          return names.length < 5 && names.includes(name);
        }"""
        hosts.send(request, b"{%s}%s" % (watch, script), None, "text/javascript")

    _, expected = open_again(visit(), site_url)
    with hosts.host(site, {"main.*": watching}) as url:
        tab = visit(url=f"{url}service-worker.js", wait=False, user_agent=SAFARI.format(version))
        for restored in (False, True):
            assert open_again(tab, url) == (restored, expected)
            assert tab.page.workers[0].evaluate("gcModules") == (0 if avoided else 2)
            wait_until_stored(tab.page)
