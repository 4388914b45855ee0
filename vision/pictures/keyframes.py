"""Cuts an activity into windows, each told by its first, its last and two middle frames."""

import math
from collections.abc import Sequence
from itertools import pairwise

MOST_WINDOWS = 7
LEAST_WINDOW_SECONDS = 10

Window = tuple[float, float, float, float]


def keyframe_windows(start: float, end: float, moments: Sequence[float] = ()) -> list[Window]:
    """Windows of equal length. A middle frame moves to a notable moment in its half, if any."""
    count = min(max(math.floor((end - start) / LEAST_WINDOW_SECONDS), 1), MOST_WINDOWS)
    edges = [start + (end - start) * index / count for index in range(count)] + [end]
    windows = []
    for first, last in pairwise(edges):
        third, middle = (last - first) / 3, (first + last) / 2
        early = _nearest(first + third, [time for time in moments if first < time <= middle])
        late = _nearest(last - third, [time for time in moments if middle < time < last])
        windows.append((first, early, late, last))
    return windows


def _nearest(time: float, moments: list[float]) -> float:
    return min(moments, key=lambda moment: abs(moment - time), default=time)
