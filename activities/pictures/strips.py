"""A camera's slit-scan strip for any stretch of time, drawn from its film."""

from bisect import bisect_left
from collections import defaultdict
from datetime import datetime
from itertools import pairwise

import numpy as np

from activities.pictures import reels
from activities.pictures.setting import Setting
from monitoring.facility.models import Camera
from vision.pictures.film import REACH_SECONDS, Film, Shot
from vision.pictures.masking import WHOLE, mask
from vision.pictures.strip import Exposure, slice_edges, slit_scan, window_around, window_size


def strip(
    camera: Camera, start: datetime, end: datetime, size: tuple[int, int], of_table: bool
) -> np.ndarray:
    setting = Setting(camera, start, end)
    window = window_around(setting.table) if of_table and setting.table else WHOLE
    slices = list(pairwise(slice_edges(start.timestamp(), end.timestamp(), size[0])))
    moments = _moments(camera, slices)
    drawn: dict[object, Exposure] = {}

    def expose(index: int) -> Exposure | None:
        if index not in moments or not setting.shows(*moments[index]):
            return None
        time, shot = moments[index]
        overlay = setting.overlay(time, () if of_table else shot.figures())
        looks = (shot.room, of_table or str(shot.people), *map(id, overlay.cutouts))
        if looks not in drawn:
            drawn.clear()
            cells = shot.impression()
            picture = mask(cells, overlay, window_size(cells, window, size[1]), window)
            drawn[looks] = Exposure.of(picture, overlay, window)
        return drawn[looks]

    return slit_scan(len(slices), size[1], expose)


def _moments(camera: Camera, slices: list[tuple[float, float]]) -> dict[int, tuple[float, Shot]]:
    """A moment and its shot for each slice that has film. One minute at most is read for each."""
    rows = reels.during(slices[0][0], slices[-1][1]).filter(camera=camera)
    stored = sorted(rows.values_list("minute", flat=True))
    served: dict[int, list[int]] = defaultdict(list)
    for index, (first, last) in enumerate(slices):
        ideal = reels.minute_of((first + last) / 2)
        place = bisect_left(stored, ideal)
        near = [
            m
            for m in stored[max(place - 1, 0) : place + 1]
            if first < m * 60 + 60 and m * 60 < last
        ]
        if near:
            served[min(near, key=lambda minute: abs(minute - ideal))].append(index)
    moments = {}
    for minute, data in rows.filter(minute__in=served).values_list("minute", "film"):
        film = Film.unpack(bytes(data))
        for index in served[minute]:
            first, last = slices[index]
            middle = (first + last) / 2
            if shot := film.shot_at(middle, max((last - first) / 2, REACH_SECONDS)):
                time = min(max(middle, shot.start, first), max(shot.end, first), last)
                moments[index] = time, shot
    return moments
