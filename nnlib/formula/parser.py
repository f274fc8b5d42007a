"""From the text of a formula to a tree.

Formulas travel in links, so the text never reaches Python's `eval` or its parser. A tree holds only
numbers, the variable, and names from `functions`.
"""

import math
import re
from typing import NamedTuple

import numpy as np

from .functions import BINDING, COMPARISONS, EVERYTHING, FUNCTIONS

MOST_CHARACTERS = 200
MOST_LEVELS = 32  # deep recursion is fatal in a browser

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+−]?[0-9]+)?)"
    r"|(?:(?:np|numpy|math|torch)\.)?(?P<name>[a-z_][a-z_0-9]*|π)"
    r"|(?P<symbol>\*\*|[<>=!]=|\S)",
    re.IGNORECASE,
)
_LEFT_SIDE = re.compile(r"\s*[a-z]+['′]?(\s*\(\s*[a-z]\s*\))?\s*=(?!=)", re.IGNORECASE)  # as in "f(z) ="
_SPELLINGS = {
    **{"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "^": "**"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "π": "pi", "ln": "log", "atan": "arctan"},
    **{"maximum": "max", "minimum": "min", "absolute": "abs", "fabs": "abs", "pow": "power"},
}
_CONSTANTS = {"pi": math.pi, "e": math.e}
_EXPONENTS = {"²": 2.0, "³": 3.0}
_ARGUMENTS = {name: len(function.slopes) for name, function in FUNCTIONS.items()} | {"power": 2, "clip": 3}
_CHOICE = "To choose between two values, write where({0} > 0, {0}, 0)."
_BOTH = "To ask for two conditions at once, multiply them: ({0} > 0) * ({0} < 1)."
_HINTS = {
    **dict.fromkeys(["if", "else", "?"], _CHOICE),
    **dict.fromkeys(["and", "&"], _BOTH),
    **dict.fromkeys("[]{}", "Use round brackets."),
    "|": "For an absolute value, write abs({0}).",
    "√": "For a square root, write sqrt({0}).",
    "=": "To compare two values, write ==.",
    ",": "A comma only separates a function's arguments. Write decimals with a point, as in 0.5.",
    ")": "This bracket closes nothing.",
}


class FormulaError(ValueError):
    """A mistake in `text[start:end]`. `reason` says what is wrong, and the message adds the place."""

    def __init__(self, reason: str, text: str, start: int, end: int) -> None:
        place = f"at character {start + 1}" if start < len(text) else "at the end"
        super().__init__(f"{reason.removesuffix('.')} ({place})." if text.strip() else reason)
        self.reason, self.text, self.start, self.end = reason, text, start, end


class Node(NamedTuple):
    name: str  # "number", "variable", or a key of `EVERYTHING`
    start: int  # where it stands in the text
    end: int
    arguments: tuple["Node", ...] = ()
    number: float = 0.0
    levels: int = 1


class _Token(NamedTuple):
    kind: str  # "number", "name", "symbol" or "end"
    text: str  # in its usual spelling
    start: int
    end: int


def parse_tree(text: str, variable: str) -> Node:
    if len(text) > MOST_CHARACTERS:
        reason = f"A formula can have at most {MOST_CHARACTERS} characters."
        raise FormulaError(reason, text, MOST_CHARACTERS, len(text))
    if not text.strip():
        raise FormulaError(f"Type a formula in {variable}, such as {variable} * sin({variable}).", text, 0, 0)
    parser = _Parser(text, variable)
    tree = parser.expression(0, 1)
    if parser.next.kind != "end":
        raise parser.unexpected()
    return tree


def _tokens(text: str) -> list[_Token]:
    left_side, tokens = _LEFT_SIDE.match(text), []
    for match in _TOKEN.finditer(text, left_side.end() if left_side else 0):
        kind = str(match.lastgroup)
        word = match[kind].lower()
        tokens.append(_Token(kind, _SPELLINGS.get(word, word), *match.span()))
    return [*tokens, _Token("end", "", len(text), len(text))]


class _Parser:
    def __init__(self, text: str, variable: str) -> None:
        self.text, self.variable, self.tokens, self.index = text, variable, _tokens(text), 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.index]

    def take(self) -> _Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def expression(self, binding: int, level: int) -> Node:
        """Read on for as long as the operators bind more tightly than `binding`."""
        if level > MOST_LEVELS:
            raise self.too_deep(self.next)
        left, compared = self.operand(level), False
        while self.next.kind == "symbol":
            if self.next.text in _EXPONENTS:
                sign = self.take()
                if self.next.text in _EXPONENTS:  # z²³ is not (z²)³
                    raise self.error(f"Write this power with ^, as in {self.variable}^23.", sign)
                exponent = Node("number", sign.start, sign.end, number=_EXPONENTS[sign.text])
                left = self.apply("**", left.start, sign.end, left, exponent)
                continue
            if BINDING.get(self.next.text, 0) <= binding:
                break
            if compared and self.next.text in COMPARISONS:
                raise self.error(_BOTH.format(self.variable), self.next)
            symbol = self.take().text
            compared = symbol in COMPARISONS
            # A power groups from the right, and every other operator from the left.
            right = self.expression(BINDING[symbol] - (symbol == "**"), level + 1)
            left = self.apply(symbol, left.start, right.end, left, right)
        return left

    def operand(self, level: int) -> Node:
        token = self.take()
        if token.kind == "number":
            return self.number(float(token.text.replace("−", "-")), token.start, token.end)
        if token.text == self.variable:
            return Node("variable", token.start, token.end)
        if token.text in _CONSTANTS:
            return self.number(_CONSTANTS[token.text], token.start, token.end)
        if token.text in ("-", "+"):
            inner = self.expression(BINDING["negative"], level + 1)
            return self.apply("negative", token.start, inner.end, inner) if token.text == "-" else inner
        if token.text == "(":
            inner = self.expression(0, level + 1)
            return inner._replace(start=token.start, end=self.close(token))
        if token.text in _ARGUMENTS:
            return self.call(token, level)
        if (
            token.kind == "end"
            or token.text in (")", ",")
            or (token.kind == "symbol" and token.text in BINDING)
        ):
            raise self.error(f"A number, {self.variable} or a function is missing.", token)
        raise self.unknown(token)

    def call(self, name: _Token, level: int) -> Node:
        if self.next.text != "(":
            example = ", ".join([self.variable, "0", "1"][: _ARGUMENTS[name.text]])
            raise self.error(f"{name.text} needs brackets, as in {name.text}({example}).", name)
        bracket, arguments = self.take(), [self.expression(0, level + 1)]
        while self.next.text == ",":
            self.take()
            arguments.append(self.expression(0, level + 1))
        start, end, wanted = name.start, self.close(bracket), _ARGUMENTS[name.text]
        if len(arguments) != wanted:
            reason = f"{name.text} takes {wanted} argument{'s' if wanted > 1 else ''}, not {len(arguments)}."
            raise FormulaError(reason, self.text, start, end)
        if name.text == "clip":
            value, low, high = arguments
            return self.apply("min", start, end, self.apply("max", start, end, value, low), high)
        return self.apply("**" if name.text == "power" else name.text, start, end, *arguments)

    def close(self, bracket: _Token) -> int:
        if self.next.kind == "end":
            raise self.error("This bracket is never closed.", bracket)
        if self.next.text != ")":
            raise self.unexpected()
        return self.take().end

    def apply(self, name: str, start: int, end: int, *arguments: Node) -> Node:
        if all(each.name == "number" for each in arguments):
            with np.errstate(all="ignore"):
                value = EVERYTHING[name].value(*[np.float64(each.number) for each in arguments])
            return self.number(float(value), start, end)
        others = tuple(each for each in arguments if (each.name, each.number) != ("number", 0))
        if name == "max" and len(others) == 1:  # so that it is ReLU exactly, at the kink too
            name, arguments = "relu", others
        node = Node(name, start, end, arguments, levels=1 + max(each.levels for each in arguments))
        if node.levels > MOST_LEVELS:
            raise self.too_deep(node)
        return node

    def number(self, value: float, start: int, end: int) -> Node:
        if not math.isfinite(value):
            raise FormulaError(f"“{self.text[start:end]}” is not a finite number.", self.text, start, end)
        return Node("number", start, end, number=value)

    def unexpected(self) -> FormulaError:
        """The next token stands where an operator should."""
        token, before = self.next, self.tokens[self.index - 1]
        if token.text in _HINTS or (token.kind == "symbol" and token.text != "("):
            return self.unknown(token)
        example = f"2 * {self.variable}"
        if ")" not in before.text and token.text != "(":
            example = f"{self.text[before.start : before.end]} * {self.text[token.start : token.end]}"
        return self.error(f"An operator is missing. To multiply, write * as in {example}.", token)

    def unknown(self, token: _Token) -> FormulaError:
        typed = self.text[token.start : token.end]
        if token.text in _HINTS:
            return self.error(_HINTS[token.text].format(self.variable), token)
        if token.kind == "symbol":
            return self.error(f"{typed!r} has no meaning in a formula.", token)
        if self.tokens[self.tokens.index(token) + 1].text == "(":
            known = ", ".join(sorted(_ARGUMENTS))
            return self.error(f"“{typed}” is not one of the functions: {known}.", token)
        return self.error(f"“{typed}” is unknown. The variable is {self.variable}.", token)

    def too_deep(self, where: _Token | Node) -> FormulaError:
        return self.error(f"A formula can have at most {MOST_LEVELS} operations one inside another.", where)

    def error(self, reason: str, where: _Token | Node) -> FormulaError:
        return FormulaError(reason, self.text, where.start, where.end)
