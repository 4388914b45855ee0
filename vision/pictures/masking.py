"""The one function that every picture and video frame passes through before it is served.

A masked picture does not depend on finding people. It is built from a coarse grey impression of
the whole frame, and nothing sharp is taken from the frame at all: an object is a cut-out from the
moment when it was recognised, so someone who later passes in front of it does not show.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.findings import Figure
from vision.geometry import Box, Outline
from vision.pictures import palette

IMPRESSION_CELLS = 64  # Across the picture's long side.
BLUR_CELLS = 1.0
SHORTEST_EDGE = 1 / 16  # Of the long side.
_EDGE_PX = 640
WHOLE: Box = (0, 0, 1, 1)
_SHIFT = 3  # OpenCV draws to an eighth of a pixel.


@dataclass(frozen=True)
class Cutout:
    box: Box
    picture: np.ndarray


@dataclass(frozen=True)
class Overlay:
    """What is known of one moment."""

    figures: Sequence[Figure] = ()
    cutouts: Sequence[Cutout] = ()
    furniture: Sequence[Outline] = ()  # Outlined, so that the blurred room can be read.
    privacy_masks: Sequence[Outline] = ()


def impression(picture: np.ndarray) -> np.ndarray:
    """All that a masked picture keeps of a frame. An impression is its own impression."""
    if picture.ndim == 3:
        picture = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    size = fit(picture, IMPRESSION_CELLS)
    if size == picture.shape[::-1]:
        return picture
    # Smoothed on the way down, or fine patterns would come through as coarse ones.
    finer = cv2.resize(picture, (size[0] * 5, size[1] * 5), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(finer, (9, 9), 2.2), size, interpolation=cv2.INTER_AREA)


def fit(picture: np.ndarray, long_side: int) -> tuple[int, int]:
    """The width and height that keep the picture's shape, both even as video needs."""
    height, width = picture.shape[:2]
    scale = long_side / max(height, width) / 2
    return 2 * max(1, round(width * scale)), 2 * max(1, round(height * scale))


def mask(
    picture: np.ndarray,
    overlay: Overlay,
    size: tuple[int, int],
    window: Box = WHOLE,
    clear: bool = False,
    edges: bool = False,
) -> np.ndarray:
    """A window of the picture, fit to serve. A clear one keeps only the privacy masks.

    With `edges`, long straight lines are ruled in: furniture has them, and faces do not.
    """
    source = picture.copy()
    for outline in overlay.privacy_masks:  # First as well as last, or the blur would spread it.
        _cover(source, _Sheet(source.shape[1::-1], WHOLE).points(outline), (128, 128, 128))
    sheet = _Sheet(size, window)
    if clear:
        result = sheet.enlarge(source)
    else:
        result = _blurred_room(impression(source), sheet)
        if edges:
            lines = [sheet.points(line) for line in _straight_edges(source)]
            cv2.polylines(result, lines, False, palette.EDGE, 1, cv2.LINE_AA, _SHIFT)
        for outline in overlay.furniture:
            cv2.polylines(
                result, [sheet.points(outline)], True, palette.FURNITURE, 1, cv2.LINE_AA, _SHIFT
            )
        for figure in overlay.figures:
            _silhouette(result, sheet.points(_rounded(figure.outline)), figure.fallen)
        for cutout in overlay.cutouts:
            _paste(result, cutout, sheet)
    for outline in overlay.privacy_masks:
        _cover(result, sheet.points(outline), palette.PRIVATE)
    return result


@dataclass(frozen=True)
class _Sheet:
    """Maps a window of a picture onto pixels."""

    size: tuple[int, ...]
    window: Box

    @property
    def zoom(self) -> np.ndarray:
        return np.divide(self.size, np.subtract(self.window[2:], self.window[:2]))

    def pixels(self, places: Outline | np.ndarray) -> np.ndarray:
        return (np.reshape(places, (-1, 2)) - self.window[:2]) * self.zoom

    def points(self, places: Outline | np.ndarray) -> np.ndarray:
        return ((self.pixels(places) - 0.5) * 2**_SHIFT).round().astype(np.int32)

    def enlarge(self, picture: np.ndarray) -> np.ndarray:
        if self.window == WHOLE:
            return cv2.resize(picture, self.size)
        scale = self.zoom / picture.shape[1::-1]
        warp = np.column_stack([np.diag(scale), (scale - 1) / 2 - self.window[:2] * self.zoom])
        return cv2.warpAffine(picture, warp, self.size, borderMode=cv2.BORDER_REPLICATE)


def _blurred_room(cells: np.ndarray, sheet: _Sheet) -> np.ndarray:
    # Day and night come out alike, so that a dark silhouette reads on both.
    mean, spread = (value.item() for value in cv2.meanStdDev(cells))
    gain = 50 / max(spread, 14)
    levelled = cv2.addWeighted(cells, gain, cells, 0, 168 - gain * mean)
    smooth = cv2.GaussianBlur(cv2.resize(levelled, None, fx=2, fy=2), (0, 0), 2 * BLUR_CELLS)
    return sheet.enlarge(cv2.LUT(cv2.cvtColor(smooth, cv2.COLOR_GRAY2BGR), palette.ROOM_TONES))


def _straight_edges(picture: np.ndarray) -> np.ndarray:
    size = fit(picture, _EDGE_PX)
    grey = cv2.cvtColor(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
    lifted = cv2.createCLAHE(3, (4, 4)).apply(grey)  # For dark rooms.
    # Without patterns, and with some slack, even the soft side of a bed comes out as one line.
    detector = cv2.createLineSegmentDetector(scale=0.5, ang_th=35, density_th=0.5)
    found = detector.detect(cv2.medianBlur(lifted, 15))[0]
    lines = np.reshape([] if found is None else found, (-1, 2, 2))
    lengths = np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1)
    return (lines[lengths >= _EDGE_PX * SHORTEST_EDGE] + 0.5) / size


def _rounded(outline: Outline) -> np.ndarray:
    """Chaikin's corner cutting."""
    points = np.reshape(outline, (-1, 2))
    step = (np.concatenate([points[1:], points[:1]]) - points) / 4
    return np.hstack([points + step, points + 3 * step]).reshape(-1, 2)


def _silhouette(picture: np.ndarray, points: np.ndarray, fallen: bool) -> None:
    if len(points):
        rim = 2 if picture.shape[0] < 200 else 4
        cv2.polylines(picture, [points], True, palette.RIM, rim, cv2.LINE_AA, _SHIFT)
        colour = palette.FALLEN if fallen else palette.PERSON
        cv2.fillPoly(picture, [points], colour, cv2.LINE_AA, _SHIFT)


def _cover(picture: np.ndarray, points: np.ndarray, colour: palette.Colour) -> None:
    cv2.fillPoly(picture, [points], colour, cv2.LINE_8, _SHIFT)
    cv2.polylines(picture, [points], True, colour, 2, cv2.LINE_8, _SHIFT)


def _paste(picture: np.ndarray, cutout: Cutout, sheet: _Sheet) -> None:
    left, top, right, bottom = sheet.pixels(np.array(cutout.box)).round().astype(int).ravel()
    shown = picture[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    if shown.size:
        part = cv2.resize(
            cutout.picture, (right - left, bottom - top), interpolation=cv2.INTER_AREA
        )
        shown[:] = part[max(-top, 0) :, max(-left, 0) :][: shown.shape[0], : shown.shape[1]]
        rim = 1 if right - left < 30 else 2
        cv2.rectangle(picture, (left, top), (right - 1, bottom - 1), palette.RIM, rim, cv2.LINE_AA)
