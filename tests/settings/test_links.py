from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nn_playground.refusal import Refusal
from nn_playground.settings.links import MAX_LINK, read_link, write_link
from nn_playground.settings.schema import DECLARATIONS, DEFAULTS
from nn_playground.settings.value_types import Choice, Flag, Number, Series, Shaped
from tests.bench import Bench
from tests.nnlib.cases import QUICK


def values_of(kind):
    if isinstance(kind, Choice):
        return st.sampled_from([name for name in kind.labels if name != "table"])
    if isinstance(kind, Number):
        numbers = (st.integers if kind.whole else st.floats)(kind.low, kind.high)
        return st.one_of(numbers, *map(st.just, kind.words))
    if isinstance(kind, Series):
        return st.lists(values_of(kind.item), min_size=kind.least, max_size=kind.most)
    return st.booleans()


VALID = {
    key: values_of(declared.type)
    for key, declared in DECLARATIONS.items()
    if isinstance(declared.type, Choice | Number | Series | Flag)
}


def test_the_documented_link():
    found, notices = read_link(
        "index.html#v=1&dataset=xor&hidden=4,2&activation=gelu&optimizer=sgd&lr=0.1&batch=full&init=he&seed=7"
    )
    assert notices == []
    expected = {"dataset": "xor", "hidden": (4, 2), "activation": "gelu", "init": "he", "optimizer": "sgd"}
    assert found.values(found.differences(DEFAULTS)) == expected | {"lr": 0.1, "batch": "full", "seed": 7}


@pytest.mark.parametrize(
    "link",
    ["hidden=4,2&lr=10", "#hidden=4%2C2&amp;LR=1e+1", "https://a.example/?lr=2#hidden=4,2&&lr=10"],
)
def test_links_survive_the_ways_in_which_they_get_pasted(link):
    assert read_link(link) == (DEFAULTS.changed({"hidden": "4,2", "lr": 10}), [])


@QUICK
@given(st.fixed_dictionaries(VALID))
def test_any_settings_survive_a_round_trip(values):
    original = DEFAULTS.changed(values)
    link = write_link(original)
    found, notices = read_link("#" + link.fragment)
    assert (notices, link.left_out) == ([], [])
    assert [key for key in found.differences(original) if original.applies(key)] == []


def test_hand_made_parts_survive_a_round_trip():
    original = DEFAULTS.changed(
        {"dataset": "drawn", "drawn": "g-_AB", "hidden": "", "weights": "2-1:0.1,-1e-30,1e22", "cut": "2-1:1"}
    ).changed({"compare": 1, "versus": "hidden:3,3;lr:0.5;weights:1-1:2,3"})
    assert read_link(write_link(original).fragment) == (original, [])


def test_a_written_link_does_not_depend_on_the_defaults():
    others = {"dataset": "xor", "hidden": "", "activation": "abs", "optimizer": "sgd", "init": "zero"}
    others |= dict.fromkeys(["lr", "batch", "l1", "l2", "seed", "scale", "classes"], 3)
    others |= {"points": 10, "split": 10, "noise": 1, "inputs": "product", "standardize": 0}
    assert read_link(write_link(DEFAULTS).fragment, base=DEFAULTS.changed(others)).settings == DEFAULTS


def test_unused_and_oversized_weights_are_not_written():
    stale = write_link(DEFAULTS.changed({"weights": "2-1:1,2,3"}))
    huge = DEFAULTS.with_values({"hidden": (64, 64), "weights": Shaped((2, 64, 64, 1), (0.123,) * 4417)})
    assert (stale.left_out, write_link(huge).left_out) == ([], ["weights"])
    assert "weights" not in dict(parse_qsl(stale.fragment)) | dict(parse_qsl(write_link(huge).fragment))


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ("lr=fast", "lr"),
        ("hidden=999", "hidden"),
        ("colour=red", "colour"),
        ("v=3", "version"),
        ("dataset=table", "table"),
    ],
)
def test_a_bad_value_costs_only_its_own_key(bad, named):
    found, (notice,) = read_link(f"#seed=5&{bad}&activation=tanh")
    assert found == DEFAULTS.changed({"seed": 5, "activation": "tanh"})
    assert named in notice


def test_an_oversized_link_is_refused():
    with pytest.raises(Refusal, match="limit"):
        read_link("#lesson=" + "a" * MAX_LINK)


@pytest.mark.parametrize("filler", ["1", "1,", "1-", "A", "lr:1;", "%", "<b>"])
def test_the_longest_values_get_a_short_notice(filler):
    for key in DECLARATIONS:
        start = "~" if key == "code" else ""  # Any other text is a program, if a wrong one.
        found, (notice,) = read_link(f"#{key}={start}" + (filler * MAX_LINK)[: MAX_LINK - 30] + "!")
        assert found == DEFAULTS
        assert len(notice) < 700


JUNK = st.text() | st.text("0123456789,.-:;e%&=#", max_size=12)
FIELDS = st.sampled_from(list(DECLARATIONS)).flatmap(
    lambda key: st.tuples(
        st.just(key), JUNK | VALID.get(key, JUNK).map(lambda v: str(v).strip("[]").replace("'", ""))
    )
)


@settings(QUICK, max_examples=300)
@given(st.lists(FIELDS, max_size=8))
def test_any_link_opens_a_working_experiment(fields):
    found, notices = read_link("#" + "&".join(f"{key}={value}" for key, value in fields))
    assert all(len(notice) < 700 for notice in notices)
    assert Bench(found).step == 0
    assert read_link(write_link(found).fragment).notices == []


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | JUNK,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["lr", "hidden", "a"]), inner)
    ),
    max_leaves=5,
)


@settings(QUICK, max_examples=300)
@given(st.sampled_from(list(DECLARATIONS)), JSON)
def test_any_json_value_is_accepted_or_refused_by_name(key, value):
    try:
        changed = DEFAULTS.changed({key: value})
    except Refusal as reason:
        assert str(reason).startswith(f"{key}: ")
    else:
        assert DEFAULTS.changed({key: changed.text(key)}) == changed
