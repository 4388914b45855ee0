"""Removing footage, with all that was made from it and could show the room."""

import logging
from datetime import datetime, timedelta
from pathlib import Path

from django.db import transaction

from activities.models import Checkpoint, Job, Recording
from activities.models.recordings import PENDING, Status
from activities.retention.holds import kept_spans
from activities.services.footage import files, jobs, pieces
from monitoring import spans
from monitoring.facility.models import Camera
from monitoring.spans import Span
from vision.errors import UnreadableVideo

AFTERIMAGE = timedelta(minutes=10)  # How long a picture lingers in an analyser's backgrounds.
_LAST_FRAME_SECONDS = 0.001

logger = logging.getLogger(__name__)


def erase(camera: Camera, start: datetime, end: datetime) -> bool:
    """Remove a time's footage, checkpoints and pictures. Records stay.

    Returns False if a file could not be cut yet. One that is still being recorded is left alone.
    It may be repeated, and must be if it was interrupted.
    """
    is_done = True
    for recording in pieces.stored(camera, start, end).filter(growing=False):
        try:
            cut_out(recording, [(start, end)])
        except (OSError, UnreadableVideo) as error:  # Above all a full disk, which the rest frees.
            logger.warning("Recording %s stays hidden until it can be cut: %s", recording.pk, error)
            is_done = False
    with transaction.atomic():
        interrupt_near(camera, start, end)
        remove_checkpoints(camera.pk, start, end)
        erase_pictures(camera, start, end)
    return is_done


def erase_pictures(camera: Camera, start: datetime, end: datetime) -> None:
    from activities.pictures import reels  # It loads OpenCV.

    reels.erase(camera, start, end)


@transaction.atomic
def discard(recording: Recording) -> None:
    """Remove one file, and the checkpoints made from it. Its row, records and pictures stay."""
    lock(recording)
    if recording.file:
        recording.path.unlink(missing_ok=True)
    recording.file, recording.size = "", 0
    if recording.status in (*PENDING, Status.NEEDS_TIME):
        recording.status, recording.error = Status.FAILED, "It was deleted before its analysis."
    changed = {field: getattr(recording, field) for field in ("file", "size", "status", "error")}
    Recording.objects.filter(pk=recording.pk).update(**changed)
    if recording.start and recording.end:
        remove_checkpoints(recording.camera_id, recording.start, recording.end, timedelta(0))


def lock(recording: Recording) -> None:
    """Until the transaction ends, nobody else changes its file. It is brought up to date."""
    row = Recording.objects.select_for_update(no_key=True).filter(pk=recording.pk)
    current = row.values("file", "size", "kept", "status").first()
    for field, value in (current or {"file": ""}).items():  # A better copy may have replaced it.
        setattr(recording, field, value)


def cut_out(recording: Recording, banned: list[Span]) -> None:
    """Rewrite a stored file without these times.

    One that can never be cut goes whole, unless the rest of it is held: that raises
    UnreadableVideo. A fault of the disk raises OSError. Either way the file is as it was.
    """
    while recording.file and not _try_to_cut(recording, banned):
        pass


def _try_to_cut(recording: Recording, banned: list[Span]) -> bool:
    """Returns False if another worker changed the file meanwhile: this copy would undo that."""
    stored, before = pieces.spans_of(recording), recording.kept
    left = spans.subtract(stored, banned)
    if left == spans.merge(stored):
        return True
    with files.draft() as draft:
        kept, fault = [], UnreadableVideo("It has too few keyframes to cut.")
        try:
            kept = copy_allowed(recording, recording.path, draft, banned) if left else []
        except UnreadableVideo as error:
            if files.is_system_fault(error) and recording.path.exists():
                raise
            fault = error
        if kept:
            files.flush(draft)
        with transaction.atomic():
            lock(recording)
            if not recording.file or recording.kept != before:
                return False
            if kept:
                draft.replace(recording.path)
                recording.kept, recording.size = kept, recording.path.stat().st_size
                recording.save(update_fields=["kept", "size"])
            elif left and _is_held(recording, left):
                raise fault
            else:
                discard(recording)
    return True


def _is_held(recording: Recording, times: list[Span]) -> bool:
    held = kept_spans(recording.camera.room_id)
    return recording.path.exists() and spans.subtract(times, held) != times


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
