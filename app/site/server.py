"""A file server for looking at the site on this machine."""

import os
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from .assets import FOLDER

HOST = "127.0.0.1"


class SiteHandler(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, where scripts are often listed as plain text.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".txt": "text/plain; charset=utf-8",
        ".webmanifest": "application/manifest+json",
    }

    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        hashed = code == 200 and self.path.startswith(f"/{FOLDER}/")
        self.send_header("Cache-Control", "max-age=31536000, immutable" if hashed else "no-store")

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the address on screen, not a line for each request."""


class SiteServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # There it would mean sharing a port that is in use.
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A tab closed in mid-download is no error.
            super().handle_error(request, client_address)


def open_server(site: Path, port: int) -> SiteServer:
    """Listen on `port`, or on any free port if that one cannot be had."""
    handler = partial(SiteHandler, directory=site)
    try:
        return SiteServer((HOST, port), handler)
    except OSError:
        return SiteServer((HOST, 0), handler)
