"""The widened slit-scan strip.

Time runs from left to right, and each slice comes from its own moment. A fixed slit would smear the
room into streaks, so the slit sweeps across a window and starts again: what stays put for one sweep
appears whole. Where the slit meets a person or an object, it dwells on that moment until it has
crossed them, or anyone who moved would be cut to slivers. And it jumps to a headline,
a fall or in close-up a new object, so that it shows above the time when it happened.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from vision.geometry import Box, Outline
from vision.pictures import palette
from vision.pictures.masking import WHOLE, Overlay

SLICE_PX = 4
_SEAM_PX = 2
_LEAD_PX = 10  # Before a headline.
_MARGIN = 0.03


def slice_edges(start: float, end: float, width: int) -> list[float]:
    """The times at which each slice begins, and at which the last one ends."""
    return np.linspace(start, end, max(width // SLICE_PX, 1) + 1).tolist()


@dataclass(frozen=True)
class Exposure:
    """One moment's window, and the columns that each of its subjects covers."""

    picture: np.ndarray
    subjects: list[range]
    headlines: dict[object, range] = field(default_factory=dict)

    @classmethod
    def of(cls, picture: np.ndarray, overlay: Overlay, window: Box) -> Exposure:
        width = picture.shape[1]
        zoom, covered = width / (window[2] - window[0]), np.zeros(width, bool)
        shapes: list[tuple[object, list[float]]] = [
            (figure.fallen and ("fall", figure.person), [x for x, _ in figure.outline])
            for figure in overlay.figures
        ]
        shapes += [
            (window != WHOLE and id(cutout), list(cutout.box[::2])) for cutout in overlay.cutouts
        ]
        headlines = {}
        for headline, across in shapes:
            first, last = (round((edge(across) - window[0]) * zoom) for edge in (min, max))
            if columns := range(max(first - 2, 0), min(last + 2, width)):
                covered[columns.start : columns.stop] = True
                if headline:
                    headlines[headline] = columns
        edges = np.flatnonzero(np.diff(covered, prepend=False, append=False)).reshape(-1, 2)
        return cls(picture, [range(first, last) for first, last in edges.tolist()], headlines)

    def subject_at(self, slit: int) -> range | None:
        return next((s for s in self.subjects if s.start < slit + SLICE_PX and slit < s.stop), None)


class _Slit:
    def __init__(self) -> None:
        self.held: Exposure | None = None  # The moment that it shows.
        self.column = 0
        self._began = 0
        self._dwell_until = 0
        self._on_headline = False
        self._told: set[object] = set()

    def advance(self, exposure: Exposure) -> int | None:
        """Move one slice on. Returns how many columns already passed are to be painted again, to
        make a subject whole, or None where a new sweep begins.
        """
        self.column += SLICE_PX
        dwelling = self.held is not None and self.column < self._dwell_until
        self._told &= exposure.headlines.keys()
        news = [name for name in exposure.headlines if name not in self._told]
        if news and not (dwelling and self._on_headline):
            self._told.add(news[0])
            columns = exposure.headlines[news[0]]
            self._begin(exposure, max(columns.start - _LEAD_PX, 0), columns.stop)
            return None
        if not self.held or self.column + SLICE_PX > self.held.picture.shape[1]:
            self._begin(exposure, 0, 0)
            return None
        if dwelling or exposure.picture.shape != self.held.picture.shape:
            return 0
        subject = exposure.subject_at(self.column)
        if not subject:
            self.held = exposure
        elif subject.start >= max(self._dwell_until, self._began):  # Clear of the last one.
            self.held, self._dwell_until, self._on_headline = exposure, subject.stop, False
            return max(self.column - subject.start, 0)
        return 0

    def _begin(self, exposure: Exposure, column: int, headline_until: int) -> None:
        self.held, self._on_headline = exposure, headline_until > 0
        self.column = self._began = column
        subject = exposure.subject_at(column)
        self._dwell_until = max(headline_until, subject.stop if subject else 0)


def slit_scan(slices: int, height: int, expose: Callable[[int], Exposure | None]) -> np.ndarray:
    """A strip in BGRA, transparent where a slice has no picture. A gap restarts the sweep."""
    strip = np.zeros((height, slices * SLICE_PX, 4), np.uint8)
    slit, seams = _Slit(), []
    for index in range(slices):
        x, was_sweeping = index * SLICE_PX, slit.held is not None
        if not (exposure := expose(index)):
            slit = _Slit()
            continue
        behind = slit.advance(exposure)
        if behind is None:
            seams += [x] if was_sweeping else []
            behind = 0
        assert slit.held
        columns = strip[:, x - behind : x + SLICE_PX]
        columns[..., :3] = slit.held.picture[:, slit.column - behind : slit.column + SLICE_PX]
        columns[..., 3] = 255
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
