"""Moves outlines smoothly between glimpses, which are fewer than a clip's frames."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np

from vision.findings import Figure, Glimpse

_GLIDE_SECONDS = 0.7


def figures_at(glimpses: list[Glimpse], time: float) -> list[Figure]:
    index = bisect_right(glimpses, time + 0.01, key=lambda glimpse: glimpse.time)
    if not 0 < index < len(glimpses):
        return glimpses[-1].figures if index else []
    last, coming = glimpses[index - 1 : index + 1]
    part = max(1 - (coming.time - time) / min(coming.time - last.time, _GLIDE_SECONDS), 0)
    ahead = {figure.person: figure for figure in coming.figures}
    return [_towards(figure, ahead.get(figure.person, figure), part) for figure in last.figures]


def _towards(figure: Figure, target: Figure, part: float) -> Figure:
    """The nearer outline of the two, stretched to the box that lies between theirs."""
    boxes = [np.array([np.min(one.outline, 0), np.max(one.outline, 0)]) for one in (figure, target)]
    low, high = boxes[0] + (boxes[1] - boxes[0]) * part
    nearer, (own_low, own_high) = (figure, boxes[0]) if part < 0.5 else (target, boxes[1])
    points = low + (nearer.outline - own_low) * (high - low) / np.maximum(own_high - own_low, 1e-6)
    return replace(figure, outline=[(x, y) for x, y in points.tolist()])
