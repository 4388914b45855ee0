"""Examples from real footage. A probe fitted on rendered figures outlines its one person."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.people.fitting.examples import Example, Subject, random_window
from benchmarks.people.fitting.solids import random_colour
from benchmarks.people.footage import Labelled, frames_of
from vision.network import Network
from vision.people import probe

LONG_SIDE, PIXELS_A_PATCH = 480, 17
MOST_STILLS_A_CLIP = 60
SMALLEST_BODY = 0.01


@dataclass(frozen=True)
class Still:
    picture: np.ndarray
    mask: np.ndarray
    stance: str
    source: str

    @cached_property
    def surroundings(self) -> np.ndarray:
        """The body, and wherever its outline may have missed a dark arm or leg."""
        return cv2.dilate(self.mask, np.ones((55, 31)), anchor=(15, 46))


def outline_stills(
    path: Path, spells: Labelled, network: Network, head: probe.Weights
) -> Iterator[Still]:
    kept: list[tuple[float, np.ndarray]] = []
    for frame in frames_of(path, fps=2.5):
        picture = frame.picture(LONG_SIDE)
        if not kept or (cv2.absdiff(picture, kept[-1][1]) > 25).mean() > 0.006:
            kept.append((frame.time, picture))
    kept = [*kept[:: 1 + len(kept) // MOST_STILLS_A_CLIP], (frame.time, picture)]
    moved = np.ptp([picture for _, picture in kept], axis=0).max(axis=2) > 40

    def person_in(picture: np.ndarray, patches: int) -> np.ndarray:
        step = np.sqrt(picture.size / 3 / patches)
        rows, columns = (round(side / step) for side in picture.shape[:2])
        tokens = network.describe(probe.brightened(picture), rows, columns).patches
        return cv2.resize(probe.read(tokens, head).person, picture.shape[1::-1])

    for time, picture in kept:
        rough = person_in(picture, 170)
        labels: np.ndarray = cv2.connectedComponents((rough > 0.4).astype(np.uint8))[1]
        # Coats on a hook look like someone, but never move.
        scores = np.bincount(labels.ravel(), (rough * (moved + 0.02) * (labels > 0)).ravel())
        if scores.max() < 150:
            continue
        x, y, width, height = cv2.boundingRect((labels == scores.argmax()).astype(np.uint8))
        pad = max(width, height) // 5
        area = np.s_[max(y - pad, 0) : y + height + pad, max(x - pad, 0) : x + width + pad]
        mask = np.zeros(rough.shape, np.uint8)
        others = cv2.dilate(
            ((labels > 0) & (scores[labels] < 0.15 * scores.max())).astype(np.uint8),
            np.ones((15, 15)),
        )
        belief = (person_in(picture[area], 130) * 2 + rough[area]) / 3 * (1 - others[area])
        stances = [name for name, start, end in spells if start <= time <= end]
        if belief.max() > 0.8:
            mask[area] = _snapped(picture[area], belief)
        if stances and mask.mean() > SMALLEST_BODY:
            yield Still(picture, mask, stances[-1], path.stem)


def _snapped(picture: np.ndarray, belief: np.ndarray) -> np.ndarray:
    kinds = np.array([cv2.GC_BGD, cv2.GC_PR_BGD, cv2.GC_PR_FGD, cv2.GC_FGD], np.uint8)
    marks = kinds[np.digitize(belief, [0.12, 0.42, 0.8])]
    cv2.setRNGSeed(0)
    cv2.grabCut(
        picture, marks, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK
    )
    return marks & 1


def backdrop(random: Generator, stills: list[Still]) -> np.ndarray:
    """A part of a real room with nobody in it."""
    while True:
        still = stills[random.integers(len(stills))]
        height, width = random.integers(60, min(still.mask.shape), 2)
        top, left = random.integers(0, np.subtract(still.mask.shape, (height, width)))
        area = np.s_[top : top + height, left : left + width]
        if not still.surroundings[area].any() and 0.6 < height / width < 1.6:
            return still.picture[area]


def vary(random: Generator, still: Still, scenery: np.ndarray | None) -> Example:
    """The still from another distance and tilt. On other scenery, it may be laid down too."""
    between = random.uniform
    pasted = scenery is not None
    stance, angle, squash = still.stance, random.normal(0, 7), between(0.85, 1.15)
    if pasted and stance == "walk" and random.random() < 0.45:
        stance, angle = "lie", random.choice([-1, 1]) * between(65, 150)
        squash = between(0.5, 0.9)
    elif stance == "lie":
        angle, squash = angle * (3 if pasted else 1.5), between(0.8, 1.5)
    matrix = np.diag([random.choice([-1, 1]), squash]) @ cv2.getRotationMatrix2D((0, 0), angle, 1)
    points = np.argwhere(still.mask)[:, ::-1] @ matrix[:, :2].T
    window, rows, columns = random_window(random, (*points.min(0), *points.max(0)))
    size = (columns * PIXELS_A_PATCH, rows * PIXELS_A_PATCH)
    matrix[:, 2] -= window[:2]
    matrix *= size[0] / (window[2] - window[0])
    source = cv2.GaussianBlur(still.picture, (0, 0), 0.3 / min(1, np.hypot(*matrix[0, :2])))
    picture = cv2.warpAffine(source, matrix, size, borderValue=random_colour(random).tolist())
    alpha = cv2.warpAffine(still.mask.astype(np.float32), matrix, size)
    ground = picture if scenery is None else cv2.resize(scenery, size)
    # The few actors wear dark clothes; others do not.
    figure: np.ndarray = 255 * (picture / 255) ** (between(0.4, 1.1) * random.normal(1, 0.08, 3))
    if not pasted and random.random() < 0.5:
        figure = picture
    picture = (figure * alpha[..., None] + ground * (1 - alpha[..., None])).astype(np.uint8)
    owners = alpha.round().astype(np.uint8)
    return Example(picture, owners, None, [Subject(stance, None)], rows, columns)


def nobody(random: Generator, stills: list[Still]) -> Example:
    picture = backdrop(random, stills)[:, :: random.choice([-1, 1])]
    _, rows, columns = probe.window_around((0, 0, picture.shape[1], len(picture)), probe.GLANCE)
    picture = cv2.resize(picture, (columns * PIXELS_A_PATCH, rows * PIXELS_A_PATCH))
    if random.random() < 0.3:  # Hanging coats, laid down, are a heap of clothes.
        picture, rows, columns = np.rot90(picture).copy(), columns, rows
    empty = np.zeros(picture.shape[:2], np.uint8)
    return Example(picture, empty, empty, [], rows, columns)
