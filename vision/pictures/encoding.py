"""Pictures and clips as the bytes that any browser shows."""

import io
from collections.abc import Iterable
from fractions import Fraction

import av
import cv2
import numpy as np

_TICK = Fraction(1, 1000)


def jpeg(picture: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()


def png(picture: np.ndarray) -> bytes:
    return cv2.imencode(".png", picture)[1].tobytes()


def decode(data: bytes) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR))


def mp4(pictures: Iterable[tuple[float, np.ndarray]]) -> bytes:
    """H.264 from pictures and their rising offsets, in the size of the first. Empty without any."""
    buffer, last = io.BytesIO(), -1
    with av.open(buffer, "w", format="mp4") as container:
        options = {"preset": "superfast", "crf": "24", "bf": "0", "g": "40", "threads": "1"}
        stream = container.add_stream("libx264", rate=10, options=options)
        stream.cctx.time_base = _TICK
        for offset, picture in pictures:
            if last < 0:
                stream.cctx.height, stream.cctx.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            last = 0 if last < 0 else max(round(offset / _TICK), last + 1)
            frame.pts, frame.time_base = last, _TICK
            container.mux(stream.encode(frame))
        if last >= 0:
            container.mux(stream.encode())
    return buffer.getvalue()
