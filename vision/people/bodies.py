"""Asks the network who is in a part of the picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.geometry import Box
from vision.network import PATCH_PX, Network
from vision.people import masks, probe
from vision.video.frame import Frame

FAINTEST = 0.35
SMALLEST_PATCHES = 1.2
CLEAR_HEAD = 0.22
CLEAR_FEET, CLEAR_LEGS = 0.008, 0.024  # The area of each part, in square body heights.


@dataclass(frozen=True)
class Body:
    mask: np.ndarray
    confidence: float
    head: float  # How clearly a head is seen.
    stances: np.ndarray  # Log probabilities.
    parts: np.ndarray  # The middle of each of probe.PARTS.
    part_areas: np.ndarray  # In square body heights.
    stature: float
    cut: bool  # It goes on outside the window that was looked at.

    @property
    def has_head(self) -> bool:
        return self.head > CLEAR_HEAD

    @property
    def has_feet(self) -> bool:
        return bool(self.part_areas[3] > CLEAR_FEET)

    @property
    def is_human(self) -> bool:
        """Bags and blankets have no head and no legs. Someone lying often shows only the legs."""
        return self.has_head or bool(self.part_areas[2:].min() > CLEAR_LEGS)

    @property
    def is_sliver(self) -> bool:
        """So little at the bottom of the picture is a scalp under the camera, not someone lying."""
        low = self.mask[-2:].any() and not self.mask[: -len(self.mask) // 7].any()
        return bool(low and self.mask.mean() < 0.018)


@dataclass(frozen=True)
class Look:
    bodies: list[Body]
    empty: np.ndarray  # Where there is surely nobody.
    window: np.ndarray


def look(
    network: Network,
    frame: Frame,
    odds: np.ndarray,
    box: Box,
    patches: int,
    mirrored: bool = False,
) -> Look:
    """`odds` says for each pixel how the silhouettes change the odds of it being a person."""
    shape = odds.shape
    window, _, _ = probe.window_around(box, patches)
    size = np.array(shape[::-1])
    extent = np.minimum(np.subtract(window[2:], window[:2]).round(), size)
    low = np.clip(np.round(window[:2]), 0, size - extent)
    columns, rows = (
        np.maximum((extent / np.sqrt(extent.prod() / patches)).round(), 2).astype(int).tolist()
    )
    fractions = (*(low / size).tolist(), *((low + extent) / size).tolist())
    picture = probe.brightened(frame.crop(fractions, max(rows, columns) * PATCH_PX))
    flip = -1 if mirrored else 1
    tokens = network.describe(picture[:, ::flip], rows, columns).patches
    reading = probe.read(tokens, probe.shipped())
    reading = reading.mirrored() if mirrored else reading
    (left, top), (width, height) = low.astype(int).tolist(), extent.astype(int).tolist()
    inside = np.zeros(shape, bool)
    inside[top : top + height, left : left + width] = True
    prior = np.log(odds[inside].reshape(height, width))
    prior = cv2.resize(prior, reading.person.shape[::-1], interpolation=cv2.INTER_AREA)
    weighed = reading.person * np.exp(prior)
    reading = replace(reading, person=weighed / (weighed + (1 - reading.person)))
    empty = inside.copy()
    empty[inside] = cv2.resize(reading.person, (width, height)).ravel() < 0.2
    return Look(bodies_in(reading, inside, probe.shipped()), empty, inside)


def bodies_in(reading: probe.Reading, window: np.ndarray, heads: probe.Weights) -> list[Body]:
    """The people in a reading of the rectangle that `window` marks."""
    left, top, right, bottom = map(int, masks.box_of(window))
    rows, columns = reading.statures.shape
    step = np.array([(right - left) / columns, (bottom - top) / rows])
    places = probe.patch_places(rows, columns) * step + (left, top)
    rim = window & ~masks.shrunk(window, 1)
    bodies = []
    for cells in _people(reading):
        mask = np.zeros_like(window)
        soft = cv2.resize(cells.astype(np.float32), (right - left, bottom - top))
        mask[top:bottom, left:right] = soft > 0.45
        if not mask.any():
            continue
        weights = _weights(reading, cells)
        stature = _mean(reading.statures, weights) * step.mean()
        parts = reading.parts * (weights > 0.05)[..., None]
        sharp = parts**2 + 1e-6 * weights[..., None]
        body = Body(
            mask=mask,
            confidence=float(np.quantile(reading.person[cells], 0.7)),
            head=float(parts[..., 0].max()),
            stances=probe.stances_of(reading, weights, heads),
            parts=np.einsum("rcp,rcx->px", sharp, places) / sharp.sum((0, 1))[:, None],
            part_areas=parts.sum((0, 1)) * step.prod() / stature**2,
            stature=float(stature),
            cut=masks.area(mask & rim) > 0.12 * stature,
        )
        bodies.append(body)
    return bodies


def _weights(reading: probe.Reading, cells: np.ndarray) -> np.ndarray:
    size = reading.statures.shape[::-1]
    return cv2.resize(reading.person * cells, size, interpolation=cv2.INTER_AREA)


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.tensordot(weights, values, 2) / max(weights.sum(), 1e-6)


def _people(reading: probe.Reading) -> list[np.ndarray]:
    """Components, split where they hold two people and joined where a thing cuts one in two."""
    people: list[np.ndarray] = []
    for piece in masks.pieces(reading.person > FAINTEST, 0.5 * probe.FINE**2):
        for cells in _halves(reading, piece):
            same = [other for other in people if not _are_two(reading, other, cells)]
            if same:
                same[0] |= cells
            else:
                people.append(cells)
    return [cells for cells in people if cells.sum() > SMALLEST_PATCHES * probe.FINE**2]


def _halves(reading: probe.Reading, cells: np.ndarray) -> list[np.ndarray]:
    """Cut across the direction in which the patches most disagree on their body's middle."""
    weights = _weights(reading, cells)
    stature = _mean(reading.statures, weights)
    votes = np.dstack([reading.centres / stature, 0.25 * np.exp(reading.stances)])
    votes -= _mean(votes, weights)
    scatter = np.einsum("rc,rci,rcj->ij", weights, votes, votes)
    along = (votes @ np.linalg.eigh(scatter)[1][:, -1]).astype(np.float32)
    border = (_mean(along, weights * (along > 0)) + _mean(along, weights * (along <= 0))) / 2
    side = cv2.resize(along, cells.shape[::-1]) > border
    halves = [cells & side, cells & ~side]
    if min(map(masks.area, halves)) > 2 * probe.FINE**2 and _are_two(reading, *halves):
        return halves
    return [cells]


def _are_two(reading: probe.Reading, one: np.ndarray, other: np.ndarray) -> bool:
    both = [_weights(reading, cells) for cells in (one, other)]
    stature = _mean(reading.statures, both[0] + both[1])
    apart = np.linalg.norm(np.subtract(*(_mean(reading.centres, w) for w in both))) / stature
    if not (masks.grown(one, max(1, 0.1 * float(stature) * probe.FINE)) & other).any():
        return bool(apart > 0.3)
    heads = [reading.parts[..., 0] ** 2 * (w > 0.1) for w in both]
    places = probe.patch_places(*reading.statures.shape)
    between = np.linalg.norm(np.subtract(*(_mean(places, head) for head in heads))) / stature
    if min(head.max() for head in heads) > 0.1 and between > 0.2:
        return bool(apart > 0.18)
    upright = [_mean(np.exp(reading.stances[..., 0]), w) for w in both]
    return bool(apart > 0.3 and abs(upright[0] - upright[1]) > 0.6)
