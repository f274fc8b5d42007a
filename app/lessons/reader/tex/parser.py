"""From the tokens of a formula to its MathML, by recursive descent."""

import re
import unicodedata
from collections.abc import Callable
from html import escape
from typing import NamedTuple

from ....refusal import Refusal, quoted
from ..direction import without_controls
from ..mistake import Mistake
from . import commands
from .markup import Atom, element, fenced, row, sign, space
from .source import Source
from .symbols import Font, character_of, delimiter, styled, symbol
from .tables import Row, table

# What ends a run of atoms, and what is wrong if it comes where it was not expected.
_ENDS = {
    "": "something in it is never closed",
    "}": "its braces do not match",
    "&": r"& belongs in an environment such as aligned. For the sign itself, write \&",
    r"\\": r"\\ cannot break a line inside braces or brackets",
    r"\right": r"\right has no \left",
    r"\middle": r"\middle has no \left",
    r"\end": r"\end has no \begin",
}
_LENGTH = re.compile(rf"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*({'|'.join(commands.EMS_PER_UNIT)})\s*")


class Style(NamedTuple):
    level: int  # of scripts: 0 on the main line
    display: bool
    font: Font | None = None

    @property
    def script(self) -> "Style":
        return Style(self.level + 1, False, self.font)


def mathml(tex: str, block: bool, line: int, spend: Callable[[int], None] | None = None) -> str:
    """`spend` hears how long the formula was with its macros expanded."""
    source = Source(tex)
    try:
        formula = _formula(source, Style(0, block))
    except (Refusal, RecursionError) as error:
        reason = error if isinstance(error, Refusal) else "it is nested too deeply"
        message = f"The formula {quoted(' '.join(tex.split()))} cannot be read: {reason}."
        raise Mistake(line + source.line, message) from None
    if spend:
        spend(source.length)
    return element("math", formula, display="block" if block else "inline", dir="ltr")


def is_command(token: str) -> bool:
    return token in _COMMANDS or token in commands.MACROS or character_of(token) is not None


def _formula(source: Source, style: Style) -> str:
    for name, (arguments, body) in commands.MACROS.items():
        source.define(name, arguments, body)
    lines = [_row(source, style)]
    while source.accept(r"\\") and source.peek():
        lines.append(_row(source, style))
    _expect(source, "")
    if len(lines) == 1:
        return lines[0]
    return table([Row([line]) for line in lines], "c", "aligned", displaystyle=str(style.display).lower())


def _expect(source: Source, wanted: str) -> None:
    if (found := source.take()) != wanted:
        raise Refusal(_ENDS["}" if wanted == "}" and not found else found])


def _row(source: Source, style: Style, until: str = "") -> str:
    return row(_atoms(source, style, until), style.level > 0)


def _atoms(source: Source, style: Style, until: str = "") -> list[Atom]:
    """Up to the end of the group, the cell or the formula."""
    atoms: list[Atom] = []
    while (token := source.peek()) not in _ENDS and token != until:
        if token in commands.FONT_SWITCHES:
            style = style._replace(font=commands.FONTS[source.take()])
        elif token in commands.STACKS:
            source.take()
            above, below = row(atoms, style.level > 0), _row(source, style, until)
            stack = element("mfrac", above, below, linethickness="" if token == r"\over" else "0")
            brackets = commands.STACKS[token]
            return [Atom(fenced(brackets[:1], stack, brackets[1:]))]
        elif token in ("^", "_"):
            atoms.append(_with_scripts(source, style, Atom(element("mrow"))))
        elif number := source.match(r"[0-9]+(\.[0-9]+)?"):
            atoms.append(_with_scripts(source, style, Atom(element("mn", styled(number, style.font)))))
        else:
            atoms.append(_with_scripts(source, style, _atom(source, style)))
    return atoms


def _atom(source: Source, style: Style) -> Atom:
    token = source.take()
    if token in _ENDS or token in ("^", "_"):
        raise Refusal("a fraction, subscript, power or other command lacks a part")
    if token in _COMMANDS:
        return _COMMANDS[token](source, style, token)
    if token.isdecimal():
        return Atom(element("mn", styled(token, style.font)))
    return symbol(token, style.font, style.display)


def _argument(source: Source, style: Style) -> Atom:
    """A lone sign in braces stays a sign, as \\overset{!}{=} needs."""
    if not source.accept("{"):
        return _atom(source, style)
    atoms = _atoms(source, style)
    _expect(source, "}")
    return atoms[0] if len(atoms) == 1 else Atom(row(atoms, style.level > 0))


def _optional(source: Source, style: Style) -> str:
    if not source.accept("["):
        return ""
    inside = _row(source, style, until="]")
    _expect(source, "]")
    return inside


def _with_scripts(source: Source, style: Style, base: Atom) -> Atom:
    markup, kind, limits = base
    scripts: dict[str, str] = {}
    primes = ""
    while source.peek() in ("_", "^", "'", r"\limits", r"\nolimits"):
        token = source.take()
        if token in scripts:
            raise Refusal(f"{token} comes twice in a row. Use braces to say which belongs to which")
        if token == "'":
            primes += "′"
        elif token in ("_", "^"):
            scripts[token] = _argument(source, style.script).markup
        else:
            limits = token == r"\limits"
    if primes:  # The character is small and raised already.
        markup = element("mrow", markup, sign(primes))
    tags = {"_": ("msub", "munder"), "^": ("msup", "mover"), "_^": ("msubsup", "munderover")}
    if given := "".join(mark for mark in "_^" if mark in scripts):
        markup = element(tags[given][limits], markup, *(scripts[mark] for mark in given))
    return Atom(markup, kind, limits and not given)


Handler = Callable[[Source, Style, str], Atom]
_COMMANDS: dict[str, Handler] = {}


def _handles(*names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _COMMANDS.update(dict.fromkeys(names, handler))
        return handler

    return register


@_handles("{")
def _group(source: Source, style: Style, _: str) -> Atom:
    inside = _row(source, style)
    _expect(source, "}")
    return Atom(inside)


@_handles(r"\frac")
def _fraction(source: Source, style: Style, _: str) -> Atom:
    inner = style._replace(display=False) if style.display else style.script
    return Atom(element("mfrac", _argument(source, inner).markup, _argument(source, inner).markup))


@_handles(r"\genfrac")
def _general_fraction(source: Source, style: Style, _: str) -> Atom:
    left, right, thickness, size, above, below = (source.verbatim().strip() for _ in range(6))
    bar = r"\atop" if re.fullmatch(r"0[.0]*[a-z]*", thickness) else r"\over"
    chosen = dict(zip("0123", commands.STYLES, strict=True)).get(size, "")
    source.insert(rf"{chosen}\left{left or '.'} {{{above}{bar} {below}}}\right{right or '.'}}}")
    return _group(source, style, "{")


@_handles(r"\sqrt", r"\root")
def _root(source: Source, style: Style, name: str) -> Atom:
    if name == r"\root":
        degree = _row(source, style.script, until=r"\of")
        _expect(source, r"\of")
    else:
        degree = _optional(source, style.script)
    inside = _argument(source, style).markup
    return Atom(element("mroot" if degree else "msqrt", inside, degree))


@_handles(r"\left")
def _brackets(source: Source, style: Style, _: str) -> Atom:
    left, inside = delimiter(source.take()), _row(source, style)
    while source.accept(r"\middle"):
        middle = sign(delimiter(source.take()), stretchy=True, symmetric="true")
        inside += space(1 / 6) + middle + space(1 / 6) + _row(source, style)
    _expect(source, r"\right")
    return Atom(fenced(left, inside, delimiter(source.take())))


@_handles(*commands.BIG)
def _big_bracket(source: Source, style: Style, name: str) -> Atom:
    size, kind = commands.BIG[name]
    bracket = sign(delimiter(source.take()), stretchy=True, symmetric="true", minsize=size, maxsize=size)
    return Atom(element("mrow", bracket), kind)


@_handles(*commands.FUNCTIONS, *commands.FUNCTIONS_WITH_LIMITS)
def _function(source: Source, style: Style, name: str) -> Atom:
    if name == r"\arg" and source.peek() in (r"\max", r"\min"):  # One name, with its limit under the middle.
        return Atom(element("mi", f"arg\u2009{source.take()[1:]}"), "operator", style.display)
    return Atom(element("mi", name[1:]), "operator", style.display and name in commands.FUNCTIONS_WITH_LIMITS)


@_handles(r"\operatorname")
def _own_function(source: Source, style: Style, _: str) -> Atom:
    limits = source.accept("*") and style.display
    if word := source.match(r"\{[A-Za-z][A-Za-z0-9-]+\}"):
        return Atom(element("mi", word[1:-1]), "operator", limits)
    return Atom(_argument(source, style._replace(font=Font())).markup, "operator", limits)


@_handles(*commands.FONTS)
def _font(source: Source, style: Style, name: str) -> Atom:
    font = commands.FONTS[name]
    if not font and not style.font and (word := source.match(r"\{[A-Za-z]{2,}\}")):
        return Atom(element("mi", word[1:-1]))  # whole, so that a screen reader does not spell it
    if style.font == commands.FONTS[r"\boldsymbol"]:
        font |= {"BOLD"}
    return _argument(source, style._replace(font=font))


@_handles(*commands.TEXTS)
def _text(source: Source, style: Style, name: str) -> Atom:
    parts = re.split(r"(?<!\\)\$", source.verbatim())
    if len(parts) % 2 == 0:
        raise Refusal(r"write \$ for a dollar sign")
    pieces = [
        _formula(Source(part), Style(style.level, False))
        if index % 2
        else element("mtext", escape(_words(part)), data_tex=commands.TEXTS[name])
        for index, part in enumerate(parts)
    ]
    return Atom(element("mrow", *pieces))


def _words(tex: str) -> str:
    def plain(match: re.Match[str]) -> str:
        if match[0] in commands.SPACES or match[0].isspace():
            return "\xa0"  # which MathML does not trim
        if match[0] in ("{", "}") or match[0][1:] in tuple("{}%$&#_"):
            return match[0][1:]
        raise Refusal(rf"{match[0]} cannot stand inside \text")

    return re.sub(r"\\[a-zA-Z]+|\\.|[{}~]|\s+", plain, without_controls(tex))


@_handles(r"\verb")
def _code(source: Source, style: Style, _: str) -> Atom:
    code = without_controls(source.match(r"(\S).*?\1")[1:-1])
    if not code:
        raise Refusal(r"write \verb|code|")
    return Atom(element("mtext", escape(code), data_tex=commands.TEXTS[r"\texttt"]))


@_handles(r"\tag")
def _tag(source: Source, style: Style, _: str) -> Atom:
    label = source.verbatim() if source.accept("*") else f"({source.verbatim()})"
    source.insert(rf"\text{{{label}}}")
    return Atom(space(2), "space")


@_handles(*commands.STYLES)
def _style(source: Source, style: Style, name: str) -> Atom:
    inside = _row(source, Style(*commands.STYLES[name], style.font))
    return Atom(element("mstyle", inside, **_style_attributes(name)))


def _style_attributes(name: str) -> dict[str, str]:
    level, display = commands.STYLES[name]
    return {"scriptlevel": str(level), "displaystyle": str(display).lower()}


@_handles(*commands.SIZES)
def _size(source: Source, style: Style, name: str) -> Atom:
    return Atom(element("mstyle", _row(source, style), mathsize=f"{commands.SIZES[name]}%"))


@_handles(r"\color")
def _colour(source: Source, style: Style, _: str) -> Atom:
    if (colour := source.verbatim().strip().lower()) not in commands.COLOURS:
        raise Refusal(f"the colours are {', '.join(commands.COLOURS)}")
    return Atom(element("mrow", _row(source, style), data_tex=colour))


@_handles(*commands.ACCENTS, *commands.WIDE_ACCENTS)
def _accent(source: Source, style: Style, name: str) -> Atom:
    character = (commands.ACCENTS | commands.WIDE_ACCENTS)[name]
    mark = sign(character, stretchy=name in commands.WIDE_ACCENTS, data_tex="vec" if name == r"\vec" else "")
    return Atom(element("mover", _argument(source, style).markup, mark, accent="true"))


@_handles(*commands.BRACES)
def _brace(source: Source, style: Style, name: str) -> Atom:
    tag, character = commands.BRACES[name]
    return Atom(element(tag, _argument(source, style).markup, sign(character, stretchy=True)), limits=True)


@_handles(*commands.FRAMES)
def _frame(source: Source, style: Style, name: str) -> Atom:
    return Atom(element("mrow", _argument(source, style).markup, data_tex=commands.FRAMES[name]))


@_handles(r"\overset", r"\underset")
def _stacked(source: Source, style: Style, name: str) -> Atom:
    script, base = _argument(source, style.script), _argument(source, style)
    return Atom(element("mover" if name == r"\overset" else "munder", base.markup, script.markup), base.kind)


@_handles(*commands.ARROWS)
def _arrow(source: Source, style: Style, name: str) -> Atom:
    labels = _optional(source, style.script), _argument(source, style.script).markup
    padded = (element("mrow", space(0.5), label, space(0.5)) for label in labels)
    return Atom(element("munderover", sign(commands.ARROWS[name], stretchy=True), *padded), "relation")


@_handles(r"\not")
def _negation(source: Source, style: Style, _: str) -> Atom:
    struck = unicodedata.normalize("NFC", f"{character_of(source.peek())}\u0338")
    if len(struck) == 1 and source.take():
        return Atom(sign(struck), "relation")
    base = _argument(source, style)
    return Atom(element("mrow", base.markup, data_tex="cancel"), base.kind)


@_handles(*commands.KINDS)
def _kind(source: Source, style: Style, name: str) -> Atom:
    return Atom(_argument(source, style).markup, commands.KINDS[name], style.display and name == r"\mathop")


@_handles(*commands.SPACES)
def _space(source: Source, style: Style, name: str) -> Atom:
    return Atom(space(commands.SPACES[name]), "space")


@_handles(r"\hspace", r"\mspace", r"\kern", r"\mkern", r"\hskip", r"\mskip")
def _measured_space(source: Source, style: Style, name: str) -> Atom:
    source.accept("*")
    length = _LENGTH.fullmatch(source.match(_LENGTH) or source.verbatim())
    if not length or not -2 <= (ems := float(length[1]) * commands.EMS_PER_UNIT[length[2]]) <= 100:
        raise Refusal(f"{name} needs a length from -2em to 100em")
    return Atom(space(ems), "space")


@_handles(r"\phantom", r"\hphantom", r"\vphantom", r"\smash")
def _phantom(source: Source, style: Style, name: str) -> Atom:
    inside = element("mrow" if name == r"\smash" else "mphantom", _argument(source, style).markup)
    ignored = {r"\phantom": (), r"\vphantom": ("width",)}.get(name, ("height", "depth"))
    return Atom(element("mpadded", inside, **dict.fromkeys(ignored, "0")))


@_handles(r"\newcommand", r"\renewcommand", r"\def", r"\DeclareMathOperator")
def _definition(source: Source, style: Style, name: str) -> Atom:
    star, macro = source.match(r"\*"), source.verbatim().strip()
    if not re.fullmatch(r"\\[a-zA-Z]+", macro):
        raise Refusal(rf"{name} needs a name such as \loss")
    counted = re.findall(r"\d", source.match(r"\s*(\[\d\]|(#\d)+)")) or ["0"]
    body = source.verbatim()
    is_operator = name == r"\DeclareMathOperator"
    source.define(macro, int(counted[-1]), rf"\operatorname{star}{{{body}}}" if is_operator else body)
    return Atom(space(0), "space")


@_handles(r"\begin")
def _environment(source: Source, style: Style, _: str) -> Atom:
    name = source.verbatim()
    environment = commands.ENVIRONMENTS.get(name.removesuffix("*"))
    if not environment:
        raise Refusal(f"{quoted(name)} is not a known environment")
    chosen = source.match(r"\[[lcr]\]")[1:2] if name.endswith("matrix*") else ""
    columns = chosen or environment.columns or source.verbatim().replace(" ", "")
    if not re.fullmatch(r"(\|*[lcr])+\|*", columns):
        raise Refusal(f"the columns of {name} are l, c or r, with | for a line")
    inner = Style(*commands.STYLES[environment.style], style.font)
    rows = [_table_row(source, inner, columns)]
    while source.accept(r"\\"):
        source.match(rf"\[{_LENGTH.pattern}\]")  # Rows are well apart as it is.
        rows.append(_table_row(source, inner, columns))
    _expect(source, r"\end")
    if source.verbatim() != name:
        raise Refusal(rf"\begin{{{name}}} must end with \end{{{name}}}")
    grid = table(rows, columns, environment.look, **_style_attributes(environment.style))
    return Atom(fenced(environment.left, grid, environment.right))


def _table_row(source: Source, style: Style, columns: str) -> Row:
    ruled = False
    while source.accept(r"\hline") or source.accept(r"\hdashline"):
        ruled = True
    cells = [] if source.peek() == r"\end" else [_row(source, style)]
    while source.accept("&"):
        # The right half of an equation goes on from the left, so the sign that begins it keeps its space.
        lead = [Atom("")] if style.display and columns == "rl" and len(cells) % 2 else []
        cells.append(row(lead + _atoms(source, style), style.level > 0))
    return Row(cells, ruled)
