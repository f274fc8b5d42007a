"""Questions about the chosen dataset, which decide the settings that apply to it."""

from typing import Any

from nnlib import DATASETS
from nnlib.heads import REGRESSION


def is_drawn(settings: Any) -> bool:
    return bool(settings.dataset == "drawn")


def is_generated(settings: Any) -> bool:
    return settings.dataset == "curve" or (
        settings.dataset in DATASETS and not DATASETS[settings.dataset].fixed
    )


def can_be_split(settings: Any) -> bool:
    return (
        is_generated(settings)
        or settings.dataset == "digits"
        or (settings.dataset == "table" and (not settings.table or settings.table.is_test is None))
    )


def can_be_validated(settings: Any) -> bool:
    return is_generated(settings) or settings.dataset in ("table", "digits")


def has_classes_to_choose(settings: Any) -> bool:
    return DATASETS[settings.dataset].any_classes if settings.dataset in DATASETS else is_drawn(settings)


def has_classes(settings: Any) -> bool:
    source = settings.table if _is_table_of_measurements(settings) else DATASETS.get(settings.dataset)
    return source.head is not REGRESSION if source else settings.dataset in ("drawn", "digits")


def _is_table_of_measurements(settings: Any) -> bool:
    """And not of pictures, which are neither standardised nor shown on maps."""
    return settings.dataset == "table" and not (settings.table and settings.table.side)


def has_real_units(settings: Any) -> bool:
    source = DATASETS.get(settings.dataset)
    return source.real_units if source else _is_table_of_measurements(settings)


def is_in_plane(settings: Any) -> bool:
    return len(DATASETS[settings.dataset].inputs) == 2 if settings.dataset in DATASETS else is_drawn(settings)


def has_many_inputs(settings: Any) -> bool:
    source = settings.table if _is_table_of_measurements(settings) else DATASETS.get(settings.dataset)
    return source is not None and len(source.inputs) > 2


def is_wide_table(settings: Any) -> bool:
    return bool(settings.dataset == "table" and has_many_inputs(settings))
