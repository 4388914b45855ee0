"""Opens and closes a person's fall, and the concerns that fall short of one."""

from dataclasses import replace
from typing import Literal

from vision.findings import Concern, Fall, Findings
from vision.people import masks
from vision.people.track import Track

DOWN_SECONDS, UP_SECONDS, LOST_SECONDS = 2.0, 2.0, 3.0
DOWN_LOOKS, EARLY_LOOKS = 3, 2
PLAINLY_DOWN = 0.8
DECIDING_SECONDS = 10  # What has not proved a fall by then is judged from keyframes.
CROWDED_UP_SECONDS = 10  # A helper in front of someone on the floor looks like them getting up.


def is_deciding(track: Track, now: float) -> bool:
    if track.fall:
        return track.up is not None
    return track.down is not None and track.low > 0.5 and now - track.down < DECIDING_SECONDS


def judge(track: Track, now: float, others: list[Track], found: Findings) -> None:
    if track.hidden is None:
        if track.fall:
            _judge_getting_up(track, now, found)
        else:
            _judge_going_down(track, now, others)
    kind: Literal["lost_from_view", "unconfirmed_zone"] | None = None
    since = now
    if track.rest and not track.rest.confirmed and track.evidence.posture == track.posture == "lie":
        kind, since = "unconfirmed_zone", track.evidence.start
    elif track.hidden is not None and track.down is not None and now - track.hidden >= LOST_SECONDS:
        kind, since = "lost_from_view", track.hidden
    kind = None if track.fall else kind
    if track.concern and track.concern.kind != kind:
        close_concern(track, now, found)
    if kind and not track.concern:
        track.concern = Concern(
            kind=kind, person=track.person, place=track.place, start=since, end=now, open=True
        )


def judge_early(track: Track, now: float) -> None:
    """The footage stops, so the duration test cannot be waited for by someone seen going down."""
    fell = track.hidden is None and track.upright_top is not None and track.is_human
    if fell and not track.fall and track.down_looks >= EARLY_LOOKS and track.low > PLAINLY_DOWN:
        _open_fall(track, now)


def close_fall(track: Track, end: float, found: Findings) -> None:
    if track.fall:
        found.falls.append(replace(track.fall, end=max(end, track.fall.start), open=False))
        track.sitting = None
    track.fall = track.down = track.up = None


def close_concern(track: Track, end: float, found: Findings) -> None:
    if track.concern:
        found.concerns.append(replace(track.concern, end=end, open=False))
    track.concern = None


def _judge_going_down(track: Track, now: float, others: list[Track]) -> None:
    if track.rest or track.low < (0.5 if track.down is None else 0.35):
        track.down = None
        return
    track.down = now if track.down is None else track.down
    # Someone who keeps struggling gives no steady picture, and is judged by many looks in a row.
    sure = track.down_looks >= DOWN_LOOKS * (2 if track.undecided else 1)
    # A part of someone who is already down, cut off by a thing or a shadow, has never stood.
    part = track.upright_top is None and any(
        other.fall and masks.gap(track.body, other.body) < 0.15 * other.stature for other in others
    )
    if sure and track.is_human and not part and now - track.down >= DOWN_SECONDS:
        _open_fall(track, now)


def _open_fall(track: Track, now: float) -> None:
    if track.down is not None:
        track.fall = Fall(
            person=track.person, place=track.place, start=track.down, end=now, open=True
        )


def _judge_getting_up(track: Track, now: float, found: Findings) -> None:
    seated = track.stance == "sit" and track.low < 0.1
    if not (track.rest or seated or (track.stance == "walk" and track.low < 0.3)):
        track.up = None
        return
    track.up = now if track.up is None else track.up
    if now - track.up >= (CROWDED_UP_SECONDS if track.is_crowded(now, 0.5) else UP_SECONDS):
        close_fall(track, track.up, found)
