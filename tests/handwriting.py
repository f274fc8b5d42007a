"""Varied drawings of the digits, as a mouse or a finger would make them. The forms are model-written."""

from itertools import pairwise

import numpy as np

# Points x,y in a box that is 10 high, with y downwards. A curve passes through them, and turns sharply
# at one with a star. A bar lifts the pen. A name begins with its digit.
FORMS = {
    "0 oval": "3,0 0.7,1.7 0,5 0.7,8.5 3,10 5.3,8.4 6,5 5.3,1.6 3,0",
    "0 overlapping": "4.5,0.5 2.5,0.2 0.3,3 0.3,7.5 3,10 6,8 6.7,4 5,0.6 2,1",
    "0 round": "3.6,0 1,1.6 0,5 1.2,8.7 4,10 7,8.5 8,5 7,1.6 4.4,0.1",
    "1 plain": "3,0 3,5 3,10",
    "1 with flag": "0.5,2.8 3.2,0* 3.2,5 3.2,10",
    "1 with long flag": "0,4.3 2,2.4 3.8,0* 3.8,5 3.7,10",
    "1 with foot": "0.8,2 3,0* 3,5 3,10 | 0.5,10 5.5,10",
    "2 plain": "0.3,2.2 1.3,0.5 3,0 5.2,1 5.4,3.4 3,6.8 0,10* 3,10 6.3,10",
    "2 looped": "0.8,1.6 3,0 5.2,1.6 5,5.5 3,9 1,10 0,8.7 1.6,7.4 4,8.4 7,10",
    "2 angular": "0.3,1 2.6,0 5,0.6 4.8,2.8 0.3,9.7* 3,9.6 7,9.8",
    "3 round": "0.4,1.2 2.8,0 5.1,1.3 4.7,3.7 2.2,4.8* 5,5.6 5.8,7.8 3.5,9.9 0,9",
    "3 flat top": "0.5,0 5.5,0* 2.2,4.2* 4.8,4.8 5.8,7.3 3.6,9.8 0,9.1",
    "3 deep": "0.5,0.5 3.5,0 5.5,1.6 4,4 1.2,4.8* 4.6,5.2 6.2,7.4 4,9.7 0.4,9.8",
    "4 open": "0.8,0 0.5,3 0.2,5.6* 3,5.6 6.3,5.6 | 5,0 5,5 5,10",
    "4 open, slanted": "2.8,0 1.4,3.4 0,6.5* 3,6.5 6.8,6.4 | 4.7,2.6 4.6,6 4.5,10",
    "4 closed": "4.7,0 2.3,3.3 0,6.6* 3,6.6 6.8,6.6 | 4.7,0 4.7,5 4.7,10",
    "5 plain": "5.6,0 1,0* 0.6,4.4* 3,3.9 5.4,5.2 5.7,7.9 3.2,10 0,9",
    "5 in two strokes": "1.4,0.3 0.8,4.5* 3.3,4.2 5.3,6.2 4.6,9 2.3,10 0,8.8 | 1.4,0.4 6.6,0",
    "5 rounded": "6,0 3,0.3 1,0.8 0.7,3.8 3.5,4.4 5.4,6.6 4,9.5 0.2,9.6",
    "6 round": "5,0.5 3,0.1 0.8,2.4 0,6.3 1,9.3 3.3,10 5.6,8.4 5.3,5.6 2.8,4.8 0.2,6.6",
    "6 straight": "4,0 1.8,3 0.2,6.8 1.2,9.6 4,9.7 5.7,7.6 4.2,5.6 0.7,6.6",
    "6 curled": "3.5,0 1,2.6 0,6.5 1.7,9.7 4.8,9.4 6.2,6.8 4.6,5.4 2.7,7 2.4,9.8",
    "7 plain": "0,0 3,0 6.2,0* 4.1,5 2.2,10",
    "7 with hook": "0,2 0.1,0.1* 3,0.1 6,0* 4.5,4.6 3.4,10",
    "7 crossed": "0,0 3,0 6,0* 4.1,5 2.2,10 | 1.5,5.1 6.5,5",
    "8 in one stroke": "5.2,1.3 3,0 0.7,1.5 1.6,3.9 4.4,5.9 5.6,8.2 3,10 0.4,8.3 1.7,5.8 4.4,3.6 5.2,1.3",
    "8 of two rings": "3,0 0.8,1 0.9,3.6 3,4.6 5.1,3.6 5.2,1 3,0"
    " | 3,4.6 0.4,5.9 0.4,8.8 3,10 5.6,8.8 5.6,5.9 3,4.6",
    "9 straight": "5.3,1.2 3,0 0.5,1.2 0.3,3.7 2.6,4.8 4.8,3.5 5.4,1* 5.2,5.5 5,10",
    "9 round": "5.6,2 3.4,0 0.8,0.9 0.3,3.6 2.8,5.1 5.6,3.2* 5.6,6.6 3.9,9.6 0.8,9.3",
    "9 slanted": "5.8,1 3.4,0 0.8,1.4 0.7,3.9 3.2,4.4 5.9,1.4* 4.4,5.8 2.8,10",
}


def _curve(points, count=6):
    """A Catmull-Rom spline."""
    padded, t = np.vstack([points[:1], points, points[-1:]]), np.arange(count)[:, None] / count
    pieces = [
        b + t * (c - a) / 2 + t**2 * (a - 2.5 * b + 2 * c - d / 2) + t**3 * (1.5 * (b - c) + (d - a) / 2)
        for a, b, c, d in zip(padded, padded[1:], padded[2:], padded[3:], strict=False)
    ]
    return np.vstack([*pieces, points[-1:]])


def drawing(form, rng):
    """Strokes in whole pixels of a pad of 240, of any size, place, width and slant, with a wobble."""
    tilt, slant, width = rng.normal(0, 0.06), rng.uniform(-0.15, 0.35), rng.uniform(0.75, 1.3)
    turn = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    waves, phases = rng.normal(0, 0.3, (2, 2)), rng.uniform(0, 7, 2)
    strokes = []
    for text in FORMS[form].split("|"):
        words = text.split()
        points = np.array([word.rstrip("*").split(",") for word in words], float)
        points += 0.45 * np.sin(points @ waves + phases) + rng.normal(0, 0.15, points.shape)
        corners = [0, *(at for at, word in enumerate(words) if "*" in word), len(words) - 1]
        line = np.vstack([_curve(points[a : b + 1]) for a, b in pairwise(corners)])
        strokes.append((line + rng.normal(0, 0.04, line.shape)) @ np.array([[width, 0], [-slant, 1]]) @ turn)
    low, extent = np.vstack(strokes).min(axis=0), np.ptp(np.vstack(strokes), axis=0)
    scale = rng.uniform(50, 230) / extent.max()
    place = rng.uniform(0, 240 - scale * extent)
    return [np.rint((line - low) * scale + place) for line in strokes]


def drawings(count, seed=0):
    """`count` of each form, by its name."""
    rng = np.random.default_rng(seed)
    return {form: [drawing(form, rng) for _ in range(count)] for form in FORMS}
