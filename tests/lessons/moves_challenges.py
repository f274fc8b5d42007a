"""A way to each challenge's goal. Its record is in claims/test_challenges.py."""

from tests.addresses import BIAS
from tests.lessons.moves import choose, play, write


def units(*rows):
    """The weights and the bias of each hidden unit."""

    def move(student):
        for unit, numbers in enumerate(rows):
            for source, number in zip((0, 1, BIAS), numbers, strict=True):
                write(number, (0, unit, source))(student)

    return move


MOVES = {
    ("challenge-by-hand", 1): [units((1, 0, 0.55), (-1, 0, 0.55), (0, 1, 0.55), (0, -1, 0.55))],
    ("challenge-spirals", 1): [choose("width", 5), choose("activation", "swish"), play],
    ("challenge-few-points", 1): [choose("inputs", ["x1-squared", "x2-squared"]), choose("l1", 0.003), play],
    ("challenge-deep", 1): [choose("residual", True), choose("optimizer", "adam"), choose("lr", 0.03), play],
    ("challenge-digits", 1): [choose("width", 32), choose("lr", 1.0), play],
}
