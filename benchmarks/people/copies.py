"""Degraded copies of clips, written as a camera would write them."""

from collections.abc import Callable, Iterable
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.people.footage import FPS, frames_of
from vision.scene import Scene

NOISE_LEVELS = 6


def _grey_and_noisy(picture: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    noise = cv2.randn(np.zeros(grey.shape, np.int16), np.zeros(1), np.full(1, NOISE_LEVELS, float))
    return cv2.cvtColor(cv2.add(grey, noise, dtype=cv2.CV_8U), cv2.COLOR_GRAY2BGR)


DEGRADATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "5fps": lambda picture: picture,
    "mirrored": lambda picture: cv2.flip(picture, 1),
    "grey": _grey_and_noisy,
    "half": lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
}


def write_copy(source: Path, degradation: str, target: Path) -> Path:
    """Every copy is at 5 frames a second, besides its own degradation."""
    cv2.setRNGSeed(0)
    pictures = (frame.source.to_ndarray(format="bgr24") for frame in frames_of(source))
    return write_video(map(DEGRADATIONS[degradation], pictures), target)


def write_video(pictures: Iterable[np.ndarray], target: Path) -> Path:
    with av.open(str(target), "w") as container:
        options = {"preset": "ultrafast", "crf": "23", "g": str(2 * FPS), "threads": "1"}
        stream = container.add_stream("libx264", rate=FPS, options=options)
        for number, picture in enumerate(pictures):
            height, width = (side // 2 * 2 for side in picture.shape[:2])
            if not number:
                stream.cctx.width, stream.cctx.height = width, height
            planes: np.ndarray = cv2.cvtColor(picture[:height, :width], cv2.COLOR_BGR2YUV_I420)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())
    return target


def mirrored(scene: Scene) -> Scene:
    zones = [
        zone.model_copy(update={"polygon": [(1 - x, y) for x, y in zone.polygon]})
        for zone in scene.rest_zones
    ]
    return scene.model_copy(update={"rest_zones": zones})
