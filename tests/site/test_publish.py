from pathlib import Path

import pytest

from nn_playground.site.archives import read_folder
from nn_playground.site.errors import BuildError
from nn_playground.site.publish import RECORD, publish

OLD = {"index.html": b"old page", "assets/page.000000000000.js": b"old script"}
NEW = {"index.html": b"new page", "assets/page.111111111111.js": b"new script"}


def test_a_rebuild_removes_what_is_out_of_date(tmp_path):
    publish(OLD, tmp_path / "a/b")
    publish(NEW, tmp_path / "a/b")
    assert read_folder(tmp_path / "a/b") == NEW


def test_a_folder_with_other_content_is_refused(tmp_path):
    (tmp_path / "index.html").write_text("my course")
    with pytest.raises(BuildError, match="not a playground"):
        publish(NEW, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my course"]


def test_a_file_is_refused(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(BuildError, match="is a file"):
        publish(NEW, tmp_path / "notes")


def test_a_fresh_git_repository_is_welcome(tmp_path):
    (tmp_path / ".git").mkdir()
    publish(NEW, tmp_path)
    assert (tmp_path / ".git").is_dir() and read_folder(tmp_path) == NEW


def test_files_added_to_a_site_survive_a_rebuild(tmp_path):
    added = {"CNAME": b"mine", "assets/logo.222222222222.png": b"mine too"}
    publish(OLD, tmp_path)
    for name, content in added.items():
        (tmp_path / name).write_bytes(content)
    publish(NEW, tmp_path)
    assert read_folder(tmp_path) == NEW | added


def test_an_edited_record_cannot_cost_other_files(tmp_path):
    publish(OLD, tmp_path / "site")
    (tmp_path / "thesis.txt").write_text("mine")
    (tmp_path / "site" / RECORD).write_text("../thesis.txt\nassets/../../thesis.txt\nassets\n")
    publish(NEW, tmp_path / "site")
    assert (tmp_path / "thesis.txt").exists()


def test_a_full_disk_leaves_the_old_site_working(tmp_path, monkeypatch):
    publish(OLD, tmp_path)
    write_bytes = Path.write_bytes

    def fail_half_way(path, content):
        if content == b"new script":
            write_bytes(path, b"new")
            raise OSError("No space left on device")
        write_bytes(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(Path, "write_bytes", fail_half_way)
        publish(NEW, tmp_path)
    assert read_folder(tmp_path) == OLD
    publish(NEW, tmp_path)
    assert read_folder(tmp_path) == NEW
