"""Markup from Python is merged into what is on the page."""

import random
from urllib.parse import quote

from nn_playground.site.downloads import fetch_npm
from nn_playground.site.paths import STATIC
from nn_playground.site.scripts import bundle

WRITE = """async ([script, versions]) => {
  const { applySlots } = await import(script), slot = document.querySelector("[data-slot=matrices]");
  return versions.map((markup) => {
    const first = slot.firstChild, expected = Object.assign(slot.cloneNode(), { innerHTML: markup });
    applySlots([["matrices", "html", markup]]);
    const kept = first === slot.firstChild || first?.nodeName !== slot.firstChild?.nodeName;
    return kept && slot.isEqualNode(expected);
  });
}"""


def markup(rng, depth=3):
    def node():
        if not depth or rng.random() < 0.3:
            return rng.choice(["1", "2", "&lt;"])
        name = rng.choice(["b", "span"])
        attributes = rng.choice(["", ' title=""', ' title="a"', ' title="b" hidden'])
        return f"<{name}{attributes}>{markup(rng, depth - 1)}</{name}>"

    return "".join(node() for _ in range(rng.randrange(4)))


def test_any_markup_becomes_any_other_and_keeps_the_nodes_that_stay(visit):
    rng, script = random.Random(1), bundle(STATIC / "js/dom/slots.js", fetch_npm())
    versions = [markup(rng) for _ in range(300)]
    assert visit().page.evaluate(WRITE, [f"data:text/javascript,{quote(script)}", versions]) == [True] * 300
