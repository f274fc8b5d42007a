"""Regenerate what the docs take from the real page: the settings table, the pictures and the animation.

.venv/bin/python -m docs.make
"""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.harness import playground
from nn_playground.settings.schema import DECLARATIONS, DEFAULTS, PLACE_KEYS

DOCS = Path(__file__).parent
TABLE_MARK = "<!-- The rest is written by docs/make.py. -->\n"

BY_HAND = (
    "dataset=xor-gate&hidden=2&optimizer=sgd&batch=full&weights=2-2-1:0.5,1,-0.5,1.5,0.5,-0.5,0.8,-1,-0.5"
)

TYPED = [
    "def linear_backward(grad, x, weights):",
    "\n    of_x = grad @ weights",
    "\n    of_weights = grad.T @ x",
    "\n    of_biases = grad.sum(axis=0)",
    "\n    return of_x, of_weights, of_biases",
]

# name: (link, window size, steps to train, keys to press on the prediction plot)
PICTURES = {
    "playground": ("noise=0.08&lr=0.1&seed=3", (1366, 650), 160, []),
    "by-hand": (f"{BY_HAND}&phase=backward", (1366, 650), 0, ["Enter"] * 3),
    "compare": (
        "dataset=spirals&hidden=8,8,8&lr=0.01&compare=1&versus=hidden:44&tab=compare&theme=dark",
        (1440, 900),
        1500,
        [],
    ),
    "compact": ("layout=compact&noise=0.08&lr=0.1&seed=3", (720, 450), 160, []),
}


# What the table of keys says beyond the help beside each control.
NOTES = {
    "dataset": "`table` works only in a tab that has a table loaded.",
    "classes": "It applies to blobs, spirals and drawn points.",
    "noise": "For regression, it is the target that is shifted.",
    "points": "Any validation points are among them.",
    "standardize": "`target` does so for the target alone.",
    "weights": "A norm’s or a gate’s parameters follow after the last layer.",
    "loss": "`auto` is cross-entropy.",
    "l1": "It acts on a norm’s and a gate’s parameters too.",
    "l2": "It acts on a norm’s and a gate’s parameters too.",
    "split": "Generated data have at most 2,000 test points.",
    "speed": "`max` trains as many as there is time for.",
    "sweep-values": "It takes up to 14. A value that is itself a list has + between its parts.",
}


def effect_of(key: str) -> str:
    declared = DECLARATIONS[key]
    if key == "versus":
        return "acts as the keys inside it do"
    if key in PLACE_KEYS:
        return "opens a lesson’s own run"
    return (
        f"{declared.effect.value}, unless `keep` is on" if declared.keeps_weights else declared.effect.value
    )


def settings_table() -> str:
    rows = ["| Key | Default | Values | A change | Meaning |", "|---|---|---|---|---|"]
    for key, declared in DECLARATIONS.items():
        default = f"`{DEFAULTS.text(key)}`" if DEFAULTS.text(key) else "none"
        meaning = " ".join(filter(None, [declared.help, NOTES.get(key)]))
        cells = [f"`{key}`", default, declared.type.describe(), effect_of(key), meaning]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n" + "\n".join(rows) + "\n"


def screenshot(page: Page) -> Image.Image:
    page.evaluate("playground.state()")
    page.wait_for_timeout(250)  # The maps sharpen after a rest.
    return Image.open(BytesIO(page.screenshot())).convert("RGB")


def animation(page: Page) -> Iterator[tuple[Image.Image, int]]:
    """Each frame, with its milliseconds: a function is typed and checked, and then it trains the network."""
    page.locator(".cm-content:visible").click()
    yield screenshot(page), 900
    page.keyboard.press("ControlOrMeta+a")
    for part in TYPED:
        page.keyboard.insert_text(part)
        yield screenshot(page), 450
    page.get_by_role("button", name="Check", exact=True).click()
    page.locator(":text('is right'):visible").first.wait_for()
    yield screenshot(page), 1500
    for steps in [4] * 6 + [12] * 8 + [40] * 10:
        page.evaluate("steps => playground.step(steps)", steps)
        yield screenshot(page), 130
    yield screenshot(page), 2000


def main() -> None:
    reference = DOCS / "links.md"
    reference.write_text(
        reference.read_text("utf-8").partition(TABLE_MARK)[0] + TABLE_MARK + settings_table(), "utf-8"
    )
    with playground() as (browser, url):

        def opened(link: str, width: int, height: int) -> Page:
            page = browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce")
            page.goto(f"{url}#{link}")
            page.evaluate("playground.ready")
            return page

        for name, (link, size, steps, keys) in PICTURES.items():
            with opened(link, *size) as page:
                if steps:
                    page.evaluate("steps => playground.step(steps)", steps)
                for key in keys:
                    page.locator("[data-slot=prediction]").press(key)
                page.evaluate("document.activeElement.blur()")
                page.wait_for_timeout(1500)
                page.screenshot(path=DOCS / "pictures" / f"{name}.png")
        with opened("lesson=write-backward&lesson-step=2", 1280, 620) as page:
            (first, *rest), durations = zip(*animation(page), strict=True)
        # One palette for all frames, so that only what moves is stored again.
        palette = rest[-1].quantize(255)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in (first, *rest))
        first.save(
            DOCS / "pictures/learning.gif", save_all=True, append_images=rest, duration=durations, loop=0
        )


if __name__ == "__main__":
    main()
