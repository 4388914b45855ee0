"""The routine causes of alerts. Each function gives an unsaved alert for each that holds now."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

from django.template.defaultfilters import pluralize

from activities.models import Alert, Recording
from activities.plans import due_items
from activities.services.footage.disk import GB, disk
from activities.ward import cameras
from activities.ward.residents import at_home, current_stays
from monitoring.facility.models import Camera
from monitoring.facility.privacy import without_consent
from monitoring.formatting import clock

Kind = Alert.Kind
DAY = timedelta(days=1)
CARE_GRACE = timedelta(minutes=5)  # Care at the end of its window takes a while to be recognised.
CARE_MEMORY = timedelta(hours=12)


def camera_faults(now: datetime) -> list[Alert]:
    refusals = cameras.recent_refusals(_watched_rooms(), now)
    occupied = set(at_home(now).values_list("room", flat=True))
    return [
        Alert(
            kind=fault.kind,
            cause=f"camera {fault.camera.pk}",
            room_id=fault.camera.room_id,
            since=fault.since,
            detail=f"{fault.camera.name}: {fault.reason}.",
        )
        for fault in cameras.faults(Camera.objects.all(), refusals, now)
        if fault.kind != Kind.BLIND
        or fault.camera.room_id in occupied  # Empty rooms are left dark.
    ]


def lack_of_consent(now: datetime) -> list[Alert]:
    """One alert while a watched room lacks it, and one for each hour's refused files."""
    lacking = without_consent(_watched_rooms(), now - DAY, now)
    detail = "Nothing is recorded and falls are not seen until every resident has consented."
    found = [
        Alert(kind=Kind.NO_CONSENT, cause=f"room {room}", room_id=room, since=start, detail=detail)
        for room, times in lacking.items()
        for start, end in times
        if end == now
    ]
    refused = Recording.objects.filter(
        refusal=Recording.Refusal.NO_CONSENT, imported_at__gt=now - DAY
    )
    batches = defaultdict(list)
    for room, source, came in refused.values_list("camera__room", "source", "imported_at"):
        told = any(start <= came <= end + cameras.LONGEST_FILE for start, end in lacking[room])
        if not (told and source in Recording.PAGING):
            batches[room, f"files {room} {came:%F %H}"].append(came)
    for (room, cause), times in batches.items():
        detail = f"{len(times)} file{pluralize(times)} to send again once consent is recorded."
        found.append(
            Alert(kind=Kind.NO_CONSENT, cause=cause, room_id=room, since=min(times), detail=detail)
        )
    return found


def overdue_care(now: datetime) -> list[Alert]:
    chosen = current_stays(now).filter(resident__alert_overdue_care=True)
    return [
        Alert(
            kind=Kind.OVERDUE_CARE,
            cause=item.key,
            room_id=item.room_id,
            resident_id=item.resident_id,
            since=item.end,
            detail=f"{item.label}, due {clock(item.start)}–{clock(item.end)}. {item.state}.",
        )
        for item in due_items(chosen.values_list("resident", flat=True), now - CARE_MEMORY, now)
        if item.overdue and item.end <= now - CARE_GRACE
    ]


def filling_disk(now: datetime) -> list[Alert]:
    space = disk()
    # Space that hovers about the mark must not alert at each crossing.
    warned = Alert.objects.filter(kind=Kind.DISK, cause="filling", cleared_at=None).exists()
    stages = {
        "filling": (
            replace(space, free=space.free - warned * space.reserve // 4).is_filling,
            "Imports will soon be refused.",
        ),
        "critical": (space.is_critical, "Live footage is deleted as soon as it is analysed."),
    }
    return [
        Alert(
            kind=Kind.DISK, cause=cause, since=now, detail=f"{space.free / GB:.1f} GB left. {text}"
        )
        for cause, (reached, text) in stages.items()
        if reached
    ]


def _watched_rooms() -> list[int]:
    return list(cameras.watching(Camera.objects.all()).values_list("room", flat=True))
