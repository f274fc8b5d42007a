"""A lesson's pictures. They travel in its text, each on a line such as `[plot.png]: data:image/png;…`."""

import re
import unicodedata
from base64 import b64encode
from collections.abc import Iterable, Mapping
from itertools import count
from urllib.parse import unquote

MAX_PICTURES = 40
TYPES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp", "svg": "svg+xml"}
_DATA = r"<?(data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]++)>?"
_TABLE = r"(data:application/json,[^\r\n]*+)"  # A lesson's table travels as a picture does.
_ON_A_LINE = re.compile(rf"^\[([^\]\n]{{1,200}})\]: *(?:{_DATA}|{_TABLE})[ \t\r]*$", re.MULTILINE)
_IN_PLACE = re.compile(rf"(?<=\]\(){_DATA}")
# `![words](name)`, where a name with spaces stands between < and >, a line `[label]: name`, or HTML.
_NAMED = re.compile(
    r"""(?m)(?:\]\(|^\[[^\]\n]{1,200}\]:| src=["']) *(?:<([^>\n]{1,200})>|([^\s)"']{1,200}))"""
)
_IN_THE_FOLDER = re.compile(rf"(?:\w[\w .-]*/)*\w[\w .()-]*\.(?:{'|'.join(TYPES)})", re.IGNORECASE)


def picture_name(address: str) -> str:
    return unicodedata.normalize("NFC", unquote(address)[:300]).removeprefix("./")


def is_in_the_folder(name: str) -> bool:
    """Whether it names a picture beside the lesson, or in a folder there."""
    without_marks = "".join(c for c in name if unicodedata.category(c)[0] != "M")  # which \w leaves out
    return len(name) <= 200 and _IN_THE_FOLDER.fullmatch(without_marks) is not None


def unused_name(stem: str, ending: str, taken: Iterable[str]) -> str:
    """Markdown's labels know no letter case."""
    used = {name.casefold() for name in taken}
    names = (f"{stem}-{number}{ending}" if number > 1 else stem + ending for number in count(1))
    return next(name for name in names if name.casefold() not in used)


def split_pictures(text: str) -> tuple[str, dict[str, str]]:
    """The text without its pictures but with the same line numbers, and each picture's data by name."""
    pictures = {name: picture or table for name, picture, table in _ON_A_LINE.findall(text)}

    def named(found: re.Match[str]) -> str:
        name = unused_name(f"picture-{len(pictures) + 1}", "", pictures)
        pictures[name] = found[1]
        return name

    words = _IN_PLACE.sub(named, _ON_A_LINE.sub("", text))
    return words.rstrip() + "\n" if pictures else words, pictures


def join_pictures(words: str, pictures: Mapping[str, str]) -> str:
    lines = [f"[{name}]: {data}\n" for name, data in pictures.items()]
    return f"{words.rstrip()}\n\n{''.join(lines)}" if lines else words


def missing_pictures(text: str) -> list[str]:
    """The files in the lesson's folder that it names, and does not hold itself."""
    words, held = split_pictures(text)
    names = dict.fromkeys(picture_name(found[1] or found[2]) for found in _NAMED.finditer(words))
    return [name for name in names if name not in held and is_in_the_folder(name)][:MAX_PICTURES]


def with_pictures(text: str, files: Mapping[str, bytes]) -> str:
    """The same lesson, now holding these files too."""
    return join_pictures(text, {name: data_of(name, content) for name, content in files.items()})


def data_of(name: str, content: bytes) -> str:
    return f"data:image/{TYPES[name.rpartition('.')[2].lower()]};base64,{b64encode(content).decode()}"
