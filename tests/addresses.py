"""Tests name a plain layer's parameter as `by_hand` does: layer, unit and input, with −1 for the bias."""

from nn_playground.training.selection import Address

BIAS = "0 biases"  # in place of the input, where a test types into the page


def address(layer, unit, source):
    return Address(layer, unit, array="biases") if source == -1 else Address(layer, unit, source)
