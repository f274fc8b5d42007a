"""Walking through a drawn network with the keyboard, and the words for where one has arrived."""

from ....grammar import plural
from ....session.dead import Unit, dead_places
from ....session.state import State
from ....training.selection import Address, addresses, is_off, parameter_name, unit_name
from ...toolkit.markup import number, percent, sentence
from .numbers import spoken_value

HELP = (
    "Arrow keys choose a unit, and D the next dead one. W goes through the unit’s weights. "
    "Plus and minus move the weight, and Enter lets you type it."
)
_PAGE = 16  # units
_MOVES = {"ArrowUp": -1, "ArrowDown": 1, "PageUp": -_PAGE, "PageDown": _PAGE, "Home": -9999, "End": 9999}


def unit_after(key: str, now: Unit | None, sizes: tuple[int, ...]) -> Unit:
    """`sizes` is without the inputs."""
    if now is None:
        return 0, 0
    layer = min(max(now[0] + (key == "ArrowRight") - (key == "ArrowLeft"), 0), len(sizes) - 1)
    return layer, min(max(now[1] + _MOVES.get(key, 0), 0), sizes[layer] - 1)


def weight_after(state: State, by: int) -> Address:
    """Among those of the chosen unit, round and round."""
    at = state.selection.weight
    offered = addresses(state.run.network, at.layer, at.unit)
    index = offered.index(at) + by if state.selection.array else min(by, 0)
    return offered[index % len(offered)]


def about_unit(state: State, layer: int, unit: int) -> str:
    run, figures = state.run, state.figures(state.run)
    facts, plan = [sentence(unit_name(run, layer, unit))], run.network.plans[layer]
    if plan.activation:
        facts[0] += f" of {plan.width}"
        if (layer, unit) in dead_places(state, state.selection.which):
            facts.append("dead")
        elif figures.rows:
            facts += ["saturated"] if figures.health[layer].saturated[unit] else []
            sample = " sampled" if figures.is_estimate else ""
            facts.append(f"active on {percent(figures.health[layer].active[unit])} of the{sample} points")
        facts += ["switched off"] if is_off(run, layer, unit) else []
    if state.probe:
        facts.append(f"puts out {number(state.probe.value(layer, unit))} for this point")
    return f"{', '.join(facts)}. It has {plural(plan.inputs, 'weight')}."


def about_weight(state: State) -> str:
    run, at = state.run, state.selection.weight
    return f"{sentence(parameter_name(run, at))}: {spoken_value(run, at.position(run.network))}"
