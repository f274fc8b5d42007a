"""Firefox and WebKit, which Playwright cannot drive as Debian builds them."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.harness import serve
from nn_playground.settings.schema import DEFAULTS
from tests.bench import Bench
from tests.course import PAGE, other_site
from tests.visit import FIND_PLOT


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH. See .ci/run for how to install it."
    return found


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1500x1050x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("start", [firefox, webkit])
def test_it_trains_and_a_slider_drags_in_a_frame_from_another_site(start, site_url, tmp_path):
    def state():
        return driver.execute_script("return playground.state()")

    def until(condition):
        WebDriverWait(driver, 60, poll_frequency=0.1).until(lambda _: condition(state()))

    def control(slot, selector):
        root = driver.find_element(By.CSS_SELECTOR, f'[data-root="{slot}"] > div').shadow_root
        return root.find_element(By.CSS_SELECTOR, selector)

    def paints():
        plots = "['prediction', 'network', 'loss']"
        return np.array(driver.execute_script(f"return {plots}.map({FIND_PLOT}).map(v => v._render_count)"))

    frame = (
        f'<iframe src="{site_url}#stop=50" style="width:100vw;height:100vh;border:0;display:block"></iframe>'
    )
    (tmp_path / "index.html").write_text(PAGE + frame)
    with serve(tmp_path) as url, start() as driver:
        driver.set_window_size(1440, 1000)
        driver.set_script_timeout(120)
        driver.get(other_site(url))
        assert driver.execute_script("return ask(0, 'state')")["result"]["step"] == 0
        driver.switch_to.frame(0)
        painted = paints()
        control("play", "button").click()
        until(lambda now: now["step"] == 50)
        assert all(paints() > painted + 5)

        on_host = Bench(DEFAULTS)
        on_host.advance(50, float("inf"))
        for layer, expected in zip(state()["layers"], on_host.runs[0].network.layers, strict=True):
            np.testing.assert_allclose(layer["weights"], expected.weights, atol=1e-6)

        control("play", "button").click()
        hand = webdriver.ActionChains(driver)
        hand.click_and_hold(control("depth", "[role=slider]")).move_by_offset(20, 0).move_by_offset(
            35, 0
        ).perform()
        until(lambda now: len(now["settings"]["hidden"]) == 4 and now["step"] > 20)  # Before it is let go.
        hand.release().perform()
        assert state()["notices"] == []
        driver.set_window_size(1440, 800)  # now the height is what limits the prediction plot
        plot, room = driver.execute_script(
            "const room = document.querySelector('.square');"
            "return [room.firstElementChild, room].map(each => [each.offsetWidth, each.offsetHeight])"
        )
        assert plot == [min(room)] * 2
        driver.switch_to.default_content()
        driver.save_screenshot(tmp_path / "screen.png")
