"""Harder versions of a labelled day, made frame by frame. What happens, and when, is unchanged."""

from collections.abc import Callable
from pathlib import Path

import av
import cv2
import numpy as np

from vision.care.masks import blobs, bounds, filled, in_grey, outlines, window
from vision.care.surface import difference, gain_between, relit
from vision.geometry import Outline

Variant = Callable[[float, np.ndarray], np.ndarray]
JPEG_QUALITY = 70
CLUTTER_WIDTH = 0.17  # Of the table's.


def half_size(time: float, picture: np.ndarray) -> np.ndarray:
    """Compressed again, as a smaller camera's picture would be."""
    half = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    packed = cv2.imencode(".jpg", half, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def grey(time: float, picture: np.ndarray) -> np.ndarray:
    return in_grey(picture)


def picture_at(video: Path, time: float) -> np.ndarray:
    with av.open(str(video)) as container:
        container.seek(int(time * av.time_base))
        frame = next(frame for frame in container.decode(video=0) if frame.time >= time)
        return frame.to_ndarray(format="bgr24")


class Clutter:
    """Strangers that stand along the table all day. People and care objects pass in front."""

    def __init__(self, empty: np.ndarray, table: Outline, cutouts: list[Path]) -> None:
        left, top, right, bottom = _table_rect(empty, table)
        side = round(CLUTTER_WIDTH * (right - left))
        self._area = window((max(0, left - side), max(0, top - side), right + side, bottom + side))
        drawn = empty.copy()
        for number, path in enumerate(cutouts):
            cutout = np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
            scale = side / max(cutout.shape[:2])
            cutout = cv2.resize(cutout, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            across = left + (right - left) * (number + 1) / (len(cutouts) + 1) - side / 2
            down = top + (bottom - top) * (0.15, 0.7)[number % 2] - side / 2
            _paste(drawn, cutout[..., :3] * 0.85, cutout[..., 3] / 255, round(across), round(down))
        self._empty, self._drawn = empty[self._area], drawn[self._area]
        self._clutter = (self._empty != self._drawn).any(axis=2).view(np.uint8)
        self._front = np.zeros_like(self._clutter)

    def __call__(self, time: float, picture: np.ndarray) -> np.ndarray:
        picture = picture.copy()
        part = picture[self._area]
        gain = gain_between(self._empty, part, 1 - self._front)
        changed = difference(_halved(relit(self._empty, gain)), _halved(part))
        hulls = [2 * cv2.convexHull(s) for s in outlines(changed) if cv2.contourArea(s) > 30]
        self._front = filled(hulls, part)
        cv2.copyTo(relit(self._drawn, gain), self._clutter & (1 - self._front), part)
        return picture


class LingeringCarer:
    """Someone who never leaves one end of the table, and by turns leans over it and keeps still."""

    def __init__(self, empty: np.ndarray, visited: np.ndarray, table: Outline) -> None:
        lit = relit(empty, gain_between(empty, visited, np.ones(empty.shape[:2])))
        body = blobs(cv2.morphologyEx(difference(lit, visited), cv2.MORPH_OPEN, np.ones((9, 9))), 1)
        rect = bounds(body[0])
        self._figure, self._alpha = visited[window(rect)], body[0][window(rect)]
        self._top, self._empty = rect[1], empty
        self._left, _, self._right, _ = _table_rect(empty, table)

    def __call__(self, time: float, picture: np.ndarray) -> np.ndarray:
        picture = picture.copy()
        lean = np.clip(0.5 + np.sin(time * 2 * np.pi / 13), 0, 1)
        hidden = (0.08 + 0.2 * lean) * (self._right - self._left)
        gain = gain_between(self._empty, picture, np.ones(picture.shape[:2], np.uint8))
        left = round(self._left + hidden - self._figure.shape[1])
        _paste(picture, relit(self._figure, gain), self._alpha, left, self._top)
        return picture


def _halved(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _table_rect(picture: np.ndarray, table: Outline) -> tuple[int, int, int, int]:
    return bounds((np.array(table) * picture.shape[1::-1]).astype(np.int32))


def _paste(picture: np.ndarray, sprite: np.ndarray, alpha: np.ndarray, left: int, top: int) -> None:
    part = picture[max(top, 0) : top + len(sprite), max(left, 0) : left + sprite.shape[1]]
    shown = np.s_[max(-top, 0) :, max(-left, 0) :]
    sprite, alpha = (layer[shown][: len(part), : part.shape[1]] for layer in (sprite, alpha))
    weights = alpha.astype(np.float32)
    part[:] = cv2.blendLinear(sprite.astype(np.uint8), part, weights, 1 - weights)
