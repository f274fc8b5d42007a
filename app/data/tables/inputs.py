"""The chosen columns as the network's inputs: numbers first, then categories, then words."""

from collections.abc import Generator

import numpy as np

from nnlib.arrays import Array, Flags

from ...grammar import plural
from ...refusal import Refusal, quoted
from .cells import without_controls
from .limits import MAX_INPUTS, MAX_VALUES, MAX_WORDS
from .progress import stage
from .sheet import Column, Kind
from .words import frequent_words, mark_words

FEWEST_WORDS = 25  # for each column: rather fewer rows than fewer words than this
Inputs = Generator[float, None, tuple[Array, tuple[str, ...], Flags]]  # values, names, which are 0 or 1


def _of_kind(columns: list[Column], kind: Kind) -> list[Column]:
    return [column for column in columns if column.kind is kind]


def count_inputs(columns: list[Column], rows: int, gaps: bool) -> tuple[int, int]:
    """The most in all, and the most words for each text. With `gaps`, rows that lack a category are kept."""
    categories, texts = _of_kind(columns, Kind.CATEGORY), len(_of_kind(columns, Kind.TEXT))
    fixed = sum(len(column.levels) + (gaps and column.missing > 0) for column in categories)
    fixed += sum(column.numbers is not None for column in columns)
    if fixed + texts > MAX_INPUTS:  # even with one word for each text
        widest = max(categories, key=lambda column: len(column.levels))
        raise Refusal(
            f"These columns make {fixed + texts:,} inputs, and the limit is {MAX_INPUTS:,}. Each category is "
            f"an input: leave out a column such as {quoted(widest.name)}, which has {len(widest.levels)}."
        )
    if not texts:
        return fixed, 0
    affordable = max(FEWEST_WORDS, (MAX_VALUES // rows - fixed) // texts)
    words = min(MAX_WORDS, affordable, (MAX_INPUTS - fixed) // texts)
    return fixed + words * texts, words


def make_inputs(columns: list[Column], keep: Flags, gaps: bool, notes: list[str]) -> Inputs:
    rows = int(np.count_nonzero(keep))
    measured = [(column.name, column.numbers) for column in columns if column.numbers is not None]
    names = [name for name, _ in measured]
    categories, texts = [], []
    for column in _of_kind(columns, Kind.CATEGORY):
        levels = (*column.levels, "(missing)")
        used = np.flatnonzero(np.bincount(column.codes[keep] % len(levels)))
        categories.append((column, used, len(names)))
        names += [f"{column.name} = {levels[code]}" for code in used]
        yield 0.0
    free = _of_kind(columns, Kind.TEXT)
    share = 0.4 / max(1, len(free))
    for index, column in enumerate(free):
        _, most = count_inputs(columns, rows, gaps)
        counting = frequent_words(column.pieces, keep, most)
        words = yield from stage(index * share, (index + 1) * share, counting)
        texts.append((column, words, len(names)))
        has = f"{column.name} has" if len(free) > 1 else "has"
        names += [f"{has} {without_controls(quoted(word))}" for word in words]
        notes.append(
            f"{quoted(column.name)} became {plural(len(words), 'input')}, one for each frequent word."
            if words
            else f"Left out {quoted(column.name)}: no word in it tells some rows from others."
        )
    if not names:
        raise Refusal("No word of the text tells some rows from others. Choose another input.")

    x = np.zeros((rows, len(names)))
    for index, (_, numbers) in enumerate(measured):
        x[:, index] = numbers[keep]
        yield 0.4 + 0.2 * index / len(names)
    for column, used, start in categories:
        x[np.arange(rows), start + np.searchsorted(used, column.codes[keep] % (len(column.levels) + 1))] = 1
        yield 0.4 + 0.2 * start / len(names)
    for index, (column, words, start) in enumerate(texts):
        marking = mark_words(column.pieces, keep, words, x[:, start : start + len(words)])
        yield from stage(0.6 + index * share, 0.6 + (index + 1) * share, marking)
    return x, tuple(names), np.arange(len(names)) >= len(measured)
