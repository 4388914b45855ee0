"""Remembers how the table looked at rest, and what has changed, moved or settled since."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.care.masks import SQUARE, filled, grow, outlines, strongest_channel

TICKS_PER_SECOND = 16  # Ages are 16-bit, and stop growing after an hour.
# Levels are logarithms, so a step of one is about 1.25% at any brightness short of near black.
LEVELS = (80 * np.log1p(np.arange(256) / 24)).round().astype(np.uint8)
EDGE_LEVELS = 11
SHADOW_LEVELS = 34
TINT_LEVELS = 11
MOTION_LEVELS = 11
LIGHT_SECONDS = 1.5  # Soft changes that hold this long are light, and are learned.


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


def difference(before: np.ndarray, after: np.ndarray, noise: float) -> np.ndarray:
    """Where two pictures in the same light differ by more than a soft shadow could explain."""
    ratio = cv2.addWeighted(levels(after), 1, levels(before), -1, 128)
    edges = strongest_channel(cv2.morphologyEx(ratio, cv2.MORPH_GRADIENT, SQUARE))
    blue, green, red = cv2.split(ratio)
    most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
    changed = (
        (edges > max(EDGE_LEVELS, 3 * noise))
        | (most - least > max(TINT_LEVELS, 3 * noise))
        | (most > 128 + SHADOW_LEVELS)
        | (least < 128 - SHADOW_LEVELS)
    ).view(np.uint8)
    solid = filled(outlines(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, SQUARE)), changed)
    # An edge marks a pixel on either side of it, which would join neighbours.
    return cv2.morphologyEx(cv2.erode(solid, SQUARE), cv2.MORPH_OPEN, SQUARE[:2, :2])


@dataclass
class Surface:
    rest: np.ndarray  # The table as last accepted.
    anchor: np.ndarray  # The level of each pixel when it last moved.
    still_ticks: np.ndarray
    changed_ticks: np.ndarray  # How long each pixel has differed from `rest`.
    tick: int
    noise: float = 0.0  # The usual edge strength, in levels, between two frames of nothing.

    @classmethod
    def of(cls, time: float, picture: np.ndarray) -> Self:
        ages = np.zeros(picture.shape[:2], np.uint16)
        return cls(picture.copy(), _grey_levels(picture), ages, ages.copy(), _tick(time))

    @property
    def changed(self) -> np.ndarray:
        return (self.changed_ticks > 0).view(np.uint8)

    def still_for(self, seconds: float) -> np.ndarray:
        return (self.still_ticks >= seconds * TICKS_PER_SECOND).view(np.uint8)

    def see(self, time: float, picture: np.ndarray) -> np.ndarray:
        """Age every pixel. Returns the picture in the light of `rest`."""
        ticks = min(max(_tick(time) - self.tick, 1), 60_000)
        self.tick = _tick(time)
        gain = gain_between(self.rest, picture, self.changed_ticks == 0)
        if np.abs(gain - 1).max() > 0.1:  # Seldom, as each rounding loses a little.
            was = _grey_levels(self.rest)
            self.rest = relit(self.rest, gain)
            self.anchor = cv2.subtract(cv2.add(self.anchor, _grey_levels(self.rest)), was)
        else:
            picture = relit(picture, 1 / gain)
        grey = _grey_levels(picture)
        drift = cv2.absdiff(grey, self.anchor)
        moved = (drift > max(MOTION_LEVELS, 3 * self.noise)).view(np.uint8)
        moved = grow(cv2.morphologyEx(moved, cv2.MORPH_OPEN, SQUARE[:2, :2]))
        cv2.copyTo(grey, moved, self.anchor)
        step = np.full_like(self.still_ticks, ticks)
        self.still_ticks = cv2.add(self.still_ticks, step) * (1 - moved)
        changed = difference(self.rest, picture, self.noise)
        self.changed_ticks = cv2.add(self.changed_ticks, step) * changed
        return picture

    def intruders(self) -> np.ndarray:
        """People and arms: changes that reach in from outside or are moving, gaps and all."""
        changed = self.changed
        height, width = changed.shape
        moving = 1 - self.still_for(0.3)
        hulls = []
        for shape in outlines(changed):
            left, top, across, down = cv2.boundingRect(shape)
            if across * down < 30:
                continue
            reaches_in = min(left, top, width - left - across, height - top - down) <= 1
            if reaches_in or moving[top : top + down, left : left + across].mean() > 0.1:
                hulls.append(cv2.convexHull(shape))
        return filled(hulls, changed)

    def follow_light(self, picture: np.ndarray, spared: np.ndarray) -> None:
        calm = self.still_for(LIGHT_SECONDS) & (1 - grow(self.changed | spared, 3))
        cv2.copyTo(cv2.addWeighted(self.rest, 0.5, picture, 0.5, 0), calm, self.rest)

    def accept(self, picture: np.ndarray, mask: np.ndarray) -> None:
        cv2.copyTo(picture, mask, self.rest)
        self.changed_ticks[mask > 0] = 0

    def moment_of_change(self, mask: np.ndarray) -> float:
        """Midway between when this place last looked as before and when it came to rest."""
        place = (mask & self.changed) > 0
        if not place.any():
            return self.tick / TICKS_PER_SECOND
        disturbed = float(np.median(self.changed_ticks[place]))
        settled = min(float(np.median(self.still_ticks[place])), disturbed)
        return (self.tick - (disturbed + settled) / 2) / TICKS_PER_SECOND


def _tick(time: float) -> int:
    return round(time * TICKS_PER_SECOND)


def _grey_levels(picture: np.ndarray) -> np.ndarray:
    return levels(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
