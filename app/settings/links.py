"""Settings as the part of an address after `#`."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote
from zlib import crc32

from ..refusal import Refusal, quoted
from .migration import from_version_1
from .per_layer import check_fit
from .schema import DECLARATIONS, DEFAULTS, DISPLAY, Settings, parse
from .tf_links import is_tf_link, translate

VERSION = 2
MAX_LINK = 32_000  # characters read
MAX_FIELD = 8_000  # characters written for hand-set weights, cuts or drawn points
_NO_TABLE = "This link was made with a table, which links do not carry. Load it, or its run file."


class Opened(NamedTuple):
    settings: Settings
    notices: list[str]


class Link(NamedTuple):
    fragment: str
    left_out: list[str]  # the keys whose values a link cannot carry; "table" for a loaded table
    ticket: str  # stands in the fragment for those values, the table apart


def read_link(link: str, base: Settings = DEFAULTS, earlier: Iterable[Settings] = ()) -> Opened:
    """Read a whole address or just its fragment. A bad value costs only its own key.

    Values that were too long for the link are looked for among the `earlier` settings.
    """
    if len(link) > MAX_LINK:
        raise Refusal(
            f"This link has {len(link):,} characters, and the limit is {MAX_LINK:,}. It was not opened."
        )
    fragment = link.partition("#")[2] if "#" in link else link
    fields = dict(parse_qsl(fragment.replace("&amp;", "&").replace("+", "%2B"), keep_blank_values=True))
    notices: list[str] = []
    if is_tf_link(fields):
        fields, notice = translate(fields)
        fields["all-inputs"] = "1"  # choosing among them is often the exercise
        notices.append(notice)
    fields = {key.strip().lower(): raw for key, raw in fields.items()}
    version = fields.pop("v", str(VERSION))
    if version not in ("1", "2"):
        notices.append(
            f"This link has version {quoted(version)}; this page reads up to v={VERSION} and may misread it."
        )
    ticket = fields.pop("left-out", "")
    values = _left_out_values(ticket, earlier) if ticket else {}
    if ticket and not values:
        notices.append(
            "This link was made with more hand-set weights, cuts or drawn points than a link can carry, "
            "and opens without them. Its run file would have them."
        )
    unknown = [key for key in fields if key not in DECLARATIONS]
    if unknown:
        notices.append(f"The link has keys that mean nothing here: {quoted(', '.join(unknown), 120)}.")
    for key in filter(fields.__contains__, DECLARATIONS):  # in this order, `hidden` is known in time
        try:
            value = parse(key, fields[key])
            check_fit(key, value, len(values.get("hidden", base.hidden)))
            values[key] = value
        except Refusal as reason:
            notices.append(f"In the link, {reason} Using the default, {DEFAULTS.text(key) or 'none'}.")
    if values.get("dataset") == "table" and base.table is None:
        del values["dataset"]
        if not values.get("table-file"):  # that one is fetched, and the link read again
            notices.append(_NO_TABLE)
    settings = base.adjusted(values)
    return Opened(from_version_1(settings) if version == "1" else settings, sorted(notices))


def _left_out_values(ticket: str, earlier: Iterable[Settings]) -> dict[str, Any]:
    for settings in earlier:
        if (link := write_link(settings)).ticket == ticket:
            return settings.values([key for key in link.left_out if key != "table"])
    return {}


@lru_cache(maxsize=4)
def write_link(settings: Settings) -> Link:
    """It names every setting that affects training, so a later change of defaults cannot alter it."""
    is_named = settings.table_file or (settings.lesson and settings.table and settings.table.digest)
    parts, left_out = [f"v={VERSION}"], ["table"] if settings.dataset == "table" and not is_named else []
    checksum = 0
    for key, declared in DECLARATIONS.items():
        optional = declared.effect is DISPLAY or declared.optional
        if optional and (settings[key] == DEFAULTS[key] or not _in_use(key, settings)):
            continue
        text = quote(settings.text(key), safe=",:;")
        if len(text) > MAX_FIELD:
            left_out.append(key)
            checksum = crc32(text.encode(), checksum)
        else:
            parts.append(f"{key}={text}")
    ticket = f"{checksum:08x}" if set(left_out) - {"table"} else ""
    return Link("&".join([*parts, f"left-out={ticket}"] if ticket else parts), left_out, ticket)


def _in_use(key: str, settings: Settings) -> bool:
    return (
        settings[key].sizes[1:-1] == settings.hidden if key in ("weights", "cut") else settings.applies(key)
    )


def describe_left_out(keys: list[str]) -> str:
    words = {"table": "a loaded table", "drawn": "this many drawn points", "cut": "this many cut connections"}
    words["code"] = "this much code"
    return " or ".join(dict.fromkeys(words.get(key, "this many hand-set weights") for key in keys))
