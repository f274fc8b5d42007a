"""The columns whose part is plain from the file: the target, the split and the pixels of a picture."""

import re

from .cells import words_of
from .sheet import Column, Sheet
from .targets import tasks_for

SIDE = 28  # of a picture, as in MNIST
_CERTAIN = re.compile(r"(class |target )?(labels?|targets?|class)|target (variable|value)|outcome|y")
# For the end of a column's name, in the order in which they are tried.
_USUAL_NAMES = (
    r"targets?|labels?|outcome|response|output|^y|^target \w+|ziel|etiqueta|cible",
    r"survived|diagnosis|churn(ed)?|exited|attrition|fraud|spam|species|variety|sentiment|digit|letter"
    r"|approved|admit(ted)?|purchased?|passed|choice|^sale ?price|house value|medv",
    r"class|klasse|clase|classe",
    r"price|preis|precio|prix|salary|wage|charges|mpg|^tip|^quality",
)


def certain_target(sheet: Sheet) -> int | None:
    """The one that the file declares, or the only one with a name such as `label`."""
    names = _names(sheet)
    declared = [index for index, column in enumerate(sheet.columns) if column.name == sheet.target]
    named = [index for index, name in names.items() if _CERTAIN.fullmatch(name)]
    # Beside “survived”, a “class” is more likely the passenger's.
    is_alone = len(named) == 1 and named[0] in _usually_named(names)
    return declared[0] if declared else named[0] if is_alone else None


def guessed_target(sheet: Sheet) -> int:
    """For a script, which cannot be asked: a column with a usual name, or else the last usable one."""
    names = {index: name for index, name in _names(sheet).items() if tasks_for(sheet.columns[index])}
    usable = {index: name for index, name in names.items() if not sheet.columns[index].why_left_out}
    return max(_usually_named(usable) or usable or names or [len(sheet.columns) - 1])


def _names(sheet: Sheet) -> dict[int, str]:
    split = split_column(sheet)
    names = {index: words_of(column.name) for index, column in enumerate(sheet.columns) if index != split}
    # With an x and a third column to predict, y is a coordinate.
    is_place = "x" in names.values() and sum(not sheet.columns[index].why_left_out for index in names) > 2
    return {index: "" if is_place and name == "y" else name for index, name in names.items()}


def _usually_named(names: dict[int, str]) -> list[int]:
    found = ([at for at in names if re.search(f"(^| )({usual})$", names[at])] for usual in _USUAL_NAMES)
    return next(filter(None, found), [])


def split_column(sheet: Sheet) -> int | None:
    """One that says of every row whether it is for training or for testing."""
    for index, column in enumerate(sheet.columns):
        levels = [level.lower().removesuffix("ing") for level in column.levels[:3]]
        if levels == ["test", "train"] and not column.missing:
            return index
    return None


def are_pixels(columns: list[Column]) -> bool:
    """Whether they are the greys of a picture, from 0 to 1 or to 255. A gap compares as false."""
    greys = (column.numbers for column in columns)
    return len(columns) == SIDE**2 and all(x is not None and 0 <= x.min() <= x.max() <= 255 for x in greys)
