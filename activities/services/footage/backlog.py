"""What awaits analysis: asking for a stretch, crossing it off, and telling how far it has got."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from activities.models import Detection, Job, Reanalysis, Recording, Stretch
from activities.models.recordings import PENDING, Status
from activities.services.footage import jobs, pieces
from monitoring.accounts import log
from monitoring.accounts.models import User
from monitoring.facility.models import Camera, CameraSetup
from monitoring.facility.scenes import setup_at
from monitoring.formatting import moment

FRESH = timedelta(minutes=15)  # Paging footage newer than this goes to the live worker.
_LEAD_IN = timedelta(seconds=30)


def request(
    camera: Camera, start: datetime, end: datetime, lane: str = Job.Kind.VIDEO, pages: bool = False
) -> None:
    Stretch.objects.create(camera=camera, lane=lane, start=start, end=end, pages=pages)
    jobs.ask_for(lane, camera.pk)


def is_fresh(recording: Recording) -> bool:
    """Whether it may show a fall that someone must go to now."""
    is_recent = recording.end is not None and recording.end > timezone.now() - FRESH
    return is_recent and recording.source in Recording.PAGING


def request_recording(recording: Recording) -> None:
    assert recording.start and recording.end
    lane = Job.Kind.LIVE if is_fresh(recording) else Job.Kind.VIDEO
    pages = recording.source in Recording.PAGING
    request(recording.camera, recording.start, recording.end, lane, pages)


@transaction.atomic
def reanalyse(
    camera: Camera, start: datetime, end: datetime, setup: CameraSetup | None, user: User | None
) -> int:
    """Analyse a period again, where its footage still exists. Returns how many files that is.

    With no set-up, each moment takes the one in force at the time. What it finds pages nobody.
    """
    end = min(end, timezone.now())
    # A change of set-up starts the analysis afresh, which must not happen inside an event.
    cut = Detection.objects.during(start, end).filter(camera=camera)
    widest = cut.aggregate(start=Min("start"), end=Max("end"))
    if widest["start"]:
        start, end = min(start, widest["start"] - _LEAD_IN), max(end, widest["end"] + _LEAD_IN)
    files = pieces.stored(camera, start, end)
    count = files.update(status=Status.WAITING, analysed_until=None) if start < end else 0
    if count:
        Reanalysis.objects.create(camera=camera, start=start, end=end, setup=setup, author=user)
        request(camera, start, end)
        summary = f"Reanalysed {camera} from {moment(start)} to {moment(end)}"
        log.record(user, log.Action.CHANGE, summary, unit_id=camera.room.unit_id)
    return count


def setup_for(camera: Camera, time: datetime) -> tuple[CameraSetup | None, datetime | None]:
    """The set-up with which to analyse a moment, and when a chosen one next begins or ends."""
    ahead = list(camera.reanalyses.filter(end__gt=time).select_related("setup").order_by("-pk"))
    chosen = next((each.setup for each in ahead if each.start <= time), None)
    edges = [each.start if each.start > time else each.end for each in ahead]
    return chosen or setup_at(camera, time), min(edges, default=None)


def cross_off(stretches: QuerySet[Stretch], start: datetime, end: datetime) -> None:
    begun = stretches.filter(Q(start__gte=start, start__lt=end) | Q(start=start))
    begun.filter(end__lte=end).delete()
    begun.update(start=end)


def note_progress(camera: Camera, start: datetime, end: datetime) -> None:
    """Mark the recordings that this time touches as under way, or as done."""
    touched = pieces.stored(camera, start - timedelta(seconds=1), end + timedelta(microseconds=1))
    touched = touched.filter(status__in=PENDING)
    touched.filter(start__lt=end).update(status=Status.ANALYSING, analysed_until=end)
    left = camera.stretches.filter(start__lt=OuterRef("end"), end__gte=OuterRef("start"))
    touched.filter(~Exists(left), growing=False).update(status=Status.DONE)
