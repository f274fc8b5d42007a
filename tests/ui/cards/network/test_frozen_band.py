"""The band over a frozen layer's weights."""

import re

from nn_playground.ui.cards.network.marks import word_boxes
from tests.driver import Driver


def test_it_keeps_clear_of_the_names_of_inputs_and_outputs():
    page = Driver("dataset=moons&inputs=x1,x2,sin-x1,sin-x2&hidden=2&frozen=1,2")
    page.reveal("network", size=(640, 260))
    page.settle()
    view = page.view("network")
    words = word_boxes(view._diagram, page.state.run.problem, 640, view.em)
    bands = re.findall(
        r'class="frozen" style="left:(\d+)px;top:\d+px;width:(\d+)px', page.html("network-shape")
    )
    assert len(bands) == 2 and max(word.width for word in words) > view._diagram.columns[0].size + 6
    for x, width in bands:
        assert all(abs(word.x - int(x)) >= (word.width + int(width)) / 2 + 2 for word in words)
