"""When what a person does may teach us about the room."""

import numpy as np

from vision.people import masks
from vision.people.features import key_points
from vision.people.track import Track
from vision.people.zones import Zones

LEAST_HEIGHT = 0.6  # Of their stature: a shorter walker has their legs hidden by furniture.


def teach_floor(track: Track, now: float, zones: Zones) -> bool:
    """Someone walking alone and in full view shows where the floor is."""
    if not (track.stance == "walk" and track.whole and track.stirred == now):
        return False
    _, top, _, bottom = masks.box_of(track.mask)
    short = bottom - top < LEAST_HEIGHT * track.stature
    if short or track.reshaped or track.is_crowded(now) or masks.at_edge(track.mask):
        return False
    points = key_points(track.mask)
    zones.walk(points.feet, points.head)
    return True


def teach_seat(track: Track, zones: Zones) -> None:
    """Each spell of sitting teaches once. Lying, and sitting on the floor, never do."""
    seated = track.stance == track.evidence.posture == "sit" and track.hidden is None
    sure = track.proven and track.weight > 1.3 and track.low < 0.15 and track.down is None
    sure &= track.agreeing > 1 and track.belief.max() > 0.6
    if seated and sure and not track.taught:
        zones.sit(np.array(track.hips), track.stature)
    track.taught = seated and (sure or track.taught)
