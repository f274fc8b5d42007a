"""Libraries, lessons and data that most visits never need, and that the page fetches on first use."""

from contextlib import suppress
from importlib import invalidate_caches
from importlib.util import find_spec

from ..data import digits
from ..jobs import Job
from ..refusal import Refusal
from .questions import Questions

# The name of each archive, and a module in it. The builder says what else they hold.
_PACKAGES = {"tables": "chardet", "qr": "segno", "reader": "markdown_it", "lessons": "lesson_data"}
_PACKAGES["code"] = "nn_playground.code.checker"


class Bundles:
    def __init__(self, questions: Questions) -> None:
        self._questions = questions

    def has(self, name: str) -> bool:
        return digits.FILE.exists() if name == "digits" else find_spec(_PACKAGES[name]) is not None

    def fetch(self, name: str) -> Job[None]:
        """It ends when the archive's packages can be imported."""
        if not self.has(name):
            failure = yield from self._questions.ask("fetch", name)
            invalidate_caches()
            if failure:
                raise Refusal(failure)

    def fetch_datasets(self, text: str) -> Job[None]:
        """Those that a text names: it cannot be read without them. If that fails, reading it says so."""
        if "digits" in text.lower():
            with suppress(Refusal):
                yield from self.fetch("digits")
