from posixpath import basename

import pytest

from nn_playground.site.assets import Assets
from nn_playground.site.errors import BuildError

MODULES = {
    "js/page.js": b'import {\n  a,\n} from "./parts/a.js";\nawait import("./late.js");',
    "js/parts/a.js": b"import '../b.js';",
    "js/b.js": b"export const b = 1;",
    "js/late.js": b"",
    "js/unused.js": b"",
}


def test_imports_follow_the_hashed_names():
    assets = Assets(MODULES, {})
    page = assets.files[assets.url("js/page.js")].decode()
    assert len(assets.files) == 4
    assert f'from "./{basename(assets.url("js/parts/a.js"))}"' in page
    assert f'import("./{basename(assets.url("js/late.js"))}")' in page


def test_only_static_imports_are_preloaded():
    assets = Assets(MODULES, {})
    assert assets.preloads("js/page.js") == [assets.url("js/parts/a.js"), assets.url("js/b.js")]


def test_a_change_renames_the_importers_and_nothing_else():
    before, after = Assets(MODULES, {}), Assets(MODULES | {"js/b.js": b"export const b = 2;"}, {})
    renamed = {name for name in MODULES if before.url(name) != after.url(name)}
    assert renamed == {"js/page.js", "js/parts/a.js", "js/b.js"}


def test_imports_in_comments_are_not_followed():
    source = b'// from "./x.js"\nconst f = (/** @type {import("./x.js").T} */ t) => t;'
    assets = Assets({"a.js": source}, {})
    assert assets.files[assets.url("a.js")] == source


@pytest.mark.parametrize(
    ("b", "message"),
    [(b'import "./page.js";', "circle: js/page.js -> "), (b'import "./c.js";', "js/b.js needs js/c.js")],
)
def test_bad_imports_are_named(b, message):
    with pytest.raises(BuildError, match=message):
        Assets(MODULES | {"js/b.js": b}, {}).url("js/page.js")
