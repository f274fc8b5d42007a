"""build.py, the test tiers, and the project installed outside its checkout."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from benchmarks.harness import serve
from nn_playground.site.archives import read_folder


def run(*command, cwd, **environment):
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)


def succeed(*command, cwd):
    result = run(*command, cwd=cwd)
    assert result.returncode == 0, result.stdout + result.stderr


def asset_stems(site):
    return sorted(name.split(".")[0] for name in read_folder(site))


def test_python_m_build_explains_itself_when_the_packaging_tool_is_absent(checkout):
    result = run(sys.executable, "-S", "-m", "build", cwd=checkout)
    assert result.returncode == 1 and "pip install build" in result.stderr
    assert not (checkout / ".venv").exists()


@pytest.mark.parametrize(
    ("arguments", "ci", "status", "summary"),
    [
        ([], "", 0, "1 passed, 1 skipped, 1 deselected"),
        ([], "true", 1, "counts as a failure"),
        (["--full"], "", 0, "3 passed, 1 skipped"),
        (["--full", "-m", "full"], "true", 0, "2 passed, 2 deselected"),
    ],
)
def test_tiers_and_skips(tmp_path, pytestconfig, arguments, ci, status, summary):
    (tmp_path / "full").mkdir()
    (tmp_path / "conftest.py").write_bytes((Path(__file__).parents[1] / "conftest.py").read_bytes())
    (tmp_path / "full/test_heavy.py").write_text("def test_in_folder(): pass")
    (tmp_path / "test_light.py").write_text(
        "import pytest\n"
        "def test_quick(): pass\n"
        "def test_skipped(): pytest.skip()\n"
        "@pytest.mark.full\n"
        "def test_marked(): pass\n"
    )
    root = str(pytestconfig.rootpath)
    result = run(sys.executable, "-m", "pytest", *arguments, cwd=tmp_path, CI=ci, PYTHONPATH=root)
    assert result.returncode == status and summary in result.stdout, result.stdout


@pytest.mark.full
def test_a_fresh_checkout_builds_with_one_command(site, checkout):
    succeed(sys.executable, "build.py", cwd=checkout)
    assert asset_stems(checkout / "site") == asset_stems(site)
    again = run(sys.executable, checkout / "build.py", cwd=checkout.parent, PIP_NO_INDEX="1")
    assert again.returncode == 0 and "Installing" not in again.stdout


@pytest.mark.full
def test_a_venv_whose_python_is_gone_is_made_again(checkout):
    (checkout / ".venv/bin").mkdir(parents=True)
    (checkout / ".venv/bin/pip").touch()
    (checkout / ".venv/bin/python").symlink_to(checkout / "removed")
    result = run(sys.executable, "build.py", cwd=checkout, PIP_NO_INDEX="1")  # So it stops at pip.
    assert "Traceback" not in result.stderr and "could not be installed" in result.stderr
    succeed(checkout / ".venv/bin/python", "-m", "pip", "--version", cwd=checkout)


def as_wheel(checkout):
    succeed(sys.executable, "-m", "build", cwd=checkout)  # By way of an sdist, which could lose a file.
    [wheel] = checkout.glob("dist/*.whl")
    return wheel


def as_git_url(checkout):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--message=Test"]):
        succeed("git", *command, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.full
@pytest.mark.parametrize("distribute", [as_wheel, as_git_url])
def test_installed_elsewhere_it_builds_a_site_that_starts(site, browser, checkout, tmp_path, distribute):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    succeed(programs / "pip", "install", distribute(checkout), cwd=tmp_path)
    checkout.rename(tmp_path / "gone")
    (tmp_path / "app.py").write_text("raise SystemExit('A student has an app.py too.')")

    succeed(programs / "nn-playground", "build", "out", cwd=tmp_path)
    assert asset_stems(tmp_path / "out") == asset_stems(site)
    with serve(tmp_path / "out") as url, browser.new_page() as page:
        page.goto(url)
        assert page.evaluate("playground.ready.then(() => playground.state())")["step"] == 0
