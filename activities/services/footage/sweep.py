"""The short round that makes sure that nothing due is left waiting for a lost message."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from activities.models import Alert, Detection, Event, Job, Recording, Stretch
from activities.models.recordings import Status
from activities.retention.holds import kept_spans
from activities.services import events
from activities.services.footage import erasing, files, jobs, pieces
from activities.services.footage.disk import disk
from monitoring import spans
from monitoring.accounts import log
from monitoring.facility.models import Camera, Room

Kind = Job.Kind
BEHIND = timedelta(minutes=3)
_OVERDUE = timedelta(seconds=2)


def sweep() -> None:
    for room_id in Room.objects.exclude(changed_at=None).values_list("pk", flat=True):
        jobs.ask_for(Kind.GATE, room_id)
    _let_streams_skip_ahead()
    for queue in ("live", "video"):
        if jobs.claimable(queue, timezone.now() - _OVERDUE).exists():
            jobs.wake(queue)


def tidy() -> None:
    files.remove_abandoned_drafts()
    _end_unseen_falls()
    if disk().is_critical:
        _stop_keeping_live_footage()


def _let_streams_skip_ahead() -> None:
    """After an outage, what is happening now comes first. The video workers do the rest."""
    cutoff = timezone.now() - BEHIND
    live = Stretch.objects.filter(lane=Kind.LIVE, camera__source=Camera.Source.STREAM)
    newer = live.filter(camera=OuterRef("camera"), start__gte=cutoff)
    for stretch in live.filter(Exists(newer), start__lt=cutoff):
        with transaction.atomic():
            jobs.interrupt(Job.objects.filter(kind=Kind.LIVE, subject=stretch.camera_id))
            Stretch.objects.filter(pk=stretch.pk).update(lane=Kind.VIDEO)
            jobs.ask_for(Kind.VIDEO, stretch.camera_id)


@transaction.atomic
def _end_unseen_falls() -> None:
    """Footage that came back after this long would no longer be joined to them."""
    cutoff = timezone.now() - pieces.PAGING_JOIN
    recent = Event.objects.filter(kind__in=Alert.ON_THE_FLOOR, open=True, seen_end__lt=cutoff)
    unseen = list(recent.values_list("pk", flat=True))
    busy = Stretch.objects.filter(camera=OuterRef("camera"), start__lte=OuterRef("reported"))
    Detection.objects.filter(~Exists(busy), event__in=unseen).update(open=False)
    events.settle(unseen)


def _stop_keeping_live_footage() -> None:
    """A full disk would stop fall alerts, so new footage goes once it has shown no fall."""
    now = timezone.now()
    for camera in Camera.objects.exclude(source=Camera.Source.UPLOAD).select_related("room"):
        new = pieces.stored(camera, now - timedelta(hours=1), now).filter(end__lt=now - BEHIND)
        kept = kept_spans(camera.room_id)
        spare = [
            recording
            for recording in new.filter(status=Status.DONE, source__in=Recording.PAGING)
            if spans.subtract(pieces.spans_of(recording), kept) == pieces.spans_of(recording)
        ]
        for recording in spare:
            erasing.discard(recording)
        if spare:
            summary = f"Deleted {len(spare)} new files of {camera} after their analysis"
            unit_id = camera.room.unit_id
            log.record(None, log.Action.DELETE, summary, unit_id=unit_id, reason="The disk is full")
