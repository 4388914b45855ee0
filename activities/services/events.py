"""Ties what cameras saw to a room's lasting events, and events to residents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from activities.models import Alert, Correction, Detection, Event, FallReview
from monitoring.facility.models import ActivityType, Camera, Room, Stay

Kind = Event.Kind
AT_THE_TABLE = (Kind.CARE, Kind.HANDLING)
ON_THE_FLOOR = (Kind.FALL, Kind.LOST_FROM_VIEW)
SLACK = timedelta(seconds=5)  # Two cameras' clocks, or two runs, may differ by this much.
SAME_ONSET = timedelta(seconds=30)
_LONGEST = timedelta(days=7)  # Only bounds the search.
_TIMED_BY_A_PERSON = (Correction.Action.ADD, Correction.Action.RETIME)


def resident_for(
    room: Room, start: datetime, end: datetime, camera: Camera | None = None
) -> int | None:
    """The key of the resident whose event this is. Give the camera for what happened at a table."""
    stays = Stay.objects.during(start, end).filter(room=room)
    return _resident_among(stays, start, end, camera.table_bed if camera else "")


def reassign(room: Room) -> None:
    """After a change of stays or beds. What a person assigned stays."""
    stays = list(room.stays.all())
    seen = Detection.objects.filter(camera__room=room, kind__in=AT_THE_TABLE)
    beds: dict[int, set[str]] = defaultdict(set)
    for event_id, bed in seen.values_list("event", "camera__table_bed"):
        beds[event_id].add(bed)
    events = room.events.filter(assigned=False)
    for pk, start, end, was in events.values_list("pk", "start", "end", "resident"):
        resident = _resident_among(stays, start, end, _one_bed(beds[pk]))
        if resident != was:
            events.filter(pk=pk).update(resident=resident)


def lock_room(room_id: int) -> None:
    """Two cameras that report one fall at once must not each make an event of it."""
    list(Room.objects.select_for_update(no_key=True).filter(pk=room_id).values("pk"))


def attach(camera: Camera, found: Sequence[Detection], pages: bool) -> None:
    """Save new detections, each with the event that it is a sighting of."""
    saved: list[Detection] = []
    for detection in sorted(found, key=lambda detection: detection.start):
        event, *others = _candidates(camera, detection, saved) or [_new_event(camera, detection)]
        detection.event = event
        detection.save()
        saved.append(detection)
        for other in others:
            if not other.is_decided:  # type: ignore[attr-defined]
                other.detections.update(event=event)
                event.pages |= other.pages
                other.delete()
        event.pages |= pages
        _follow(event)


def settle(event_ids: Iterable[int]) -> None:
    """After detections were removed or changed. An event that nobody acted on goes with them."""
    for event in _with_decisions(Event.objects.filter(pk__in=set(event_ids))):
        _follow(event)


def _candidates(camera: Camera, detection: Detection, batch: list[Detection]) -> list[Event]:
    first, last = detection.start - SLACK, detection.end + SLACK
    seen_so = Q(seen_as=_label(detection), seen_start__lte=last)
    seen_so &= Q(seen_end__range=(first, last + _LONGEST))
    called_so = Q(kind=detection.kind, start__lte=last, end__range=(first, last + _LONGEST))
    if detection.kind == Kind.CARE:
        called_so &= Q(activity_type__name=detection.name)
    events = _with_decisions(Event.objects.filter(seen_so | called_so, room=camera.room_id))
    return sorted(
        (event for event in events if _may_be(event, camera, detection, batch)),
        key=lambda event: (
            not event.is_decided,  # type: ignore[attr-defined]
            abs((event.seen_start or event.start) - detection.start),
            event.pk,
        ),
    )


def _may_be(event: Event, camera: Camera, detection: Detection, batch: list[Detection]) -> bool:
    if detection.kind in AT_THE_TABLE:
        # In a shared room, two tables make two meals.
        beds = set(event.detections.values_list("camera__table_bed", flat=True))
        return not camera.table_bed or beds <= {"", camera.table_bed}
    if any(other.event_id == event.pk and other.end > detection.start for other in batch):
        return False  # One camera sees two people down at once.
    dismissed = event.state == Event.State.REJECTED or event.is_false_alarm  # type: ignore[attr-defined]
    # A bag that was ruled no fall may lie there for hours, and must not hide a real one.
    return not dismissed or detection.start - (event.seen_start or event.start) <= SAME_ONSET


def _new_event(camera: Camera, detection: Detection) -> Event:
    kind = None
    if detection.kind == Kind.CARE:  # A camera's own scene file may bring a rule of its own.
        label = detection.name.replace("_", " ").capitalize()
        kind, _ = ActivityType.objects.get_or_create(name=detection.name, defaults={"label": label})
    event = Event.objects.create(
        room_id=camera.room_id,
        kind=detection.kind,
        activity_type=kind,
        start=detection.start,
        end=detection.end,
    )
    return _with_decisions(Event.objects.filter(pk=event.pk)).get()


def _follow(event: Event) -> None:
    """Bring an event into line with its detections, in all that no person has decided."""
    seen = list(event.detections.select_related("camera").order_by("pk"))
    if not seen and not event.is_decided:  # type: ignore[attr-defined]
        event.delete()
        return
    event.open = any(detection.open for detection in seen)
    changed = ["open", "pages"]
    if seen:
        event.seen_as = _label(seen[-1])
        event.seen_start = min(detection.start for detection in seen)
        event.seen_end = max(detection.end for detection in seen)
        changed += ["seen_as", "seen_start", "seen_end"]
        if not event.is_timed:  # type: ignore[attr-defined]
            event.start, event.end = event.seen_start, event.seen_end
            changed += ["start", "end"]
        if not event.assigned:
            beds = {each.camera.table_bed for each in seen if each.kind in AT_THE_TABLE}
            stays = Stay.objects.during(event.start, event.end).filter(room=event.room_id)
            event.resident_id = _resident_among(stays, event.start, event.end, _one_bed(beds))
            changed.append("resident")
    event.save(update_fields=changed)


def _with_decisions(events: QuerySet[Event]) -> QuerySet[Event]:
    corrections = Correction.objects.filter(event=OuterRef("pk"))
    reviews = FallReview.objects.filter(event=OuterRef("pk"))
    alerts = Alert.objects.filter(event=OuterRef("pk"))
    # Locked in a query of its own, so that the next one sees a decision that it waited for.
    locked = list(events.select_for_update(of=("self",), no_key=True).values_list("pk", flat=True))
    return Event.objects.filter(pk__in=locked).annotate(
        is_decided=Exists(corrections) | Exists(reviews) | Exists(alerts),
        is_timed=Exists(corrections.filter(action__in=_TIMED_BY_A_PERSON)),
        is_false_alarm=Exists(reviews.filter(outcome=FallReview.Outcome.FALSE_ALARM)),
    )


def _label(detection: Detection) -> str:
    return f"{detection.kind} {detection.name}".strip()


def _one_bed(beds: set[str]) -> str:
    named = beds - {""}
    return named.pop() if len(named) == 1 else ""


def _resident_among(stays: Iterable[Stay], start: datetime, end: datetime, bed: str) -> int | None:
    there = [stay for stay in stays if stay.start <= end and (stay.end is None or stay.end > start)]
    if bed and (len(there) > 1 or any(stay.bed for stay in there)):
        there = [stay for stay in there if stay.bed.casefold() == bed.casefold()]
    residents = {stay.resident_id for stay in there}
    return residents.pop() if len(residents) == 1 else None
