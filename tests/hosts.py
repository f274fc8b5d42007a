"""File hosts that add headers or misbehave, for browser tests.

    with host(site, faults={"numpy.*": truncated}, headers={"Access-Control-Allow-Origin": "*"}) as url:
        ...

A fault is a function of the request handler and the file's content; it writes the whole answer.
"""

from fnmatch import fnmatch
from pathlib import Path

from benchmarks.harness import PlainHandler, serve


def host(folder, faults=None, headers=None):
    """Serve `folder`. `faults` maps patterns of file names to faults, and may be changed meanwhile."""

    class Handler(PlainHandler):
        def end_headers(self):
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            super().end_headers()

        def do_GET(self):
            path = Path(self.translate_path(self.path))
            for pattern, fault in (faults or {}).items():
                if path.is_file() and fnmatch(path.name, pattern):
                    return fault(self, path.read_bytes())
            return super().do_GET()

    return serve(folder, Handler)


def send(request, content, length=None, content_type="application/octet-stream"):
    request.send_response(200)
    request.send_header("Content-Type", content_type)
    request.send_header("Content-Length", len(content) if length is None else length)
    request.end_headers()
    request.wfile.write(content)


def missing(request, content):
    request.send_error(404)


def mistyped(request, content):
    send(request, content, content_type="text/plain")


def impatient(request, script):
    """The script's watchdogs tick fifty times as fast."""
    hurry = b"{const every = setInterval; self.setInterval = (work, time) => every(work, time / 50)}"
    send(request, hurry + script, content_type="text/javascript")


def truncated(request, content):
    """The file on the host is itself cut short, as after a failed upload."""
    send(request, content[: len(content) // 2])


def damaged(request, content):
    send(request, content[:-100] + bytes(100))


def dropped(request, content):
    """The connection closes half-way."""
    send(request, content[: len(content) // 2], len(content))


def stalled(request, content):
    """Half arrives, then nothing until the browser hangs up."""
    dropped(request, content)
    request.rfile.read(1)
