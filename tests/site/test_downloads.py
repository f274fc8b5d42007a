"""pip and Deno against small registries on loopback, and the cache that keeps their results."""

import gzip
import hashlib
import io
import json
import os
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.harness import serve
from nn_playground.site.archives import tar
from nn_playground.site.cache import cached
from nn_playground.site.downloads import NPM_PINS, fetch_npm, fetch_wheels
from nn_playground.site.errors import BuildError
from nn_playground.site.tools import run_deno


@pytest.fixture
def cache(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("NNP_CACHE", str(tmp_path / "cache"))
        yield tmp_path / "cache"


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """The only wheel that pip can find."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n")
        archive.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    path = tmp_path / "tiny-1-py3-none-any.whl"
    path.write_bytes(packed.getvalue())
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    return path


def pin(wheel):
    pins = wheel.with_name("pins.txt")
    pins.write_text(f"tiny==1 --hash=sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}")
    return pins


def test_a_wheel_is_downloaded_once(cache, wheel):
    pins, content = pin(wheel), wheel.read_bytes()
    fetch_wheels(pins)
    wheel.unlink()
    assert (fetch_wheels(pins) / wheel.name).read_bytes() == content


def test_a_wheel_with_another_hash_is_refused(cache, wheel):
    pins = pin(wheel)
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("extra.py", "")
    with pytest.raises(BuildError, match="DO NOT MATCH THE HASHES"):
        fetch_wheels(pins)
    assert list(cache.iterdir()) == []


def test_an_npm_package_with_another_hash_is_refused(cache, tmp_path, monkeypatch):
    for package in json.loads(NPM_PINS.read_text())["npm"]:
        name, _, version = package.rpartition("@")
        tarball = tmp_path / name / "-" / f"{name.split('/')[-1]}-{version}.tgz"
        tarball.parent.mkdir(parents=True)
        tarball.write_bytes(gzip.compress(tar({"package/package.json": b"{}"})))
    with serve(tmp_path) as registry, pytest.raises(BuildError, match="checksum did not match"):
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", registry)
        fetch_npm()
    assert list(cache.iterdir()) == []


def test_deno_trusts_the_certificates_of_the_system(tmp_path, monkeypatch):
    monkeypatch.delenv("DENO_TLS_CA_STORE", raising=False)
    run_deno(["eval", "Deno.writeTextFileSync('seen', Deno.env.get('DENO_TLS_CA_STORE'))"], "", tmp_path)
    assert (tmp_path / "seen").read_text() == "system,mozilla"


def test_builds_that_race_for_an_entry_end_with_the_same_whole_one(cache):
    together = threading.Barrier(4)

    def make(folder):
        (folder / "first").write_text(str(threading.get_ident()))
        together.wait()
        (folder / "second").write_text(str(threading.get_ident()))

    with ThreadPoolExecutor(4) as pool:
        [entry] = set(pool.map(lambda _: cached("entry", [b"inputs"], make), range(4)))
    assert (entry / "first").read_text() == (entry / "second").read_text()
    assert list(cache.iterdir()) == [entry]
