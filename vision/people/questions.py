"""When a person is worth a look from the network, which costs as much as twenty frames."""

import numpy as np

from vision.people import masks, probe
from vision.people.alarms import DOWN_LOOKS
from vision.people.track import Track

SOONEST_SECONDS = 0.55
ROUTINE_SECONDS = 4
STILL_SECONDS = 120
LOOKS_TO_SETTLE = 3
LAST_MISS = 2 * DOWN_LOOKS  # After it, only movement or new light brings another look.
SWOLLEN = 3  # In body areas.


def in_doubt(track: Track) -> bool:
    """Whether more looks are needed even if nothing moves."""
    if track.hidden is not None:
        return False
    if track.misses:
        return track.misses < LAST_MISS
    if track.fall or (track.rest and track.agreeing > 1):
        return False
    clear = track.stance == "walk" and track.belief.max() > 0.75
    needed = DOWN_LOOKS * (2 if track.human_looks and not track.is_human else 1)
    unconfirmed = track.down is not None and track.low > 0.5 and track.down_looks < needed
    return unconfirmed or track.undecided or (not clear and track.weight < LOOKS_TO_SETTLE - 0.5)


def patches_due(track: Track, now: float, unseen: bool) -> int:
    """The size of the look that is due, or 0. `unseen`: the room behind them is not yet known."""
    waited, still = now - track.looked, now - track.stirred
    if waited < SOONEST_SECONDS:
        return 0
    calm = track.rest is not None or track.fall is not None
    settled = still > 0.35 and track.stir > (1 if track.stance == "walk" else 0.15)
    changed = track.stir > 0.15 and (track.reshaped or (unseen and track.stir > 0.4))
    # The more often the same has been seen, the longer it is trusted.
    trusted = min(SOONEST_SECONDS * 1.6 ** min(track.agreeing, 9), ROUTINE_SECONDS)
    if track.stance == "walk" and track.belief.max() > 0.75:
        trusted = ROUTINE_SECONDS
    due = (
        changed
        or (in_doubt(track) and (still > 0.35 or waited > trusted))
        or (settled and waited > trusted / 2)
        or (track.stir > 0.3 and waited > trusted * (1 + calm))
        or (waited > STILL_SECONDS and track.stir > 0.05)
    )
    if not due:
        return 0
    careful = track.stance != "walk" and still > 0.15 and not calm
    left, top, right, bottom = masks.box_of(track.mask)
    sprawling = max(right - left, bottom - top) > 1.4 * track.stature
    return probe.STARE if careful or sprawling or track.misses else probe.GLANCE


def place_to_look(track: Track) -> np.ndarray:
    silhouette, body = masks.area(track.mask), masks.area(track.body)
    # A change of light swells the silhouette, until someone lying is too small in it to be found.
    if track.misses == 1 and (track.rest or track.fall) and silhouette > SWOLLEN * body:
        return track.body
    elsewhere = silhouette and masks.share(track.mask, track.body) < 0.2
    return track.mask if silhouette > body / 2 or elsewhere else track.mask | track.body
