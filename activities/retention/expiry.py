"""Deletes footage, and later pictures, once their time from import is up. Records stay."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from activities.models import Recording, Trial
from activities.models.recordings import PENDING
from activities.pictures import reels
from activities.retention.holds import kept_spans
from activities.services.footage import erasing, pieces
from monitoring import spans
from monitoring.accounts import log
from monitoring.facility.models import Camera, Home
from monitoring.formatting import moment
from monitoring.spans import Span
from vision.errors import UnreadableVideo

# A cut runs on to the next keyframe, which must not reach into a kept time.
KEYFRAME_MARGIN = timedelta(minutes=5)

logger = logging.getLogger(__name__)


def expire(now: datetime) -> None:
    home = Home.get()
    footage_before = now - timedelta(days=home.footage_days)
    pictures_before = now - timedelta(days=max(home.picture_days, home.footage_days))
    settled = Recording.objects.exclude(status__in=PENDING)
    old_files = settled.filter(imported_at__lt=footage_before).exclude(file="")
    old_pictures = settled.filter(imported_at__lt=pictures_before, pictures_erased=False)
    with timezone.override(home.zone):
        for step, due in ((_expire_files, old_files), (_expire_pictures, old_pictures)):
            for camera in Camera.objects.filter(pk__in=due.values("camera")):
                step(camera, due.filter(camera=camera), kept_spans(camera.room_id))
    for trial in Trial.objects.filter(imported_at__lt=footage_before):
        delete_trial(trial)
    _remove_broken_off_uploads(now)


def delete_trial(trial: Trial, by_owner: bool = False) -> None:
    trial.file.delete(save=False)
    trial.delete()
    summary = f"Deleted a video that {trial.owner} tried"
    log.record(trial.owner if by_owner else None, log.Action.DELETE, summary)


def _expire_files(camera: Camera, due: QuerySet[Recording], kept: list[Span]) -> None:
    count, gone = 0, []
    for recording in due:
        try:
            lost = _expire_file(recording, kept)
        except (OSError, UnreadableVideo) as error:  # Above all a full disk, which the rest frees.
            logger.warning("Recording %s is kept whole for now: %s", recording.pk, error)
            continue
        count += bool(lost or not recording.file)
        gone += lost
    if count:
        _note(f"footage in {count} file{'s' * (count > 1)}", camera, spans.merge(gone))


def _expire_file(recording: Recording, kept: list[Span]) -> list[Span]:
    """Returns the times that went."""
    stored = pieces.spans_of(recording)
    wide = [(start - KEYFRAME_MARGIN, end + KEYFRAME_MARGIN) for start, end in kept]
    unwanted = spans.subtract(stored, wide)
    if unwanted == spans.merge(stored):
        erasing.discard(recording)
    elif unwanted:
        erasing.cut_out(recording, unwanted)
        for start, end in unwanted:
            erasing.remove_checkpoints(recording.camera_id, start, end, timedelta(0))
    return unwanted


def _expire_pictures(camera: Camera, due: QuerySet[Recording], kept: list[Span]) -> None:
    timed = due.exclude(start=None).values_list("pk", "start", "end")
    whole = {pk: (start, end) for pk, start, end in timed if start and end}
    gone: list[Span] = []
    for start, end in spans.merge(whole.values(), within=pieces.SEAM):
        end += pieces.SEAM  # Its last picture lasts a little beyond it.
        # Another copy of the same time that came later has its own days to run.
        later = camera.recordings.filter(end__gt=start, start__lt=end, pictures_erased=False)
        running = later.exclude(pk__in=due).values_list("start", "end")
        gone += spans.subtract([(start, end)], [*kept, *running])  # type: ignore[list-item]
    fewer = False
    for start, end in gone:
        minutes = reels.during(start.timestamp(), end.timestamp()).filter(camera=camera)
        before = minutes.count()
        reels.erase(camera, start, end)
        fewer |= minutes.count() < before
    waiting = [pk for pk, span in whole.items() if spans.clip(kept, *span)]
    if (due.exclude(pk__in=waiting).update(pictures_erased=True) and gone) or fewer:
        _note("pictures", camera, gone)


def _note(what: str, camera: Camera, gone: list[Span]) -> None:
    when = f", from {moment(gone[0][0])} to {moment(gone[-1][1])}" if gone else ""
    summary = f"Deleted {what} of {camera}{when}"
    log.record(None, log.Action.DELETE, summary, unit_id=camera.room.unit_id, reason="Retention")


def _remove_broken_off_uploads(now: datetime) -> None:
    for path in settings.FILE_UPLOAD_TEMP_DIR.iterdir():
        with suppress(FileNotFoundError):
            if path.is_file() and spans.at(path.stat().st_mtime) < now - timedelta(days=1):
                path.unlink()
