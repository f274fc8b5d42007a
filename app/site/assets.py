"""Give files names that carry their content hash, so that no cache can ever mix two versions."""

import hashlib
from pathlib import PurePosixPath

from .archives import Files
from .errors import BuildError

FOLDER = "assets"


class Assets:
    """The files on offer, by name. Only those whose address is asked for end up in `files`."""

    def __init__(self, offered: Files) -> None:
        self.files: Files = {}
        self._offered = offered

    def url(self, name: str) -> str:
        """Add a file to the site, and return its address from the page."""
        if name not in self._offered:
            raise BuildError(f"The page needs {name}, which is missing.")
        content, path = self._offered[name], PurePosixPath(name)
        url = f"{FOLDER}/{path.stem}.{hashlib.sha256(content).hexdigest()[:12]}{path.suffix}"
        self.files[url] = content
        return url
