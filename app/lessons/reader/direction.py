"""Which way a lesson's text runs, and keeping its direction controls to itself."""

import re
import unicodedata
from collections import Counter

# Embeddings and overrides end at U+202C, and isolates at U+2069. Left open, they act on whatever follows.
_END_EMBEDDING, _END_ISOLATE = "\u202c", "\u2069"
_ENDS = dict.fromkeys("\u202a\u202b\u202d\u202e", _END_EMBEDDING) | dict.fromkeys(
    "\u2066\u2067\u2068", _END_ISOLATE
)
_CONTROL = re.compile(f"[{''.join(_ENDS)}{_END_EMBEDDING}{_END_ISOLATE}]")


def direction_of(text: str) -> str:
    """That of most words. The first word would mislead: a Hebrew sentence may well begin with “ReLU”."""
    words = Counter(unicodedata.bidirectional(word[0]) for word in re.findall(r"[^\W\d_]\S*", text))
    return "rtl" if words["R"] + words["AL"] > words["L"] else "ltr"


def without_controls(text: str) -> str:
    return _CONTROL.sub("", text)


def contained(text: str) -> str:
    """The text with every control that it opens closed, and without those that close nothing."""
    owed: list[str] = []

    def keep(match: re.Match[str]) -> str:
        if match[0] in _ENDS:
            owed.append(_ENDS[match[0]])
            return match[0]
        return owed.pop() if owed[-1:] == [match[0]] else ""

    kept = _CONTROL.sub(keep, text)
    return kept + "".join(reversed(owed))
