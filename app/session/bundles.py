"""Libraries, lessons and data that most visits never need, and that the page fetches on first use."""

from collections.abc import Callable
from contextlib import suppress
from importlib import invalidate_caches
from importlib.util import find_spec

from ..data import digits
from ..jobs import WAIT, Job
from ..refusal import Refusal

# The name of each archive, and a package in it. The builder says what else they hold.
_PACKAGES = {"tables": "chardet", "qr": "segno", "reader": "markdown_it", "lessons": "lesson_data"}


class Bundles:
    def __init__(self, request: Callable[[str], None]) -> None:
        self._request = request
        self._under_way: set[str] = set()
        self.failures: dict[str, str] = {}  # why the last download of each failed

    def arrived(self, name: str, failure: str) -> None:
        self._under_way.discard(name)
        invalidate_caches()
        if failure:
            self.failures[name] = failure

    def has(self, name: str) -> bool:
        return digits.FILE.exists() if name == "digits" else find_spec(_PACKAGES[name]) is not None

    def fetch(self, name: str) -> Job[None]:
        """It ends when the archive's packages can be imported."""
        if name not in self._under_way and not self.has(name):
            self._under_way.add(name)
            self.failures.pop(name, None)
            self._request(name)
        while name in self._under_way:
            yield WAIT
        if name in self.failures and not self.has(name):
            raise Refusal(self.failures[name])

    def fetch_datasets(self, text: str) -> Job[None]:
        """Those that a text names: it cannot be read without them. If that fails, reading it says so."""
        if "digits" in text.lower():
            with suppress(Refusal):
                yield from self.fetch("digits")
