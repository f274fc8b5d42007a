"""Each phase of one point's way through the network, spelt out for the chosen weight."""

from math import isclose

import numpy as np
from markupsafe import Markup

from nnlib import OPTIMIZERS
from nnlib.heads import BINARY, REGRESSION, SOFTMAX

from ..analysis.probe import Probe
from ..analysis.worked_example import next_update
from ..grammar import plural
from ..training.experiment import Replayed
from ..training.selection import GAIN, WORDS, parameter_name, position, sources, unit_name
from .markup import brief, joined, sentence, short, tag, term
from .plots.number_layout import Weight
from .plots.numbers import activation_name

_MOST_TERMS = 3


def phase_story(probe: Probe | None, weight: Weight, phase: str, replayed: Replayed | None) -> Markup:
    if probe is None:
        return tag("span", "There are no training points yet.")
    if phase == "update":
        return _update(probe, weight, replayed)
    return {"forward": _forward, "loss": _loss, "backward": _backward}[phase](probe, weight)


def _lines(formula: list[object], remark: str) -> Markup:
    return joined([tag("span", *formula), tag("span", remark, cls="hint")])


def _number(value: float, cls: str | None = None) -> Markup:
    return tag("b", short(value), cls=cls)


def _result(value: float, cls: str | None = None) -> Markup:
    """A reader who checks the rounded numbers may find another last digit."""
    is_exact = isclose(value, round(value, 2), abs_tol=1e-12)
    return joined([" = " if is_exact else " ≈ ", _number(value, cls)])


def _factor(value: float) -> Markup:
    return joined(["(", _number(value), ")"]) if value < 0 else _number(value)


def _forward(probe: Probe, weight: Weight) -> Markup:
    run, (layer, unit, _) = probe.run, weight
    weights, biases = run.network.layers[layer]
    inputs = probe.trace.inputs[layer][0]
    terms = inputs * weights[unit]
    shown = np.sort(np.argsort(-np.abs(terms), kind="stable")[: _MOST_TERMS - (len(terms) > _MOST_TERMS)])
    formula: list[object] = ["sum = "]
    for source in shown:
        formula += [_factor(inputs[source]), " × ", _factor(weights[unit, source]), " + "]
    if len(shown) < len(terms):
        formula += [f"{len(terms) - len(shown)} more terms ", _factor(np.delete(terms, shown).sum()), " + "]
    formula += ["bias ", _factor(biases[unit]), _result(terms.sum() + biases[unit])]
    activation, value = activation_name(run, layer), short(probe.value(layer, unit))
    outcome = f"After {activation}, it puts out {value}."
    if len(stages := probe.stages(layer, unit)) > 1:
        outcome = sentence("; ".join(f"{name} {short(value)}" for value, name in stages)) + "."
    return _lines(
        formula,
        f"{sentence(unit_name(run, layer, unit))} adds up input × weight. {outcome} {probe.caveat}".strip(),
    )


def _loss(probe: Probe, weight: Weight) -> Markup:
    problem, answers, targets = probe.run.problem, probe.prediction, probe.y[0]
    answer, target = _number(answers[0]), short(targets[0])
    remark = f"The network answers {short(answers[0])}, and the target is {target}"
    steps: list[object]
    head = probe.run.network.head
    if head.torch == REGRESSION.torch and len(answers) == 1:
        steps = ["(answer ", answer, " − target ", _factor(targets[0]), ")²"]
    elif head is BINARY:
        steps = ["−ln(answer ", answer, ")"] if targets[0] else ["−ln(1 − answer ", answer, ")"]
    elif head is SOFTMAX:
        steps = ["−ln(probability of the right class ", _number(answers[targets.argmax()]), ")"]
        remark = f"The right class is {problem.outputs[int(targets.argmax())]}"
    else:
        steps = [f"the mean of the {len(answers)} outputs’ {head.loss_name}"]
        remark = "The targets are " + ", ".join(map(short, targets))
    remark += "." if probe.place is None else ", as for the nearest training point."
    if problem.has_scaled_target:
        remark += " Both are standardised."
    return _lines([term("loss"), " = ", *steps, _result(probe.loss)], remark)


def _backward(probe: Probe, weight: Weight) -> Markup:
    layer, unit, source = weight
    first, *rest = probe.chain(layer, unit, source)
    names = {"output’s error": "error", "unit’s slope": "slope"}
    factors = [
        (first.value, first.name if source == GAIN else "input"),
        *((value, names.get(name, name)) for value, name in rest),
    ]
    if factors[-1][1] == "error arriving" and len(terms := probe.arriving(layer, unit)) == 1:
        factors[-1:] = [(terms[0].weight, "next weight"), (terms[0].error, "error")]
    gradient = probe.gradient(*weight)
    formula = [
        term("gradient"),
        " = ",
        *[part for value, name in factors for part in (" × ", f"{name} ", _factor(value))][1:],
    ]
    effect = (
        "raises this point’s loss"
        if gradient > 0
        else "lowers this point’s loss"
        if gradient
        else "a little does nothing to this point’s loss"
    )
    measured = round(probe.finite_difference(position(probe.run.network, *weight)), 8)
    remark = (
        f"Raising the {parameter_name(probe.run, *weight)} {effect}. Finite difference: {short(measured)}."
    )
    remark = f"{remark} {probe.caveat}".strip()
    return _lines([*formula, _result(gradient, "back")], remark)


def _update(probe: Probe, weight: Weight, replayed: Replayed | None) -> Markup:
    run = probe.run
    if run.has_large_batch:
        return _lines(["This batch is too large to work through here."], "Choose a smaller one.")
    settings, index = run.settings, position(run.network, *weight)
    update, rate = next_update(run, index), run.recipe.rate_at(run.state.step)
    name = f"new {WORDS.get(weight[2], 'weight')} = "
    if replayed:
        repeats = f"the timeline repeats your change ({replayed.change})"
        later = replayed.run.network
        if weight[1] >= later.sizes[weight[0] + 1] or weight[2] not in sources(later, weight[0]):
            return _lines(["The next step removes this unit or its input."], f"{sentence(repeats)}.")
        if (result := later.parameters[position(later, *weight)]) != update.result:
            remark = f"Training alone would give {brief(round(update.result, 4))}, but {repeats}."
            return _lines([name, _precise(result, "back")], remark)
    formula: list[object] = [name, _precise(run.network.parameters[index])]
    if isclose(update.change, -rate * update.gradient, rel_tol=1e-6) and settings.optimizer == "sgd":
        formula += [" − rate ", tag("b", brief(rate)), " × mean gradient ", _factor(update.gradient)]
    else:
        source = (
            "nothing, as it is cut," if run.cut[index] else f"{OPTIMIZERS[settings.optimizer].label}’s change"
        )
        formula += [f" + {source} ", _factor(update.change)]
    batch = plural(len(update.rows), "point") + " and the penalty" * bool(settings.l1 or settings.l2)
    remark = (
        f"This point’s gradient is {short(probe.gradient(*weight))}. "
        f"The next step uses {batch}, for a mean of {short(update.gradient)}."
    )
    return _lines([*formula, " = ", _precise(update.result, "back")], remark)


def _precise(value: float, cls: str | None = None) -> Markup:
    """A step is often too small to show in two decimals."""
    return tag("b", brief(round(value, 4)), cls=cls)
