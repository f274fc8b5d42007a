"""The code editor, with real keys."""

import pytest

from tests import hosts
from tests.browser.test_faults import POLICY
from tests.waiting import settle

EXERCISE = "lesson=write-neuron&lesson-step=2"


def editor_of(tab):
    return tab.page.get_by_role("textbox", name="Your code, in Python")


def text_of(tab):
    return "\n".join(editor_of(tab).locator(".cm-line").all_text_contents())


def your_code(tab):
    tab.button("Your code").click()
    editor_of(tab).click()
    return tab.page.keyboard


def test_a_student_types_checks_and_plays_an_exercise(visit):
    tab = visit(EXERCISE, size=(1366, 650))
    keys, feedback = tab.page.keyboard, tab.slot("exercise-feedback")
    editor_of(tab).click()
    keys.press("Control+a")
    keys.type("def activation(z):\nprint(z.shape)\nout = np.minimum(z, 0)\nreturn out")
    assert (
        text_of(tab) == "def activation(z):\n    print(z.shape)\n    out = np.minimum(z, 0)\n    return out"
    )
    assert tab.state()["step"] == 0  # Space, P and S were only letters.
    keys.press("Control+Enter")
    feedback.locator("td[data-wrong]").first.wait_for()
    assert "Your code printed" in feedback.inner_text()
    tab.page.locator(".cm-line[data-shapes]", has_text="np.minimum").wait_for()
    tab.page.locator("#announcer", has_text="Not right yet").wait_for(state="attached")

    keys.press("Control+a")
    keys.type("def activation(z):\nreturn np.maximum(z, 0)")
    tab.button("Play").click()  # with no Check
    feedback.get_by_text("is right").wait_for()
    tab.until("s.step > 5")
    assert "np.maximum" in tab.state()["settings"]["code"]


def test_keys_stay_in_the_editor_and_tab_gets_out(visit):
    tab = visit("tab=code&lr=0.3")
    tab.call("set", {"lr": 0.1})
    fetched = "performance.getEntriesByType('resource').some(({name}) => /editor|sandbox/.test(name))"
    assert not tab.page.evaluate(fetched)
    keys = your_code(tab)
    keys.type("if x:\ny")
    keys.press("Home")
    keys.press("Shift+Tab")
    assert text_of(tab) == "if x:\ny"
    keys.press("Tab")
    assert text_of(tab) == "if x:\n    y"
    keys.press("Tab")
    assert tab.page.evaluate("document.activeElement.textContent") == "Check"
    keys.press("Shift+Tab")
    keys.press("Shift+Tab")  # Passing through changes nothing.
    assert text_of(tab) == "if x:\n    y" and tab.page.locator(".cm-focused").count() == 0

    editor_of(tab).focus()
    keys.press("Control+z")
    assert text_of(tab) != "if x:\n    y" and tab.state()["settings"]["lr"] == 0.1
    keys.press("Control+a")
    editor_of(tab).evaluate("""box => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "a,b\\n\\t1,2\\n3,4");
        box.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
    }""")
    settle(tab)
    assert text_of(tab) == "a,b\n    1,2\n3,4" and tab.page.locator("dialog[open]").count() == 0


@pytest.mark.full
@pytest.mark.parametrize("link", ["tab=code", EXERCISE])
def test_no_key_is_lost_to_play_a_reload_or_a_restart(visit, link):
    tab = visit(link)
    keys, typed = tab.page.keyboard, "# the quick brown fox jumps over the lazy dog"
    editor_of(tab).click() if link == EXERCISE else your_code(tab)
    tab.call("play")
    keys.press("Control+a")
    keys.type(typed, delay=30)
    tab.page.reload()
    editor_of(tab.ready()).get_by_text(typed).click()

    keys.press("End")
    keys.type(" again")
    next(each for each in tab.page.workers if "/main." in each.url).evaluate("setTimeout(close)")
    tab.slot("notices").get_by_text("restarted").wait_for()
    tab.page.locator(".cm-focused").wait_for()
    keys.type("!")
    tab.page.reload()
    editor_of(tab.ready()).wait_for()
    assert text_of(tab) == f"{typed} again!"


@pytest.mark.full
def test_stop_ends_a_check_that_never_would(visit):
    tab = visit("tab=code")
    keys = your_code(tab)
    keys.type("sum(iter(int, 1))")
    keys.press("Control+Enter")
    tab.slot("your-code-status").get_by_text("Checking").wait_for()
    tab.button("Stop").click()
    tab.button("Stop").wait_for(state="hidden")
    assert text_of(tab) == "sum(iter(int, 1))"
    tab.button("Rewrite update").click()
    editor_of(tab).get_by_text("def update").wait_for()
    keys.press("Control+Home")
    keys.type("# ")
    tab.button("Race the built-in").click()
    tab.until("s.step > 5 && s.settings.compare")


@pytest.mark.full
def test_the_editor_runs_under_the_policy_and_can_be_fetched_again(visit, site):
    faults = {"editor.*": lambda request, content: request.send_error(503)}
    with hosts.host(site, faults, {"Content-Security-Policy": POLICY}) as url:
        tab = visit("tab=code", url=url, service_workers="block")
        tab.button("Your code").click()
        tab.slot("your-code").get_by_text("The editor could not be downloaded.").wait_for()
        faults.clear()
        tab.button("Try again").click()
        editor_of(tab).press_sequentially("def f():")
        keyword = editor_of(tab).locator(".keyword")
        assert keyword.evaluate("e => getComputedStyle(e).color != getComputedStyle(e.parentNode).color")
        assert editor_of(tab).evaluate("e => getComputedStyle(e).whiteSpace") == "break-spaces"
        tab.page.close()
        # This policy has no room for the sandbox, whose data: script is refused.
        tab.problems[:] = [each for each in tab.problems if "503" not in each and "data:text" not in each]


@pytest.mark.full
def test_a_tablet_has_keys_for_indenting_and_undo(visit):
    tab = visit(EXERCISE, size=(820, 1100), has_touch=True, is_mobile=True)
    editor_of(tab).get_by_text("return").tap()
    before = text_of(tab)
    tab.button("Indent more").tap()
    assert "\n        return" in text_of(tab)
    tab.button("Undo typing").tap()
    assert text_of(tab) == before
    tab.button("@").tap()
    assert "@" in text_of(tab) and tab.page.locator(".cm-focused").count() == 1
