"""The playground inside other people's pages, and the links that lead to it."""

import io
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from benchmarks.harness import SUB_PATH, PlainHandler, serve
from nn_playground import embed
from tests import hosts
from tests.course import course, frame
from tests.offline import HAS_A_COPY, wait_for_the_copy
from tests.waiting import OUT_OF_VIEW, eventually

CORS = {"Access-Control-Allow-Origin": "*"}
GAP = '<div style="height:2000px"></div>'
COUNT_QUESTIONS = """() => {
    const { postMessage } = Worker.prototype;
    self.questions = 0;
    Worker.prototype.postMessage = function (...args) { questions++; postMessage.apply(this, args); };
}"""
# Faster timers would not do: on a busy machine, each try at sleeping would call off the one before it.
NOTE_THE_SLEEP_TIMER = r"""{
  const every = setInterval;
  setInterval = (work, time) => (/\.sleep\(/.test(work) && (self.sleepTimer = work), every(work, time));
}"""


def keys(url):
    return dict(parse_qsl(urlsplit(url).fragment))


def test_a_course_page_drives_a_frame_on_another_site(browser, site_url, tmp_path):
    snippet = str(embed(site_url, dataset="xor", hidden=[4], layout="compact"))
    with course(browser, tmp_path, snippet + '<iframe srcdoc="A neighbour"></iframe>') as host:
        entries = host.page.evaluate("history.length")
        assert host.call("state")["settings"]["dataset"] == "xor"  # Asked before it is ready.

        reply = host.ask("set", {"lr": 0.1, "hidden": "3,3"})
        assert reply == {"playground": "reply", "id": 2, "result": None}
        host.call("step", 5)
        assert host.frame().locator('[data-slot="step-count"]').inner_text() == "5"
        assert [len(layer["biases"]) for layer in host.call("state")["layers"]] == [3, 3, 1]
        assert len(host.call("data")["train"]["x"]) == 400
        assert keys(host.call("link"))["hidden"] == "3,3"

        assert "lr: “fast”" in host.ask("set", {"seed": 9, "lr": "fast"})["error"]
        assert "no method" in host.ask("constructor")["error"]
        assert host.call("state")["settings"]["seed"] == 1

        # A neighbour is neither obeyed nor answered, and messages meant for others are left alone.
        host.frame(1).evaluate("parent.frames[0].postMessage({playground: 'reset', id: 'neighbour'}, '*')")
        host.page.evaluate("[null, 'reset', {type: 'resize'}].forEach(m => frames[0].postMessage(m, '*'))")
        assert host.call("state")["step"] == 5
        heard = host.page.evaluate("heard")
        assert [each.get("id") for each in heard if each["playground"] == "reply"] == list(range(1, 11))
        assert [each for each in heard if each["playground"] != "reply"] == [
            {"playground": "ready", "frame": 0}
        ]

        host.frame().get_by_role("button", name="Step", exact=True).press("?")
        assert host.frame().evaluate("document.activeElement.closest('dialog[open]')?.id") == "help-dialog"
        host.page.keyboard.press("Escape")

        host.frame().wait_for_function("location.hash.includes('hidden=3,3')")
        with host.context.expect_page() as opening:
            host.frame().get_by_role("link", name="Open full size").click()
        opened = keys(opening.value.url)
        assert opened["hidden"] == "3,3" and "layout" not in opened
        assert host.page.evaluate("history.length") == entries
        assert host.errors() == []


@pytest.mark.parametrize(
    ("sandbox", "headers"), [("allow-scripts allow-same-origin", {}), ("allow-scripts", CORS)]
)
@pytest.mark.full
def test_it_trains_in_a_sandbox(browser, site, tmp_path, sandbox, headers):
    with (
        hosts.host(site, headers=headers) as url,
        course(browser, tmp_path, frame(f"{url}#stop=20", f'sandbox="{sandbox}"')) as host,
    ):
        before = host.ready().call("state")
        host.frame().get_by_role("button", name="Play", exact=True).click()
        host.frame().get_by_text("Paused at step 20.").wait_for(state="attached")
        assert host.call("state")["trainLoss"] < before["trainLoss"]
        assert host.errors() == []


def test_a_strict_sandbox_without_cors_says_why_and_links_out(browser, site_url, tmp_path):
    link = f"{site_url}#dataset=xor"
    with course(browser, tmp_path, frame(link, 'sandbox="allow-scripts"')) as host:
        reason = host.ask("state")["error"]
        assert "allow-same-origin" in reason and "CORS" in reason
        assert host.frame().locator("#startup-message").inner_text() == reason
        assert host.frame().get_by_role("link", name="Open in a new tab").get_attribute("href") == link
        # This sandbox forbids new tabs too, so the address has to be there to copy.
        assert host.frame().get_by_role("textbox", name="Address").input_value() == link


def test_a_frame_that_is_still_loading_opens_its_own_set_up_full_size(browser, site, tmp_path):
    with (
        hosts.host(site, {"pyodide-wasm.*": hosts.stalled}) as url,
        course(browser, tmp_path, frame(f"{url}#layout=compact&dataset=xor")) as host,
    ):
        host.frame().locator("[data-root=step] > *").wait_for()  # The first screen, with its default link.
        with host.context.expect_page() as opening:
            host.frame().get_by_role("link", name="Open full size").click()
        assert keys(opening.value.url) == {"dataset": "xor", "layout": "auto"}
        expect(opening.value.locator("html")).to_have_attribute("data-layout", "full")


@pytest.mark.full
def test_five_frames_work_only_in_view_and_share_one_download(browser, site, tmp_path):
    sent = Counter()

    class Counting(PlainHandler):
        def copyfile(self, source, destination):
            sent[source.name] += 1
            super().copyfile(source, destination)

    def started():
        return [host.frame(index).evaluate("'Bokeh' in self") for index in range(5)]

    def scroll_to(index):
        host.page.locator("iframe").nth(index).scroll_into_view_if_needed()

    with serve(site, Counting) as url:
        body = GAP.join(frame(f"{url}#seed={seed}&play=1") for seed in range(5))
        with course(browser, tmp_path, body) as host:
            first = host.ready().frame()
            assert started() == [True, False, False, False, False]
            first.evaluate(COUNT_QUESTIONS)
            first.wait_for_function("questions > 5")

            scroll_to(2)
            host.ready(2)
            assert started() == [True, False, True, False, False]
            step = host.call("state")["step"]
            questions = first.evaluate("questions")
            host.frame(2).evaluate(COUNT_QUESTIONS)
            host.frame(2).wait_for_function("questions > 30")
            assert first.evaluate("questions") == questions
            assert host.call("state")["step"] == step

            # A script is answered out of view, even by a frame that nobody has seen yet.
            host.call("step", 3)
            assert host.call("state")["step"] == step + 3
            host.call("step", 3, frame=4)
            assert host.call("state", frame=4)["step"] == 3
            host.call("play")
            scroll_to(0)
            first.wait_for_function(f"questions > {first.evaluate('questions') + 10}")
            assert host.call("state")["step"] > step + 3

            eventually(first, HAS_A_COPY)  # It fetches the files that no frame has needed.
            assets = {name: count for name, count in sent.items() if "assets" in name}
            assert any("pyodide-wasm" in name for name in assets) and set(assets.values()) == {1}

            sent.clear()
            host.page.goto(f"{host.page.url}?again")
            host.ready()
            assert [name for name in sent if "assets" in name] == []
            assert host.errors() == []


@pytest.mark.full
def test_a_frame_long_out_of_view_gives_up_its_worker_and_loses_nothing(browser, site_url, tmp_path):
    def go_away():
        with host.page.workers[-1].expect_event("close"):
            host.page.evaluate("scrollTo(0, 3000)")
            inside.evaluate(OUT_OF_VIEW)
            host.call("state")
            host.page.wait_for_timeout(500)  # A last frame would put sleep off for another 20 seconds.
            inside.evaluate("for (let second = 0; second < 20; second++) sleepTimer()")

    def read_workbook():
        inside.evaluate(
            "bytes => playground.load('t.xlsx', Uint8Array.from(bytes))", list(content.getvalue())
        )
        return inside.evaluate("playground.data()")

    def read_formula(tex):
        inside.evaluate(
            "text => playground.load('n.md', new TextEncoder().encode(text))", f"# Notes\n${tex}$"
        )
        inside.locator("#lesson math", has_text=tex).wait_for(state="attached")
        inside.evaluate("playground.set({lesson: ''})")

    book, content = Workbook(), io.BytesIO()
    for row in [("a", "y"), *((n, n * n + 0.5) for n in range(20))]:
        book.active.append(row)
    book.save(content)

    def prepare(context):
        context.add_init_script(NOTE_THE_SLEEP_TIMER)

    with course(browser, tmp_path, frame(site_url) + GAP * 2, prepare=prepare) as host:
        inside = host.ready().frame()
        read_formula("u")  # This imports the typesetter, which is no part of Python's memory.
        rows = read_workbook()  # This links one more extension.
        host.call("step", 30)
        trained = host.call("state")
        host.call("step", 20)
        later = host.call("state")
        host.call("set", {"seed": 5})

        go_away()
        host.call("undo")  # A script wakes it where it is.
        assert host.call("state") == later
        host.call("reset")
        host.call("step", 30)
        assert host.call("state")["layers"] == trained["layers"]

        host.call("play")
        go_away()
        host.page.evaluate("scrollTo(0, 0)")
        inside.wait_for_function(
            "parseInt(document.querySelector('[data-slot=step-count]').textContent) > 60"
        )
        assert host.call("state")["notices"] == later["notices"]
        assert read_workbook() == rows
        read_formula("v")
        assert host.errors() == []


@pytest.mark.full
def test_a_host_with_clean_addresses_and_no_final_slash(visit, site):
    class Clean(PlainHandler):
        def do_GET(self):
            bare = SUB_PATH.rstrip("/")
            if self.path in (SUB_PATH, f"{SUB_PATH}index.html"):
                self.send_response(301)
                self.send_header("Location", bare)
                return self.end_headers()
            self.path = SUB_PATH if self.path == bare else self.path
            return super().do_GET()

    with serve(site, Clean) as url:
        tab = visit("dataset=xor", url=f"{url}index.html")
        assert tab.state()["settings"]["dataset"] == "xor" and tab.call("link").startswith(f"{url}#")
        assert tab.page.evaluate("document.fonts.check('1em Inter')")
        wait_for_the_copy(tab)
    tab.page.reload()
    tab.call("step", 2)
    tab.problems[:] = [problem for problem in tab.problems if "404" not in problem]  # The first tries.


def test_editing_the_address_and_going_back_keep_python_running(visit, site_url):
    tab = visit("dataset=xor")
    [worker], entries = tab.page.workers, tab.page.evaluate("history.length")
    for seed in range(2, 6):
        tab.call("set", {"seed": seed})
    tab.page.wait_for_url("**seed=5*")
    assert tab.page.url == tab.call("link") and tab.page.evaluate("history.length") == entries

    tab.page.goto(f"{site_url}#dataset=circles&hidden=3")
    tab.until("s.settings.dataset === 'circles' && s.settings.seed === 1 && s.layers.length === 2")
    tab.page.go_back()
    tab.until("s.settings.dataset === 'xor' && s.settings.seed === 5 && s.layers.length === 3")
    tab.page.go_forward()
    tab.until("s.settings.dataset === 'circles'")
    assert tab.page.workers == [worker]


@pytest.mark.full
def test_what_is_chosen_under_share_is_what_the_class_gets(visit, browser, tmp_path):
    teacher = visit("dataset=circles&hidden=5&seed=7")
    teacher.button("Share").click()
    dialog = teacher.page.get_by_role("dialog")
    dialog.get_by_role("combobox", name="Layout").select_option(label="Compact")
    dialog.get_by_role("checkbox", name="Start playing").check()
    dialog.get_by_role("textbox", name="Stop at step").fill("25")
    for verb, control in (("Hide", "Reset"), ("Lock", "Depth")):
        dialog.get_by_text(f"{verb} controls").click()
        dialog.get_by_role("group", name=f"Controls to {verb.lower()}").get_by_text(control).click()
    teacher.call("step", 25)
    link, snippet = (teacher.slot(f"share-{name}").input_value() for name in ("link", "snippet"))
    chosen = {"layout": "compact", "play": "1", "stop": "25", "hide": "reset", "lock": "depth"}
    assert keys(link) == keys(teacher.call("link")) | chosen

    # Without clipboard rights, Copy still leaves the text selected.
    teacher.page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(new Error()); }")
    dialog.get_by_role("button", name="Copy the snippet").click()
    dialog.get_by_role("button", name="Selected").wait_for()
    selected = "area => area.value.slice(area.selectionStart, area.selectionEnd)"
    assert teacher.slot("share-snippet").evaluate(selected) == snippet

    with course(browser, tmp_path, snippet) as student:
        assert student.page.locator("iframe").get_attribute("src") == link
        inside = student.ready().frame()
        inside.get_by_text("Paused at step 25.").wait_for(state="attached")
        assert student.call("state")["layers"] == teacher.state()["layers"]
        assert inside.locator("html").get_attribute("data-layout") == "compact"
        assert inside.get_by_role("button", name="Reset").count() == 0
        assert inside.get_by_role("slider", name="Depth").is_disabled()
        inside.get_by_role("button", name="Step", exact=True).press("r")  # Hidden means its key too.
        assert student.call("state")["step"] == 25
        assert student.errors() == []


def test_a_frame_that_may_open_no_tab_gives_its_address_and_says_what_would_stay_behind(
    browser, site_url, tmp_path
):
    with course(browser, tmp_path, frame(site_url, 'sandbox="allow-scripts allow-same-origin"')) as host:
        inside = host.ready().frame()
        inside.evaluate("playground.load('t.csv', new TextEncoder().encode('a,y\\n1,2\\n3,5\\n4,9'))")
        inside.get_by_role("link", name="Open full size").click()
        inside.get_by_text("may not open a tab").wait_for()
        assert inside.locator("#copy-text").input_value().startswith(f"{site_url}#v=2&dataset=table")
        assert "cannot be given your work" in inside.evaluate("playground.state()")["notices"][-1]
