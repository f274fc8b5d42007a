import sys
from importlib import import_module

import pytest

from nn_playground.site import patches
from nn_playground.site.errors import BuildError


def test_a_lazy_package_imports_each_module_on_first_use(tmp_path, monkeypatch):
    package = tmp_path / "lazy_example"
    package.mkdir()
    source = "from . import whole\nfrom .part import (\n    A,\n    B as C,\n)\nOWN = 3\n"
    (package / "__init__.py").write_text(patches.make_lazy(source))
    (package / "whole.py").write_text("D = 4")
    (package / "part.py").write_text("A, B = 1, 2")
    monkeypatch.syspath_prepend(tmp_path)

    lazy = import_module("lazy_example")
    assert "lazy_example.part" not in sys.modules
    assert (lazy.A, lazy.C, lazy.OWN) == (1, 2, 3)
    assert "lazy_example.whole" not in sys.modules
    assert lazy.whole.D == 4 and not hasattr(lazy, "B")


def test_an_edit_that_no_longer_applies_stops_the_build():
    with pytest.raises(BuildError, match="no longer holds"):
        patches.apply({name: b"upgraded" for name, _, _ in patches.EDITS})
