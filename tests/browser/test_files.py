"""Files in and out of the built page, and the work that outlives it."""

import base64
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests import hosts
from tests.course import course, frame, other_site
from tests.data.tables.files import table_of, workbook_of
from tests.samples import HOSTILE, flowers

LOAD = "([bytes, target]) => playground.load('sent', new Uint8Array(bytes), {target})"
GIVE = """([kind, text]) => {
    const data = new DataTransfer();
    if (kind === "drop") data.items.add(new File([text], "dropped"));
    else data.setData("text/plain", text);
    const event = new Event(kind, {bubbles: true, cancelable: true});
    document.body.dispatchEvent(Object.assign(event, {dataTransfer: data, clipboardData: data}));
}"""
LONG_DRAWING = "gAgAAhAhAB" * 900


def downloaded(tab, button):
    with tab.page.expect_download() as download:
        tab.button(button).click()
    return download.value.path()


def reloaded(tab):
    tab.page.reload()
    return tab.ready().state()


def test_every_way_in_and_every_encoding(visit):
    tab = visit("map=1")
    text = flowers(kinds=("low", "high", "côté"))
    japanese = flowers(kinds=("ひまわり", "あさがお"), names=("花びらの長さ", "土の種類", "花の名前"))
    files = [text.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")]
    files += [japanese.encode("cp932"), workbook_of(data=[line.split("\t") for line in text.splitlines()])]
    for content in files:
        tab.page.evaluate(LOAD, [list(content), None])
        assert table_of(content).outputs[0] in tab.slot("prediction-key").inner_text()
        assert np.shape(tab.call("data")["train"]["x"]) == (48, 3)

    before = tab.state()
    refused = "call => eval(call).catch(error => error.message)"
    assert "25 MB" in tab.page.evaluate(refused, "playground.load('big', new Uint8Array(26 << 20))")
    assert "empty" in tab.page.evaluate(refused, "playground.load('none', new Uint8Array())")
    assert "Uint8Array" in tab.page.evaluate(refused, "playground.load('text', 'a,b')")
    tab.page.evaluate(GIVE, ["drop", '{"format": "nn-playground-run", "settings": ' + "[" * 19_000])
    tab.slot("files-error").get_by_text("damaged").wait_for()
    assert tab.state() == before

    tab.page.evaluate(GIVE, ["paste", flowers(names=HOSTILE)])
    tab.button(f"Predict {HOSTILE[2]}").press("Enter")
    tab.page.get_by_role("checkbox", name=f"Use {HOSTILE[1]} as an input").press("Space")
    tab.slot("table-outcome").get_by_text("1 input →").wait_for()
    tab.button("Use this table").press("Enter")
    tab.until("s.layers[0].weights[0].length === 1")

    tab.page.evaluate(GIVE, ["drop", flowers(30)])
    tab.slot("table-name").get_by_text("30 rows").wait_for()
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Choose a file…").click()
    chooser.value.set_files({"name": "picked.csv", "mimeType": "text/csv", "buffer": flowers(40).encode()})
    tab.slot("table-name").get_by_text("40 rows").wait_for()
    tab.page.get_by_role("combobox", name="Target").select_option(label="petal (cm)")
    tab.slot("table-outcome").get_by_text("mean squared error").wait_for()
    tab.button("Use this table").click()
    tab.until("s.trainAccuracy === null")

    tab.call("set", {"lock": "files"})
    for kind in ("drop", "paste"):
        tab.page.evaluate(GIVE, [kind, flowers()])
    tab.call("step")
    assert tab.page.locator("dialog[open]").count() == 0


@pytest.mark.full
def test_everything_can_be_taken_away(visit):
    tab = visit("map=1&tab=code&compare=1&versus=activation:tanh")
    tab.page.evaluate(LOAD, [list(flowers().encode()), "kind"])
    tab.call("step", 25)
    tab.page.get_by_role("combobox", name="Library").select_option(label="nnlib")
    tab.page.get_by_role("combobox", name="Weights in the script").select_option(label="Trained weights")
    script = downloaded(tab, "Download the script")
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    assert f"before: Score(loss={tab.state()['trainLoss']}"[:30] in printed
    assert json.loads(downloaded(tab, "Download the notebook").read_bytes())["nbformat"] == 4

    tab.button("Files").click()
    assert downloaded(tab, "Dataset as CSV").read_text("utf-8").startswith("\ufeffsplit,petal (cm),")
    assert downloaded(tab, "Loss history as CSV").read_text("utf-8").splitlines()[-1].startswith("B,25,")
    for name in ("Prediction", "Network", "Loss"):
        pixels = np.asarray(Image.open(downloaded(tab, f"{name} as PNG")).convert("RGBA"))
        assert pixels.shape[1] > 2 * tab.slot(name.lower()).bounding_box()["width"]
        assert pixels[..., 3].min() == 255
        middle = pixels[len(pixels) // 3 : -len(pixels) // 3, :, :3]
        assert (np.ptp(middle, axis=2) > 40).mean() > 0.001  # coloured marks, where only the plot is
    saved = downloaded(tab, "Save run file")
    tab.call("step", 30)
    expected = tab.state()["layers"]

    other = visit("dataset=xor")
    other.page.get_by_label("Run file", exact=True).set_input_files(saved)
    other.until("s.step === 25")
    other.call("step", 30)
    assert other.state()["layers"] == expected


def test_a_picture_that_did_not_arrive_can_be_copied(visit):
    tab = visit()
    tab.button("Files").click()
    saved = downloaded(tab, "Loss as PNG").read_bytes()
    tab.button("No file? Copy it instead").click()
    shown = tab.page.locator("#copy-picture[src]").get_attribute("src")
    assert shown == f"data:image/png;base64,{base64.b64encode(saved).decode()}"
    tab.page.wait_for_function(
        """() => {
          const [canvas, image] = document.querySelector("#copy-figure").children;
          const { x, y, width, height } = canvas.getBoundingClientRect();
          const isPainted = canvas.getContext("2d").getImageData(0, 0, 1, 1).data[3] === 255;
          const isOnTop = document.elementFromPoint(x + width / 2, y + height / 2) === image;
          return canvas.width === image.naturalWidth && isPainted && isOnTop;
        }"""
    )


@pytest.mark.full
def test_work_outlives_a_reload_and_a_restart_but_stays_out_of_links(visit):
    tab = visit("dataset=drawn&hidden=")
    tab.call("set", {"drawn": LONG_DRAWING})
    tab.page.evaluate(LOAD, [list(flowers().encode()), "soil"])
    tab.call("set", {"weights": "4-1:1,2,3,4,5"})
    before, data = tab.state(), tab.call("data")
    assert reloaded(tab)["settings"] == before["settings"]
    assert tab.call("data") == data

    tab.page.workers[-1].evaluate("setTimeout(close)")
    tab.slot("notices").get_by_text("restarted").wait_for()
    assert (tab.state()["settings"], tab.call("data")) == (before["settings"], data)
    tab.button("Columns and target…").click()
    tab.slot("table-outcome").get_by_text("clay, sand").wait_for()

    link = tab.call("link")
    tab.page = tab.context.new_page()
    tab.page.goto(link)
    elsewhere = tab.ready().state()
    assert (elsewhere["settings"]["dataset"], elsewhere["settings"]["drawn"]) == ("moons", "")
    assert "links do not carry" in elsewhere["notices"][0]


@pytest.mark.full
def test_a_frame_keeps_its_own_work_when_its_host_is_reloaded(browser, site_url, tmp_path):
    url = other_site(site_url)  # the course's own: a private window denies storage to any other site's frame
    with course(browser, tmp_path, 2 * frame(f"{url}#dataset=drawn")) as host:
        host.ready(0).ready(1).call("set", {"drawn": LONG_DRAWING})
        host.frame(0).evaluate(LOAD, [list(flowers().encode()), None])
        host.page.reload()
        first, second = (host.ready(index).call("state", frame=index)["settings"] for index in (0, 1))
        assert (first["dataset"], first["drawn"]) == ("table", LONG_DRAWING)
        assert (second["dataset"], second["drawn"]) == ("drawn", "")
        assert "not handed" in host.ask("data")["error"]
        assert host.errors() == []


def test_a_sandbox_without_storage_or_downloads(browser, site, tmp_path):
    with (
        hosts.host(site, headers={"Access-Control-Allow-Origin": "*"}) as url,
        course(browser, tmp_path, frame(url, 'sandbox="allow-scripts"')) as host,
    ):
        send = "bytes => ask(0, 'load', 'sent', new Uint8Array(bytes), {target: 'soil'})"
        assert "error" not in host.ready().page.evaluate(send, list(flowers().encode()))
        assert len(host.call("data")["test"]["x"]) == 12
        page = host.frame()
        page.evaluate(LOAD, [list(flowers(30).encode()), None])
        page.get_by_text("a reload would lose your table").wait_for()
        page.get_by_role("button", name="Save run file").click()
        text = page.get_by_role("textbox", name="The file’s text")
        text.wait_for()
        assert json.loads(text.input_value())["table"]["rows"] == 30
        assert [error for error in host.errors() if "allow-downloads" not in error] == []


@pytest.mark.full
def test_ten_frames_each_keep_a_table_of_their_own(browser, site_url, tmp_path):
    def visited(index):
        host.page.locator("iframe").nth(index).scroll_into_view_if_needed()
        return host.ready(index).frame(index)

    rows = "playground.data().then(({train, test}) => train.x.length + test.x.length)"
    with course(browser, tmp_path, 10 * frame(other_site(site_url))) as host:
        for index in range(10):
            visited(index).evaluate(LOAD, [list(flowers(30 + index).encode()), None])
        host.page.reload()
        assert [visited(index).evaluate(rows) for index in range(10)] == list(range(30, 40))
