"""One setting varied over many seeds, because a single run proves little."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nnlib.arrays import Array

from ..data.problem import make_problem
from ..grammar import plural
from ..jobs import Job
from ..refusal import Refusal
from ..settings.architecture import with_depth, with_width
from ..settings.describe import describe_one, network_name
from ..settings.schema import DECLARATIONS, MAX_DEPTH, MAX_WIDTH, SWEEPS, Settings
from ..settings.value_types import Number, Series, Shaped, ValueType
from .run import Run, start
from .sweep_runs import Outcome, most_in_a_stack, train_seeds

CHECKS = 20
MOST_VALUES = 14
USUAL_VALUES = {
    "activation": "sigmoid,tanh,relu,leaky-relu,gelu",
    "width": "1,2,3,4,8",
    "depth": "0,1,2,4,8",
    "init": "he,xavier,pytorch,zero,small,large",
    "optimizer": "sgd,momentum,rmsprop,adam",
    "lr": "0.003,0.01,0.03,0.1,0.3",
    "batch": "1,8,32,full",
    "l1": "0,0.0003,0.001,0.003,0.01,0.03",
    "l2": "0,0.001,0.003,0.01,0.03,0.1,0.3",
    "dropout": "0,0.1,0.3,0.5,0.7",
    "decay": "100,200,500,1000",
    "norm": "none,batch,layer",
    "residual": "0,1",
    "gated": "0,1",
    "loss": "auto,squared",
    "points": "10,25,50,100,400",
    "noise": "0,0.1,0.2,0.3,0.5",
    "classes": "2,3,4,6",
    "split": "10,30,50,70,90",
    "test-share": "10,30,50",
    "validation": "0,10,30,50",
    "inputs": "x1+x2,x1+x2+product,x1+x2+x1-squared+x2-squared",
    "scale": "0.1,0.3,1,3,10",
    "standardize": "0,1",
}


class _InputSet(ValueType):
    """`x1+x2`, because commas separate the sets. In a link, a bare + arrives as a space."""

    def parse(self, raw: object) -> Any:
        return DECLARATIONS["inputs"].type.parse(",".join(str(raw).replace("+", " ").split()))

    def describe(self) -> str:
        return "inputs joined with +"


_OWN_TYPES: dict[str, ValueType] = {
    "inputs": _InputSet(),
    "width": Number(1, MAX_WIDTH, whole=True),
    "depth": Number(0, MAX_DEPTH, whole=True),
}
_NEEDS_BOTH = "“Many seeds” needs both training points and test points. Change Train share or Test share."
_MOST_AT_ONCE = 20  # seeds. More gain little, and would delay the first results.


@dataclass(frozen=True, eq=False)
class Row:
    """The runs of one value."""

    label: str
    settings: Settings
    value: Any = None
    outcomes: tuple[Outcome, ...] = ()

    @property
    def solved(self) -> int:
        return sum(outcome.solved_at is not None for outcome in self.outcomes)

    @property
    def median_steps(self) -> float | None:
        steps = [outcome.solved_at for outcome in self.outcomes if outcome.solved_at is not None]
        return float(np.median(steps)) if steps else None

    @property
    def finished(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.score is not None]

    @property
    def middle(self) -> Outcome:
        """The run whose score lies in the middle, or the lower of two. Diverged runs count as the lowest."""
        ranked = sorted(
            self.outcomes, key=lambda each: (each.score is not None, each.score, -each.losses[-1])
        )
        return ranked[(len(ranked) - 1) // 2]

    @property
    def scores(self) -> tuple[float, float | None, float] | None:
        """The lowest, that of the middle run, and the highest."""
        scores = [outcome.score for outcome in self.outcomes if outcome.score is not None]
        return (min(scores), self.middle.score, max(scores)) if scores else None

    @property
    def median_dead(self) -> float | None:
        return float(np.median([outcome.dead for outcome in self.finished])) if self.finished else None

    @property
    def band(self) -> Array:
        """The lower quartile, the median and the upper quartile of the loss at each check."""
        losses = np.minimum([outcome.losses for outcome in self.outcomes], 1e30)
        return np.asarray(np.percentile(losses, [25, 50, 75], axis=0))


@dataclass(frozen=True, eq=False)
class Sweep:
    settings: Settings
    rows: tuple[Row, ...]
    # What replays have changed on the page: by key, the student's own value and the replay's.
    displaced: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    @staticmethod
    def plan(settings: Settings) -> "Sweep":
        """Every run starts from random weights, without cuts."""
        versus = tuple(pair for pair in settings.versus if pair[0] not in ("weights", "cut"))
        base = settings.with_values(
            {"weights": Shaped(), "cut": Shaped(), "versus": versus, "weight-seed": "seed"}
        )
        if base.sweep != "test-share":
            _check_points(base)
        if not base.applies(base.sweep):
            raise Refusal(
                f"{SWEEPS[base.sweep]} has no effect on these data. Choose another setting to vary."
            )
        if base.sweep != "compare":
            return Sweep(
                base, tuple(_row(base, value) for value in parse_values(base.sweep, base.sweep_values))
            )
        if not base.compare:
            raise Refusal("There is no network B to set against A. Press Compare first.")
        return Sweep(
            base, tuple(Row(network_name(base, which), each) for which, each in enumerate(base.per_network()))
        )

    @property
    def checks(self) -> list[int]:
        return sorted({round(self.settings.sweep_steps * check / CHECKS) for check in range(CHECKS + 1)})

    @property
    def done(self) -> int:
        return sum(len(row.outcomes) for row in self.rows)

    @property
    def total(self) -> int:
        return len(self.rows) * self.settings.sweep_seeds

    def own_settings(self, now: Settings) -> Settings:
        """The settings on the page, without what replays did to them."""
        return now.with_values(
            {key: own for key, (own, replayed) in self.displaced.items() if now[key] == replayed}
        )

    def next_outcomes(self) -> Job[tuple[int, list[Outcome]]]:
        """The row and the runs that come next. Rows take turns, so they can be compared before the end."""
        index = min(range(len(self.rows)), key=lambda index: len(self.rows[index].outcomes))
        row = self.rows[index]
        runs: list[Run] = []
        for offset in range(len(row.outcomes), self.settings.sweep_seeds):
            runs.append(start(row.settings.with_values({"seed": (self.settings.seed + offset) % 2**32})))
            yield
            if len(runs) >= min(_MOST_AT_ONCE, most_in_a_stack(runs[0])):
                break
        return index, (yield from train_seeds(runs, self.checks))

    def with_outcomes(self, index: int, outcomes: list[Outcome]) -> "Sweep":
        rows = list(self.rows)
        rows[index] = replace(rows[index], outcomes=(*rows[index].outcomes, *outcomes))
        return replace(self, rows=tuple(rows))


def parse_values(key: str, text: str) -> tuple[Any, ...]:
    if key not in USUAL_VALUES:
        return ()
    item = _OWN_TYPES.get(key) or DECLARATIONS[key].type
    return Series(item, MOST_VALUES, least=1, distinct=True).parse(text.strip(" ,") or USUAL_VALUES[key])


def _row(base: Settings, value: Any) -> Row:
    key = base.sweep
    if key == "width":
        return Row(plural(value, "unit"), base.with_values({"hidden": with_width(base.hidden, value)}), value)
    if key == "depth":
        return Row(
            plural(value, "layer"), base.with_values({"hidden": with_depth(base.hidden, value)}), value
        )
    # As in a comparison, every activation starts from the same weights.
    settings = base.with_values(
        {"init": base.resolved_init if key == "activation" else base.init, key: value}
    )
    if key == "split" and value == 100:
        raise Refusal(_NEEDS_BOTH)
    if key == "test-share":
        _check_points(settings)
    return Row(describe_one(settings, key), settings, value)


def _check_points(settings: Settings) -> None:
    real = make_problem(settings).real
    if not len(real.train.x) or not len(real.test.x):
        raise Refusal(_NEEDS_BOTH)
