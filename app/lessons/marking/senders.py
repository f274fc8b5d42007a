"""Who uploaded a file, as the course system wrote it in front of the file's name."""

import re
from collections.abc import Mapping, Sequence
from os.path import commonprefix
from typing import NamedTuple

CANVAS, MOODLE, BLACKBOARD = "Canvas", "Moodle", "Blackboard"
# The word before Blackboard's time is "attempt" in the site's language. On a tie, the earlier pattern wins.
_PATTERNS = {
    MOODLE: re.compile(r"(?P<name>[^_]*)_(?P<id>\d{1,18})_assignsubmission_[a-z]+(_|$)"),
    BLACKBOARD: re.compile(r"(?P<id>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(_|(?=\.txt$))"),
    CANVAS: re.compile(
        r"(?P<name>.*?)(?P<late>_late)?_(?P<id>\d{1,18})_((?P<number>\d{1,18})_|(text|link)(?=\.html$))",
        re.IGNORECASE,
    ),
}
_USERNAME = re.compile(r"\(([^()]+)\)\s*$")  # on the first line of Blackboard's receipt
# What a browser or a file manager adds to the name of a second copy. A longer number may be a student's ID.
AGAIN = re.compile(
    r"( ?\(\d{1,3}\)|( -)? copy( \d\d?)?|(?<=\.hand-in)[- ]\d\d?){1,5}(?=(\.hand-in)?(\.json)?$)",
    re.IGNORECASE,
)


class Sender(NamedTuple):
    system: str
    id: str
    name: str  # Blackboard gives none
    prefix: str  # all that the system wrote
    number: int  # Canvas counts up its uploads
    time: str  # of Blackboard's attempt, as 2025-01-31-23-59-00
    is_late: bool  # only Canvas says so


def senders_of(files: Sequence[str], first_lines: Mapping[str, str]) -> dict[str, Sender]:
    """Of one download. All its names are read in one way, so no student can name a file like another's."""
    found = {
        system: {file: match for file in files if (match := _first_match(pattern, file))}
        for system, pattern in _PATTERNS.items()
    }
    if _repeats_numbers(list(found[CANVAS].values())):
        del found[CANVAS]
    system = max(found, key=lambda system: len(found[system]))
    matches = found[system] if 2 * len(found[system]) >= len(files) else {}
    usernames = _usernames(matches, first_lines) if system == BLACKBOARD else {}
    return {file: _sender(system, match, usernames) for file, match in matches.items()}


def is_receipt(file: str) -> bool:
    match = _first_match(_PATTERNS[BLACKBOARD], file)
    return bool(match and file.endswith(f"{match['time']}.txt"))


def _first_match(pattern: re.Pattern[str], file: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(part[:255]) for part in file.split("/")[:20])), None)


def _repeats_numbers(matches: Sequence[re.Match[str]]) -> bool:
    """Canvas never does, so these are names such as hw_2025_10_ada.json."""
    uploads = {(match["number"], AGAIN.sub("", match.string)) for match in matches if match["number"]}
    return len({number for number, _ in uploads}) < len(uploads)


def _usernames(matches: Mapping[str, re.Match[str]], first_lines: Mapping[str, str]) -> dict[str, str]:
    """Both the assignment's name and a username may hold underscores. A receipt tells where they meet."""
    heads = [match["id"] for match in matches.values()]
    start = commonprefix(heads).rfind("_") + 1  # noqa: RUF071 (these are no paths)
    usernames = {head: head[start or head.rfind("_") + 1 :] for head in heads}
    for file, match in matches.items():
        if (said := _USERNAME.search(first_lines.get(file, ""))) and match["id"].endswith(f"_{said[1]}"):
            usernames[match["id"]] = said[1]
    return usernames


def _sender(system: str, match: re.Match[str], usernames: Mapping[str, str]) -> Sender:
    parts = match.groupdict("")
    return Sender(
        system,
        usernames.get(parts["id"], parts["id"]),
        parts.get("name", ""),
        match[0].removesuffix("_"),
        int(parts.get("number") or 0),
        parts.get("time", ""),
        bool(parts.get("late")),
    )
