"""The `nn-playground` command."""

import argparse
import contextlib
import logging
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any

from . import grading, scorm
from .builder import build
from .course import BUILT_IN
from .errors import BuildError, in_words
from .server import HOST, open_server


def port_number(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="nn-playground", description="Neural Network Playground")
    commands = parser.add_subparsers(dest="command", required=True)
    building = commands.add_parser("build", help="write the site, for any static file host")
    building.add_argument("folder", type=Path, help="a new or empty folder, or an earlier build")
    serving = commands.add_parser("serve", help="build the site and open it in a browser")
    serving.add_argument("folder", type=Path, nargs="?", help="where to build (default: a temporary folder)")
    serving.add_argument("--port", type=port_number, default=8000, help="the first port to try (8000)")
    serving.add_argument("--no-browser", action="store_true", help="only print the address")
    paths: dict[str, Any] = {"type": Path, "action": "append", "default": []}
    packing = commands.add_parser("scorm", help="write a SCORM 1.2 package for a course system")
    scorm.add_arguments(packing)
    for command in (building, serving, packing):
        about = "add the lessons in this folder; each replaces a built-in one of the same name"
        command.add_argument("--lessons", **paths, metavar="FOLDER", help=about)
        command.add_argument("--no-built-in-lessons", action="store_true", help="offer only those")
    grading.add_arguments(commands.add_parser("grade", help="grade a zip or a folder of hand-in files"))
    options = parser.parse_args()
    if options.command != "grade" and options.no_built_in_lessons and not options.lessons:
        parser.error("--no-built-in-lessons goes with --lessons. To offer none, put hide=lessons in the link")
    return options


def serve(site: Path, port: int, open_browser: bool) -> None:
    with open_server(site, port) as server:
        address = f"http://{HOST}:{server.server_port}/"
        print(f"The playground is at {address} (Ctrl+C stops it)", flush=True)
        if open_browser:  # Some browsers keep the call waiting until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


def main() -> None:
    options = parse_arguments()
    if options.command == "grade":
        try:
            return grading.grade(
                grading.Request(*(getattr(options, each) for each in grading.Request._fields))
            )
        except (BuildError, OSError) as error:
            sys.exit(f"Nothing was graded. {in_words(error)}")
    logging.basicConfig(level=logging.INFO, format="%(message)s ...", stream=sys.stdout)
    folders = options.lessons if options.no_built_in_lessons else [BUILT_IN, *options.lessons]
    if options.command == "scorm":
        try:
            return scorm.write_package(options.file, folders, options.one, options.students_copy)
        except (BuildError, OSError) as error:
            sys.exit(f"No package was made. {in_words(error)}")
        except KeyboardInterrupt:
            sys.exit("The build was interrupted.")
    with contextlib.suppress(KeyboardInterrupt), tempfile.TemporaryDirectory() as scratch:
        site = options.folder or Path(scratch)
        try:
            build(site, folders)
        except (BuildError, OSError) as error:
            sys.exit(f"The build failed. {in_words(error)}")
        except KeyboardInterrupt:
            sys.exit("The build was interrupted.")
        if options.command == "serve":
            serve(site, options.port, not options.no_browser)
        else:
            print(f"The site is in {site}")
