"""One decoded picture with its time. Converted only when asked, and only the part asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import av
import cv2
import numpy as np

from vision.geometry import Box, Outline

SMALL_PX = 320  # The long side of the picture on which people are followed.
WHOLE: Box = (0, 0, 1, 1)
_PLANAR = {f"yuv{full}{chroma}p" for full in ("", "j") for chroma in (420, 422, 444)}
_BT709, _FULL_RANGE = 1, 2  # FFmpeg's numbers.


@dataclass(eq=False)
class Frame:
    time: float
    source: av.VideoFrame
    turns: int = 0  # Quarter turns anticlockwise that set it upright.
    pixel_aspect: float = 1.0  # Recorders that store half the columns state 2.
    masks: Sequence[Outline] = ()  # Black in every picture made from this frame.
    _pictures: dict[int, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, time: float, picture: np.ndarray) -> Frame:
        return cls(time, av.VideoFrame.from_ndarray(picture, format="bgr24"))

    @property
    def size(self) -> tuple[int, int]:
        """The upright picture's width and height."""
        width, height = round(self.source.width * self.pixel_aspect), self.source.height
        return (height, width) if self.turns % 2 else (width, height)

    @property
    def small(self) -> np.ndarray:
        return self.picture(SMALL_PX)

    @cached_property
    def tiny(self) -> np.ndarray:
        """A quarter of `small` each way. Each cell averages out the sensor's noise."""
        height, width = self.small.shape[:2]
        return _scaled(self.small, (max(width // 4, 1), max(height // 4, 1)))

    def picture(self, long_side: int) -> np.ndarray:
        """The upright picture in BGR, scaled so that its long side has this many pixels."""
        if long_side not in self._pictures:
            self._pictures[long_side] = self.crop(WHOLE, long_side)
        return self._pictures[long_side]

    def crop(self, box: Box, long_side: int) -> np.ndarray:
        """A part of the upright picture in BGR, scaled so that the part's long side is this."""
        left, top, right, bottom = (min(max(float(edge), 0), 1) for edge in box)
        width = max((right - left) * self.size[0], 1)
        height = max((bottom - top) * self.size[1], 1)
        scale = long_side / max(width, height)
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        stored = (left, top, right, bottom)
        for _ in range(self.turns):
            stored = (1 - stored[3], stored[0], 1 - stored[1], stored[2])
        picture = self._convert(stored, (size[1], size[0]) if self.turns % 2 else size)
        if self.turns:
            picture = np.ascontiguousarray(np.rot90(picture, self.turns))
        for mask in self.masks:
            corners = (np.array(mask) - (left, top)) * self.size * scale
            cv2.fillPoly(picture, [corners.round().astype(np.int32)], (0, 0, 0))
        return picture

    def _convert(self, box: Box, size: tuple[int, int]) -> np.ndarray:
        parts = [_scaled(_cut(plane, box), size) for plane in self._planes]
        if len(parts) == 1:
            return parts[0]
        source = self.source
        full_range = source.color_range == _FULL_RANGE or "j" in source.format.name
        return cv2.transform(cv2.merge(parts), _to_bgr(source.colorspace == _BT709, full_range))

    @cached_property
    def _planes(self) -> list[np.ndarray]:
        """Y, U and V without a copy, or else the whole picture in BGR."""
        if self.source.format.name not in _PLANAR:
            return [self.source.to_ndarray(format="bgr24")]
        return [
            np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
            for plane in self.source.planes
        ]


def _cut(plane: np.ndarray, box: Box) -> np.ndarray:
    height, width = plane.shape[:2]
    left, top = min(round(box[0] * width), width - 1), min(round(box[1] * height), height - 1)
    right, bottom = max(left + 1, round(box[2] * width)), max(top + 1, round(box[3] * height))
    return plane[top:bottom, left:right]


def _scaled(plane: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    # OpenCV averages areas quickly only when it halves exactly.
    while plane.shape[1] >= 2 * size[0] and plane.shape[0] >= 2 * size[1]:
        height, width = plane.shape[0] // 2, plane.shape[1] // 2
        even = plane[: 2 * height, : 2 * width]
        plane = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.resize(plane, size, interpolation=cv2.INTER_LINEAR)


@cache
def _to_bgr(bt709: bool, full_range: bool) -> np.ndarray:
    red, blue = (0.2126, 0.0722) if bt709 else (0.299, 0.114)
    green = 1 - red - blue
    from_u, from_v = 2 * (1 - blue), 2 * (1 - red)
    matrix = np.array(
        [[1, from_u, 0], [1, -from_u * blue / green, -from_v * red / green], [1, 0, from_v]]
    )
    if not full_range:
        matrix *= (255 / 219, 255 / 224, 255 / 224)
    black = (0 if full_range else 16, 128, 128)
    return np.column_stack([matrix, -matrix @ black]).astype(np.float32)
