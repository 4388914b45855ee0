"""The empty room: three Gaussians of colour a pixel, with gradients to tell light from things."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.people.masks import grown, shrunk

MODES = 3
ESTABLISHED = 50  # The weight, of 255, from which a mode is background.
MEMORY_SECONDS = 40
SPREAD_STEPS = 8  # Spreads are stored in eighths of a level.
FIRST_SPREAD, WIDEST_SPREAD = 2, 12
DEVIATIONS = 3
EDGE_STEP = 9  # A change of gradient that no soft shadow makes, on the logarithmic scale below.
SHADE, TINT = 36, 7  # On that scale: how far light alone moves a pixel, and its channels apart.
_LOGARITHM = (70 * np.log1p(np.arange(256) / 12)).astype(np.uint8)


def difference(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    return cv2.max(cv2.max(blue, green), red)


@dataclass
class Background:
    """In bytes, to be saved cheaply. The heaviest mode is first; no weight means never seen."""

    means: np.ndarray
    spreads: np.ndarray
    weights: np.ndarray
    noise: float = 1.0

    @classmethod
    def of(cls, picture: np.ndarray) -> Self:
        shape = (MODES, *picture.shape[:2])
        weights = np.zeros(shape, np.uint8)
        weights[0] = 255
        spreads = np.full(shape, FIRST_SPREAD * SPREAD_STEPS, np.uint8)
        return cls(np.stack([picture] * MODES), spreads, weights)

    @property
    def unseen(self) -> np.ndarray:
        return self.weights[0] == 0

    def gain(self, picture: np.ndarray) -> np.ndarray:
        """How much brighter each channel is than the background, as exposure drifts."""
        ratios = (picture[3::7, 3::7] + np.float32(4)) / (self.means[0, 3::7, 3::7] + np.float32(4))
        ratios = np.sort(ratios.reshape(-1, 3), axis=0)
        return ratios[len(ratios) * 2 // 5 : len(ratios) * 3 // 5].mean(axis=0)

    def tolerance(self, picture: np.ndarray) -> np.ndarray:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        return cv2.convertScaleAbs(grey, alpha=0.07, beta=3 + 2.5 * self.noise)

    def unexplained(self, picture: np.ndarray) -> np.ndarray:
        return ~(self._matches(picture) & (self.weights >= ESTABLISHED)).any(axis=0)

    def foreground(self, picture: np.ndarray, unexplained: np.ndarray) -> np.ndarray:
        """What colour cannot explain, less the shadows and glows, which keep the room's edges."""
        now, before = cv2.LUT(picture, _LOGARITHM), cv2.LUT(self.means[0], _LOGARITHM)
        blue, green, red = cv2.split(cv2.subtract(now, before, dtype=cv2.CV_16S))
        tint = cv2.max(cv2.absdiff(blue, green), cv2.absdiff(red, green))
        gradient = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        solid = (gradient > EDGE_STEP) | (np.abs(green) > SHADE) | (tint > TINT)
        mask = cv2.medianBlur((unexplained & solid).view(np.uint8), 3).view(bool)
        return shrunk(grown(mask, 2), 2) | self.unseen

    def learn(self, picture: np.ndarray, held: np.ndarray, seconds: float) -> None:
        """Follow the room everywhere but in `held`, where people are."""
        rate = min(seconds / MEMORY_SECONDS, 0.15)
        free, matches = ~held & ~self.unseen, self._matches(picture)
        left = free.copy()
        for mode in range(MODES):
            own = left & matches[mode]
            left &= ~own
            spread = cv2.addWeighted(
                self.spreads[mode],
                0.8,
                difference(picture, self.means[mode]),
                0.2 * SPREAD_STEPS,
                0,
            )
            np.copyto(
                self.spreads[mode], np.minimum(spread, WIDEST_SPREAD * SPREAD_STEPS), where=own
            )
            mean = cv2.addWeighted(self.means[mode], 0.7, picture, 0.3, 0)
            cv2.copyTo(mean, own.view(np.uint8), self.means[mode])
            weight = cv2.addWeighted(
                self.weights[mode], 1 - rate, own.view(np.uint8), 255 * rate, 0
            )
            np.copyto(self.weights[mode], weight, where=free)
        self._replace_weakest(picture, left, max(1, round(255 * rate)))

    def accept(self, picture: np.ndarray, where: np.ndarray) -> None:
        """This is known to be room: a moved chair, a blanket, or the wall behind someone."""
        self.weights[:, where] = np.minimum(self.weights[:, where], 150)
        self._replace_weakest(picture, where, 160)

    def forget(self, where: np.ndarray) -> None:
        self.weights[:, where] = 0

    def _matches(self, picture: np.ndarray) -> np.ndarray:
        least = self.tolerance(picture)
        return np.stack(
            [
                difference(picture, mean)
                <= cv2.max(cv2.convertScaleAbs(spread, alpha=DEVIATIONS / SPREAD_STEPS), least)
                for mean, spread in zip(self.means, self.spreads, strict=True)
            ]
        ) & (self.weights > 0)

    def _replace_weakest(self, picture: np.ndarray, where: np.ndarray, weight: int) -> None:
        cv2.copyTo(picture, where.view(np.uint8), self.means[-1])
        self.spreads[-1][where], self.weights[-1][where] = FIRST_SPREAD * SPREAD_STEPS, weight
        for upper in (1, 0, 1):
            rows, columns = np.nonzero(self.weights[upper] < self.weights[upper + 1])
            for array in (self.means, self.spreads, self.weights):
                pair = array[upper : upper + 2]
                pair[:, rows, columns] = pair[::-1, rows, columns]
