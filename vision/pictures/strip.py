"""The widened slit-scan strip.

Time runs from left to right, and each slice comes from its own moment. A fixed slit would smear the
room into streaks, so the slit sweeps across a window and starts again: what stays put for one sweep
appears whole.
"""

from collections.abc import Callable

import numpy as np

from vision.geometry import Box, Outline
from vision.pictures import palette

SLICE_PX = 4
_SEAM_PX = 2
_MARGIN = 0.03


def slice_edges(start: float, end: float, width: int) -> list[float]:
    """The times at which each slice begins, and at which the last one ends."""
    return np.linspace(start, end, max(width // SLICE_PX, 1) + 1).tolist()


def slit_scan(
    slices: int, height: int, window_at: Callable[[int], np.ndarray | None]
) -> np.ndarray:
    """A strip in BGRA, transparent where a slice has no picture.

    The sweep starts again after a gap, so that even brief footage shows its whole window.
    """
    strip = np.zeros((height, slices * SLICE_PX, 4), np.uint8)
    slit = 0
    for index in range(slices):
        window = window_at(index)
        if window is None:
            slit = 0
            continue
        columns = strip[:, index * SLICE_PX : (index + 1) * SLICE_PX]
        wrapped = slit + SLICE_PX > window.shape[1]
        slit = 0 if wrapped else slit
        columns[..., :3], columns[..., 3] = window[:, slit : slit + SLICE_PX], 255
        if wrapped:
            columns[:, :_SEAM_PX, :3] = palette.RIM
        slit += SLICE_PX
    return strip


def window_around(outline: Outline) -> Box:
    """With room for the objects that stand at its edge."""
    left, top = (np.min(outline, axis=0) - _MARGIN).clip(0, 1).tolist()
    right, bottom = (np.max(outline, axis=0) + _MARGIN).clip(0, 1).tolist()
    return left, top, right, bottom


def window_size(picture: np.ndarray, window: Box, height: int) -> tuple[int, int]:
    across = (window[2] - window[0]) * picture.shape[1]
    down = (window[3] - window[1]) * picture.shape[0]
    return max(round(height * across / down), SLICE_PX), height
