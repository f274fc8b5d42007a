"""A network worked with loops and `math`, sharing nothing with nnlib: a yardstick for the page."""

import copy
import math

FUNCTIONS = {
    "identity": lambda z: z,
    "relu": lambda z: max(z, 0.0),
    "tanh": math.tanh,
    "step": lambda z: float(z > 0),
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
}


def sums(layers, activation, row):
    """The weighted sums of every layer, for one example."""
    found = []
    for layer in layers:
        pairs = zip(layer["weights"], layer["biases"], strict=True)
        found.append(
            [sum(w * a for w, a in zip(weights, row, strict=True)) + bias for weights, bias in pairs]
        )
        row = [FUNCTIONS[activation](z) for z in found[-1]]
    return found


def predictions(head, logits):
    if head == "regression":
        return logits
    if head == "softmax":
        return [math.exp(z) / sum(map(math.exp, logits)) for z in logits]
    return [FUNCTIONS["sigmoid"](z) for z in logits]


def loss(layers, activation, head, rows, targets):
    total = 0.0
    for row, target in zip(rows, targets, strict=True):
        pairs = list(zip(predictions(head, sums(layers, activation, row)[-1]), target, strict=True))
        if head == "regression":
            total += sum((p - y) ** 2 for p, y in pairs) / len(pairs)
        elif head == "softmax":
            total -= sum(math.log(p) for p, y in pairs if y)
        else:
            total -= sum(math.log(p if y else 1 - p) for p, y in pairs) / len(pairs)
    return total / len(rows)


def slope(function, layers, layer, unit, source):
    """Of `function(layers)` along one weight, or along the bias if `source` is −1."""
    values = []
    for nudge in (1e-5, -1e-5):
        nudged = copy.deepcopy(layers)
        if source < 0:
            nudged[layer]["biases"][unit] += nudge
        else:
            nudged[layer]["weights"][unit][source] += nudge
        values.append(function(nudged))
    return (values[0] - values[1]) / 2e-5


def dead(layers, rows):
    passes = [sums(layers, "relu", row) for row in rows]
    return [
        [layer, unit]
        for layer, hidden in enumerate(layers[:-1])
        for unit in range(len(hidden["biases"]))
        if all(each[layer][unit] <= 0 for each in passes)
    ]
