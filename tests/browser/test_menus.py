"""Whether a letter goes to a menu or to the page depends on how the menu was reached."""

from playwright.sync_api import expect


def test_shortcuts_pass_a_menu_that_was_clicked_but_not_one_that_was_tabbed_to(visit):
    tab = visit("dataset=xor", size=(1366, 650))
    keys, before = tab.page.keyboard, tab.state()["settings"]

    def after_the_mouse(name, key):
        menu = tab.page.get_by_role("combobox", name=name, exact=True)
        menu.click()
        keys.press("Escape")  # closes the list
        expect(menu).to_be_focused()
        keys.press(key)

    for name in ("Dataset", "Optimizer", "Activation by name", "Speed"):
        after_the_mouse(name, "s")
        tab.until("s.step === 1")
        after_the_mouse(name, "[")
        tab.until("s.step === 0")
        after_the_mouse(name, "p")
        tab.until("s.playing")
        after_the_mouse(name, " ")
        tab.until("!s.playing")
        after_the_mouse(name, "r")
        tab.until("s.step === 0")
    assert tab.state()["settings"] == before

    optimizer = tab.page.get_by_role("combobox", name="Optimizer")
    optimizer.focus()
    keys.press("Tab")
    keys.press("Shift+Tab")
    keys.press("s")
    tab.until("s.settings.optimizer === 'sgd'")
    assert tab.state()["step"] == 0
    expect(optimizer).to_be_focused()
