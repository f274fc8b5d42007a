"""The same as moves_first_half.py, for the lessons from `activations` on."""

from tests.lessons.moves import choose, play, press, send
from tests.student import Student

MOVES = {
    ("activations", 1): [choose("activation", "tanh")],
    ("activations", 2): [choose("init", "large")],
    ("dead-relu", 1): [press("unit-kill")],
    ("dead-relu", 3): [press("unit-leaky"), play],
    ("init", 3): [choose("init", "xavier"), play],
    ("init", 4): [choose("init", "he")],
    ("init", 5): [choose("init", "xavier")],
    ("vanishing", 1): [choose("depth", 8)],
    ("vanishing", 3): [choose("activation", "relu"), play],
    ("vanishing", 4): [choose("init", "he"), play],
    ("normalization", 1): [choose("norm", "batch"), play],
    ("normalization", 2): [choose("batch", 32), play],
    ("normalization", 3): [choose("norm", "layer"), play],
    ("normalization", 4): [choose("residual", True), play],
    ("overfitting", 3): [choose("points", 400), play],
    # Going back to the best step would undo a change that was made at the end, so train again first.
    ("overfitting", 4): [Student.play_again, send("loss:best")],
    ("regularization", 4): [choose("dropout", 0.5), play],
    ("capacity", 1): [choose("width", 3), play],
    ("depth", 1): [press("second-match")],
    ("gating", 3): [choose("width", 2), play],
    ("houses", 2): [choose("standardize", True), play],
}
