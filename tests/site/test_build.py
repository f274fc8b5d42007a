import gzip
import hashlib
import re
import shutil
import socket
import subprocess
import sys
from urllib.request import urlopen

import pytest

from benchmarks.harness import serve
from nn_playground.data.mnist import ARCHIVES
from nn_playground.site.archives import read_folder
from nn_playground.site.downloads import WHEEL_PINS
from nn_playground.site.libraries import EXTRAS
from nn_playground.site.runtime import browser_sources, imports_by_archive


def test_every_file_is_named_after_its_content(site):
    files = read_folder(site)
    for name in ("index.html", "licences.txt", "manifest.webmanifest", "service-worker.js"):
        assert files.pop(name)
    assert len(files) > 10
    for name, content in files.items():
        assert f".{hashlib.sha256(content).hexdigest()[:12]}." in name


def test_the_licences_cover_what_is_shipped(site):
    text = (site / "licences.txt").read_text(encoding="utf-8")
    wheels = [" ".join(pin) for pin in re.findall(r"^(\w+)==(\S+)", WHEEL_PINS.read_text(), re.MULTILINE)]
    others = [
        "Neural Network Playground contributors",
        "Mozilla Public License Version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "SIL OPEN FONT LICENSE",
        "lapack_lite",
        "Jake Archibald",
        "Patrick Steele-Idem",
        *["Rich Felker", "Emscripten authors", "Stefan Krah", "Léon Gersen", "Wenzel Jakob", "Johann Tuffe"],
        "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION",
    ]
    assert len(wheels) > 5
    assert [part for part in wheels + others if part not in text] == []


def test_the_builder_is_not_shipped():
    shipped = browser_sources()
    assert "nn_playground/ui/shell/bridge.py" in shipped
    assert not [name for name in shipped if "/site/" in name]


def test_the_download_fits_its_budget(site):
    later = (
        "licences",
        "assets/noto",
        "assets/nnlib",
        *(f"assets/{extra}." for extra in (*EXTRAS, "lessons", *ARCHIVES)),
    )
    first_visit = [content for name, content in read_folder(site).items() if not name.startswith(later)]
    assert sum(len(gzip.compress(content, 6)) for content in first_visit) <= 9e6


@pytest.mark.full
def test_a_rebuild_needs_no_network_and_renames_only_what_changed(site, package, build, tmp_path):
    assert build(tmp_path / "before").returncode == 0
    with (package / "__init__.py").open("a") as source:
        source.write("\nEDITED = True\n")
    with serve(tmp_path / "nothing") as empty_registry:
        result = build(tmp_path / "after", PIP_NO_INDEX="1", NPM_CONFIG_REGISTRY=empty_registry)
    assert result.returncode == 0, result.stderr
    assert "first time only" not in result.stdout
    changed = read_folder(tmp_path / "after/assets").keys() - read_folder(tmp_path / "before/assets").keys()
    assert {name.split(".")[0] for name in changed} - {"first-screen"} == {"app"}


@pytest.mark.parametrize(
    ("file", "content", "reasons"),
    [
        ("nn_playground/ui/later.py", "import scipy", ["later.py", "No module named 'scipy'"]),
        ("static/index.html", "\n{% if %}", ["index.html, line 2"]),
    ],
)
@pytest.mark.full
def test_a_failed_build_says_why_and_leaves_the_site(site, checkout, build, tmp_path, file, content, reasons):
    target = shutil.copytree(site, tmp_path / "site")
    (checkout / file).write_text(content)
    result = build(target)
    assert result.returncode == 1
    assert all(reason in result.stderr for reason in ["The build failed", *reasons]), result.stderr
    assert read_folder(target) == read_folder(site)


@pytest.mark.full
def test_serve_prints_an_address_that_works_even_if_its_port_is_busy(site, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        command = [sys.executable, "-m", "nn_playground.site", "serve", tmp_path, "--no-browser"]
        with subprocess.Popen([*command, "--port", port], stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
                with urlopen(address) as page:
                    assert page.read() == (tmp_path / "index.html").read_bytes()
            finally:
                server.terminate()
    assert address.startswith("http://127.0.0.1:") and f":{port}/" not in address


def test_nothing_that_the_start_imports_brings_in_a_library_that_is_fetched_later():
    start = [name for name in imports_by_archive(browser_sources())["start"] if name.startswith("nn")]
    script = f"import sys; [__import__(name) for name in {start}]; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"python_calamine", "chardet", "segno", "nn_playground.code.checker"}.isdisjoint(loaded)
