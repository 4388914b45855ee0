"""The part of the picture that is watched: the table, with room for what stands on it."""

import math
from functools import cached_property

import cv2
import numpy as np

from vision.care.masks import Rect, bounds, filled, grow
from vision.geometry import Box, Outline
from vision.video.frame import Frame

WORKING_PIXELS = 20_000
DETAIL = 3  # Objects are recognised at this multiple of the working size.
LEAST_OBJECT_PIXELS = 24


class View:
    def __init__(self, table: Outline, frame_shape: tuple[int, ...]) -> None:
        frame_size = np.array(frame_shape[1::-1], float)
        corners = np.array(table) * frame_size
        low, high = corners.min(axis=0), corners.max(axis=0)
        margin = max(0.2 * math.sqrt((high - low).prod()), 0.1 * (high - low).max(), 4)
        # More above, where a bottle at the far edge rises over the outline.
        low = np.maximum(low - (margin, 1.6 * margin), 0)
        high = np.minimum(high + margin, frame_size)
        (left, top), (right, bottom) = (low / frame_size).tolist(), (high / frame_size).tolist()
        self.box: Box = (left, top, right, bottom)
        scale = math.sqrt(WORKING_PIXELS / (high - low).prod())
        self.width, self.height = (round(side * scale) for side in high - low)
        blank = np.zeros((self.height, self.width), np.uint8)
        self.table = filled([((corners - low) * scale).round().astype(np.int32)], blank)

    @cached_property
    def surroundings(self) -> np.ndarray:
        return grow(self.table, 4)

    @cached_property
    def above(self) -> np.ndarray:
        """The table and all that is higher in the picture, where what stands on it can show."""
        return np.maximum.accumulate(grow(self.table)[::-1])[::-1]

    def picture(self, frame: Frame, zoom: int = 1) -> np.ndarray:
        size = (self.width * zoom, self.height * zoom)
        picture = frame.crop(self.box, max(size))
        return picture if picture.shape[1::-1] == size else cv2.resize(picture, size)

    def cut(self, cover: np.ndarray) -> np.ndarray:
        """The part of a whole-frame mask that falls in the view."""
        height, width = cover.shape
        left, top, right, bottom = (np.array(self.box) * (width, height, width, height)).round()
        part = cover[int(top) : int(bottom) + 1, int(left) : int(right) + 1]
        part = cv2.resize(part, (self.width, self.height), interpolation=cv2.INTER_NEAREST)
        return np.minimum(part, 1)

    def holds(self, mask: np.ndarray) -> bool:
        left, top, right, bottom = bounds(mask)
        return bool(self.surroundings[(top + bottom) // 2, (left + right) // 2])

    def in_frame(self, rect: Rect) -> Box:
        left, top, right, bottom = self.box
        across, down = (right - left) / self.width, (bottom - top) / self.height
        return (
            left + rect[0] * across,
            top + rect[1] * down,
            left + rect[2] * across,
            top + rect[3] * down,
        )
