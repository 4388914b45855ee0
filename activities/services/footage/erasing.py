"""Removing footage, with all that was made from it and could show the room."""

from datetime import datetime, timedelta
from pathlib import Path

from django.db import transaction

from activities.models import Checkpoint, Job, Recording
from activities.models.recordings import PENDING, Status
from activities.services.footage import files, jobs, pieces
from monitoring import spans
from monitoring.facility.models import Camera
from monitoring.spans import Span
from vision.errors import UnreadableVideo

AFTERIMAGE = timedelta(minutes=10)  # How long a picture lingers in an analyser's backgrounds.
_LAST_FRAME_SECONDS = 0.001


def erase(camera: Camera, start: datetime, end: datetime, pictures: bool = True) -> int:
    """Remove a time's footage, checkpoints and pictures. Records stay. Returns the files touched.

    A file that is partly inside loses whole keyframe groups. One that is still being recorded is
    left alone. It may be repeated, and must be if it was interrupted.
    """
    touched = 0
    for recording in pieces.stored(camera, start, end).filter(growing=False):
        touched += cut_out(recording, [(start, end)])
    with transaction.atomic():
        interrupt_near(camera, start, end)
        remove_checkpoints(camera.pk, start, end)
        if pictures:
            erase_pictures(camera, start, end)
    return touched


def erase_pictures(camera: Camera, start: datetime, end: datetime) -> None:
    from activities.pictures import reels  # It loads OpenCV.

    reels.erase(camera, start, end)


def discard(recording: Recording) -> None:
    """Remove one file, and the checkpoints made from it. Its row, records and pictures stay."""
    if recording.file:
        recording.path.unlink(missing_ok=True)
    recording.file, recording.size = "", 0
    if recording.status in (*PENDING, Status.NEEDS_TIME):
        recording.status, recording.error = Status.FAILED, "It was deleted before its analysis."
    recording.save(update_fields=["file", "size", "status", "error"])
    if recording.start and recording.end:
        remove_checkpoints(recording.camera_id, recording.start, recording.end, timedelta(0))


def cut_out(recording: Recording, banned: list[Span]) -> bool:
    """Rewrite a stored file without these times. Returns whether it held any of them."""
    held = pieces.spans_of(recording)
    left = spans.subtract(held, banned)
    if left == spans.merge(held):
        return False
    with files.draft() as draft:
        try:
            kept = copy_allowed(recording, recording.path, draft, banned) if left else []
        except UnreadableVideo:
            kept = []
        if not kept:
            discard(recording)
            return True
        files.flush(draft)
        draft.replace(recording.path)
    recording.kept, recording.size = kept, recording.path.stat().st_size
    recording.save(update_fields=["kept", "size"])
    return True


def copy_allowed(
    recording: Recording, source: Path, target: Path, banned: list[Span]
) -> list[tuple[float, float]]:
    """Returns the spans of offsets that were kept, none of which touches a banned time."""
    from vision.video import copy_without

    zero = recording.start
    assert zero
    offsets = [((a - zero).total_seconds(), (b - zero).total_seconds()) for a, b in banned]
    return [
        (first, min([last + _LAST_FRAME_SECONDS, *(ban for ban, _ in offsets if ban > last)]))
        for first, last in copy_without(source, target, offsets)
    ]


def interrupt_near(camera: Camera, start: datetime, end: datetime) -> None:
    """Make any worker that has this time in its memory drop it, and go back to a checkpoint."""
    near = camera.stretches.filter(start__range=(start - AFTERIMAGE, end + AFTERIMAGE))
    jobs.interrupt(Job.objects.filter(subject=camera.pk, kind__in=near.values("lane")))


def remove_checkpoints(
    camera_id: int, start: datetime, end: datetime, after: timedelta = AFTERIMAGE
) -> None:
    Checkpoint.objects.filter(camera=camera_id, time__gt=start, time__lte=end + after).delete()
