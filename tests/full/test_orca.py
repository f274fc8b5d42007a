"""The page with the real screen reader Orca, which decides for itself which keys the page gets."""

from benchmarks.harness import ADDRESS_BAR, DISTRACTIONS, find_chromium
from tests.orca import orca


def test_orca_speaks_the_run_and_walks_through_the_network(browser, site_url, tmp_path):
    features = ",".join(ADDRESS_BAR + DISTRACTIONS)
    options = ["--force-renderer-accessibility", "--window-size=1440,1000", f"--disable-features={features}"]
    with (
        orca(tmp_path) as reader,
        browser.browser_type.launch(
            executable_path=find_chromium(), headless=False, env=reader.environment, args=options
        ) as window,
    ):
        page = window.new_page(no_viewport=True)
        page.goto(f"{site_url}#lr=1&stop=40", timeout=120_000)
        reader.attend("Neural Network Playground")
        page.evaluate("playground.ready")
        reader.hears("Finished loading")
        reader.press("Tab", "Skip to the plots push button")
        reader.press("Tab", "Say how training is going push button")
        reader.press("alt+p", "Paused at step 40.")
        reader.press("Return", "Dead: in layer 1")
        reader.press("shift+Tab", "Skip to the plots push button")
        assert "Network of 2, 8, 8, 1 units" in reader.press("Return", "Focus mode")
        reader.press("d", "of 8, dead")
        reader.press("w", "Weight from x1")
        reader.press("Return", "entry")
        reader.xdotool("type", "2.5\n")
        reader.hears(": 2.5")
