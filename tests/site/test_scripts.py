import pytest

from nn_playground.site.downloads import fetch_npm
from nn_playground.site.errors import BuildError
from nn_playground.site.scripts import bundle


def test_a_script_takes_in_its_own_modules_and_the_pinned_packages(tmp_path):
    (tmp_path / "late.js").write_text('export { get } from "idb-keyval";')
    (tmp_path / "page.js").write_text('import morphdom from "morphdom"; import("./late.js").then(morphdom);')
    script = bundle(tmp_path / "page.js", npm := fetch_npm()).decode()
    assert "onBeforeElUpdated" in script and "indexedDB.open" in script
    assert "import(" not in script and npm.name not in script


def test_a_missing_import_is_named(tmp_path):
    (tmp_path / "page.js").write_text('import "./gone.js";')
    with pytest.raises(BuildError, match=r"(?s)page\.js could not be bundled.*gone\.js"):
        bundle(tmp_path / "page.js", fetch_npm())
