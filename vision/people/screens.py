"""Finds televisions and clocks: places that keep changing although nobody is there."""

from dataclasses import dataclass

import numpy as np

from vision.people import masks

SIGHTINGS, MOST_SIGHTINGS = 3, 10
FADE_SECONDS = 30  # For each sighting.
SMALLEST, LARGEST = 0.004, 0.25  # As shares of the picture.


@dataclass
class Screens:
    sightings: np.ndarray
    mask: np.ndarray
    faded: float

    def notice(self, changing: np.ndarray) -> None:
        self.sightings += masks.grown(changing, 1) & (self.sightings < MOST_SIGHTINGS)
        self._outline()

    def fade(self, now: float, moving: np.ndarray) -> None:
        if self.mask.any():
            self.sightings[moving & self.mask] = MOST_SIGHTINGS
        if now - self.faded >= FADE_SECONDS:
            self.sightings -= self.sightings > 0
            self.faded = now
            self._outline()

    def _outline(self) -> None:
        self.mask = np.zeros_like(self.mask)
        for piece in masks.pieces(self.sightings >= SIGHTINGS, SMALLEST * self.mask.size):
            left, top, right, bottom = map(int, masks.box_of(piece))
            area = (right - left) * (bottom - top)
            if area < min(LARGEST * self.mask.size, 3 * masks.area(piece)):
                self.mask[top:bottom, left:right] = True
