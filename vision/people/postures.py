"""Classifies a body, and verifies the answer by the zone that it is in."""

import numpy as np

from vision.geometry import Point
from vision.people import masks
from vision.people.bodies import Body
from vision.people.features import features, points_of
from vision.people.probe import STANCES
from vision.people.sitting import next_sitting
from vision.people.track import Track
from vision.people.transduction import margins
from vision.people.zones import Rest, Zones

SHARPNESS = 2.5  # From the SVM's margins to log probabilities.
# Added to the margins of walk, sit, bend, slump and lie.
ON_A_SEAT = np.array([0, 0.2, 0, 0, 0])
ON_THE_FLOOR = np.array([0, -0.3, 0, 0, 0])
ON_THE_MOVE = np.array([0.3, -0.5, 0, -0.3, 0])
STILL_DOWN = np.array([-0.2, -0.6, -0.1, 0, 0])
RISE = 0.12  # In body heights.
PLAINLY_SEATED = 0.97  # As in a wheelchair that has come nearer.
WALK, SIT, SLUMP = map(STANCES.index, ("walk", "sit", "slump"))


def classify(track: Track, body: Body, classifier: np.ndarray, zones: Zones) -> np.ndarray:
    """Update the track's belief and zone from a look. Returns the features."""
    hips = _hips(body)
    track.hips = (float(hips[0]), float(hips[1]))
    seated_in, lying_in = _zones_under(body.mask, track.hips, zones)
    if not track.rest and _is_where_they_fell(track, body):
        seated_in = lying_in = None  # A raised knee that shows against the bed is not on it.
    sample = features(body, zones.reference_head(points_of(body).feet))
    scores = margins(classifier, sample)
    if seated_in:
        scores += ON_A_SEAT
    elif zones.reference_head(hips) is not None:
        scores += ON_THE_FLOOR
    scores += _from_movement(track, body, seated=seated_in is not None)
    odds = np.exp(SHARPNESS * scores)
    if seated_in and lying_in:  # Legs stretched out on a bed are not legs on the floor.
        odds[SIT], odds[SLUMP] = odds[SIT] + odds[SLUMP], 0
    on_a_seat = seated_in or odds[SIT] > PLAINLY_SEATED * odds.sum()
    if not on_a_seat and _has_left_the_seat(track, body):
        odds[SLUMP] += odds[WALK] + odds[SIT]
        odds[[WALK, SIT]] = 0
    if masks.at_edge(body.mask) and body.part_areas[0] > body.part_areas[1:].sum():
        # A head at the picture's edge says nothing of the body below it.
        odds = track.belief if track.belief.any() else np.equal(STANCES, "walk").astype(float)
    track.believe(odds / odds.sum())
    track.sitting = next_sitting(track.sitting, body, track.hips, track.belief[SIT] > 0.3)
    track.rest = _rest(track, seated_in, lying_in)
    return sample


def rezone(track: Track, zones: Zones) -> None:
    """The zones were edited. Someone who lies still might never be looked at again."""
    seated_in, lying_in = _zones_under(track.body, track.hips, zones)
    if track.hidden is None:
        rest = _rest(track, seated_in, lying_in)
    else:
        rest = track.rest and (lying_in or seated_in)
    if (rest is None) != (track.rest is None):
        track.weight = 0  # The zone had a part in the belief.
    track.rest = rest


def _zones_under(body: np.ndarray, hips: Point, zones: Zones) -> tuple[Rest | None, Rest | None]:
    """The zone that they are in if seated, and the one if lying."""
    seat = np.zeros_like(body)
    seat[min(int(hips[1]), len(seat) - 1), min(int(hips[0]), seat.shape[1] - 1)] = True
    return zones.under(masks.grown(seat, 1)), zones.under(masks.underside(body))


def _rest(track: Track, seated_in: Rest | None, lying_in: Rest | None) -> Rest | None:
    return {"sit": seated_in, "slump": seated_in, "lie": lying_in}.get(track.stance)


def _is_where_they_fell(track: Track, body: Body) -> bool:
    if track.fall is None:
        return False
    place = np.multiply(track.fall.place, body.mask.shape[::-1])
    return bool(np.linalg.norm(masks.middle(body.mask) - place) < RISE * track.stature)


def _has_left_the_seat(track: Track, body: Body) -> bool:
    if track.sitting is None:
        return False
    # Once the fall is known, only rising ends it.
    return (track.sitting.has_sunk if track.fall else track.sitting.has_slid)(body, track.hips)


def _from_movement(track: Track, body: Body, seated: bool) -> np.ndarray | float:
    """Nobody gets from the floor to a seat without rising, and few cross a room seated."""
    sideways = abs(masks.middle(body.mask)[0] - masks.middle(track.body)[0]) / track.stature
    rise = (masks.box_of(track.body)[1] - masks.box_of(body.mask)[1]) / track.stature
    if track.down is not None and rise < RISE and not seated:
        return STILL_DOWN * track.low
    arriving = track.proven and not track.belief.any()
    return ON_THE_MOVE if arriving or (sideways > 0.1 and abs(rise) < RISE) else 0


def _hips(body: Body) -> np.ndarray:
    trunk, thighs = body.parts[1:3]
    return (
        0.3 * trunk + 0.7 * thighs
        if body.part_areas[2] > 0.005
        else masks.middle(masks.underside(body.mask))
    )
