"""MNIST over a real connection: only when chosen, with progress, and then with no network."""

import threading

import pytest
from playwright.sync_api import expect

from tests import hosts
from tests.offline import wait_for_the_copy
from tests.waiting import settle

pytestmark = pytest.mark.full


def choose(tab, label):
    tab.page.get_by_role("combobox", name="Dataset").select_option(label=label)


def test_mnist_comes_when_it_is_chosen_and_then_needs_no_network(visit, site):
    asked, may_finish = [], threading.Event()

    def in_two_halves(request, content):
        asked.append(request.path)
        hosts.dropped(request, content)
        request.wfile.flush()
        may_finish.wait(60)
        request.wfile.write(content[len(content) // 2 :])

    faults = {"mnist*.bin": in_two_halves, "fashion*.bin": hosts.damaged}
    with hosts.host(site, faults, {"Cache-Control": "no-store"}) as url:
        tab = visit(url=url)
        wait_for_the_copy(tab)
        tab.call("step", 7)
        assert asked == []

        choose(tab, "Fashion-MNIST")
        expect(tab.slot("notices")).to_contain_text("Fashion-MNIST could not be fetched", timeout=60_000)
        assert (tab.state()["settings"]["dataset"], tab.state()["step"]) == ("moons", 7)

        choose(tab, "MNIST digits")
        expect(tab.slot("notices")).to_contain_text("0% of 1.9 MB", timeout=60_000)
        may_finish.set()
        expect(tab.slot("notices")).to_contain_text("layers of 128 and 64 units", timeout=60_000)
        tab.call("step", 20)
        before = tab.state()
        settle(tab)

        faults["*"] = lambda request, content: request.connection.close()
        tab.page.reload()
        after = tab.ready().state()
        assert (after["step"], after["testLoss"]) == (20, before["testLoss"]) and len(asked) == 1
        assert after["testAccuracy"] > 0.5
