"""Give files names that carry their content hash, so that no cache can ever mix two versions."""

import hashlib
import posixpath
import re
from pathlib import PurePosixPath

from .archives import Files
from .errors import BuildError

FOLDER = "assets"
# `from "./x.js"`, `import "./x.js"` or `import("./x.js")`. Comments match first, to be left alone.
IMPORT = re.compile(
    r"""^\s*(?://.*|/\*[\s\S]*?\*/)|/\*\*[\s\S]*?\*/"""
    r"""|(?P<lead>\b(?:from|import)\s*(?P<call>\(\s*)?["'])(?P<path>\.\.?/[^"']+)""",
    re.MULTILINE,
)


class Assets:
    """The files on offer, by name. Only those whose address is asked for end up in `files`."""

    def __init__(self, static: Files, ready_made: Files) -> None:
        self.files: Files = {}
        self._offered = static | ready_made
        self._modules = {name for name in static if name.endswith(".js")}
        self._urls: dict[str, str] = {}
        self._imports: dict[str, list[str]] = {}

    def url(self, name: str) -> str:
        """Add a file to the site, with the modules it imports, and return its address from the page."""
        return self._add(name, importers=())

    def preloads(self, module: str) -> list[str]:
        """The addresses of all that a module imports before it runs, directly or not."""
        self.url(module)
        found = (url for name in self._imports[module] for url in [self.url(name), *self.preloads(name)])
        return list(dict.fromkeys(found))

    def _add(self, name: str, importers: tuple[str, ...]) -> str:
        if name in importers:
            raise BuildError(f"Scripts import each other in a circle: {' -> '.join([*importers, name])}")
        if name not in self._offered:
            raise BuildError(f"{importers[-1] if importers else 'The page'} needs {name}, which is missing.")
        if name not in self._urls:
            content = self._link(name, importers) if name in self._modules else self._offered[name]
            path, digest = PurePosixPath(name), hashlib.sha256(content).hexdigest()[:12]
            self._urls[name] = f"{FOLDER}/{path.stem}.{digest}{path.suffix}"
            self.files[self._urls[name]] = content
        return self._urls[name]

    def _link(self, module: str, importers: tuple[str, ...]) -> bytes:
        """Point a module's imports at the hashed names, all of which share one folder."""
        self._imports[module] = []

        def relink(match: re.Match[str]) -> str:
            if not match["path"]:
                return match[0]
            name = posixpath.normpath(posixpath.join(posixpath.dirname(module), match["path"]))
            if not match["call"]:
                self._imports[module].append(name)
            return f"{match['lead']}./{posixpath.basename(self._add(name, (*importers, module)))}"

        return IMPORT.sub(relink, self._offered[module].decode()).encode()
