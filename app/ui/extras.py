"""Libraries that most visits never need, and that the page fetches on first use."""

from collections.abc import Callable, Generator
from importlib import invalidate_caches
from importlib.util import find_spec

from ..jobs import WAIT
from ..refusal import Refusal

# The name of each archive, and a package in it. The builder's EXTRAS says what else they hold.
_PACKAGES = {"tables": "chardet", "qr": "segno", "lessons": "lesson_data"}


class Extras:
    def __init__(self, request: Callable[[str], None]) -> None:
        self._request = request
        self._outcomes: dict[str, str] = {}  # why a download failed, or "" if it did not

    def arrived(self, name: str, failure: str) -> None:
        self._outcomes[name] = failure

    def fetch(self, name: str) -> Generator[object, None, None]:
        """A job that ends when the archive's packages can be imported."""
        if find_spec(_PACKAGES[name]):
            return
        self._outcomes.pop(name, None)
        self._request(name)
        while name not in self._outcomes:
            yield WAIT
        if self._outcomes[name]:
            raise Refusal(self._outcomes[name])
        invalidate_caches()
