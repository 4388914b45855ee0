"""The labelled examples that the posture classifier starts from."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from benchmarks.people.fitting.examples import Lesson, sole_stance
from vision.people import masks, probe
from vision.people.bodies import bodies_in
from vision.people.features import HEAD_TO_FEET, features, points_of

PIXELS_A_PATCH = 8


def starters(
    random: Generator, lessons: list[Lesson], head: probe.Weights
) -> Iterator[tuple[np.ndarray, int]]:
    """Features and stance of each lesson with one clear body. The head must not have seen them."""
    for tokens, targets in lessons:
        if (stance := sole_stance(targets)) is None:
            continue
        window = np.ones(np.multiply(tokens.shape[:2], PIXELS_A_PATCH), bool)
        bodies = bodies_in(probe.read(tokens.astype(np.float32), head), window, head)
        if not bodies:
            continue
        body = max(bodies, key=lambda body: masks.area(body.mask))
        stature = (
            np.exp(np.fmax.reduce(targets[..., probe.SIZE], axis=None))
            * probe.USUAL_STATURE
            * PIXELS_A_PATCH
        )
        reference = None
        if np.isfinite(stature) and random.random() < 0.5:  # As if this floor had been walked on.
            rise = random.normal([0, 0.92], [0.05, 0.12]) * HEAD_TO_FEET * stature
            reference = points_of(body).feet - rise
        yield features(body, reference), stance
