"""Small tables and set-ups for the tests of loading and exporting."""

import random
from base64 import b64encode

from nn_playground.settings.links import read_link
from nn_playground.settings.schema import DEFAULTS
from tests.bench import Bench
from tests.data.tables.files import table_of

# Names that would do harm as markup, as Python or as a formula.
HOSTILE = ['<img src=x onerror="alert(1)">', "'''\"\"\"]; 1/0 #\\", "=HYPERLINK(1)"]


def flowers(rows=60, kinds=("low", "high", "côté"), names=("petal (cm)", "soil", "kind")):
    """A table with an identifier, a measurement, a category and a class, as tab-separated text."""
    rng = random.Random(1)
    lines = [["id", *names]]
    for row in range(rows):
        kind = row % len(kinds)
        lines.append(
            [row + 1, f"{rng.gauss(3 + 2 * kind, 0.5):.2f}", rng.choice(["clay", "sand"]), kinds[kind]]
        )
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)


def table_settings(text, target=None, **changes):
    return DEFAULTS.changed(changes).with_values({"dataset": "table", "table": table_of(text, target)})


def experiment_on(link):
    settings, notices = read_link(link)
    assert notices == []
    return Bench(settings)


def upload(content, name="flowers.tsv", key="1"):
    """A file as the page hands it to Python."""
    return [key, name, b64encode(content.encode() if isinstance(content, str) else content).decode()]


OPTIONS = [
    *("dropout=0.3", "norm=batch", "norm=layer", "residual=1", "gated=1", "loss=squared", "decay=60"),
    "activation=custom&formula=z*sin(z)",
    "dropout=0.3&norm=batch&residual=1&gated=1&loss=squared&decay=60&activation=custom&formula=z*tanh(z)",
]
