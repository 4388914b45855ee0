"""Remembers how the table looked at rest, and what has changed, moved or settled since."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.care.masks import (
    SQUARE,
    blobs,
    filled,
    groups,
    grow,
    outline_gain,
    outlines,
    reaches_edge,
    rim_of,
    share,
    strongest_channel,
)

TICKS_PER_SECOND = 16  # Ages are 16-bit, and stop growing after an hour.
# Levels are logarithms, so a step of one is about 1.25% at any brightness short of near black.
LEVELS = (80 * np.log1p(np.arange(256) / 24)).round().astype(np.uint8)
EDGE_LEVELS = 10
FAINT_LEVELS = 5
SHADOW_LEVELS = 34
TINT_LEVELS = 11
MOTION_LEVELS = 11
BODY_GAP_PIXELS = 72
BREATHLESS_SECONDS = 12  # The people watcher may take an object for part of a person.


def levels(picture: np.ndarray) -> np.ndarray:
    return cv2.LUT(cv2.GaussianBlur(picture, (3, 3), 0.6), LEVELS)


def relit(picture: np.ndarray, gain: np.ndarray) -> np.ndarray:
    return cv2.transform(picture, np.diag(gain))


def gain_between(before: np.ndarray, after: np.ndarray, trusted: np.ndarray) -> np.ndarray:
    """How much brighter each channel became, judged on a sample of the trusted pixels."""
    step = max(1, round(trusted.size**0.5 / 24))
    ratios = (after[::step, ::step] + np.float32(1)) / (before[::step, ::step] + np.float32(1))
    chosen = ratios[trusted[::step, ::step] > 0]
    chosen = chosen if len(chosen) >= 20 else ratios.reshape(-1, 3)
    return np.sort(chosen, axis=0)[len(chosen) // 2]


def _steps(picture: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, SQUARE)


def difference(before: np.ndarray, after: np.ndarray, keen: bool = False) -> np.ndarray:
    """Where two pictures in the same light differ by more than a soft shadow could explain.

    `keen` takes in the faintest edges, to trace an object that is much like the table.
    """
    before, after = levels(before), levels(after)
    if cv2.norm(before, after, cv2.NORM_INF) <= (FAINT_LEVELS if keen else EDGE_LEVELS) // 2:
        return np.zeros(before.shape[:2], np.uint8)
    ratio = cv2.addWeighted(after, 1, before, -1, 128)
    edges = strongest_channel(_steps(ratio))
    # An edge that both pictures have wavers with compression, exposure and the least tremor.
    shared = cv2.min(*(_steps(cv2.cvtColor(p, cv2.COLOR_BGR2GRAY)) for p in (before, after)))
    sample = np.sort(edges[::7, ::7], axis=None)
    noise = int(sample[len(sample) // 3])
    least_edge = max(FAINT_LEVELS, 2.2 * noise) if keen else max(EDGE_LEVELS, 3.5 * noise)
    blue, green, red = cv2.split(ratio)
    most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    changed = (
        (cv2.addWeighted(edges, 1, shared, -0.35, 0) > int(least_edge))
        | (most - least > max(TINT_LEVELS, 3 * noise))
        | (most > 128 + SHADOW_LEVELS)
        | (least < 128 - SHADOW_LEVELS)
    ).view(np.uint8)
    if not changed.any():
        return changed
    solid = filled(outlines(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, SQUARE)), changed)
    # An edge marks a pixel on either side of it, which would join neighbours.
    return cv2.erode(solid, SQUARE) if keen else cv2.morphologyEx(solid, cv2.MORPH_OPEN, SQUARE)


@dataclass
class Surface:
    rest: np.ndarray  # The table as last accepted.
    anchor: np.ndarray  # The level of each pixel when it last moved.
    still_ticks: np.ndarray
    changed_ticks: np.ndarray  # How long each pixel has differed from `rest`.
    original: np.ndarray  # Where `rest` still shows what the first frame did.
    tick: int

    @classmethod
    def of(cls, time: float, picture: np.ndarray) -> Self:
        ages = np.zeros(picture.shape[:2], np.uint16)
        everywhere = np.ones(ages.shape, np.uint8)
        return cls(
            picture.copy(), _grey_levels(picture), ages, ages.copy(), everywhere, _tick(time)
        )

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_SECOND

    @property
    def changed(self) -> np.ndarray:
        return (self.changed_ticks > 0).view(np.uint8)

    def still_for(self, seconds: float) -> np.ndarray:
        return (self.still_ticks >= seconds * TICKS_PER_SECOND).view(np.uint8)

    def seconds_still(self, mask: np.ndarray) -> float:
        """How long all of a place has been still, but for a stray pixel or two."""
        ticks = np.sort(self.still_ticks[mask > 0])
        return int(ticks[len(ticks) // 30]) / TICKS_PER_SECOND

    def settled_within(self, seconds: float, since: float) -> np.ndarray:
        """Changed pixels that have been still for `seconds`, and had not been at time `since`."""
        elapsed = self.time - since
        return self.changed & self.still_for(seconds) & (1 - self.still_for(seconds + elapsed))

    def see(self, time: float, picture: np.ndarray) -> np.ndarray:
        """Age every pixel. Returns the picture in the light of `rest`."""
        ticks = min(max(_tick(time) - self.tick, 1), 60_000)
        self.tick = _tick(time)
        gain = gain_between(self.rest, picture, self.changed_ticks == 0)
        if np.abs(gain - 1).max() > 0.1:  # Seldom, as each rounding loses a little.
            was = _grey_levels(self.rest).astype(np.int16)
            self.rest = relit(self.rest, gain)
            self.anchor = cv2.convertScaleAbs(_grey_levels(self.rest) - was + self.anchor)
        else:
            picture = relit(picture, 1 / gain)
        grey = _grey_levels(picture)
        drift = cv2.absdiff(grey, self.anchor)
        moved = (drift > MOTION_LEVELS).view(np.uint8)
        moved = grow((cv2.boxFilter(moved, -1, (3, 3), normalize=False) > 3).view(np.uint8))
        cv2.copyTo(grey, moved, self.anchor)
        step = np.full_like(self.still_ticks, ticks)
        self.still_ticks = cv2.add(self.still_ticks, step) * (1 - moved)
        changed = difference(self.rest, picture)
        self.changed_ticks = cv2.add(self.changed_ticks, step) * changed
        return picture

    def intruders(self, cover: np.ndarray) -> np.ndarray:
        """People and arms: changes that reach in, move, or are thought to be someone."""
        changed = self.changed
        height, width = changed.shape
        alive = (1 - self.still_for(0.3)) | (cover & (1 - self.still_for(BREATHLESS_SECONDS)))
        hulls = []
        # A still thread, such as a cloth's edge that has shifted, ties nothing to the outside.
        solid = cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        for shape in outlines(solid | (changed & alive)):
            left, top, across, down = cv2.boundingRect(shape)
            if across * down < 30:
                continue
            reaches_in = min(left, top, width - left - across, height - top - down) <= 1
            if reaches_in or alive[top : top + down, left : left + across].mean() > 0.15:
                hulls.append(cv2.convexHull(shape))
        parts = filled(hulls, changed)
        if len(hulls) < 2:
            return parts
        # Clothes of the table's own shade do not show, so what lies between parts is theirs too.
        near = groups(np.ascontiguousarray(parts[::4, ::4]), BODY_GAP_PIXELS // 4)
        return parts | filled([4 * cv2.convexHull(cv2.findNonZero(part)) for part in near], parts)

    def revealed(self, picture: np.ndarray, calm: float, seconds: float) -> np.ndarray:
        """Still places that lost an outline: someone who was taken for the room has moved on.

        A plain tunic that hides an edge loses one too, so the rest of the view must have been
        still for `calm`, or else the place must reach the view's edge and be still for `seconds`.
        """
        changed, unchanged = self.changed, grow(1 - self.changed, 3)
        if self.seconds_still(changed) >= calm and self._lost_outline(picture, rim_of(changed)):
            return changed
        found = np.zeros_like(changed)
        for blob in blobs(changed & self.still_for(seconds), 100):
            rim = rim_of(blob)
            if reaches_edge(blob) and share(rim, unchanged) > 0.4:
                found |= blob * self._lost_outline(picture, rim & unchanged)
        return found

    def _lost_outline(self, picture: np.ndarray, rim: np.ndarray) -> bool:
        return outline_gain(self.rest, picture, rim) < 0.65

    def follow_light(self, picture: np.ndarray, spared: np.ndarray, seconds: float) -> None:
        """Learn the soft changes that have held this long."""
        calm = self.still_for(seconds) & (1 - grow(self.changed | spared, 5))
        cv2.copyTo(cv2.addWeighted(self.rest, 0.5, picture, 0.5, 0), calm, self.rest)

    def accept(self, picture: np.ndarray, mask: np.ndarray) -> None:
        cv2.copyTo(picture, mask, self.rest)
        self.original[(mask & self.changed) > 0] = 0
        self.changed_ticks[mask > 0] = 0

    def moment_of_change(self, mask: np.ndarray) -> float:
        """Midway between when this place last looked as before and when it came to rest."""
        place = (mask & self.changed) > 0
        if not place.any():
            return self.time
        disturbed = float(np.median(self.changed_ticks[place]))
        settled = min(float(np.median(self.still_ticks[place])), disturbed)
        return (self.tick - (disturbed + settled) / 2) / TICKS_PER_SECOND


def _tick(time: float) -> int:
    return round(time * TICKS_PER_SECOND)


def _grey_levels(picture: np.ndarray) -> np.ndarray:
    return levels(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
