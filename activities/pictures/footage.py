"""Unmasked frames from stored footage, within the privacy gate. Never served as they are."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from activities.services.footage import pieces
from monitoring.facility.models import Camera
from vision.errors import UnreadableVideo
from vision.video import Frame, frames_at, frames_between

_SEAM = timedelta(seconds=1)
_MOMENT = timedelta(milliseconds=1)


def frame_at(camera: Camera, when: datetime) -> Frame | None:
    for piece in pieces.between(camera, when - _SEAM, when + _SEAM)[::-1]:
        zero = piece.recording.start
        if zero and piece.start <= when + _MOMENT and when <= _reach(piece):
            with suppress(UnreadableVideo):
                frame = next(frames_at(piece.recording.path, [(when - zero).total_seconds()]))
                # The next frame may lie beyond a hole in the file, in a time that is forbidden.
                if piece.start - _MOMENT <= zero + timedelta(seconds=frame.time) <= piece.end:
                    return frame
    return None


def frames(
    camera: Camera, start: datetime, end: datetime, fps: float
) -> Iterator[tuple[float, Frame]]:
    """Each frame with its time since the epoch."""
    for piece in pieces.between(camera, start, end):
        assert piece.recording.start
        zero = piece.recording.start.timestamp()
        first, last = piece.start.timestamp(), piece.end.timestamp()
        with suppress(UnreadableVideo):
            for frame in frames_between(piece.recording.path, first - zero, last - zero, fps):
                if zero + frame.time < last - _MOMENT.total_seconds():
                    yield zero + frame.time, frame


def _reach(piece: pieces.Piece) -> datetime:
    """A file's last frame stands in until the next file's first."""
    return piece.end + _SEAM if piece.end == piece.recording.end else piece.end
