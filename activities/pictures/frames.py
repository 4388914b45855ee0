"""Single pictures of a camera."""

from datetime import datetime

import numpy as np

from activities.models import Reel
from activities.pictures import footage, reels
from activities.pictures.clear_viewing import may_view_clear
from activities.pictures.setting import REACH, Setting
from monitoring import spans
from monitoring.facility.models import Camera
from vision.pictures.film import REACH_SECONDS
from vision.pictures.masking import fit, mask

__all__ = ["clear_frame", "latest_moment", "may_view_clear", "still"]


def clear_frame(camera: Camera, when: datetime) -> np.ndarray | None:
    """The frame at full size with only its privacy masks, for Wardlight's own use."""
    return still(camera, when, clear=True)


def still(
    camera: Camera,
    when: datetime,
    long_side: int | None = None,
    clear: bool = False,
    edges: bool = False,
) -> np.ndarray | None:
    time, setting = when.timestamp(), Setting(camera, when - REACH, when + REACH)
    if not setting.allows(time):
        return None
    shot = reels.between(camera, time - REACH_SECONDS, time + REACH_SECONDS).shot_at(time)
    shot = shot if shot and setting.shows(time, shot) else None
    if (clear or edges or not shot) and (frame := footage.frame_at(camera, when)):
        picture = frame.picture(long_side or max(frame.size))
    elif shot and not clear:
        picture, edges = shot.impression(), False
    else:
        return None
    size = fit(picture, long_side) if long_side else (picture.shape[1], picture.shape[0])
    overlay = setting.overlay(time, shot.figures() if shot else ())
    return mask(picture, overlay, size, clear=clear, edges=edges)


def latest_moment(camera: Camera) -> datetime | None:
    """The last moment that has been analysed or, failing that, stored."""
    minute = Reel.objects.filter(camera=camera).order_by("minute").values_list("minute").last()
    if minute and (shots := reels.read(camera, minute).shots):
        return spans.at(max(shots[-1].start, shots[-1].end - 1))
    last = camera.recordings.exclude(file="").exclude(end=None).order_by("end").last()
    return max(last.start, last.end - REACH) if last and last.start and last.end else None
