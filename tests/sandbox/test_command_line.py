"""The real sandbox in Deno."""

import json
import time

import numpy as np
import pytest

from nn_playground.jobs import finish
from nn_playground.sandbox.interpreter import Call, Source
from nn_playground.site import sandbox
from tests.sandbox.trials import BAD_CODE, listener, python_probe, script_probe


@pytest.fixture(scope="module")
def box():
    with sandbox.deno_sandbox() as opened:
        yield opened


def run(box, text, *calls):
    with box.fresh() as python:
        return finish(python.run([Source(text)], calls))


@pytest.mark.full
def test_nothing_passes_from_one_interpreter_to_the_next(box):
    marks = "__import__('_pyodide_core').to_js([]).constructor"
    assert not run(box, f"np.median = None\n{marks}.mark = 1").failure
    report = run(box, f"def f(x): return np.median(x), hasattr({marks}, 'mark')", Call("f", [np.arange(4)]))
    assert report.results[0].value == (1.5, False)


@pytest.mark.full
def test_bad_code_costs_only_a_message(box, tmp_path):
    for source, words in BAD_CODE.items():
        with box.fresh() as python:
            finish(python.run([]))
            began = time.monotonic()
            assert words in finish(python.run([Source(source)])).failure.text
            assert time.monotonic() - began < 5
            assert not finish(python.run([Source("x = 1")])).failure
    with listener(tmp_path) as (url, heard):
        assert "reached []" in run(box, python_probe(url)).failure.text
    assert heard == []


@pytest.mark.full
def test_stop_ends_the_code_at_once(box):
    with box.fresh() as python:
        job = python.run([Source("while True: pass")], seconds=100)
        box.stop()
        assert finish(job).failure.kind == "stopped"


def test_a_script_in_the_process_reaches_nothing(tmp_path):
    (secret := tmp_path / "secret.json").write_text("1")
    # Deno loads a module that its main script names literally, and a student's code is never that script.
    more = f"""
      read: () => Deno.readTextFile({json.dumps(str(secret))}),
      module: () => import(String("{secret.as_uri()}"), {{ with: {{ type: "json" }} }}),
      nested: () => import(String('data:text/javascript,import "{secret.as_uri()}" with {{ type: "json" }}')),
      write: () => Deno.writeTextFile("written", ""),
      environment: () => Deno.env.toObject(),
      program: () => new Deno.Command(Deno.execPath(), {{ args: ["--version"] }}).output(),
      eval: () => eval("1"),
      nothing: () => 0,
    """
    answer = """const text = new TextEncoder().encode(await reached);
      await Deno.stdout.write(new Uint8Array([text.length, 0, 0, 0, ...text]));"""
    with listener(tmp_path) as (url, heard):
        (script := tmp_path / "probe.js").write_text(script_probe(url, more) + answer)
        process = sandbox._Process(script, "run", [])
        try:
            assert process.started() == b'reached ["nothing"]'
        finally:
            process.close()
    assert heard == [] and {path.name for path in tmp_path.iterdir()} == {"secret.json", "probe.js"}
