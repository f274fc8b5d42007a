"""Keeping to a link's `hide` and `lock`, where a setting can be changed by more than its own control."""

from ..refusal import Refusal
from ..settings.schema import TRAINING_KEYS, Settings

# The control of each setting that has none of its own name.
_CONTROLS = {"weights": "edit", "cut": "edit", "drawn": "draw", "versus": "compare"}


def check_locks(old: Settings, new: Settings) -> None:
    """Refuses a change that only a hidden or locked control could have made."""
    needed = [_CONTROLS.get(key, key) for key in TRAINING_KEYS if old[key] != new[key]]
    needed += ["dataset"] * (new.table is not old.table)
    needed += ["depth"] * (len(new.hidden) != len(old.hidden))
    needed += ["width"] * (not set(new.hidden) <= set(old.hidden))
    if fixed := [control for control in dict.fromkeys(needed) if control in (*old.hide, *old.lock)]:
        raise Refusal(f"That would change {', '.join(fixed)}, which this page keeps fixed.")
