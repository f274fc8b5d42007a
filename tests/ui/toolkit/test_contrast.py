"""What must be seen without being text has WCAG's 3:1 against the card."""

import numpy as np
import pytest

from nn_playground.ui.toolkit.palette import Palette


def luminance(code):
    parts = np.array(list(bytes.fromhex(code[1:]))) / 255
    return np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("name", ["positive", "negative", "trouble", "test", "field"])
def test_a_mark_stands_out_from_the_card(name, dark):
    darker, lighter = sorted(luminance(Palette(dark)[each]) + 0.05 for each in (name, "card"))
    assert lighter / darker >= 3
