"""What only the page can find out. js/boot/page.js has the answers."""

from collections.abc import Callable
from itertools import count
from typing import Any, Literal
from weakref import WeakValueDictionary

from ..jobs import WAIT, Job

Question = Literal["fetch", "read", "readFile", "siteFile", "siteTable", "sitePart", "course", "sandbox"]


class _Answer:
    value: Any = WAIT

    def awaited(self) -> Job[Any]:
        while self.value is WAIT:
            yield WAIT
        return self.value


class Questions:
    def __init__(self, request: Callable[[int, Question, object], None]) -> None:
        self._request = request
        self._numbers = count()
        self._open = WeakValueDictionary[int, _Answer]()  # An answer that no job waits for is dropped.

    def ask(self, question: Question, argument: object = None) -> Job[Any]:
        """The question leaves at once, and the job waits for the answer."""
        number, answer = next(self._numbers), _Answer()
        self._open[number] = answer
        self._request(number, question, argument)
        return answer.awaited()

    def answered(self, number: int, value: Any) -> None:
        if answer := self._open.pop(number, None):
            answer.value = value
