"""Put the site together, in memory, so that a failure cannot touch the one on disk."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from . import shell
from .archives import Files, read_zip
from .assets import Assets
from .downloads import fetch_npm, fetch_wheels
from .errors import BuildError
from .lessons.course import BUILT_IN, course_archive, read_course
from .libraries import EXTRAS
from .licensing import licence_text
from .paths import STATIC
from .publish import check_target, publish
from .runtime import build_runtime
from .scripts import bundle

ENTRY_POINTS = ["js/boot/page.js", "js/worker/main.js"]
SCRIPTS = r"^(bokeh/server/static/js/bokeh(-widgets|-tables)?|panel/dist/panel)\.min\.js$"


def third_party_assets(npm: Path, wheels: Path) -> Files:
    scripts = {
        Path(name).name.replace(".min", ""): content
        for wheel in wheels.glob("*.whl")
        for name, content in read_zip(wheel, SCRIPTS).items()
    }
    maths = (npm / "noto-sans-math/files/noto-sans-math-latin-400-normal.woff2").read_bytes()
    return (
        scripts
        | {"noto-sans-math.woff2": maths}
        | {
            f"inter-{subset}.woff2": (npm / f"inter/files/inter-{subset}-wght-normal.woff2").read_bytes()
            for subset in ("latin", "greek")
        }
    )


def render_page(assets: Assets, manifest: dict[str, object]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(STATIC), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.globals["asset"] = assets.url  # A global, so that imported macros can call it too.
    try:
        page = templates.get_template("index.html")
        return page.render(**shell.context(), manifest=manifest, modules=[])
    except jinja2.TemplateSyntaxError as error:
        raise BuildError(f"{error.filename}, line {error.lineno}: {error.message}") from error
    except jinja2.TemplateError as error:
        raise BuildError(f"The page could not be rendered: {error!r}") from error


def assemble(lesson_folders: Sequence[Path]) -> Files:
    lessons = course_archive(read_course(lesson_folders))  # First: it is quick, and the likeliest to fail.
    npm, wheels = fetch_npm(), fetch_wheels()
    runtime = build_runtime(npm, wheels)
    archives = runtime.downloads | {"lessons": lessons}
    # Not .gz, which some servers would label so that the browser unpacks it before the worker can.
    downloads = {f"{name}.bin": content for name, content in archives.items()}
    scripts = {name: bundle(STATIC / name, npm) for name in ENTRY_POINTS}
    assets = Assets(scripts | third_party_assets(npm, wheels) | runtime.first_screen | downloads)
    files = {
        name: {"url": assets.url(f"{name}.bin"), "size": len(content)} for name, content in archives.items()
    }
    extras = {name: files.pop(name) for name in (*EXTRAS, "lessons")}
    page = render_page(assets, {"files": files, "extras": extras, "lock": runtime.lock})
    return assets.files | {"licences.txt": licence_text(npm, wheels).encode(), "index.html": page.encode()}


def build(target: Path, lesson_folders: Sequence[Path] = (BUILT_IN,)) -> None:
    """Write the site to the folder `target`."""
    check_target(target)
    publish(assemble(lesson_folders), target)
