"""The sandbox's side of training: the loop around the program's functions.

Arrays come and go in nnlib's layout, and the functions get them in the layout that their course uses.
"""

from copy import deepcopy
from itertools import pairwise
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Mistake(Exception):
    """Its message is a whole sentence."""


class Trainer:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {}  # the program
        self._token: int | None = None
        self._data: dict[str, list[Array]] = {}

    def holds(self) -> int | None:
        return self._token

    def prepare(self, token: int, has_columns: bool, has_inputs_first: bool) -> None:
        self._token, self._has_columns, self._has_inputs_first = token, has_columns, has_inputs_first
        self._data = {}

    def keep(self, name: str, rows: Array, goes_on: bool = False) -> None:
        self._data[name] = [*self._data.get(name, []), rows] if goes_on else [rows]

    def start(self, sizes: list[int], generators: list[dict[str, Any]]) -> Array:
        layers = []
        for inputs, units, state in zip(sizes, sizes[1:], generators, strict=False):
            rng = np.random.default_rng(0)
            rng.bit_generator.state = state
            wanted = self._laid_out(np.zeros((inputs + 1) * units), [inputs, units])
            made = _items(self.names["start_weights"](inputs, units, rng), 2, "start_weights", "arrays")
            layers += [_like(*pair, "start_weights") for pair in zip(made, wanted, strict=True)]
        return self._joined(layers)

    def resume(
        self,
        sizes: list[int],
        parameters: Array,
        memories: list[dict[str, Any]],
        cut: Array | None,
        l1: float,
        l2: float,
    ) -> None:
        self._arrays = self._laid_out(parameters, sizes)
        self._memories = memories or [{} for _ in self._arrays]
        self._cuts, self._l1, self._l2 = None if cut is None else self._laid_out(cut, sizes), l1, l2

    def advance(
        self, rows: Array | None, ends: list[int], rates: list[float], seed: list[int] | None
    ) -> tuple[Any, ...]:
        """Each step's batch ends at one of `ends`. Without `rows`, each is all of them."""
        began, (x, y) = perf_counter(), map(self._rows, ("train x", "train y"))
        for index, (first, end, rate) in enumerate(zip([0, *ends], ends, rates, strict=False)):
            if seed:  # so that a rewind repeats what np.random gave
                np.random.seed([seed[0], (seed[1] + index) % 2**32])
            batch = (
                (x.copy(), y.copy())
                if rows is None
                else (x.take(rows[first:end], 0), y.take(rows[first:end], 0))
            )
            self._step(
                self._examples(_numbers(batch[0])), self._examples(batch[1]), rate, is_careful=index == 0
            )
        return self._joined(self._arrays), self._memories, perf_counter() - began

    def foresee(self, *step: Any) -> Array:
        """The parameters after a step that is not kept."""
        kept = deepcopy((self._arrays, self._memories))
        try:
            parameters: Array = self.advance(*step)[0]
            return parameters
        finally:
            self._arrays, self._memories = kept

    def read(
        self,
        sizes: list[int],
        parameters: Array | None,
        x: Array | str,
        y: Array | str | None,
        count: int,
        wanted: list[str],
    ) -> dict[str, Any]:
        """What is wanted of the first `count` rows, under these parameters or else the latest."""
        arrays = (
            [each.copy() for each in self._arrays]
            if parameters is None
            else self._laid_out(parameters, sizes)
        )
        inputs = self._examples(_numbers(self._rows(x)[:count].copy()))
        sums, found = self._forward(arrays, inputs, is_careful=y is not None), dict[str, Any]()
        if "logits" in wanted:
            found["logits"] = self._examples(sums[-1]).copy()
        if "sums" in wanted:
            found["sums"] = [self._examples(each).astype(np.float32) for each in sums[:-1]]
        if "outputs" in wanted:
            outputs = (
                _like(self.names["activation"](each.copy()), each, "activation", y is not None)
                for each in sums[:-1]
            )
            found["outputs"] = [self._examples(each).astype(np.float32) for each in outputs]
        if y is not None:
            targets = self._examples(self._rows(y)[:count])
            if "loss" in wanted:
                found["loss"] = float(
                    _like(self.names["loss"](sums[-1].copy(), targets.copy()), np.zeros(()), "loss")
                )
            if "gradients" in wanted:
                found["gradients"] = self._joined(self._gradients(arrays, inputs, sums, targets.copy(), True))
        return found

    def _step(self, x: Array, y: Array, rate: float, is_careful: bool) -> None:
        """Checks take time, so most steps have none. The page goes over a bad stretch again, step by step."""
        arrays, update = self._arrays, self.names["update"]
        gradients = self._gradients(arrays, x, self._forward(arrays, x, is_careful), y, is_careful)
        for index, (old, gradient) in enumerate(zip(arrays, gradients, strict=True)):
            if self._l1:
                gradient = gradient + self._l1 * np.sign(old)
            if self._l2:
                gradient = gradient + self._l2 * old
            new = update(old, gradient, self._memories[index], rate)
            if is_careful or type(new) is not np.ndarray or new.shape != old.shape:
                new = _like(new, old, "update")
            arrays[index] = np.where(self._cuts[index], 0.0, new) if self._cuts else new

    def _forward(self, arrays: list[Array], x: Array, is_careful: bool) -> Any:
        sums = self.names["forward"](_pairs(arrays), x)
        if not is_careful:
            return sums
        count = len(self._examples(x))
        wanted = [self._examples(np.empty((count, biases.size))) for biases in arrays[1::2]]
        made = _items(sums, len(wanted), "forward", "arrays, one for each layer")
        return [_like(*pair, "forward") for pair in zip(made, wanted, strict=True)]

    def _gradients(
        self, arrays: list[Array], x: Array, sums: list[Array], y: Array, is_careful: bool
    ) -> list[Array]:
        grad = self.names["loss_gradient"](sums[-1], y)
        if not is_careful:
            return [each for pair in self.names["backward"](_pairs(arrays), x, sums, grad) for each in pair]
        pairs = self.names["backward"](_pairs(arrays), x, sums, _like(grad, y, "loss_gradient"))
        pairs = _items(pairs, len(arrays) // 2, "backward", "pairs, one for each layer")
        made = [each for pair in pairs for each in _items(pair, 2, "backward", "arrays for each layer")]
        return [_like(*pair, "backward") for pair in zip(made, arrays, strict=True)]

    def _rows(self, rows: Array | str) -> Array:
        if not isinstance(rows, str):
            return rows
        if len(self._data[rows]) > 1:
            self._data[rows] = [np.concatenate(self._data[rows])]
        return self._data[rows][0]

    def _examples(self, array: Array) -> Array:
        return array.T if self._has_columns else array

    def _laid_out(self, vector: Array, sizes: list[int]) -> list[Array]:
        """The weights and the biases of each layer in turn."""
        arrays = []
        for inputs, units in pairwise(sizes):
            weights, biases, vector = np.split(vector, [units * inputs, units * (inputs + 1)])
            weights = weights.reshape(units, inputs)
            arrays.append((weights.T if self._has_inputs_first else weights).copy())
            arrays.append((biases[:, None] if self._has_columns else biases).copy())
        return arrays

    def _joined(self, arrays: list[Array]) -> Array:
        return np.concatenate([each.T if self._has_inputs_first else each for each in arrays], axis=None)


def _numbers(rows: Array) -> Array:
    """Pixels are kept as bytes until they are used."""
    return rows / 255 if rows.dtype == np.uint8 else rows


def _pairs(arrays: list[Array]) -> list[tuple[Array, Array]]:
    return list(zip(arrays[::2], arrays[1::2], strict=True))


def _in_words(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} of {len(value)}"
    return "nothing" if value is None else f"a value of the type {type(value).__name__}"


def _items(value: object, count: int, function: str, what: str) -> list[Any]:
    if not isinstance(value, list | tuple) or len(value) != count:
        raise Mistake(f"{function}() gave {_in_words(value)}, but it must give {count} {what}.")
    return list(value)


def _like(value: Any, model: Array, function: str, must_be_finite: bool = True) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.array(None)
    wanted = f"an array of shape {model.shape}" if model.ndim else "one number"
    if array.dtype.kind not in "biuf":
        raise Mistake(f"{function}() gave {_in_words(value)}, but it must give {wanted}.")
    if array.shape != model.shape:
        raise Mistake(f"{function}() gave the shape {array.shape}, but it must give {wanted}.")
    if must_be_finite and not np.isfinite(array).all():
        raise Mistake(
            f"{function}() gave NaN or infinity. Look for a division by 0, the log of 0, or an overflow."
        )
    return array.astype(float, copy=False)
