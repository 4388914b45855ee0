"""Stored footage as a clip that any browser plays, whatever the camera's codec."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np

from activities.pictures import footage, reels
from activities.pictures.setting import Setting
from monitoring.facility.models import Camera
from vision.pictures import encoding
from vision.pictures.captions import slate
from vision.pictures.film import REACH_SECONDS, Film
from vision.pictures.masking import fit, mask
from vision.pictures.motion import figures_at
from vision.video.frame import SMALL_PX

FPS = 8
LONGEST_CLIP = timedelta(minutes=5)  # A clip is built in memory, so exports cut theirs this short.
MASKED_PX, CLEAR_PX = 640, 960


def masked_clip(camera: Camera, start: datetime, end: datetime) -> bytes:
    """An MP4 that begins at `start`, with a slate for each gap. Empty if there is no footage."""
    return clip(camera, start, end, clear=False)


def clip(camera: Camera, start: datetime, end: datetime, clear: bool) -> bytes:
    return encoding.mp4(_pictures(camera, start, end, clear))


def _pictures(
    camera: Camera, start: datetime, end: datetime, clear: bool
) -> Iterator[tuple[float, np.ndarray]]:
    setting, zero = Setting(camera, start, end), start.timestamp()
    film, minute, shown, size = Film(), None, zero, None
    for time, frame in footage.frames(camera, start, end, FPS):
        if reels.minute_of(time) != minute:
            film, minute = reels.between(camera, time - 60, time + 60), reels.minute_of(time)
            glimpses = film.glimpses()
        figures = figures_at(glimpses, time) if film.shot_at(time) else []
        picture = frame.picture(CLEAR_PX if clear else SMALL_PX)
        size = size or fit(picture, CLEAR_PX if clear else MASKED_PX)
        if time - shown > REACH_SECONDS:
            yield shown - zero + 1 / FPS, slate(size, "No footage")
        yield (
            time - zero,
            mask(picture, setting.overlay(time, figures), size, clear=clear),
        )
        shown = time
