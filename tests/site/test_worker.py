"""The worker's side of its protocol, on a real build whose page and bridge are replaced by probes."""

import shutil

import pytest

from nn_playground.site import builder, runtime
from nn_playground.site.archives import compress
from nn_playground.site.paths import STATIC
from tests import hosts

pytestmark = pytest.mark.full

PAGE = """<!doctype html><link rel="icon" href="data:,"><script>
const script = new URL("{{ asset('js/worker/main.js') }}", location).href;
const opaque = `data:text/javascript,import ${encodeURIComponent(JSON.stringify(script))}`;
const worker = new Worker(origin === "null" ? opaque : script, { type: "module" });
const messages = [];
const until = (test) => new Promise((resolve) => worker.addEventListener("message", ({ data }) => {
  if (test(data)) resolve({ ...data, buffer: [...new Uint8Array(data.buffer)] });
}));
const outcome = until((data) => messages.push(data) && !("progress" in data));
const ask = (text) => (worker.postMessage({ text }), until(() => true));
const install = (extra) => (worker.postMessage({ extra }), until(() => true));
const firstScreen = fetch("{{ asset('first-screen.json') }}").then((response) => response.text());
worker.postMessage({ boot: { ...{{ manifest | tojson }}, base: new URL(".", location).href } });
worker.postMessage({ lineIsFree: true });
</script>"""

BRIDGE = """
import gc, importlib, json, sys
import numpy as np
from bokeh.document import Document
from bokeh.events import DocumentReady
from panel.widgets import IntSlider

REPLY = ("", bytes(3))

def first_screen():
    document = Document()
    document.add_root(IntSlider().get_root(document))
    return json.dumps(document.to_json(deferred=False)), b""

def prepare():
    pass

def drag(value):
    document, slider = Document(), IntSlider(end=8)
    document.add_root(model := slider.get_root(document))
    document.callbacks.trigger_event(DocumentReady())
    event = {"kind": "ModelChanged", "model": {"id": model.id}, "attr": "value", "new": value}
    document.apply_json_patch({"events": [event]})
    return slider.value

def handle(text):
    return eval(text)
"""


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    shutil.copytree(STATIC, folder / "static")
    (folder / "static/index.html").write_text(PAGE)
    sources = runtime.browser_sources() | {"nn_playground/ui/shell/bridge.py": BRIDGE.encode()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(builder, "STATIC", folder / "static")
        patch.setattr(runtime, "browser_sources", lambda: sources)
        builder.build(folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def started(probe, browser):
    """The probe, started from a host that gives every download the wrong type."""
    with hosts.host(probe, faults={"*.bin": hosts.mistyped}) as url, browser.new_page() as page:
        page.goto(url)
        assert page.evaluate("outcome").get("booted")
        yield page


def ask(page, expression):
    return page.evaluate("text => ask(text)", expression)


def test_progress_rises_to_one(started):
    progress = [message["progress"] for message in started.evaluate("messages") if "progress" in message]
    assert progress == sorted(progress) and progress[0] < 0.2 and progress[-1] == 1


@pytest.mark.parametrize("buffer", [b"", b"\x00\x01\xff"])
def test_text_and_bytes_come_back(started, buffer):
    assert ask(started, f"'σ(x) ≥ 0', {buffer!r}") == {"text": "σ(x) ≥ 0", "buffer": list(buffer)}


def test_the_browser_makes_the_document_that_the_build_made(started):
    assert ask(started, "first_screen()")["text"] == started.evaluate("firstScreen")


def test_a_trimmed_widget_hears_the_page(started):
    assert ask(started, "str(drag(3)), b''").get("text") == "3"


def test_an_exception_is_reported_and_the_worker_carries_on(started):
    assert ask(started, "1 / 0")["crashed"] == "ZeroDivisionError: division by zero"
    assert ask(started, "__import__('scipy')")["crashed"] == "ModuleNotFoundError: No module named 'scipy'"
    assert ask(started, "str(gc.isenabled()), b''")["text"] == "True"


def test_the_files_of_imported_modules_are_freed(started):
    files = "(np.__file__, json.__file__)"
    extension = "np._core._multiarray_umath.__file__"
    assert ask(started, f"str(__import__('os').path.getsize({extension})), b''")["text"] == "0"
    assert ask(started, f"str(any(map(__import__('os').path.exists, {files}))), b''")["text"] == "False"


def test_replies_are_not_leaked(started):
    count = "str([sys.getrefcount(REPLY), sys.getrefcount(REPLY[1])]), b''"
    before = ask(started, count)
    for _ in range(5):
        ask(started, "REPLY")
    assert ask(started, count) == before


@pytest.mark.parametrize(
    "expression",
    [
        "np.median(np.unique([3, 1, 2])), np.percentile([1, 2], 50), np.histogram([1, 2]), np.eye(2)",
        "np.array2string(np.linalg.svd(np.eye(2))[1]), np.random.default_rng(1).permutation(3)",
        "[b'ab'.decode(codec) for codec in ('utf-8-sig', 'cp1252', 'latin-1', 'utf-16', 'ascii')]",
        "__import__('datetime').datetime.strptime('2020', '%Y'), __import__('warnings').warn('Careful')",
    ],
)
def test_what_is_imported_late_survives_trimming(started, expression):
    assert "text" in ask(started, f"repr(({expression})), b''")


def test_it_starts_with_an_opaque_origin_and_asks_only_its_own_host(probe, browser):
    headers = {"Content-Security-Policy": "sandbox allow-scripts", "Access-Control-Allow-Origin": "*"}
    with hosts.host(probe, headers=headers) as url, browser.new_context() as context:
        requested = []
        context.on("request", lambda request: requested.append(request.url))
        page = context.new_page()
        page.goto(url)
        assert page.evaluate("origin") == "null" and page.evaluate("outcome").get("booted")
    assert any("numpy" in address for address in requested)
    assert [address for address in requested if not address.startswith((url, "data:"))] == []


def test_an_extra_is_fetched_on_request_and_may_be_tried_again(probe, browser):
    faults = {"tables.*": hosts.missing}
    japanese = "('日本語の表です。' * 9).encode('cp932')"
    detect = f"__import__('chardet').detect({japanese}, compat_names=False)['encoding'], b''"
    with hosts.host(probe, faults) as url, browser.new_page() as page:
        page.goto(url)
        assert page.evaluate("outcome").get("booted")
        assert "assets/tables." in page.evaluate("install('tables')")["failure"]
        faults.clear()
        assert page.evaluate("install('tables')")["failure"] == ""
        assert ask(page, f"importlib.invalidate_caches() or {detect}") == {"text": "cp932", "buffer": []}


def test_unicode_is_recognised_without_the_language_models(probe, browser):
    with hosts.host(probe) as url, browser.new_page() as page:
        page.goto(url)
        assert page.evaluate("outcome.then(() => install('tables'))")["failure"] == ""
        detect = "__import__('chardet').detect('a,café'.encode())['encoding'], b''"
        assert ask(page, f"importlib.invalidate_caches() or {detect}")["text"] == "utf-8"
        loads = "sys.modules['chardet.models']._load_models_data.cache_info().misses"
        assert ask(page, f"str({loads}), b''")["text"] == "0"


def failure(browser, site, faults):
    with hosts.host(site, faults) as url, browser.new_page() as page:
        page.goto(url)
        return page.evaluate("outcome")["failed"]


@pytest.mark.parametrize(
    ("name", "fault", "reason"),
    [
        ("pyodide-wasm", hosts.missing, "the server answered 404"),
        ("pyodide-glue", hosts.truncated, "missing, damaged"),
        ("extensions", hosts.dropped, "could not be downloaded"),
        ("stdlib", hosts.truncated, "incomplete or damaged"),
        ("numpy", hosts.damaged, "incomplete or damaged"),
        ("app", hosts.missing, "the server answered 404"),
    ],
)
def test_a_bad_download_is_named(probe, browser, name, fault, reason):
    message = failure(browser, probe, {f"{name}.*": fault})
    assert f"assets/{name}." in message and reason in message


def test_a_bad_copy_in_the_browser_is_fetched_again(probe, browser):
    def once(request, content):
        faults.clear()
        hosts.damaged(request, content)

    faults = {"app.*": once}
    with hosts.host(probe, faults, {"Cache-Control": "max-age=600"}) as url, browser.new_page() as page:
        page.goto(url)
        assert page.evaluate("outcome").get("booted") and not faults


def test_a_stalled_download_is_given_up(probe, browser):
    message = failure(browser, probe, {"main.*": hosts.impatient, "stdlib.*": hosts.stalled})
    assert "assets/stdlib." in message and "stopped arriving" in message


def test_a_browser_that_cannot_run_the_binary_says_so(probe, browser):
    def unknown_version(request, content):
        binary = compress(b"\0asm\x63\0\0\0")
        room = len(content) - len(binary) - 8  # Padded to the expected size with a frame that is skipped.
        hosts.send(request, binary + b"\x50\x2a\x4d\x18" + room.to_bytes(4, "little") + bytes(room))

    assert "up-to-date Chrome" in failure(browser, probe, {"pyodide-wasm.*": unknown_version})


def test_a_request_marked_first_overtakes_those_that_wait(started):
    order = started.evaluate("""() => {
      const slow = "str(sum(range(2_000_000)))[:0] + 'begun', b''", heard = [];
      const all = until(({ text }) => heard.push(text) === 3);
      worker.postMessage({ text: slow, first: true });
      worker.postMessage({ text: "'waiting', b''" });
      worker.postMessage({ text: "'first', b''", first: true });
      return all.then(() => heard);
    }""")
    assert order.index("first") < order.index("waiting")
