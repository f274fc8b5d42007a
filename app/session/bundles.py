"""Libraries, lessons and data that most visits never need, and that the page fetches on first use."""

from collections.abc import Callable
from importlib import invalidate_caches
from importlib.util import find_spec

from ..data import digits, mnist
from ..jobs import Job, Result
from ..refusal import NotFetched, Refusal
from ..settings.datasets import IMAGE_SETS
from .notices import Notice, Until
from .questions import Questions

# The name of each archive, and a module in it. The builder says what else they hold.
_PACKAGES = {"tables": "chardet", "qr": "segno", "reader": "markdown_it", "lessons": "lesson_data"}
_PACKAGES["code"] = "nn_playground.code.checker"
_PACKAGES["marking"] = "nn_playground.session.marking"
_PACKAGES["scorm"] = "nn_playground.session.scorm"


class Bundles:
    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self._arriving: dict[str, str] = {}  # the progress of each set of images that a job waits for

    def has(self, name: str) -> bool:
        if name in _PACKAGES:
            return find_spec(_PACKAGES[name]) is not None
        return (digits.FILE if name == "digits" else mnist.locate(name)).exists()

    def fetch(self, name: str) -> Job[None]:
        """It ends when the archive's packages can be imported."""
        if not self.has(name):
            failure = yield from self._questions.ask("fetch", name)
            invalidate_caches()
            if failure:
                raise Refusal(failure)

    def fetch_data(self, name: str) -> Job[None]:
        label = IMAGE_SETS[mnist.ARCHIVES[name].dataset] if name in mnist.ARCHIVES else "Small digits"
        self._arriving[name] = f"Fetching {label}"
        try:
            yield from self.fetch(name)
        except Refusal as reason:
            raise Refusal(f"The dataset {label} could not be fetched. {reason}") from None
        finally:
            self._arriving.pop(name, None)

    def arriving(self, name: str, share: float, size: int) -> None:
        if name in self._arriving:
            start = self._arriving[name].partition(":")[0]
            self._arriving[name] = f"{start}: {share:.0%} of {size / 1e6:.1f} MB"

    @property
    def notice(self) -> Notice | None:
        return next(
            (Notice("fetching", f"{text}…", Until.DISMISSED) for text in self._arriving.values()), None
        )

    def with_data(self, attempt: Callable[[], Result]) -> Job[Result]:
        """Its result, once every dataset that it turns out to need has been fetched."""

        def job() -> Job[Result]:
            yield from ()
            return attempt()

        return self.job_with_data(job)

    def job_with_data(self, attempt: Callable[[], Job[Result]]) -> Job[Result]:
        """The same for a job, which begins again after each download."""
        while True:
            try:
                return (yield from attempt())
            except NotFetched as missing:
                name = missing.archive
            yield from self.fetch_data(name)
