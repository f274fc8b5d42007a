"""What the system refuses is said in words, and never as `[Errno 2]`."""

import errno
import os
import subprocess
import sys

import pytest

from nn_playground.site.errors import BuildError, in_words
from nn_playground.site.tools import run_tool
from tests.lessons.own import HOMEWORK


def test_every_error_of_the_system_is_a_sentence_with_the_path_and_no_number():
    for number in errno.errorcode:
        said = in_words(OSError(number, os.strerror(number), "week1/marks.csv"))
        assert said.startswith("week1/marks.csv: ") and said.endswith(".") and "Errno" not in said


def test_a_tools_complaint_loses_its_error_numbers(tmp_path):
    with pytest.raises(BuildError, match="No such file") as failure:
        run_tool([sys.executable, "-c", "open('gone')"], "It failed.", tmp_path)
    assert "Errno" not in str(failure.value)


@pytest.mark.full
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["grade", ".", "--lessons", "gone.md"], "gone.md: There is no such file or folder."),
        (["build", "site", "--lessons", "course"], "folder.md: It is a folder, and a file is needed."),
    ],
)
def test_the_command_line_names_the_file_and_what_is_wrong(tmp_path, arguments, expected):
    (tmp_path / "hw.md").write_text(HOMEWORK)
    (tmp_path / "course/folder.md").mkdir(parents=True)
    command = [sys.executable, "-m", "nn_playground.site", *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.strip().endswith(expected)
