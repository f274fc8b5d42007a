"""What only the page can find out. js/boot/page.js has the answers."""

from collections.abc import Callable
from itertools import count
from typing import Any, Literal

from ..jobs import WAIT, Job

Question = Literal["read", "readFile", "siteFile"]


class Questions:
    def __init__(self, request: Callable[[int, Question, object], None]) -> None:
        self._request = request
        self._numbers = count()
        self._answers: dict[int, Any] = {}

    def ask(self, question: Question, argument: object = None) -> Job[Any]:
        number = next(self._numbers)
        self._request(number, question, argument)
        while number not in self._answers:
            yield WAIT
        return self._answers.pop(number)

    def answered(self, number: int, answer: Any) -> None:
        self._answers[number] = answer
