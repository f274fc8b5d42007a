"""Right answers, as a student might write them."""

from benchmarks.your_code import SOURCE

BACKWARD_AND_UPDATE = SOURCE

RELU = """
def activation(z):
    return np.where(z > 0, z, 0)

def activation_slope(z):
    return (z > 0) * 1.0
"""

TANH = """
def activation(z):
    return np.tanh(z)

def activation_slope(z):
    return 1 - np.tanh(z) ** 2
"""

START = """
def start_weights(inputs, units, rng):
    return rng.normal(0, np.sqrt(2 / inputs), (units, inputs)), np.zeros(units)
"""
