"""What the outputs mean, and the loss that goes with them.

The last layer gives plain numbers, the *logits*. A head turns them into a prediction, and
scores them against the targets `y`. Both have shape (examples, outputs).

Each loss is the negative log-likelihood of the targets (for regression, up to a scale and a
constant). That is why one formula, prediction − target, gives the gradient of all four.
Losses start from the logits, since a probability can round to 0 and its logarithm to infinity.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .activations import sigmoid, softplus
from .arrays import Array, Flags


@dataclass(frozen=True)
class Head:
    name: str
    output: str  # the output activation, in words
    likelihood: str
    loss_name: str
    torch: str
    predict: Callable[[Array], Array]
    loss: Callable[[Array, Array], float]
    error_scale: Callable[[Array], float]  # what the loss's average contributes to its gradient
    correct: Callable[[Array, Array], Flags] | None  # which examples are classified rightly

    def error(self, logits: Array, y: Array) -> Array:
        """∂loss/∂logits, where backpropagation starts."""
        check_targets(logits, y)
        return (self.predict(logits) - y) * self.error_scale(y)


def check_targets(logits: Array, y: Array) -> None:
    """NumPy would stretch one shape to fit the other, and give a wrong answer without a word."""
    if logits.shape != y.shape:
        raise ValueError(f"The network's outputs have shape {logits.shape}, but the targets {y.shape}.")


def log_softmax(logits: Array) -> Array:
    # Subtracting the largest logit changes nothing, except that exp can no longer overflow.
    shifted: Array = logits - logits.max(axis=1, keepdims=True)
    log_total: Array = np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return shifted - log_total


def softmax(logits: Array) -> Array:
    return np.exp(log_softmax(logits))


def mean_squared_error(logits: Array, y: Array) -> float:
    return float(np.mean((logits - y) ** 2))


def binary_cross_entropy(logits: Array, y: Array) -> float:
    """The mean of −y log(p) − (1 − y) log(1 − p), for p = sigmoid(logits)."""
    return float(np.mean(softplus(logits) - y * logits))


def cross_entropy(logits: Array, y: Array) -> float:
    """The mean of −log(probability of the true class). Each row of `y` is one 1 among 0s."""
    return float(np.mean(-(y * log_softmax(logits)).sum(axis=1)))


def every_label_right(logits: Array, y: Array) -> Flags:
    """A probability of exactly 0.5 takes no side, so it is never right."""
    return np.asarray(np.where(y > 0.5, logits > 0, logits < 0).all(axis=1))


def top_class_right(logits: Array, y: Array) -> Flags:
    """A tie for the top picks no class, so it is never right."""
    on_top = logits == logits.max(axis=1, keepdims=True)
    return np.asarray((on_top == (y > 0.5)).all(axis=1))


REGRESSION = Head(
    "regression",
    output="identity",
    likelihood="Gaussian",
    loss_name="mean squared error",
    torch="nn.MSELoss()",
    predict=lambda logits: logits,
    loss=mean_squared_error,
    error_scale=lambda y: 2 / y.size,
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
    error_scale=lambda y: 1 / y.size,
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
    error_scale=lambda y: 1 / len(y),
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
