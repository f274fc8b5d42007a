"""What this browser keeps, as texts and files under keys. js/files/store.js only stores them."""

from collections.abc import Callable, Iterable, Mapping

from ...jobs import Job
from ..questions import Questions
from ..uploads import Upload


class Store:
    """What the browser cannot store stays in the page, so reading always gives what was last written."""

    def __init__(self, questions: Questions, request: Callable[[object, object], None]) -> None:
        self._questions, self._request = questions, request

    def read(self, *prefixes: str) -> Job[dict[str, str]]:
        """The texts whose keys begin with any of these."""
        texts: dict[str, str] = yield from self._questions.ask("read", prefixes)
        return texts

    def read_file(self, key: str) -> Job[Upload | None]:
        file = yield from self._questions.ask("readFile", key)
        return Upload(*file) if file else None

    def write(self, texts: Mapping[str, str | None], files: Iterable[str | Upload] = ()) -> None:
        """None removes a key. A file is stored as `file <key>`. If the page holds it, its key is enough."""
        self._request(dict(texts), list(files))
