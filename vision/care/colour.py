"""An object's colours, as a histogram that a change of brightness leaves alone."""

import cv2
import numpy as np

from vision.care.cutout import Cutout
from vision.care.masks import SQUARE

_TINTS = np.sinh(np.linspace(-2.2, 2.2, 11)) * 0.28  # Finer near grey, where most kit is.
_SHADES = np.linspace(30, 210, 4)


def is_grey(picture: np.ndarray) -> bool:
    """Infrared footage is grey throughout, give or take an even cast."""
    sample = picture[::4, ::4].reshape(-1, 3).astype(np.float32)
    tints = sample - sample.mean(axis=1, keepdims=True)
    return bool(np.percentile(np.abs(tints - np.median(tints, axis=0)), 99) < 3)


def palette(cutout: Cutout) -> np.ndarray:
    """A unit vector. The dot product of two is their Bhattacharyya coefficient."""
    inner = cv2.erode(cutout.mask, SQUARE, iterations=4)[::2, ::2]
    pixels = cutout.picture[::2, ::2][(inner if inner.any() else cutout.mask[::2, ::2]) > 0]
    blue, green, red = np.log(pixels + np.float32(24)).T
    tints = (
        _soft_bins(red - green, _TINTS)[:, :, None]
        * _soft_bins((red + green) / 2 - blue, _TINTS)[:, None]
    )
    counts = tints.reshape(len(pixels), -1).T @ _soft_bins(pixels.mean(axis=1), _SHADES)
    return np.sqrt(counts.ravel() / len(pixels))


def _soft_bins(values: np.ndarray, centres: np.ndarray) -> np.ndarray:
    places = np.interp(values, centres, np.arange(len(centres)))
    weights = np.exp(-((places[:, None] - np.arange(len(centres))) ** 2))
    return weights / weights.sum(axis=1, keepdims=True)
