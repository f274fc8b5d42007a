"""Which column a table is most likely meant to predict."""

import re

import numpy as np

from .cells import words_of
from .limits import FEW_CLASSES
from .sheet import Column, Kind, Sheet
from .targets import VALUE, tasks_for

# Points for the end of a column's name. Its place in the table earns up to 5 more.
_NAMES = {
    12: r"targets?|labels?|outcome|response|output|^y|^target \w+|ziel|etiqueta|cible",
    9: r"survived|diagnosis|churn(ed)?|exited|attrition|fraud|spam|species|variety|sentiment|digit|letter"
    r"|approved|admit(ted)?|purchased?|passed|choice|^sale ?price|house value|medv",
    6: r"class|klasse|clase|classe|price|preis|precio|prix|salary|wage|charges|mpg|^tip|^quality",
    1: r"category|kind|type|result|status|grade|score|rating|default|sales|revenue|profit|cost|total|yield",
}
_PATTERNS = {points: re.compile(rf"(^| )({names})$") for points, names in _NAMES.items()}
_TIME_OR_ID = re.compile(r"(^| )(year|yr|jahr|año|année|decade|date|id|fold)( |$)|^train$")
# A first column like this says whom a row is about.
_DESCRIBES = re.compile(
    r"(^| )(sex|gender|name|country|state|region|city|town|month|day|season|group|brand|make|model)$"
)
NEARLY_CONSTANT = 0.98
ENOUGH_EXAMPLES = 50  # of a rare class, such as fraud


def ranked_targets(sheet: Sheet) -> list[int]:
    """The columns that would make a sound target, the likeliest first."""
    columns, split = sheet.columns, split_column(sheet)
    has_x = any(words_of(column.name) == "x" for column in columns)
    points = {
        index: 0 if has_x and words_of(column.name) == "y" else _name_points(column)  # then a coordinate
        for index, column in enumerate(columns)
        if index != split and not why_unlikely(column)
    }
    if not points:
        return []
    first, last = min(points), max(points)
    points[last] += 5 if _is_class_like(columns[last]) else 2
    if first != last and _can_lead(columns[first]):
        points[first] += 3
    if split == 0 and columns[0].name == "split":  # the page's own Dataset CSV
        points[last] += 20
    return sorted(points, key=lambda index: (-points[index], -index))


def split_column(sheet: Sheet) -> int | None:
    """One that says of every row whether it is for training or for testing."""
    for index, column in enumerate(sheet.columns):
        levels = [level.lower().removesuffix("ing") for level in column.levels]
        if levels == ["test", "train"] and not column.missing:
            return index
    return None


def why_unlikely(column: Column) -> str:
    if column.kind is Kind.TEXT:
        return "free text"
    if reason := column.why_left_out:
        return reason
    if not tasks_for(column):
        return "too many classes" if len(column.levels) > 1 else "only one class"
    if _is_year_or_id(column):
        return "a year, a date or an identifier"
    rest = (1 - column.commonest) * len(column.present)
    if column.commonest > NEARLY_CONSTANT and not (_name_points(column) > 1 and rest >= ENOUGH_EXAMPLES):
        return "nearly the same in every row"
    return ""


def _name_points(column: Column) -> int:
    name = words_of(column.name)
    return next((points for points, pattern in _PATTERNS.items() if pattern.search(name)), 0)


def _is_year_or_id(column: Column) -> bool:
    if _name_points(column) > 1:  # “class id”, “price last year”
        return False
    if _TIME_OR_ID.search(words_of(column.name)) and " per " not in words_of(column.name):
        return True
    if column.numbers is None:
        return False
    sample = column.numbers[column.present][:1000]
    return bool(((sample >= 1900) & (sample <= 2050) & (sample == np.floor(sample))).all())


def _is_class_like(column: Column) -> bool:
    few = len(column.levels) <= FEW_CLASSES or len(column.present) >= 4 * len(column.levels)
    return tasks_for(column)[0] != VALUE and few


def _can_lead(column: Column) -> bool:
    """A first column of a few whole numbers is a count, unless it is yes or no, or has no name."""
    plain = column.kind is Kind.CATEGORY or len(column.levels) == 2 or not column.named
    repeats = len(column.present) >= 2 * len(column.levels)
    return _is_class_like(column) and plain and repeats and not _DESCRIBES.search(words_of(column.name))
