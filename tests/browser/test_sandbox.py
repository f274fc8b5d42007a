"""A student's code in the real sandbox. tests/full/test_sandbox_elsewhere.py has Firefox and WebKit."""

import pytest

from tests.hosts import host
from tests.sandbox import trials
from tests.waiting import eventually, settle

POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'{}; "
POLICY += "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:{}"


def runner(page):
    late = "new Promise((_, reject) => setTimeout(reject, 120000, new Error('timed out')))"
    return lambda expression: page.evaluate(f"Promise.race([{expression}, {late}])")


def test_code_trains_and_until_then_there_is_no_second_python(visit):
    tab = visit()
    settle(tab)
    assert (len(tab.page.workers), len(tab.page.frames)) == (1, 1)
    assert not tab.page.evaluate("performance.getEntries().some(({name}) => name.includes('sandbox'))")
    trials.check_training(runner(tab.page))


@pytest.mark.full
def test_bad_code_costs_nothing(visit, tmp_path):
    tab = visit()
    trials.check_training(runner(tab.page), 5)
    with trials.listener(tmp_path) as (url, heard):
        trials.check_bad_code(runner(tab.page), url, heard)


@pytest.mark.full
def test_a_script_in_the_worker_reaches_nothing(browser, site, tmp_path):
    with (
        trials.listener(tmp_path) as (url, heard),
        host(site, trials.probe_as_worker(url)) as address,
        browser.new_page() as page,
    ):
        page.goto(address)
        trials.check_worker_reaches_nothing(runner(page), url, heard)


@pytest.mark.full
@pytest.mark.parametrize(("scripts", "workers"), [("", ""), (" data:", "; worker-src 'self'")])
def test_a_host_that_forbids_the_sandbox_is_told_what_to_allow(browser, site, scripts, workers):
    with (
        host(site, headers={"Content-Security-Policy": POLICY.format(scripts, workers)}) as url,
        browser.new_page() as page,
    ):
        page.goto(url)
        assert "must allow data: in script-src and in worker-src" in trials.refusal(runner(page), "x = 1")
        assert runner(page)("playground.step(2).then(() => playground.state())")["settings"]["code"] == ""


@pytest.mark.full
def test_it_works_with_no_network_under_the_policy_that_the_manual_gives(browser, site):
    with browser.new_page() as page:
        with host(
            site, headers={"Content-Security-Policy": POLICY.format(" data:", "; worker-src 'self' data:")}
        ) as url:
            page.goto(url)
            eventually(page, "async () => (await navigator.serviceWorker.getRegistration())?.active")
        page.reload()
        trials.check_training(runner(page), 5)


@pytest.mark.full
def test_stop_ends_an_endless_loop_and_the_text_survives(visit):
    tab = visit("tab=code")
    trials.check_training(runner(tab.page), 5)
    before, editor = tab.state(), tab.page.locator(".cm-content")
    editor.fill("sum(range(10**9))")
    tab.page.get_by_role("button", name="Check").click()
    tab.page.get_by_role("button", name="Stop").click()
    tab.page.get_by_role("button", name="Check").wait_for()
    assert editor.inner_text() == "sum(range(10**9))"
    assert tab.state() == before
    assert runner(tab.page)("playground.step(1).then(() => playground.state())")["step"] == 6
