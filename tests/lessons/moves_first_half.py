"""The fewest moves that meet a goal, by lesson and step, wherever Play or Run alone does not."""

from tests.addresses import BIAS
from tests.lessons.moves import choose, play, press, step, write

MOVES = {
    ("neuron", 2): [write(0)],
    ("loss", 2): [write(2), write(1, (0, 0, BIAS))],
    ("loss", 4): [choose("loss", "auto")],
    ("descent", 2): [step],
    ("descent", 4): [choose("lr", 2.0), play],
    ("gates", 2): [write(-1.5)],
    ("gates", 4): [write(-0.5)],
    ("xor", 2): [choose("width", 4), play],
    ("xor", 4): [choose("activation", "abs"), play],
    ("features", 1): [choose("inputs", ["x1", "x2", "product"]), play],
    ("features", 4): [press("unit-switch")],
    ("collapse", 3): [choose("depth", 8)],
    ("collapse", 4): [choose("activation", "relu"), play],
    ("universal", 1): [write(2.5)],
    ("universal", 2): [choose("width", 8), play],
    ("matrices", 4): [choose("width", 32)],
    ("backprop", 4): [step],
    ("optimizers", 1): [choose("lr", 1.0), play],
    ("outputs", 3): [choose("depth", 2), play],
}
