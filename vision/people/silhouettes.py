"""Shares the foreground out among the people who are being followed."""

import numpy as np

from vision.people import masks
from vision.people.track import Track
from vision.people.view import View

REACH = 0.15  # In body heights: a piece this near a person is theirs.
SUBSTANTIAL = 0.02  # In square body heights: more than a shadow's scraps.
STIRRING = 0.04  # Of the body's area, in one frame.
UNDISTURBED, VACATED = 0.4, 0.4  # Shares of the body's place.


def unmoved(track: Track, view: View) -> np.ndarray:
    """What still shows of someone seated or lying, just as they were at the last look."""
    same = np.zeros_like(track.body)
    if track.colours is not None:
        change = np.abs(view.picture[track.body].astype(np.int16) - track.colours).max(axis=1)
        same[track.body] = change <= view.background.tolerance(view.picture)[track.body]
    return same


def is_undisturbed(track: Track, view: View) -> bool:
    return track.colours is not None and masks.share(track.body, unmoved(track, view)) > UNDISTURBED


def share_out(
    tracks: list[Track], view: View, foreground: np.ndarray, moving: np.ndarray, now: float
) -> list[np.ndarray]:
    """Give each track its silhouette. Returns the pieces that are nobody's."""
    pieces = masks.pieces(foreground, smallest=8)
    if not tracks:
        return pieces
    anchors = [it.mask if it.colours is None and it.mask.any() else it.body for it in tracks]
    distances = np.stack([masks.distance_from(anchor) for anchor in anchors])
    owners = np.zeros(foreground.shape, np.uint8)
    strangers = []
    for track in tracks:
        track.screened = False
    for piece in pieces:
        near = distances[:, piece].astype(np.float32)
        claims = [n for n, track in enumerate(tracks) if near[n].min() <= REACH * track.stature]
        if not claims:
            strangers.append(piece)
            continue
        for n in claims if len(claims) > 1 else []:
            tracks[n].crowded = now
            # Someone at rest keeps what looks as it did, and a passer-by takes the remainder.
            if tracks[n].screened or _is_screened(tracks[n], view, foreground):
                tracks[n].screened = True
                same = masks.grown(unmoved(tracks[n], view), 1)[piece]
                near[n] = np.where(same, -1, near[n] * 3 + 2 * REACH * tracks[n].stature)
        owners[piece] = np.array(claims)[near[claims].argmin(axis=0)] + 1
    unseen = view.background.unseen
    for number, track in enumerate(tracks, 1):
        before, track.mask = track.mask, owners == number
        if masks.area(solid := track.mask & ~unseen) > SUBSTANTIAL * track.stature**2:
            track.trace = solid
        stir = masks.area(moving & (before | track.mask)) / max(masks.area(track.body), 1)
        track.stir += stir
        if stir > STIRRING:
            track.stirred = now
    return strangers


def _is_screened(track: Track, view: View, foreground: np.ndarray) -> bool:
    """Whether someone at rest is still in their place, with another merely in front."""
    if track.colours is None:
        return False
    taken = masks.share(track.body, foreground) > 1 - VACATED
    return is_undisturbed(track, view) or (taken and bool(track.rest or track.fall))
