"""The key and the confusion matrix, which must stay legible with up to 30 classes."""

from collections.abc import Sequence
from os.path import commonprefix

from markupsafe import Markup

from ...data.tables.limits import FEW_CLASSES
from .markup import joined, table, tag
from .names import told_apart
from .palette import MARKER_SIGNS


def short_names(names: Sequence[str], limit: int) -> list[str]:
    """Many classes do without the words that they all start with."""
    shared = "class " if len(names) > 3 else ""
    if len(names) > FEW_CLASSES:
        start = commonprefix(list(names))  # noqa: RUF071 (these are no paths)
        shared, limit = start[: start.rfind(" ") + 1], min(limit, 12)
    return told_apart([name.removeprefix(shared) for name in names], limit)


def key_entries(names: Sequence[str]) -> list[Markup]:
    signs = (
        tag("i", sign, style=f"color:var(--class-{index})", aria_hidden="true")
        for index, sign in enumerate(MARKER_SIGNS)
    )
    return [
        joined([sign, tag("bdi", name)]) for sign, name in zip(signs, short_names(names, 20), strict=False)
    ]


def confusion_table(names: Sequence[str], tally: list[list[int]]) -> Markup:
    """Each row of `tally` has a count for each class, and then one for ties."""
    many, has_ties = len(names) > FEW_CLASSES, any(row[-1] for row in tally)
    true = short_names(names, 12) if many else told_apart(names, 12)
    predicted = [name.removeprefix("class ") for name in true]
    if many and max(map(len, true)) > 2:  # only numbers fit above so many columns
        predicted = [str(number) for number in range(1, len(names) + 1)]
        true = [f"{number}. {name}" for number, name in zip(predicted, true, strict=True)]
    rows = [
        [
            name,
            *(
                tag("mark", count, style=f"--share:{count / max(1, sum(row)):.2f}")
                if count or not many
                else ""
                for count in row[: len(names) + has_ties]
            ),
        ]
        for name, row in zip(true, tally, strict=True)
    ]
    header = ["true ↓  predicted →", *predicted]
    if has_ties:
        header.append("a tie")
    return table(header, rows, cls="many-classes" if many else None)
