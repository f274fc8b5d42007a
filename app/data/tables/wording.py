"""Phrases that several messages share."""

from collections.abc import Sequence


def listed(items: Sequence[str], most: int = 5) -> str:
    """`a, b and c`, cut short if there are many."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def rows_named(numbers: Sequence[int]) -> str:
    return ("row " if len(numbers) == 1 else "rows ") + listed([str(number) for number in numbers])
