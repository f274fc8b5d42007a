"""Where the numbers go on a drawn network: all of them if they fit, or else the chosen unit's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import Literal

import numpy as np

from nnlib.arrays import Array, Indices
from nnlib.network import count_parameters

from ....session.dead import Unit
from ....training.selection import Address
from .diagram import Diagram
from .labels import Box, Room
from .layout import MOST_NUMBERED

Notes = Literal["below", "beside", "none"]  # where the number that travels along a line comes to rest

# All in ems. A number has at most six characters.
_WEIGHT_WIDTH, _BIAS_WIDTH, _WEIGHT_HEIGHT = 3.8, 5.7, 1.45
_NOTE_WIDTH, _NOTE_HEIGHT = 4.7, 1.1
_VALUE_WIDTH = 3.3
_MOST_AROUND_A_UNIT = 20  # weights: more than these would hide the network
_MOST_CROSSING = 3  # units on the smaller side of a layer's lines: with more, their numbers would bunch
_AIR = 6  # pixels around a number, where there is room for that


@dataclass(frozen=True, eq=False)
class NumberLayout:
    weights: dict[Address, Box] = field(default_factory=dict)
    notes: dict[Address, Box] = field(default_factory=dict)
    lines: dict[Address, Array] = field(default_factory=dict)  # points along each weight's line
    # The rest are placed only while a point is followed.
    values: dict[Unit, Box] = field(default_factory=dict)  # for every unit, or for none
    sums: dict[Unit, Box] = field(default_factory=dict)
    errors: dict[Unit, Box] = field(default_factory=dict)
    targets: dict[Unit, Box] = field(default_factory=dict)


def place_numbers(
    diagram: Diagram,
    size: tuple[int, int],
    em: float,
    taken: Sequence[Box],
    chosen: Unit | None,
    following: bool,
    sum_letters: int = 14,
) -> NumberLayout:
    """`taken` holds the words and buttons that are there already."""
    units = [
        (layer, unit) for layer, column in enumerate(diagram.columns[1:]) for unit in range(len(column.x))
    ]
    values = _values(diagram, units, em) if following else {}
    taken = [*taken, *_tiles(diagram), *values.values()]
    sizes = [len(diagram.inputs), *(len(column.x) for column in diagram.columns[1:])]
    is_small = count_parameters(sizes) <= MOST_NUMBERED
    groups = [units] if is_small and max(map(min, pairwise(sizes))) <= _MOST_CROSSING else []
    groups += [[chosen]] if chosen and len(diagram.wiring.into(*chosen)) <= _MOST_AROUND_A_UNIT else []
    attempts: list[tuple[list[Unit], Notes]] = [(group, "none") for group in groups]
    if following:
        attempts[:0] = [(group, notes) for group in groups for notes in ("below", "beside")]
    layout, room = NumberLayout(values=values), Room(size, taken)
    for (group, notes), (favourite, air) in product(attempts, [(0.5, _AIR), (0.0, _AIR), (0.5, 0), (0.0, 0)]):
        trial, trial_room = NumberLayout(values=values), Room(size, taken)
        # The chosen unit may show only some of its numbers, but a whole network never does.
        last_resort = notes == "none" and group == [chosen] and not favourite and not air
        if _place_weights(trial, trial_room, diagram, group, notes, em, favourite, air, last_resort):
            layout, room = trial, trial_room
            break
    if following:
        outputs = units[-len(diagram.columns[-1].x) :]
        around = units if is_small else [*dict.fromkeys([*filter(None, [chosen]), *outputs])]
        for boxes, members, width, side in (
            (layout.errors, around, _NOTE_WIDTH, 1),
            (layout.targets, outputs[: len(outputs) == 1], 5.4, 1),
            (layout.sums, around, 0.5 * sum_letters, -1),
        ):
            for unit in members:
                if box := room.take(
                    _around(diagram, unit, _NOTE_HEIGHT * em, side), width * em, _NOTE_HEIGHT * em
                ):
                    boxes[unit] = box
    return layout


def with_weight(
    layout: NumberLayout, diagram: Diagram, size: tuple[int, int], em: float, at: Address
) -> NumberLayout:
    """The chosen parameter always has its number, if need be in place of all the others."""
    if at in layout.weights:
        return layout
    tile, line = diagram.tile(at.layer, at.unit), diagram.wiring.line_of(at)
    width, height = (_WEIGHT_WIDTH if len(line) else _BIAS_WIDTH + 0.6) * em, _WEIGHT_HEIGHT * em
    above = diagram.x[tile], diagram.y[tile] - (diagram.size[tile] + height) / 2 - 4
    lines = {at: diagram.wiring.samples(line)[0]} if len(line) else {}
    x, y = lines[at][len(lines[at]) // 2] if lines else above
    box = Box(min(max(x, width / 2), size[0] - width / 2), y, width, height)
    return replace(layout, weights={at: box}, notes={}, lines=lines)


def _tiles(diagram: Diagram) -> list[Box]:
    tiles = []
    for column in diagram.columns:
        if column.is_packed:
            low, high = column.y.min(), column.y.max()
            tiles.append(
                Box(column.centre, (low + high) / 2, column.right - column.left, high - low + column.size)
            )
        else:
            tiles += [
                Box(x, y + 1, column.size, column.size + 5) for x, y in zip(column.x, column.y, strict=True)
            ]
    if ones := diagram.constants:
        tiles += [Box(x, y, ones.size, ones.size) for x, y in zip(ones.x, ones.y, strict=True)]
    return tiles


def _values(diagram: Diagram, units: list[Unit], em: float) -> dict[Unit, Box]:
    """On each tile, which a number may overhang a little, as long as it stays clear of the next."""
    columns = diagram.columns
    gap = columns[1].centre - columns[0].centre
    if gap < (_VALUE_WIDTH + 0.2) * em or any(
        column.stacks > 1 or column.pitch < 1.25 * em for column in columns
    ):
        return {}
    tiles = {
        unit: diagram.tile(*unit) for unit in [*((-1, each) for each in range(len(diagram.inputs))), *units]
    }
    return {
        unit: Box(
            diagram.x[tile],
            diagram.y[tile],
            max(_VALUE_WIDTH * em, 0.8 * diagram.size[tile]),
            max(1.15 * em, 0.36 * diagram.size[tile]),
        )
        for unit, tile in tiles.items()
    }


def _around(diagram: Diagram, unit: Unit, height: float, side: int) -> Array:
    """Places above a tile (side −1) or beneath it, nearest first, that are nearer to it than to the next."""
    tile, column = diagram.tile(*unit), diagram.columns[unit[0] + 1]
    nearest = column.size / 2 + height / 2 + 5  # clear of the ring around a chosen tile
    is_outermost = unit[1] == (0 if side < 0 else len(column.x) - 1)
    furthest = nearest + 4 * height if is_outermost else max(nearest, column.pitch / 2 + height / 4)
    offsets = np.arange(nearest, furthest + 1, 2)
    return np.column_stack([np.full(len(offsets), diagram.x[tile]), diagram.y[tile] + side * offsets])


def _place_weights(
    layout: NumberLayout,
    room: Room,
    diagram: Diagram,
    units: list[Unit],
    notes: Notes,
    em: float,
    favourite: float,
    air: float,
    partly: bool,
) -> bool:
    """Returns whether all of them found a place, unless `partly` is enough.

    `favourite` is how far along its line a number would best lie, from 0 to 1.
    """
    wiring, height = diagram.wiring, _WEIGHT_HEIGHT * em
    for unit in [] if diagram.constants else units:
        tile, width = diagram.tile(*unit), _BIAS_WIDTH * em
        places = _around(diagram, unit, height, -1)[:2]
        if len(units) == 1:
            beside = diagram.x[tile] + (diagram.size[tile] + width) / 2 + np.arange(5, 4 * em, 3)
            places = np.vstack([places, np.column_stack([beside, np.full(len(beside), diagram.y[tile])])])
        if box := room.take(places, width, height):
            layout.weights[Address(*unit, array="biases")] = box
        elif not partly:
            return False
    lines = np.concatenate([wiring.into(*unit) for unit in units])
    samples = wiring.samples(lines)
    pill = np.array([_WEIGHT_WIDTH, _WEIGHT_HEIGHT]) * em
    note = np.array([_NOTE_WIDTH, _NOTE_HEIGHT]) * em
    below, beside = (note[0], pill[1] + note[1]), (pill[0] + note[0], pill[1])
    whole = np.array({"below": below, "beside": beside, "none": pill}[notes])
    # From the centre of a weight with its note, to the centre of each.
    direction = np.array([notes == "beside", notes == "below"], float)
    to_pill, to_note = -direction * note / 2, direction * pill / 2
    weights = [wiring.weight(line) for line in lines]
    layers = np.array([weight.layer for weight in weights])
    for index, weight in enumerate(weights):
        others = samples[(layers == weight.layer) & (lines != lines[index])]
        places = samples[index][_clearest_first(samples[index], others, whole, favourite)]
        if len(units) == 1:  # One unit's numbers stand in a column, each beside the unit that it comes from.
            (left, level), (right, _) = samples[index][[0, -1]]
            reach = (whole[0] if notes == "below" else pill[0]) / 2 + 0.8 * em
            beside_source = min(left + reach, (left + right) / 2), level
            places = np.vstack([beside_source, places])
        box = room.take(places - to_pill, *(whole + (air if len(units) > 1 else 0)))
        if box is None and not partly:
            return False
        if box:
            layout.weights[weight] = Box(*(box[:2] + to_pill), *pill)
            layout.lines[weight] = samples[index]
            if notes != "none":
                layout.notes[weight] = Box(*(box[:2] + to_note), *note)
    return True


def _clearest_first(own: Array, others: Array, size: Array, favourite: float) -> Indices:
    """A number should lie where few other lines pass, so that it is plain whose it is."""
    is_under = np.abs(own[:, None, None] - others) < size / 2
    crossing = np.any(np.all(is_under, axis=3), axis=2).sum(axis=1)
    return np.argsort(
        crossing + (1 if favourite else 10) * np.abs(np.linspace(0, 1, len(own)) - favourite), kind="stable"
    )
