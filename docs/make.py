"""Regenerate what the docs take from the product: the settings table, and pictures of the real page.

.venv/bin/python -m docs.make
"""

from pathlib import Path

from benchmarks.harness import playground
from nn_playground.settings.schema import DECLARATIONS, DEFAULTS

DOCS = Path(__file__).parent
TABLE_MARK = "<!-- The rest is written by docs/make.py. -->\n"

# name: (link, window size, steps to train, whether to select a dead unit)
PICTURES = {
    "playground": ("noise=0.08&lr=0.1&seed=3", (1440, 900), 160, True),
    "compare": (
        "dataset=spirals&hidden=8,8,8&lr=0.01&compare=1&versus=hidden:44&tab=compare&theme=dark",
        (1440, 900),
        1500,
        False,
    ),
    "compact": ("noise=0.08&lr=0.1&seed=3", (720, 450), 160, False),
}


def settings_table() -> str:
    rows = ["| Key | Default | Values | A change | Meaning |", "|---|---|---|---|---|"]
    for key, declared in DECLARATIONS.items():
        default = f"`{DEFAULTS.text(key)}`" if DEFAULTS.text(key) else "none"
        cells = [f"`{key}`", default, declared.type.describe(), declared.effect.value, declared.help]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n" + "\n".join(rows) + "\n"


def main() -> None:
    reference = DOCS / "links.md"
    reference.write_text(
        reference.read_text("utf-8").partition(TABLE_MARK)[0] + TABLE_MARK + settings_table(), "utf-8"
    )
    with playground() as (browser, url):
        for name, (link, (width, height), steps, select) in PICTURES.items():
            with browser.new_page(viewport={"width": width, "height": height}) as page:
                page.goto(f"{url}#{link}")
                page.evaluate("steps => playground.step(steps)", steps)
                if select:
                    layer, unit = page.evaluate("playground.state()")["dead"][0]
                    for key in ["ArrowDown", *["ArrowRight"] * layer, *["ArrowDown"] * unit]:
                        page.locator("[data-slot=network]").press(key)
                page.evaluate("document.activeElement.blur()")
                page.wait_for_timeout(1500)
                page.screenshot(path=DOCS / "pictures" / f"{name}.png")


if __name__ == "__main__":
    main()
