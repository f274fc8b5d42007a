"""What is declared in one place holds everywhere."""

import ast
import json
import re
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest

from nn_playground.files.json_reader import JsonValue
from nn_playground.files.run_file import read_run
from nn_playground.jobs import finish
from nn_playground.session.kept import migration
from nn_playground.session.kept.work_json import parse_work, read_work
from nn_playground.session.session import Request
from nn_playground.settings.declaration import Effect
from nn_playground.settings.links import read_link
from nn_playground.settings.schema import DECLARATIONS, DEFAULTS, PLACE_KEYS, TABLE_KEYS
from nn_playground.settings.value_types import Choice, Flag, Number
from nn_playground.site.paths import APP, STATIC
from nn_playground.training.selection import Selection
from nn_playground.ui.shell.page import VIEWS, Page
from tests.bench import Bench
from tests.driver import Driver, page_markup, slots
from tests.samples import flowers, table_settings, upload

FILES = Path(__file__).parents[1] / "files"
SET_UPS = ["hidden=2", "hidden=2&dataset=blobs", "hidden=2&dataset=houses", "hidden=2&compare=1"]
SET_UPS += [
    "hidden=2&dataset=drawn&drawn=gAgAAhAhAB",
    "hidden=2&dataset=curve&activation=custom&dropout=0.1&validation=20",
    "hidden=2&dataset=mnist&images=300",
]
OTHER = {
    "activations": "tanh",
    "frozen": "1",
    **{
        "drawn": "gAgAA",
        "hidden": "3",
        "weights": "2-2-1:1,2,3,4,5,6,7,8,9",
        "cut": "2-2-1:0",
        "inputs": "x1",
    },
    **{"versus": "lr:1", "slice": "2,3", "sweep-values": "relu", "hide": "lr", "lock": "lr"},
    **{"controls": "lr", "target": "x", "formula": "z", "slope": "1", "landscape-axes": "2,3"},
    "code": "x = 2",
}
DRAWN_IN_OTHER_TEMPLATES = {"address", "sweep_fits", "sweep_values"}
SOURCES = {path: path.read_text() for path in (APP / "ui").rglob("*.py")}
SCRIPTS = " ".join(path.read_text() for path in STATIC.rglob("*.js"))


def other_value(key):
    kind = DECLARATIONS[key].type
    if isinstance(kind, Choice):
        return next(name for name in kind.labels if name != DEFAULTS[key])
    if isinstance(kind, Number):
        return next(
            value
            for value in (0.25, 4, 20)
            if kind.low <= value <= kind.high and not (kind.whole and value % 1)
        )
    return not DEFAULTS[key] if isinstance(kind, Flag) else OTHER[key]


@pytest.mark.parametrize("key", [key for key in DECLARATIONS if key not in PLACE_KEYS + TABLE_KEYS])
def test_each_setting_restarts_the_run_or_not_as_declared(key):
    set_ups = [
        *(read_link(link).settings for link in (*SET_UPS, "compare=1&versus=code:x")),
        table_settings(flowers()),
    ]
    bench = Bench(next(each for each in set_ups if each.applies(key)))
    bench.advance(5)
    effect, before = DECLARATIONS[key].effect, bench.state.experiment
    assert bench.change(**{key: other_value(key)}) == (effect in (Effect.DATA, Effect.NETWORK))
    assert (bench.state.experiment is before) == (effect is Effect.DISPLAY)


def test_every_event_that_a_template_a_script_or_a_view_names_has_its_handler():
    named = re.findall(r'data-action="([\w:-]+)', page_markup()) + re.findall(
        r'send\(\s*"([\w:-]+)"', SCRIPTS
    )
    named += re.findall(rf'"((?:{"|".join(VIEWS)}):[a-z-]+)[" ]', " ".join([SCRIPTS, *SOURCES.values()]))
    page = Page()
    assert len(set(named)) > 40
    assert all(callable(page.handler(event)) for event in set(named))
    with pytest.raises(AttributeError):
        page.handler("sidebar:nothing")


def test_every_slot_that_a_view_names_is_in_a_template():
    named = re.findall(r'frame\.(?:text|html|show|attribute|aria)\(\s*"([\w-]+)"', " ".join(SOURCES.values()))
    assert len(named) > 100
    assert set(named) <= slots()


def test_the_page_has_a_function_for_every_request():
    assert [
        name for name in get_args(Request) if not re.search(rf"^ +{name}[:,(]", SCRIPTS, re.MULTILINE)
    ] == []


def test_no_memoised_method_can_reach_the_session():
    methods = [
        node
        for source in SOURCES.values()
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef) and "memoised" in map(ast.unparse, node.decorator_list)
    ]
    assert len(methods) > 30
    assert [node.name for node in methods if "session" in ast.unparse(node)] == []


def test_every_view_has_a_template_of_its_name_beside_it():
    files = {Path(import_module(f"nn_playground.ui.{module}").__file__) for module, _, _ in VIEWS.values()}
    assert {file.stem for file in files if not file.with_suffix(".html").exists()} == DRAWN_IN_OTHER_TEMPLATES
    names = [path.name for kind in ("*.html", "*.css") for path in (APP / "ui").rglob(kind)]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    "saved",
    [saved for n in (1, 2) for saved in json.loads((FILES / f"version-{n}.json").read_text())["links"]],
    ids=lambda saved: saved["link"][:24],
)
def test_a_released_link_gives_the_numbers_that_it_gave(saved):
    first = Driver(saved["link"])
    for driver in (first, Driver(first.call("link"))):
        driver.call("step", saved["step"])
        state = driver.call("state")
        assert [state["trainLoss"], state["testLoss"]] == pytest.approx(
            [saved["trainLoss"], saved["testLoss"]], rel=1e-9
        )
        assert state["notices"] == []


def test_a_run_file_of_version_2_goes_on_as_it_did():
    driver, expected = Driver(), json.loads((FILES / "version-2.json").read_text())["run after 10 more steps"]
    driver.send("files:run-file", *upload((FILES / "version-2.run.json").read_text(), "run.json"))
    driver.settle()
    driver.call("step", 10)
    state = driver.call("state")
    assert {key: state[key] for key in expected} == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("source", "column", "array"),
    [(None, 0, None), (2, 2, "weights"), (-1, 0, "biases"), (-3, 0, "shift"), (-6, 1, "gate weights")],
)
def test_a_selection_that_version_2_stored_names_the_same_parameter(source, column, array):
    stored = json.loads((FILES / "version-2.json").read_text())["storage"]["indexedDB"]["nn-playground-work"]
    record = json.loads(stored["work"]["work 1798861915404-ujp8usolhoj"]["text"])
    record["works"][0]["selection"] = [0, 0, 1, source, 2, None]
    [(text, _)] = migration._runs(JsonValue(record, "work"), {})
    assert read_work(parse_work(text), None).selection == Selection(0, 0, 1, column, array, 2)


def test_a_run_file_of_version_1_keeps_its_standardised_target():
    saved = finish(read_run((FILES / "version-1-unscaled.run.json").read_bytes()))
    assert (saved.settings.standardize, saved.altered, saved.experiment.step) == ("target", False, 10)
