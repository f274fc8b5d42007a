"""A generated script, whose long runs of numbers are written out only for a download."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import NamedTuple

_CHARACTERS_PER_YIELD = 20_000


class Long(NamedTuple):
    """Lines that the screen leaves out."""

    summary: str
    lines: Callable[[], Iterable[str]]


class Cell(NamedTuple):
    """A stretch of the script that makes one cell of a notebook."""

    title: str
    lines: list[str | Long]


Script = list[Cell]


def outline(script: Script) -> Iterator[str | Long]:
    for index, cell in enumerate(script):
        yield from ["", ""] if index else []
        yield from cell.lines


def as_python(script: Script) -> Generator[None, None, str]:
    return (yield from _written(outline(script)))


def as_notebook(script: Script) -> Generator[None, None, str]:
    cells: list[dict[str, object]] = []
    for index, cell in enumerate(script):
        source = (yield from _written(cell.lines)).rstrip()
        heading = {"cell_type": "markdown", "id": f"title-{index}", "source": f"## {cell.title}"}
        code = {"cell_type": "code", "id": f"code-{index}", "source": source, "metadata": {}}
        cells += [heading | {"metadata": {}}, {**code, "execution_count": None, "outputs": []}]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    return json.dumps(notebook, indent=1)


def _written(parts: Iterable[str | Long]) -> Generator[None, None, str]:
    lines, unreported = [], 0
    for part in parts:
        for line in part.lines() if isinstance(part, Long) else [part]:
            lines.append(line)
            unreported += len(line)
            if unreported > _CHARACTERS_PER_YIELD:
                unreported = 0
                yield
    return "\n".join([*lines, ""])
