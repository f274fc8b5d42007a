"""Seeded random use of whatever is on screen, by mouse and keyboard, with checks after every action."""

import random
import re
from contextlib import suppress
from typing import Any

from playwright.sync_api import Error, Page

from nn_playground.ui.toolkit.controls import SPECS

TYPED = ["", "0", "1", "3", "12", "-2.5", "1e6", "4,4", "16,2,8", "nonsense", "<b>", "relu,tanh"]
# These would leave the page, wait for a file, or start a second playground.
AVOID = re.compile("choose a file|open a run|try again|reload|preview", re.IGNORECASE)

KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter"]

# Every control that a user could reach now, inside shadow roots too.
REACHABLE = """(part) => {
  const shown = [...document.querySelectorAll(part)].find((each) => each.checkVisibility());
  const scope = document.querySelector("dialog[open]") ?? shown ?? document;
  const controls = "button, select, summary, input:not([type=file]), [role=slider], [data-interactive]";
  const roots = [scope, ...[...scope.querySelectorAll("[data-root] > div")].map((host) => host.shadowRoot)];
  const usable = (each) => each.checkVisibility() && !each.disabled && !each.closest("[disabled], [inert]");
  const found = roots.flatMap((root) => [...root?.querySelectorAll(controls) ?? []]).filter(usable);
  // A matrix has hundreds of buttons, which would crowd out all the rest.
  return window.reachable = found.filter((element, index) => !element.closest(".matrix") || index % 37 == 0);
}"""

SCREEN = """async () => {
  await playground.state();
  const state = await playground.state(), controls = {};
  for (const { el, model } of Bokeh.index) {
    if (el.checkVisibility()) controls[model.name] = model.value ?? model.active ?? model.label;
  }
  const text = [...document.querySelectorAll("header, main > :not(.lesson)")]
    .map((part) => part.innerText).join(" ");
  return { state, controls, text, step: document.querySelector("[data-slot=step-count]").textContent };
}"""


def act(page: Page, rng: random.Random, part: str = "body") -> str:
    """Use one control, in the part with this selector if it has any. Returns what was done."""
    counting = f"part => ({REACHABLE})(part).length"
    count = page.evaluate(counting, part) or page.evaluate(counting, "body")
    element = page.evaluate_handle(f"reachable[{rng.randrange(count)}]").as_element()
    assert element
    kind, name = element.evaluate(
        "e => [e.ariaRoleDescription ?? e.role ?? e.type ?? e.localName, e.ariaLabel ?? e.textContent]"
    )
    places, choice = [(rng.random(), rng.random()) for _ in range(4)], rng.randrange(10_000)
    # The page lives on meanwhile, so a control may have gone or been covered since it was listed.
    with suppress(Error):
        if AVOID.search(name):
            pass
        elif kind == "select-one":
            element.select_option(index=choice % element.evaluate("e => e.length"), timeout=2000)
        elif kind == "text":
            element.fill(TYPED[choice % len(TYPED)], timeout=2000)
            element.press("Enter", timeout=2000)
        elif kind == "plot" and choice % 5 == 0:
            element.press(KEYS[choice // 5 % len(KEYS)], timeout=2000)
        elif kind in ("slider", "plot"):
            element.hover(timeout=2000)
            box = element.evaluate("e => (e.closest('.noUi-base') ?? e).getBoundingClientRect().toJSON()")
            first, *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in places]
            if kind == "plot":  # a click, a drag or a stroke, from anywhere on the plot
                page.mouse.move(*first)
            page.mouse.down()
            for place in rest[: 1 if kind == "slider" else choice % 4]:
                page.mouse.move(*place, steps=3)
            page.mouse.up()
        else:
            element.click(timeout=2000)
    element.dispose()
    if choice % 4 == 0 and page.locator("dialog[open]").count():
        page.keyboard.press("Escape")
    return f"{kind} {name[:40]!r}"


def faults(page: Page) -> list[str]:
    """NaN on screen, or a control that disagrees with the state."""
    screen = page.evaluate(SCREEN)
    state, controls = screen["state"], screen["controls"]
    found = [
        f"{word} on screen" for word in re.findall(r"\b(?:NaN|nan|inf|Infinity|undefined)\b", screen["text"])
    ]
    settings: dict[str, Any] = state["settings"] | {"depth": len(state["settings"]["hidden"])}
    settings |= {"width": max(settings["hidden"])} if settings["hidden"] else {}
    settings["standardize"] = settings["standardize"] is True  # "target" leaves the box unticked
    for key in ("dataset", "optimizer", "init", "keep", "threshold", "test-points", "standardize"):
        if controls.get(key, settings[key]) != settings[key]:
            found.append(f"{key} shows {controls[key]}, but is {settings[key]}")
    for key, spec in SPECS.items():
        if (
            key in controls
            and settings.get(key) in spec.row.stops
            and spec.row.stops[controls[key]] != settings[key]
        ):
            found.append(f"{key} shows {spec.row.stops[controls[key]]}, but is {settings[key]}")
    if state["playing"] and controls.get("play") == "Play":
        found.append("the button says Play while playing")
    if controls.get("play") == "Play" and screen["step"] != f"{state['step']:,}":
        found.append(f"the counter shows {screen['step']} at step {state['step']}")
    return found


def lasting_faults(page: Page) -> list[str]:
    """Training goes on between reading the state and reading the screen, so a fault must show twice."""
    first = faults(page)
    return first and [fault for fault in faults(page) if fault in first]
