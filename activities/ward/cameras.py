"""Whether each live camera and watched folder would see a fall now, and if not, why."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, F, OuterRef, QuerySet, Subquery, When

from activities.models import Alert, Coverage, Recording
from activities.models.recordings import PENDING
from monitoring.facility.models import Camera
from monitoring.facility.privacy import Refusal, forbidden

State = Coverage.State
WATCHING = (Camera.Source.STREAM, Camera.Source.FOLDER)
BLIND_STATES = (State.DARK, State.FROZEN, State.MOVED, State.DAMAGED)
BLIND_FOR = timedelta(minutes=2)
STREAM_PATIENCE = timedelta(minutes=1)
FOLDER_PATIENCE = timedelta(minutes=10)
LONGEST_FILE = timedelta(hours=2)


@dataclass(frozen=True)
class Fault:
    camera: Camera
    kind: Alert.Kind
    since: datetime
    reason: str


def watching(cameras: QuerySet[Camera]) -> QuerySet[Camera]:
    return cameras.filter(active=True, source__in=WATCHING)


def recent_refusals(room_ids: list[int], now: datetime) -> dict[int, list[Refusal]]:
    return forbidden(room_ids, now - LONGEST_FILE - FOLDER_PATIENCE, now + timedelta(seconds=1))


def refused_now(refusals: list[Refusal], now: datetime) -> set[str]:
    return {reason for start, end, reason in refusals if start <= now < end}


def faults(
    cameras: QuerySet[Camera], refusals: dict[int, list[Refusal]], now: datetime
) -> list[Fault]:
    """A pause or a lack of consent is no fault, and a camera gets time to resume after one."""
    pending = Recording.objects.filter(status__in=PENDING, source__in=Recording.PAGING)
    waiting_since = dict(pending.order_by("-imported_at").values_list("camera", "imported_at"))
    found = []
    for camera in _with_latest(watching(cameras)):
        allowed_since = max([camera.created_at, *(end for _, end, _ in refusals[camera.room_id])])
        if fault := _fault(camera, allowed_since, waiting_since.get(camera.pk), now):
            found.append(fault)
    return found


def _with_latest(cameras: QuerySet[Camera]) -> QuerySet[Any]:
    coverage = Coverage.objects.filter(camera=OuterRef("pk")).order_by("-end")
    analysed = coverage.filter(state__in=(State.SEEN, *BLIND_STATES))
    files = Recording.objects.filter(
        camera=OuterRef("pk"), end__isnull=False, source=Recording.Source.FOLDER
    ).order_by("-end")
    return cameras.annotate(
        analysed_to=Subquery(analysed.values("end")[:1]),
        latest_state=Subquery(analysed.values("state")[:1]),
        seen_to=Subquery(coverage.filter(state=State.SEEN).values("end")[:1]),
        file_length=Case(
            When(
                source=Camera.Source.FOLDER,
                then=Subquery(files.values(length=F("end") - F("start"))[:1]),
            )
        ),
    )


def _fault(
    camera: Any, allowed_since: datetime, waiting_since: datetime | None, now: datetime
) -> Fault | None:
    def latest(*moments: datetime | None) -> datetime:
        return max([allowed_since, *filter(None, moments)])

    patience = STREAM_PATIENCE if camera.source == Camera.Source.STREAM else FOLDER_PATIENCE
    # A folder is silent for as long as its recorder takes to write a file.
    between_arrivals = patience + min(camera.file_length or timedelta(0), LONGEST_FILE)
    heard, analysed = latest(camera.last_contact), latest(camera.analysed_to)
    if now - heard > between_arrivals:
        return Fault(camera, Alert.Kind.OFFLINE, heard, "No footage is arriving")
    if waiting_since and now - latest(waiting_since, analysed) > patience:
        return Fault(camera, Alert.Kind.STALLED, analysed, "Footage is waiting to be analysed")
    if not waiting_since and now - analysed > between_arrivals + patience:
        return Fault(camera, Alert.Kind.STALLED, analysed, "No recent footage could be analysed")
    seen = latest(camera.seen_to)
    if camera.latest_state in BLIND_STATES and analysed - seen >= BLIND_FOR:
        return Fault(camera, Alert.Kind.BLIND, seen, State(camera.latest_state).label)
    return None
