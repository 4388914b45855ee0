"""One decoded picture with its time. Converted only when asked, and only to the size asked for."""

from functools import cached_property

import av
import numpy as np

from vision.geometry import Box

SMALL_PX = 320  # The long side of the picture on which people are followed.


class Frame:
    def __init__(self, time: float, source: av.VideoFrame) -> None:
        self.time = time
        self._source = source
        self._turns = round(source.rotation / 90) % 4
        self._pictures: dict[int, np.ndarray] = {}

    @classmethod
    def of(cls, time: float, picture: np.ndarray) -> "Frame":
        return cls(time, av.VideoFrame.from_ndarray(picture, format="bgr24"))

    def picture(self, long_side: int) -> np.ndarray:
        """The upright picture in BGR, scaled so that its long side has this many pixels."""
        if long_side not in self._pictures:
            source = self._source
            scale = long_side / max(source.width, source.height)
            width, height = (max(2, round(side * scale)) for side in (source.width, source.height))
            scaled = source.reformat(width, height, "bgr24", interpolation="AREA").to_ndarray()
            self._pictures[long_side] = np.ascontiguousarray(np.rot90(scaled, self._turns))
        return self._pictures[long_side]

    @cached_property
    def small(self) -> np.ndarray:
        return self.picture(SMALL_PX)

    def crop(self, box: Box, long_side: int) -> np.ndarray:
        """A part of the upright picture in BGR, scaled so that the part's long side is this."""
        import cv2

        whole = self.picture(max(self._source.width, self._source.height))
        height, width = whole.shape[:2]
        left, top = int(max(box[0], 0) * width), int(max(box[1], 0) * height)
        part = whole[
            top : max(top + 1, round(box[3] * height)), left : max(left + 1, round(box[2] * width))
        ]
        scale = long_side / max(part.shape[:2])
        size = (max(1, round(part.shape[1] * scale)), max(1, round(part.shape[0] * scale)))
        return cv2.resize(
            part, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        )
