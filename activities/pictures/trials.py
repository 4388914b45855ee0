"""A tried video with its people drawn over it, for its uploader alone."""

from pathlib import Path

import numpy as np

from activities.pictures.playback import CLEAR_PX, FPS
from vision.findings import Glimpse
from vision.pictures import encoding
from vision.pictures.captions import label_people
from vision.pictures.masking import Overlay, fit, mask
from vision.pictures.motion import figures_at
from vision.video import Frame, frames_at, frames_between

_STILL_PX = 560


def still(path: Path, glimpses: list[Glimpse], offset: float) -> bytes:
    return encoding.jpeg(_labelled(next(frames_at(path, [offset])), glimpses, _STILL_PX))


def clip(path: Path, glimpses: list[Glimpse], start: float, end: float) -> bytes:
    return encoding.mp4(
        (frame.time - start, _labelled(frame, glimpses, min(max(*frame.size, _STILL_PX), CLEAR_PX)))
        for frame in frames_between(path, start, end, FPS)
    )


def _labelled(frame: Frame, glimpses: list[Glimpse], long_side: int) -> np.ndarray:
    picture = frame.picture(long_side)
    shown = mask(picture, Overlay(), fit(picture, long_side), clear=True)
    return label_people(shown, figures_at(glimpses, frame.time))
