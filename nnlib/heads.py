"""What the outputs mean, and the loss that goes with them.

The last layer gives plain numbers, the *logits*. A head turns them into a prediction, and
scores them against the targets `y`. Both have shape (examples, outputs).

Each loss is the negative log-likelihood of the targets (for regression, up to a scale and a
constant). That is why one formula, prediction − target, gives the gradient of all four.
Losses start from the logits, since a probability can round to 0 and its logarithm to infinity.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from .activations import sigmoid, softplus
from .arrays import Array, Flags


@dataclass(frozen=True, eq=False)
class Head:
    name: str
    output: str  # the output activation, in words
    likelihood: str
    loss_name: str
    torch: str
    predict: Callable[[Array], Array]
    loss: Callable[[Array, Array], float]  # for a stack of networks, an array with one for each
    error_scale: Callable[[Array], float]  # what the loss's average contributes to its gradient
    correct: Callable[[Array, Array], Flags] | None  # which examples are classified rightly
    # Only for a loss on the probabilities. See `with_squared_loss`.
    output_backward: Callable[[Array, Array], Array] | None = None
    torch_output: str | None = None  # the PyTorch module that comes between the logits and `torch`

    def error(self, logits: Array, y: Array) -> Array:
        """∂loss/∂logits, where backpropagation starts."""
        check_targets(logits, y)
        prediction = self.predict(logits)
        grad = (prediction - y) * self.error_scale(y)
        return self.output_backward(grad, prediction) if self.output_backward else grad


def check_targets(logits: Array, y: Array) -> None:
    """NumPy would stretch one shape to fit the other, and give a wrong answer without a word."""
    if logits.shape[-2:] != y.shape[-2:]:
        raise ValueError(f"The network's outputs have shape {logits.shape}, but the targets {y.shape}.")


def log_softmax(logits: Array) -> Array:
    # Subtracting the largest logit changes nothing, except that exp can no longer overflow.
    shifted: Array = logits - logits.max(axis=-1, keepdims=True)
    log_total: Array = np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted - log_total


def softmax(logits: Array) -> Array:
    return np.exp(log_softmax(logits))


def mean_squared_error(logits: Array, y: Array) -> Any:
    return np.mean((logits - y) ** 2, axis=(-2, -1))


def binary_cross_entropy(logits: Array, y: Array) -> Any:
    """The mean of −y log(p) − (1 − y) log(1 − p), for p = sigmoid(logits)."""
    return np.mean(softplus(logits) - y * logits, axis=(-2, -1))


def cross_entropy(logits: Array, y: Array) -> Any:
    """The mean of −log(probability of the true class). Each row of `y` is one 1 among 0s."""
    return np.mean(-(y * log_softmax(logits)).sum(axis=-1), axis=-1)


def every_label_right(logits: Array, y: Array) -> Flags:
    """A probability of exactly 0.5 takes no side, so it is never right."""
    return np.asarray(np.where(y > 0.5, logits > 0, logits < 0).all(axis=-1))


def top_class_right(logits: Array, y: Array) -> Flags:
    """A tie for the top picks no class, so it is never right."""
    on_top = logits == logits.max(axis=-1, keepdims=True)
    return np.asarray((on_top == (y > 0.5)).all(axis=-1))


REGRESSION = Head(
    "regression",
    output="identity",
    likelihood="Gaussian",
    loss_name="mean squared error",
    torch="nn.MSELoss()",
    predict=lambda logits: logits,
    loss=mean_squared_error,
    error_scale=lambda y: 2 / (y.shape[-2] * y.shape[-1]),
    correct=None,
)

BINARY = Head(
    "binary",
    output="sigmoid",
    likelihood="Bernoulli",
    loss_name="binary cross-entropy",
    torch="nn.BCEWithLogitsLoss()",
    predict=sigmoid,
    loss=binary_cross_entropy,
    error_scale=lambda y: 1 / (y.shape[-2] * y.shape[-1]),
    correct=every_label_right,
)

SOFTMAX = Head(
    "softmax",
    output="softmax",
    likelihood="categorical",
    loss_name="cross-entropy",
    torch="nn.CrossEntropyLoss()",
    predict=softmax,
    loss=cross_entropy,
    error_scale=lambda y: 1 / y.shape[-2],
    correct=top_class_right,
)

# Several yes-or-no questions at once: the binary head, with one output for each.
MULTI_LABEL = replace(
    BINARY,
    name="multi-label",
    output="sigmoid per label",
    likelihood="Bernoulli per label",
)

HEADS = {head.name: head for head in [REGRESSION, BINARY, SOFTMAX, MULTI_LABEL]}


def sigmoid_backward(grad: Array, p: Array) -> Array:
    return grad * p * (1 - p)


def softmax_backward(grad: Array, p: Array) -> Array:
    """A logit raises its own probability and lowers all the others."""
    average: Array = (grad * p).sum(axis=-1, keepdims=True)
    return p * (grad - average)


@cache
def with_squared_loss(head: Head) -> Head:
    """The same head, scored by the mean squared error of its probabilities.

    It shows why cross-entropy is used. The gradient must now pass back through the sigmoid or the
    softmax, which is flat where the network is sure. So a confident mistake is hardly corrected.
    """
    if head.predict not in (sigmoid, softmax):
        return head  # regression has this loss already
    return replace(
        head,
        likelihood="Gaussian around the probability",
        loss_name="squared error on the probabilities",
        torch=REGRESSION.torch,
        loss=lambda logits, y: mean_squared_error(head.predict(logits), y),
        error_scale=REGRESSION.error_scale,
        output_backward=softmax_backward if head.predict is softmax else sigmoid_backward,
        torch_output="nn.Softmax(dim=1)" if head.predict is softmax else "nn.Sigmoid()",
    )
