"""The widened slit-scan strip.

Time runs from left to right, and each slice comes from its own moment. A fixed slit would smear the
room into streaks, so the slit sweeps across a window and starts again: what stays put for one sweep
appears whole. Where the slit meets a person or an object, it dwells on that moment until it has
crossed them, or anyone who moved would be cut to slivers.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vision.geometry import Box, Outline
from vision.pictures import palette
from vision.pictures.masking import Overlay

SLICE_PX = 4
_SEAM_PX = 2
_MARGIN = 0.03


def slice_edges(start: float, end: float, width: int) -> list[float]:
    """The times at which each slice begins, and at which the last one ends."""
    return np.linspace(start, end, max(width // SLICE_PX, 1) + 1).tolist()


@dataclass(frozen=True)
class Exposure:
    """One moment's window, and the columns that each of its subjects covers."""

    picture: np.ndarray
    subjects: list[range]

    @classmethod
    def of(cls, picture: np.ndarray, overlay: Overlay, window: Box) -> "Exposure":
        shapes = [np.reshape(figure.outline, (-1, 2)) for figure in overlay.figures]
        shapes += [np.reshape(cutout.box, (-1, 2)) for cutout in overlay.cutouts]
        zoom, covered = picture.shape[1] / (window[2] - window[0]), np.zeros(picture.shape[1], bool)
        for shape in filter(len, shapes):
            (left, top), (right, bottom) = shape.min(axis=0), shape.max(axis=0)
            if top < window[3] and bottom > window[1]:
                first, last = (round((edge - window[0]) * zoom) for edge in (left, right))
                covered[max(first - 2, 0) : max(last + 2, 0)] = True
        edges = np.flatnonzero(np.diff(covered, prepend=False, append=False)).reshape(-1, 2)
        return cls(picture, [range(first, last) for first, last in edges.tolist()])

    def subject_at(self, slit: int) -> range | None:
        return next((s for s in self.subjects if s.start < slit + SLICE_PX and slit < s.stop), None)


def slit_scan(slices: int, height: int, expose: Callable[[int], Exposure | None]) -> np.ndarray:
    """A strip in BGRA, transparent where a slice has no picture. A gap restarts the sweep."""
    strip = np.zeros((height, slices * SLICE_PX, 4), np.uint8)
    held: Exposure | None = None
    slit = dwell_until = 0
    seams = []
    for index in range(slices):
        x, exposure = index * SLICE_PX, expose(index)
        if not exposure or not held or slit + SLICE_PX > held.picture.shape[1]:
            seams += [x] if exposure and held else []
            held, slit, dwell_until = None, 0, 0
        if not exposure:
            continue
        behind = 0  # Columns already passed that are painted again, to make a subject whole.
        if not held or (slit >= dwell_until and exposure.picture.shape == held.picture.shape):
            subject = exposure.subject_at(slit)
            if not subject:
                held = exposure
            elif subject.start >= dwell_until:  # Or it would be painted over the last one.
                held, dwell_until, behind = exposure, subject.stop, max(slit - subject.start, 0)
        assert held
        columns = strip[:, x - behind : x + SLICE_PX]
        columns[..., :3], columns[..., 3] = held.picture[:, slit - behind : slit + SLICE_PX], 255
        slit += SLICE_PX
    for x in seams:
        strip[:, x : x + _SEAM_PX, :3] = palette.RIM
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
