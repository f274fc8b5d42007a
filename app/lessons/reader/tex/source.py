"""The text of a formula, taken token by token, with its own macros expanded."""

import re

from ....refusal import Refusal

MAX_LENGTH = 5000  # characters, macros' expansions included
# A comment must end its line and stand apart, or the “%” of “95%” would vanish without a word.
_BLANK = re.compile(r"(?:[\s\u200b-\u200f\u061c]|(?<![0-9])(?<![0-9] )%[^\n]*\n)*")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\?.|", re.DOTALL)


class Source:
    def __init__(self, tex: str) -> None:
        self._text, self._position = tex, 0
        self._macros: dict[str, tuple[int, str]] = {}
        self._spent = 0
        self._lines = tex.count("\n")
        self._taken_to = 0

    @property
    def length(self) -> int:
        """With the macros that have been expanded so far."""
        return len(self._text) + self._spent

    @property
    def line(self) -> int:
        """Of the last token taken, counted from 0."""
        return max(0, self._lines - self._text.count("\n", self._taken_to))

    def match(self, pattern: str | re.Pattern[str]) -> str:
        """Take what matches right here, if anything does."""
        found = re.compile(pattern).match(self._text, self._position)
        if not found:
            return ""
        self._position = found.end()
        return found[0]

    def peek(self) -> str:
        """The next token, or nothing at the end."""
        while True:
            if self.length > MAX_LENGTH:
                raise Refusal(f"it is longer than {MAX_LENGTH:,} characters")
            self.match(_BLANK)
            start, token = self._position, self.match(_TOKEN)
            if token not in self._macros:
                self._position = start
                return token
            self._expand(*self._macros[token])

    def take(self) -> str:
        self.peek()
        token = self.match(_TOKEN)
        self._taken_to = self._position
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def verbatim(self) -> str:
        """The next argument as it is written, without its braces."""
        self.match(_BLANK)
        text = self.match(_TOKEN)
        if text in ("", "}"):
            raise Refusal("a command lacks a part")
        if text != "{":
            return text
        start, depth = self._position, 1
        while depth:
            token = self.match(_TOKEN)
            if not token:
                raise Refusal("its braces do not match")
            depth += (token == "{") - (token == "}")
        return self._text[start : self._position - 1]

    def define(self, name: str, arguments: int, body: str) -> None:
        self._macros[name] = arguments, body

    def insert(self, tex: str) -> None:
        self._spent += 1  # so that a macro which calls itself comes to an end
        self._text = f"{self._text[: self._position]}{tex} {self._text[self._position :]}"

    def _expand(self, count: int, body: str) -> None:
        arguments = {f"#{number + 1}": self.verbatim() for number in range(count)}
        self.insert(re.sub(r"#\d", lambda mark: f" {arguments.get(mark[0], mark[0])} ", body))
