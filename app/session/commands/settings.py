"""Changing the set-up."""

from collections.abc import Mapping
from dataclasses import replace

from nnlib import DATASETS
from nnlib.heads import BINARY, SOFTMAX

from ...data.drawing import trace_over
from ...grammar import and_list
from ...refusal import Refusal
from ...settings.datasets import FOR_IMAGES, has_own_step_size, is_image_set
from ...settings.per_layer import check_fit
from ...settings.schema import DECLARATIONS, DEFAULTS, NOT_WITH_CODE, Settings, parse
from ...settings.value_types import spell
from ...training.readings import Own
from ..command import command
from ..notices import Notice, Until
from ..state import State
from ..view_state import DiagramState
from .display import select
from .training import pause, play


def with_settings(state: State, settings: Settings) -> State:
    work = state.work.changed(settings)
    restarted = work.experiment.step == 0 and work.experiment is not state.experiment
    return replace(state, work=work, pending_steps=0 if restarted else state.pending_steps)


@command(undo=True)
def change(state: State, raw: Mapping[str, object]) -> State:
    """By link keys: all of them, or none."""
    old, values = state.settings, {key: parse(key, value) for key, value in raw.items()}
    new = old.adjusted(values)
    for key, value in values.items():
        check_fit(key, value, len(new.hidden))
        if new.code and key in NOT_WITH_CODE and value != new[key]:
            label = DECLARATIONS[key].label
            raise Refusal(f"“{label}” works only with the built-in functions, not with your code.")
    if "phase" in raw and new.phase != "none" and state.run.own & Own.STEP:
        raise Refusal("Following a point works only with the built-in functions, not with your code.")
    if old.hidden:
        state = state.with_view(DiagramState, last_width=old.hidden[-1])
    if "weights" not in raw and old.random_start != new.random_start:
        new = new.cleared("weights")
    state = with_settings(state, new)
    return state if "play" not in raw else play(state) if new.play else pause(state)


use_control = replace(change, discards=True)


@command("A new seed", undo=True, discards=True)
def new_seed(state: State) -> State:
    """Other data and other starting weights."""
    settings = state.settings
    seeds = {key: settings[key] for key in ("seed", "weight-seed") if settings[key] != "seed"}
    return change(state, {key: _next(seed) for key, seed in seeds.items()})


@command("New data", undo=True)
def new_data(state: State) -> State:
    settings = state.settings
    return change(state, {"seed": _next(settings.seed), "weight-seed": settings.resolved_weight_seed})


@command("New weights", undo=True, discards=True)
def new_weights(state: State) -> State:
    return change(state, {"weight-seed": _next(state.settings.resolved_weight_seed)})


def _next(seed: int) -> int:
    return (seed + 1) % 2**32


@command("Another dataset", undo=True)
def choose_dataset(state: State, name: str) -> State:
    settings, problem = state.settings, state.experiment.runs[0].problem
    changes: dict[str, object] = {"dataset": name}
    can_trace = problem.features and problem.head in (BINARY, SOFTMAX) and settings.allows("draw")
    if name == "drawn" and not settings.drawn and can_trace:
        changes["drawn"] = trace_over(problem.real)
        if settings.allows("classes"):
            changes["classes"] = len(problem.real.outputs)
    # These datasets have more to show than the prediction plot can.
    generator = DATASETS.get(name)
    is_idle = settings.tab == DEFAULTS.tab and settings.allows("inspector") and not state.lesson
    if is_idle and generator and (generator.fixed or generator.real_units or len(generator.outputs) > 1):
        changes["tab"] = "output"
    state = change(state, changes)
    text = _what_came_along(settings, state.settings)
    return state.with_notice(Notice("suited", text, Until.NEXT_CHANGE)) if text else state


def _what_came_along(old: Settings, new: Settings) -> str:
    if is_image_set(old) == is_image_set(new):
        return ""
    words = {
        "hidden": f"layers of {and_list(map(str, new.hidden))} units" if new.hidden else "no hidden layer",
        "lr": f"a rate of {spell(new.lr)}",
    }
    came = [words[key] for key in words if old[key] != new[key]]
    text = f"To suit these data, the network now has {', and '.join(came)}. " if came else ""
    if is_image_set(new) and has_own_step_size(new.optimizer) and new.lr > 5 * FOR_IMAGES["lr"]:
        text += f"Your rate of {spell(new.lr)} stays, but about {spell(FOR_IMAGES['lr'])} suits images."
    return text.strip()


@command("Leaky ReLU", control="edit", undo=True)
def try_leaky(state: State) -> State:
    """Swap each activation that can die under the present weights, whether or not "Keep weights" is on."""
    layers = zip(state.run.network.plans, state.run.settings.in_effect("activations"), strict=False)
    names = tuple("leaky-relu" if plan.can_die else name for plan, name in layers)
    settings = state.settings.for_network(state.selection.which, {"activations": names})
    work = state.work.changed(settings.with_values({"keep": True}))
    return state.with_work(replace(work, settings=work.settings.with_values({"keep": settings.keep})))


@command("Another tab", control="inspector")
def open_tab(state: State, name: str) -> State:
    """The Unit tab is never opened empty."""
    if name == "unit" and state.selection.layer is None:
        state = select(state, layer=0, unit=0, array=None)
    return change(state, {"tab": name})
