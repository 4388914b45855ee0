"""When what a person does may teach us about the room."""

import math

import numpy as np

from vision.people import masks
from vision.people.features import key_points
from vision.people.track import Track
from vision.people.zones import Zones

LEAST_HEIGHT = 0.6  # Of their stature: a shorter walker has their legs hidden by furniture.
WHEELED = 0.5  # In body heights: nobody shifts this far along a seat.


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


def teach_seat(track: Track, now: float, zones: Zones) -> None:
    """Each spell of sitting teaches once. Lying, and sitting on the floor, never do."""
    sure = track.proven and track.weight > 1.3 and track.low < 0.15 and track.down is None
    sure &= track.evidence.posture == "sit" and track.agreeing > 1 and track.belief.max() > 0.6
    if track.stance != "sit" or track.hidden is not None:
        track.lesson = None
    elif track.lesson and math.dist(track.hips, track.lesson.hips) > WHEELED * track.stature:
        zones.take_back(track.lesson)  # The seat went with them, and has left bare floor.
        track.lesson = None
    elif sure and not track.lesson and track.stirred < now:
        track.lesson = zones.sit(np.array(track.hips), track.stature)
