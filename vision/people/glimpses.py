"""Who is where, as outlines for drawing."""

import numpy as np

from vision.findings import Figure, Glimpse
from vision.people import masks
from vision.people.track import Track

SOONEST_SECONDS = 0.5


def next_glimpse(last: Glimpse | None, tracks: list[Track], now: float) -> Glimpse | None:
    """None while the last one still holds."""
    if last and now - last.time < SOONEST_SECONDS:
        return None
    shown = [track for track in tracks if track.hidden is None or track.rest]
    facts = [(it.person, it.evidence.posture or it.posture, it.fall is not None) for it in shown]
    still = last and all(max(track.stirred, track.looked) <= last.time for track in shown)
    if last and still and facts == [(it.person, it.posture, it.fallen) for it in last.figures]:
        return None
    figures = [
        Figure(person=person, posture=posture, fallen=fallen, outline=masks.outline(_shape(track)))
        for track, (person, posture, fallen) in zip(shown, facts, strict=True)
    ]
    return Glimpse(time=now, figures=figures)


def _shape(track: Track) -> np.ndarray:
    moved = track.hidden is None and not track.screened and track.stir > 0.1
    return track.mask if moved and track.mask.any() else track.body
