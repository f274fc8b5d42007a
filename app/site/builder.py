"""Put the site together, in memory, so that a failure cannot touch the one on disk."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from . import shell
from .archives import Files, read_folder, zip_file
from .assets import Assets
from .course import BUILT_IN, course_archive, course_tables, read_course
from .downloads import fetch_npm, fetch_wheels
from .errors import BuildError
from .images import image_archives
from .libraries import EXTRAS
from .licensing import licence_text, own_licence
from .offline import offline_files
from .paths import ENGINE, STATIC, VIEW_FOLDERS
from .publish import check_target, publish
from .runtime import build_runtime
from .sandbox_files import sandbox_files
from .scripts import bundle
from .typesetter import formula_styles, typesetter_script
from .vendor import third_party_assets

ENTRY_POINTS = ["js/boot/page.js", "js/worker/main.js", "js/code/editor.js", "js/scorm/launch.js"]
AS_THEY_ARE = ["js/boot/early.js", "icon.png"]


def render_page(assets: Assets, manifest: dict[str, object], npm: Path) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([STATIC, *VIEW_FOLDERS]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals["asset"] = assets.url  # A global, so that imported macros can call it too.
    try:
        page = templates.get_template("index.html")
        return page.render(**shell.context(), manifest=manifest, formula_styles=formula_styles(npm)).encode()
    except jinja2.TemplateSyntaxError as error:
        raise BuildError(f"{error.filename}, line {error.lineno}: {error.message}") from error
    except jinja2.TemplateError as error:
        raise BuildError(f"The page could not be rendered: {error!r}") from error


def assemble(lesson_folders: Sequence[Path]) -> Files:
    lessons = course_archive(read_course(lesson_folders))  # First: it is quick, and the likeliest to fail.
    tables = course_tables(lesson_folders)
    npm, wheels = fetch_npm(), fetch_wheels()
    runtime = build_runtime(npm, wheels)
    images = image_archives()
    archives = runtime.downloads | {"lessons": lessons} | images
    # Not .zst, which some servers would label so that the browser unpacks it before the worker can.
    offered = {f"{name}.bin": content for name, content in archives.items()}
    offered |= {name: bundle(STATIC / name, npm) for name in ENTRY_POINTS}
    offered |= third_party_assets(npm, wheels) | runtime.first_screen
    offered |= {name: (STATIC / name).read_bytes() for name in AS_THEY_ARE}
    offered["nnlib.zip"] = zip_file(read_folder(ENGINE, "nnlib/") | {"nnlib/LICENSE": own_licence().encode()})
    offered |= (for_sandbox := sandbox_files(npm))
    offered["typesetter.js"] = typesetter_script(npm)
    assets = Assets(offered)
    files = {
        name: {"url": assets.url(f"{name}.bin"), "size": len(offered[f"{name}.bin"])}
        for name in (*archives, "zstd")
    }
    extras = {name: files.pop(name) for name in (*EXTRAS, "lessons", "digits")}
    on_demand = {name: files.pop(name) for name in images}
    scripts = {name: assets.url(f"pyodide-{name}.js") for name in ("loader", "glue")}
    sandbox = {
        name: {"url": assets.url(name), "size": len(offered[name])}
        for name in (*for_sandbox, "pyodide-loader.js", "pyodide-glue.js")
    }
    manifest = {
        "files": files,
        "extras": extras,
        "images": on_demand,
        "scripts": scripts,
        "typesetter": assets.url("typesetter.js"),
        "sandbox": sandbox,
        "lock": runtime.lock,
        "launcher": assets.url("js/scorm/launch.js"),  # These two are for making a SCORM package.
        "tables": sorted(tables),
    }
    page = render_page(assets, manifest, npm)
    service_worker = bundle(STATIC / "js/offline/service-worker.js", npm, "--format=iife")
    # The offline copy gets a set of images only when it is chosen.
    kept = assets.files.keys() - {file["url"] for file in on_demand.values()}
    return {
        **assets.files,
        **tables,
        **offline_files(service_worker, page, kept, assets.url("icon.png")),
        "licences.txt": licence_text(npm, wheels).encode(),
        "index.html": page,
    }


def build(target: Path, lesson_folders: Sequence[Path] = (BUILT_IN,)) -> None:
    """Write the site to the folder `target`."""
    check_target(target)
    publish(assemble(lesson_folders), target)
