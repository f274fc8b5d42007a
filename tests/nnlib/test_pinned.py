import json
from pathlib import Path

import pytest

from tests.nnlib.pinned import arithmetic, runs

PINNED = json.loads(Path(__file__).with_name("pinned-0.1.0.json").read_text(encoding="utf-8"))


def test_a_plain_network_gives_the_numbers_of_the_first_release():
    """Bit for bit where the machine rounds as the one that pinned them did, and closely anywhere."""
    found = dict(runs())
    for name, pinned in PINNED["runs"].items():
        assert found[name]["size"] == pytest.approx(pinned["size"], rel=1e-7), name
        if arithmetic() == PINNED["arithmetic"]:
            assert found[name] == pinned, name
