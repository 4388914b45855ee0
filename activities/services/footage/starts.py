"""When a file began, or why someone must be asked."""

from datetime import datetime, timedelta
from pathlib import Path

from django.utils import timezone

from activities.models import Recording
from activities.services.footage import pieces
from monitoring import spans
from monitoring.facility.models import Camera
from monitoring.facility.scenes import clock_zone
from monitoring.formatting import moment
from vision.video import VideoInfo, find_start
from vision.video.path_times import times_in

ENTERED = "what was entered"
_CLOCK_ERROR = timedelta(minutes=10)
_SEAM = timedelta(seconds=3)


def place(recording: Recording, start: datetime, source: str) -> None:
    recording.start = start = spans.at(start.timestamp())
    recording.end = start + timedelta(seconds=recording.seconds)
    recording.start_source, recording.readings, recording.error = source, [], ""


def objection(recording: Recording, start: datetime) -> str:
    """Why it cannot have this start, if so. It would be analysed in place of what is to come."""
    is_watched = recording.camera.source != Camera.Source.UPLOAD
    end = start + timedelta(seconds=recording.seconds)
    if is_watched and recording.source not in Recording.PAGING and end > timezone.now():
        return f"From {moment(start)} it would end in the future, on a camera that is watched."
    return ""


def work_out(recording: Recording, path: Path, info: VideoInfo) -> None:
    """Give it a start if anything states one, and otherwise the reason for asking."""
    # An upload's path on this machine is a temporary one. Others' folders may hold the date.
    named = recording.name if recording.source == Recording.Source.UPLOAD else path.absolute()
    zone = clock_zone(recording.camera)
    changed = spans.at(path.stat().st_mtime)
    written = changed if recording.source == Recording.Source.FOLDER else None  # Others are copies.
    stated = find_start(recording.name, info, zone, written)
    if not stated or stated.time == info.stated_start:
        stated = find_start(named, info, zone, written) or stated
    if not stated and len(times_in(str(named))) > 1:
        recording.error = "The day and month in its name could be either way round."
    elif not stated:
        recording.error = "Neither its name nor its contents say when it began."
    elif stated.time > timezone.now() + _CLOCK_ERROR:
        recording.error = (
            f"According to {stated.source} it begins in the future, on {moment(stated.time)}. "
            "Check the camera's clock and its time zone."
        )
    elif not stated.alternative:
        place(recording, stated.time, stated.source)
    else:
        recording.readings = [stated.time.timestamp(), stated.alternative.timestamp()]
        recording.start_source = stated.source
        recording.error = "It began in the hour that was repeated when the clocks went back."
        began = changed.timestamp() - recording.seconds
        by_age = [each for each in recording.readings if abs(each - began) < _CLOCK_ERROR.seconds]
        if start := spans.at(by_age[0]) if by_age else by_neighbours(recording):
            place(recording, start, stated.source)


def by_neighbours(recording: Recording) -> datetime | None:
    """Of two readings, the one that is free where the other is taken, or that alone fits a seam."""
    free, fitting = [], []
    for start in map(spans.at, recording.readings):
        end = start + timedelta(seconds=recording.seconds)
        near = pieces.stored(recording.camera, start - _SEAM, end + _SEAM)
        held = [span for other in near for span in pieces.spans_of(other)]
        if spans.total(spans.clip(held, start, end)) < (end - start) / 2:
            free.append(start)
            fitting += [start] * bool(held)
    return next((found[0] for found in (free, fitting) if len(found) == 1), None)
