"""Right answers, as a student might write them."""

BACKWARD_AND_UPDATE = """
def backward(layers, x, sums, grad):
    inputs, found = [x] + [activation(z) for z in sums[:-1]], []
    for i in range(len(layers) - 1, -1, -1):
        found.append((grad.T @ inputs[i], grad.sum(axis=0)))
        if i:
            grad = (grad @ layers[i][0]) * activation_slope(sums[i - 1])
    return found[::-1]

def update(parameter, gradient, memory, rate):
    t = memory["t"] = memory.get("t", 0) + 1
    m = memory["m"] = 0.9 * memory.get("m", 0) + 0.1 * gradient
    v = memory["v"] = 0.999 * memory.get("v", 0) + 0.001 * gradient**2
    return parameter - rate * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
"""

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
