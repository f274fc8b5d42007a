"""Write a site to disk. No folder is ever deleted, and no file but those that an earlier build wrote."""

import re
from pathlib import Path

from .archives import Files
from .assets import FOLDER
from .course import TABLES
from .errors import BuildError
from .offline import SERVICE_WORKER

RECORD = ".nn-playground"  # Lists the files that the builder wrote, one a line.
HASHED = re.compile(rf"{FOLDER}/[^/\\]+\.[0-9a-f]{{12}}\.\w+")
SHIPPED = re.compile(rf"{TABLES}/\w[\w.-]*")


def check_target(target: Path) -> None:
    """Refuse a folder with someone else's content. Hidden files, such as .git, do not count."""
    if not target.exists() or (target / RECORD).is_file():
        return
    if not target.is_dir():
        raise BuildError(f"{target} is a file. Name a new or empty folder.")
    if any(not path.name.startswith(".") for path in target.iterdir()):
        raise BuildError(f"{target} holds files that are not a playground. Name a new or empty folder.")


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.unfinished")
    draft.write_bytes(content)
    draft.replace(path)


def publish(site: Files, target: Path) -> None:
    """Replace the site in `target` in such an order that it works whenever the writing stops."""
    check_target(target)
    target.mkdir(parents=True, exist_ok=True)
    record = target / RECORD
    previous = set(record.read_text(encoding="utf-8").splitlines()) if record.exists() else set()
    write_whole(record, "\n".join(sorted(previous | site.keys())).encode())

    for name in sorted(site, key=lambda name: (name == SERVICE_WORKER, name == "index.html")):
        (target / name).parent.mkdir(exist_ok=True)
        write_whole(target / name, site[name])

    for name in previous - site.keys():
        # The record is a file like any other: it may have been edited.
        if HASHED.fullmatch(name) or SHIPPED.fullmatch(name):
            (target / name).unlink(missing_ok=True)
    write_whole(record, "\n".join(sorted(site)).encode())
