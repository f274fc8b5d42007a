"""How to read a file: every guess that the reader makes, and what can be chosen in its place."""

from dataclasses import dataclass, field

from ...refusal import Refusal

NONE = "none"
LAST_HEADER = 50  # the lowest row that is offered as the header

OPTIONS = {
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16-le": "UTF-16",
        "cp1252": "Western European",
        "mac-roman": "Western European, Mac",
        "cp1250": "Central European",
        "cp1257": "Baltic",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "cp874": "Thai",
        "cp1258": "Vietnamese",
        "gb18030": "Simplified Chinese",
        "cp950": "Traditional Chinese",
        "cp932": "Japanese",
        "cp949": "Korean",
    },
    "separator": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar |", " ": "Spaces or tabs"},
    "header": {NONE: "No header"} | {str(row): f"Row {row}" for row in range(1, LAST_HEADER + 1)},
    "skip": {"long": "Also rows with too many values", NONE: "None"},
    "mark": {".": "Point", ",": "Comma"},
    "missing": {"usual": "Empty, NA", "empty": "Only empty"},
    "case": {"matters": "Matters", "ignored": "Ignored"},
}


@dataclass(frozen=True)
class Reading:
    """An empty text leaves that matter to the reader's guess."""

    worksheet: str = ""
    encoding: str = ""
    separator: str = ""
    header: str = ""
    skip: str = ""
    mark: str = ""
    missing: str = ""
    case: str = ""
    kinds: tuple[tuple[int, str], ...] = ()  # a column's position, and its `Kind`
    also_missing: tuple[tuple[int, str], ...] = ()  # a column's position, and such as "-999 -1"


GUESS_ALL = Reading()


@dataclass(frozen=True)
class Found:
    """What the reader settled on, in words, by the names of `Reading`'s fields."""

    words: dict[str, str] = field(default_factory=dict)
    worksheets: tuple[str, ...] = ()  # none for text


class Unreadable(Refusal):
    """A file that opened but gave no table. Another `Reading` may help."""

    def __init__(self, reason: str, found: Found) -> None:
        super().__init__(reason)
        self.found = found
