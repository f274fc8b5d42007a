import json

import pytest

from nn_playground.refusal import Refusal
from nn_playground.settings.schema import DECLARATIONS, DEFAULTS, parse


@pytest.mark.parametrize("key", DECLARATIONS)
def test_each_default_is_valid_as_text_and_as_json(key):
    as_json = json.loads(json.dumps(DEFAULTS.json()))
    assert parse(key, DEFAULTS.text(key)) == parse(key, as_json[key]) == DEFAULTS[key]
    assert DECLARATIONS[key].label
    assert DECLARATIONS[key].help.endswith(".")


def test_a_change_makes_a_copy():
    changed = DEFAULTS.changed({"hidden": [4, 2], "test-points": False})
    assert (changed.hidden, changed.test_points) == ((4, 2), False)
    assert changed.differences(DEFAULTS) == ["hidden", "test-points"]


@pytest.mark.parametrize(
    "bad",
    [
        *({"hidden": [257]}, {"hidden": [1] * 9}, {"lr": -1}, {"points": 10**6}, {"inputs": ""}),
        *({"table": "x"}, {"versus": "dataset:xor"}, {"versus": "lr:fast"}, {"hide": "all"}),
    ],
    ids=str,
)
def test_one_bad_value_refuses_the_whole_change_and_is_named(bad):
    with pytest.raises(Refusal, match=next(iter(bad))):
        DEFAULTS.changed({"seed": 2, **bad})


def test_the_second_network_differs_only_where_asked_and_shares_the_initializer():
    settings = DEFAULTS.changed({"compare": 1, "versus": "activation:tanh; hidden:4,4"})
    first, second = settings.per_network()
    assert first is settings
    assert (second.hidden, second.activation, second.resolved_init) == ((4, 4), "tanh", "he")
    assert second.differences(first) == ["hidden", "activation", "init"]
    assert settings.changed({"versus": {"init": "zero"}}).second.init == "zero"
    assert len(settings.changed({"compare": 0}).per_network()) == 1
