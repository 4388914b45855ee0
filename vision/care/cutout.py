"""Puts an object in one standard form, whether it comes from a phone photo or from the table."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.care.masks import bounds, grow, hull

SIDE = 112
SHARPEST = 64  # Finer detail is in photos but never in footage, so it would only set them apart.
SOFT = 36
FRAMING = 1.15


def square_around(picture: np.ndarray, mask: np.ndarray, framing: float) -> tuple[int, int, int]:
    """Left, top and side of a square around a mask, in the pixels of a picture of any size."""
    zoom = picture.shape[1] / mask.shape[1]
    left, top, right, bottom = np.array(bounds(mask)) * zoom
    side = max(4, round(max(right - left, bottom - top) * framing))
    return round((left + right - side) / 2), round((top + bottom - side) / 2), side


def cut_square(picture: np.ndarray, square: tuple[int, int, int], border: int) -> np.ndarray:
    left, top, side = square
    shift = np.array([[1.0, 0, -left], [0, 1, -top]])
    return cv2.warpAffine(picture, shift, (side, side), flags=cv2.INTER_NEAREST, borderMode=border)


@dataclass(frozen=True)
class Cutout:
    """An object centred in a square, evenly lit, with its neighbours painted out."""

    picture: np.ndarray
    mask: np.ndarray

    @classmethod
    def of(cls, picture: np.ndarray, mask: np.ndarray) -> Self:
        """The mask spans the picture, and may be coarser."""
        square = square_around(picture, mask, FRAMING)
        fine = cv2.resize(hull(mask) * 255, picture.shape[1::-1])
        fine = cv2.resize(cut_square(fine, square, cv2.BORDER_CONSTANT), (SIDE, SIDE))
        mask = (fine >= fine.max() / 2).view(np.uint8)
        part = cut_square(picture, square, cv2.BORDER_REPLICATE)
        if square[2] > SHARPEST:
            part = cv2.resize(part, (SHARPEST, SHARPEST), interpolation=cv2.INTER_AREA)
        part = cv2.resize(part, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
        kept = grow(mask, 4)
        bright = np.percentile(cv2.cvtColor(part, cv2.COLOR_BGR2GRAY)[kept > 0], 85)
        part = cv2.convertScaleAbs(part, alpha=175 / max(float(bright), 70))
        ring = part[grow(mask, 10) > kept]
        ground = np.median(ring, axis=0) if len(ring) else 128
        alpha = cv2.GaussianBlur(kept.astype(np.float32), (0, 0), 2)[..., None]
        return cls((part * alpha + ground * (1 - alpha)).astype(np.uint8), mask)

    def softened(self) -> Self:
        """As compressed footage would show it. A soft picture matches sharp and soft alike."""
        small = cv2.resize(self.picture, (SOFT, SOFT), interpolation=cv2.INTER_AREA)
        return type(self)(cv2.resize(small, (SIDE, SIDE)), self.mask)

    def turned(self, quarters: int) -> Self:
        picture, mask = (np.rot90(part, quarters).copy() for part in (self.picture, self.mask))
        return type(self)(picture, mask)
