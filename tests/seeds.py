"""A lesson's scene trained with many seeds at once, to try what the lesson says in general."""

import numpy as np

from nn_playground.analysis.summaries import gradient_sizes
from nn_playground.training.run import Run, start
from nnlib import State, diagnose, evaluate, forward
from nnlib.extras.recording import fast_step
from nnlib.stacks import stack_examples, stack_networks, unstack
from tests.student import built_in, scene_of, words_of

INITS = ("he", "xavier", "pytorch", "uniform")
# Rates that move a small network about equally fast.
USUAL_RATE = {"sgd": 0.3, "momentum": 0.03, "rmsprop": 0.01, "adam": 0.03}


def says(lesson, number, *phrases):
    """The step's first network, once the words that the test proves are found in the step."""
    for phrase in phrases:
        assert phrase in words_of(built_in()[lesson].steps[number - 1])
    return scene_of(lesson, number).changed({"compare": 0})


def variants(scene, steps):
    """By name: the scene, and the scene with other start weights, another optimizer or longer training."""
    found = {"scene": (scene, steps)}
    for init in INITS:
        if init != scene.resolved_init:
            found[init] = scene.changed({"init": init}), steps
    for optimizer, usual in USUAL_RATE.items():
        if optimizer != scene.optimizer:
            rate = scene.lr * usual / USUAL_RATE[scene.optimizer]
            found[optimizer] = scene.changed({"optimizer": optimizer, "lr": rate}), steps
    return found | {"longer": (scene.changed({"decay": 5 * scene.decay}), 5 * steps)}


def refuted_by(claim, scene, steps, but=()):
    """The variants in which `claim(scene, steps)` is false. `but` names those that the text rules out.

    The claim tries many seeds itself, and gives the losing side its best rate through `rates_for`.
    """
    return {name for name, case in variants(scene, steps).items() if name not in but and not claim(*case)}


def rates_for(scene, factors=(0.1, 0.3, 1, 3)):
    """The rates among which to look for the best one, for the scene's optimizer."""
    return [factor * USUAL_RATE[scene.optimizer] for factor in factors]


def every_so_often(scene, limit, every, seeds=10, **changes):
    """The runs of the seeds from 1 on, after each `every` steps. Each is what the page would have."""
    starts = [start(scene.changed(changes | {"seed": seed + 1})) for seed in range(seeds)]
    state = State(stack_networks([run.network for run in starts]))
    examples = stack_examples([run.problem.train for run in starts])
    recipe = starts[0].recipe._replace(seed=tuple(range(1, seeds + 1)))
    while True:
        with np.errstate(all="ignore"):  # Some rates are meant to be too high.
            for _ in range(every):
                state = fast_step(state, examples, recipe)
        yield list(map(Run.at, starts, unstack(state)))
        if state.step >= limit:
            return


def runs(scene, steps=0, **options):
    return next(every_so_often(scene, steps, steps, **options))


@np.errstate(all="ignore")
def loss_of(run, split="test"):
    return evaluate(run.network, getattr(run.problem, split)).loss


@np.errstate(all="ignore")
def score(run):
    """Test accuracy, or R² for regression."""
    loss, accuracy = evaluate(run.network, run.problem.test)
    return 1 - loss / run.problem.test.y.var() if accuracy is None else accuracy


def scores(scene, steps, **options):
    return np.array([score(run) for run in runs(scene, steps, **options)])


def losses(scene, steps, split="test", **options):
    return np.array([loss_of(run, split) for run in runs(scene, steps, **options)])


def steps_to_solve(scene, limit, goal=0.95, every=10, enough=1.0, **options):
    """For each seed. Infinite where the limit came first, or the share `enough` of the others did."""
    needed = np.inf
    for now in every_so_often(scene, limit, every, **options):
        needed = np.broadcast_to(needed, len(now)).copy()
        for seed in np.flatnonzero(np.isinf(needed)):
            if score(now[seed]) >= goal:
                needed[seed] = now[seed].state.step
        if np.isfinite(needed).mean() >= enough:
            break
    return needed


def solved(scene, limit, every=50, **options):
    return np.isfinite(steps_to_solve(scene, limit, every=every, **options)).sum()


def typical_steps(scene, limit, **options):
    """The median, which is known as soon as more than half of the seeds are solved."""
    return np.median(steps_to_solve(scene, limit, enough=0.51, **options))


def at_best_rate(scene, limit, rates, **options):
    """The fewest typical steps. A rate is given up once it can no longer be the best."""
    best = np.inf
    for rate in sorted(rates, reverse=True):
        best = min(best, typical_steps(scene, min(limit, 2 * best), lr=rate, **options))
    return best


def trace(run):
    return forward(run.network, run.problem.train.x)


def dead(run):
    return np.concatenate([layer.dead for layer in diagnose(run.network, trace(run))])


def first_over_last(figures):
    """How large the first layer's gradient is beside the output's."""
    first, *_, last = gradient_sizes(figures)
    return first / last
