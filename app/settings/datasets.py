"""Questions about the chosen dataset, which decide the settings that apply to it."""

from collections.abc import Mapping
from typing import Any

from nnlib import DATASETS
from nnlib.heads import REGRESSION

from ..refusal import Refusal

IMAGE_SETS = {"mnist": "MNIST digits", "fashion": "Fashion-MNIST"}
_FIXED_PICTURES = ("digits", *IMAGE_SETS)
FOR_IMAGES: dict[str, Any] = {"hidden": (128, 64), "lr": 0.002}


def is_image_set(settings: Any) -> bool:
    return settings.dataset in IMAGE_SETS


def has_own_step_size(optimizer: str) -> bool:
    """These move each of many weights by about the rate. The others do well on images at the usual one."""
    return optimizer in ("adam", "rmsprop")


def suited_values(old: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """The network and the rate for another dataset, in place of those that were only the usual ones."""
    to_images = values.get("dataset", old.dataset) in IMAGE_SETS
    if to_images == is_image_set(old):
        return {}
    plain = {key: getattr(type(old), key) for key in FOR_IMAGES}
    before, after = (plain, FOR_IMAGES) if to_images else (FOR_IMAGES, plain)
    is_free = {
        "hidden": all(map(old.allows, ("hidden", "width", "depth")))
        and not (old.weights.values or old.cut.values),
        "lr": old.allows("lr")
        and (not to_images or has_own_step_size(values.get("optimizer", old.optimizer))),
    }
    return {key: after[key] for key in after if is_free[key] and old[key] == before[key]}


def check_few_enough(settings: Any, what: str) -> None:
    """For what writes out every pixel as a number. All the images would fill the tab's memory."""
    if is_image_set(settings) and settings.images > 10_000:
        raise Refusal(
            f"{what} holds at most 10,000 training images. A script from the Code tab can hold all."
        )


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
    return is_generated(settings) or settings.dataset in ("table", *_FIXED_PICTURES)


def has_classes_to_choose(settings: Any) -> bool:
    return DATASETS[settings.dataset].any_classes if settings.dataset in DATASETS else is_drawn(settings)


def has_classes(settings: Any) -> bool:
    source = settings.table if _is_table_of_measurements(settings) else DATASETS.get(settings.dataset)
    return source.head is not REGRESSION if source else settings.dataset in ("drawn", *_FIXED_PICTURES)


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
