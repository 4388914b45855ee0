"""A labelled crop, spoilt as cameras spoil pictures, and what the probe should say of it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Box
from vision.network import Network
from vision.people import probe

Lesson = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Subject:
    stance: str
    stature: float | None  # Standing height, in the example's pixels.


@dataclass(frozen=True)
class Example:
    picture: np.ndarray
    owners: np.ndarray  # Each pixel's subject, counted from 1.
    parts: np.ndarray | None
    subjects: list[Subject]
    rows: int
    columns: int


def random_window(random: Generator, box: Box, close: bool = False) -> tuple[Box, int, int]:
    """The window that the watcher would choose from a rough, partial or much too large box."""
    centre, size = np.add(box[:2], box[2:]) / 2, np.subtract(box[2:], box[:2])
    kind = random.choice(
        ["close", "cut", "loose", "survey"],
        p=[0.8, 0.15, 0.05, 0] if close else [0.6, 0.2, 0.16, 0.04],
    )
    if kind == "close":
        centre, size = (
            centre + random.normal(0, 0.05, 2) * size,
            size * random.uniform(0.85, 1.3, 2),
        )
    elif kind == "cut":
        centre, size = centre + random.uniform(-0.45, 0.35, 2) * size, size * random.uniform(0.6, 1)
    else:
        grown = size.max() * random.uniform(1, 2 if kind == "loose" else 4, 2)
        centre, size = centre + random.uniform(-0.5, 0.5, 2) * (grown - size), grown
    patches = (
        240
        if kind == "survey"
        else probe.STARE
        if random.random() < (0.75 if close else 0.33)
        else probe.GLANCE
    )
    return probe.window_around((*(centre - size / 2), *(centre + size / 2)), patches)


def spoil(random: Generator, picture: np.ndarray) -> np.ndarray:
    between = random.uniform
    height, width = picture.shape[:2]
    scale = min(1, between(0.3, 1.25))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    light = (small / np.float32(255)) ** between(0.7, 1.4) * random.normal(1, 0.08, 3)
    if random.random() < 0.25:
        light = np.repeat(light @ random.dirichlet([2, 2, 2])[:, None], 3, axis=2)
    light *= 255 * (between(0.12, 0.5) if random.random() < 0.2 else between(0.7, 1.2))
    light += random.standard_normal((*light.shape[:2], 1)) * random.choice([0, 0, 1.5, 3, 6])
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(between(60, 98))]
    packed = cv2.imencode(".jpg", light.clip(0, 255).astype(np.uint8), quality)[1]
    return cv2.resize(np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR)), (width, height))


def lesson(random: Generator, example: Example, network: Network) -> Lesson:
    """Each patch's token, and its targets in the probe's order, with NaN for what is not known."""
    rows, columns, owners = example.rows, example.columns, example.owners
    picture = probe.brightened(spoil(random, example.picture))
    tokens = network.describe(picture, rows, columns).patches

    def share(mask: np.ndarray, fine: int = 1) -> np.ndarray:
        size = (columns * fine, rows * fine)
        return cv2.resize(mask.astype(np.float32), size, interpolation=cv2.INTER_AREA)

    targets = np.full((rows, columns, probe.OUTPUTS), np.nan, np.float32)
    cells = share(owners > 0, probe.FINE).reshape(rows, probe.FINE, columns, probe.FINE)
    targets[..., probe.MASK] = cells.swapaxes(1, 2).reshape(rows, columns, -1)
    if example.parts is not None:
        shares = [share(example.parts == part + 1) for part in range(len(probe.PARTS))]
        targets[..., probe.PART] = np.stack(shares, -1)
    patch_px = owners.shape[0] / rows
    places = probe.patch_places(rows, columns)
    for number, subject in enumerate(example.subjects, 1):
        own = share(owners == number)
        mine = (own > 0.2) & (own > share(owners > 0) / 2)
        if mine.sum() < 2:
            continue
        targets[mine, probe.CENTRE] = (np.average(places[mine], 0, own[mine]) - places[mine]) / 2
        targets[mine, probe.STANCE] = np.equal(probe.STANCES, subject.stance)
        if subject.stature:
            targets[mine, probe.SIZE] = np.log(subject.stature / patch_px / probe.USUAL_STATURE)
    return tokens.astype(np.float16), targets.astype(np.float16)


def sole_stance(targets: np.ndarray) -> int | None:
    """The stance that a lesson shows, if it shows just one, and close enough to tell."""
    votes = np.nansum(targets[..., probe.STANCE].astype(np.float32), axis=(0, 1))
    clear = 5 <= votes.max() == votes.sum() and targets[..., 0].size < 1.5 * probe.STARE
    return int(votes.argmax()) if clear else None
