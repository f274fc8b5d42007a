"""The changes that a step offers. A goal that was met with any other change does not count."""

from collections.abc import Iterator, Sequence

from ..grammar import and_list
from ..settings.describe import describe_one
from ..settings.schema import CONTROL_OF, DATA, DECLARATIONS, LIVE, SECOND_KEYS, TRAINING_KEYS, Settings
from .goals import FINISHED, is_about_a_sweep, parse_goal
from .lesson import Step

_EDITED = "weights that were changed by hand"
_OF_ONE_NETWORK = [key for key in TRAINING_KEYS if key not in ("compare", "versus")]
_BY_HAND = ("weights", "cut")
_OF_A_SWEEP = ("sweep", "sweep-values", "sweep-seeds", "sweep-steps")


def objection(step: Step, set_ups: Sequence[Settings], is_edited: bool = False) -> str:
    """Why the goal does not count for a run that went through these set-ups. Empty if it does."""
    scene, offers, goal = step.settings(), step.offers, parse_goal(step.goal)
    if is_about_a_sweep(goal):
        return ""
    # A run that is kept from the step before began under that step's settings.
    *earlier, last = set_ups if step.changes is None else set_ups[-1:]
    changes = [
        words for settings in dict.fromkeys([*earlier, last]) for words in _changes(scene, settings, offers)
    ]
    if is_edited and "edit" not in offers:
        changes.append(_EDITED)
    if changes or FINISHED not in goal:
        return _sentence(changes)
    # Or a setting could be chosen once the run is over.
    for condition in (each for each in goal if each.name in TRAINING_KEYS and each.holds_in(last)):
        if not all(map(condition.holds_in, earlier)):
            words = describe_one(last.per_network()[condition.which], condition.name)
            return f"The goal counts only if the run has {words} from its first step."
    return ""


def objection_to_sweep(step: Step, settings: Settings) -> str:
    """Many seeds always starts from random weights, so hand-set ones make no difference."""
    scene = step.settings()
    if "sweep" not in step.offers and settings.values(_OF_A_SWEEP) != scene.values(_OF_A_SWEEP):
        return _sentence(["other choices in “Many seeds”"])
    return _sentence(list(_changes(scene, settings, {*step.offers, "edit", "weight-seed"})))


def _sentence(changes: Sequence[str]) -> str:
    if not changes:
        return ""
    words = and_list(dict.fromkeys(changes))
    return f"The goal does not count after a change that this step does not ask for: {words}."


def _changes(scene: Settings, settings: Settings, offers: set[str]) -> Iterator[str]:
    keys = _keys(scene, settings, offers)
    yield from (_words(settings, key) for key in keys)
    if not scene.compare or "compare" in offers:  # a second network does nothing to the first
        return
    if not settings.compare:
        yield "network B switched off"
        return
    own = {name.removeprefix("b.") for name in offers}
    # B follows A wherever it has no value of its own, and that has been judged already.
    overridden = dict(scene.versus) | dict(settings.versus)
    for key in _keys(scene.second, settings.second, own):
        if key in SECOND_KEYS and key in overridden:
            yield f"{_words(settings.second, key)} in network B"


def _keys(scene: Settings, settings: Settings, offers: set[str]) -> list[str]:
    is_other_table = settings.dataset == "table" and settings.table is not scene.table
    if (settings.dataset != scene.dataset or is_other_table) and "dataset" not in offers:
        return ["dataset"]
    followed = scene.adjusted({"hidden": settings.hidden})  # what is set for each layer follows the depth
    changed = [key for key in _OF_ONE_NETWORK if settings[key] != scene[key] and settings.applies(key)]
    changed = [key for key in changed if key == "hidden" or settings[key] != followed[key]]
    if is_other_table:  # which brings settings of its own
        changed = [key for key in changed if DECLARATIONS[key].effect is not DATA]
    if settings.resolved_init == scene.resolved_init and settings.activation == scene.activation:
        changed = [key for key in changed if key != "init"]
    # Hand-set weights and cuts fit one network. With another, they are put aside or carried along.
    if any(DECLARATIONS[key].effect is not LIVE for key in changed if key != "weights"):
        carried = [key for key in _BY_HAND if scene[key].values and "hidden" in changed]
        put_aside = [key for key in _BY_HAND if not settings[key].values]
        changed = [key for key in changed if key not in carried + put_aside]
    return [key for key in changed if not _is_offered(key, scene, settings, offers)]


def _is_offered(key: str, scene: Settings, settings: Settings, offers: set[str]) -> bool:
    if key in offers or CONTROL_OF.get(key) in offers:
        return True
    if key != "hidden":
        return False
    old, new = scene.hidden, settings.hidden
    if "width" in offers:
        return "depth" in offers or len(new) == max(1, len(old))
    return "depth" in offers and (set(new) <= set(old) or (not old and len(set(new)) == 1))


def _words(settings: Settings, key: str) -> str:
    return _EDITED if key in _BY_HAND else describe_one(settings, key)
