"""A way to each challenge's goal. Its record is in test_claims_challenges.py."""

from tests.lessons.moves import choose, play

MOVES = {
    ("challenge-spirals", 1): [choose("hidden", "6,6"), play],
    ("challenge-few-points", 1): [choose("l2", 0.01), play],
    ("challenge-deep", 1): [choose("norm", "batch"), play],
    ("challenge-digits", 1): [choose("hidden", "32"), play],
}
