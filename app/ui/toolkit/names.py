"""Short forms of several names that are shown together."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from os.path import commonprefix

from .markup import shortened


def told_apart(names: Sequence[str], limit: int) -> list[str]:
    """Each in at most `limit` characters. Names that begin alike keep the part in which they differ."""
    return list(_told_apart(tuple(names), limit))


@lru_cache(maxsize=16)  # views ask on every frame
def _told_apart(names: tuple[str, ...], limit: int) -> list[str]:
    short = [shortened(name, limit) for name in names]
    for _ in range(3):  # names can share a beginning, and some of them a middle too
        for group in _alike(names, short):
            shared = len(commonprefix([names[index] for index in group]))  # noqa: RUF071 (these are no paths)
            for index in group:
                short[index] = _around(names[index], shared, limit)
    for group in _alike(names, short):
        for index in group:
            short[index] = shortened(f"{names[index]} {index + 1}", limit)
    return short


def _alike(names: Sequence[str], short: list[str]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, text in enumerate(short):
        groups[text].append(index)
    return [group for group in groups.values() if len({names[index] for index in group}) > 1]


def _around(name: str, difference: int, limit: int) -> str:
    """The name's first letters, and the word in which it starts to differ."""
    if len(name) <= limit:
        return name
    head = name[: limit // 3].rstrip()
    room = limit - len(head) - 1
    word = max(name.rfind(mark, 0, difference) for mark in " _-") + 1
    start = word if difference - word < room - 1 else difference
    rest = name[min(start, len(name) - 1) :]
    return f"{head}…{rest if len(rest) <= room else rest[: room - 1] + '…'}"
