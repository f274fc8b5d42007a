"""Whether a dead unit can wake, in one sentence that is true for the present run."""

import numpy as np

from nnlib import ACTIVATIONS, OPTIMIZERS
from nnlib.arrays import Array
from nnlib.layers import BatchNorm, LayerNorm
from nnlib.network import unflatten

from ..training.metrics import Metrics, metrics_of

# With no new gradient, the stored momentum shrinks by 0.9 a step, and 0.9 + 0.9² + … = 9.
# Adam's divisor shrinks a little too.
_COASTING = 9.1


def _travel_left(figures: Metrics) -> Array:
    """An upper bound on how far stored momentum alone can still move each parameter."""
    run = figures.run
    m, v, _ = run.state.memory
    speed = np.abs(m) + np.zeros_like(run.network.parameters)
    if run.settings.optimizer == "adam":
        speed = speed / np.sqrt(np.maximum(v, 1e-300))
    return np.asarray(_COASTING * run.settings.lr * speed * ~run.cut)


def _inputs_can_wake(figures: Metrics, layer: int, unit: int) -> bool:
    weights, biases = figures.run.network.layers[layer]
    # ReLU outputs are never negative, so with no positive weight or bias, no input can lift the sum.
    return layer > 0 and bool((weights[unit] > 0).any() or biases[unit] > 0)


def whether_it_can_wake(figures: Metrics, layer: int, unit: int) -> str:
    run, settings = figures.run, figures.run.settings
    optimizer, plans = OPTIMIZERS[settings.optimizer].label, run.network.plans
    if settings.code:
        return "Whether it can wake depends on your code."
    if plans[layer].has(BatchNorm):
        return "Batch norm’s running statistics go on changing, so it may wake."
    if run.recipe.rate_at(run.state.step) == 0:
        return "With a learning rate of 0 nothing moves, so it cannot wake."
    if all(plan.frozen for plan in plans[: layer + 1]):
        return "Its layer is frozen and its inputs never change, so it cannot wake."
    if plans[layer].frozen:
        return "Its layer is frozen, so it can wake only if the layers before it change."
    if plans[layer].has(LayerNorm):
        return "Layer norm ties it to the other units of its layer, so it can wake if they change."
    if layer > 0 and all(plan.frozen for plan in plans[:layer]):
        return "The layers before it are frozen, so only a penalty or stored momentum could wake it."
    # What follows counts on inputs that are never negative, and on there being no way round a dead layer.
    if layer > 0 and not (
        plans[layer - 1].activation is ACTIVATIONS["relu"] and all(plan.is_plain for plan in plans)
    ):
        return f"It sits in layer {layer + 1}, so it may wake if the layers before it change."
    travel = unflatten(_travel_left(figures), run.network.sizes)
    penalised = bool(settings.l1 or settings.l2)
    if _inputs_can_wake(figures, layer, unit):
        # No gradient passes back through a layer that is dead throughout.
        blocked = any(health.dead.all() for health in figures.health[layer - 1 :])
        if not blocked:
            return f"It sits in layer {layer + 1}, so it can wake if the layers before it change."
        if penalised or any(part.max() > 1e-9 for earlier in travel[: layer + 1] for part in earlier):
            force = "the penalty" if penalised else f"{optimizer}’s stored momentum"
            return f"A whole layer is dead and blocks the gradient, so only {force} could still wake it."
        return "A whole layer is dead and blocks the gradient, so nothing before it moves and it cannot wake."
    why = "No layer lies before it" if layer == 0 else "None of its weights is positive"
    if settings.l2 and not settings.l1 and settings.optimizer == "sgd" and settings.lr * settings.l2 <= 1:
        return f"{why}, and under plain SGD L2 shrinks its weights and bias alike, so it cannot wake."
    if penalised:
        return f"{why}, but the penalty still moves its weights and bias, so it may wake."
    weights, bias = travel[layer].weights[unit], travel[layer].biases[unit]
    if not weights.any() and not bias:
        return f"{why}, and there is no stored momentum and no penalty to move it, so it cannot wake."
    if layer == 0 and not run.problem.sampled:
        highest = metrics_of(run).trace.pre[0][:, unit] + np.abs(run.problem.train.x) @ weights + bias
        spent = highest.max() <= 0
    else:
        now = run.network.layers[layer]
        spent = layer > 0 and (now.weights[unit] + weights).max() <= 0 and now.biases[unit] + bias <= 0
    if spent:
        return f"{why}, and {optimizer} has too little momentum left to lift it, so it cannot wake."
    return f"{why}, so only {optimizer}’s stored momentum, which fades within about 50 steps, could wake it."
